/* Opening the built-in platform costs more than a small scan, so scans with the default options
 * share one. The linker sends the library's calls here. */
#include "loader/platform/platform.h"

__typeof__(cvet_platform_open) __real_cvet_platform_open, __wrap_cvet_platform_open;
__typeof__(cvet_platform_close) __real_cvet_platform_close, __wrap_cvet_platform_close;

static cvet_platform *shared;

cvet_status __wrap_cvet_platform_open(const cvet_scan_options *options, cvet_reading *reading,
                                      cvet_platform **platform)
{
    if (options->allocator || options->enable_preview || options->platform.jdk
        || options->platform.add_exports.count || options->platform.add_modules.count)
        return __real_cvet_platform_open(options, reading, platform);
    cvet_status status = shared ? CVET_OK : __real_cvet_platform_open(options, reading, &shared);
    *platform = shared;
    return status;
}

void __wrap_cvet_platform_close(cvet_platform *platform)
{
    if (platform != shared)
        __real_cvet_platform_close(platform);
}
