#include "loader/platform/parts.h"
#include "parser/bytes.h"

cvet_status cvet_platform_fail(cvet_reading *reading, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reading->failure = cvet_format_list(reading->report->arena, format, arguments);
    va_end(arguments);
    return CVET_BAD_ARGUMENT;
}

cvet_bytes cvet_to_slashed(cvet_arena *arena, cvet_bytes dotted)
{
    uint8_t *copy = cvet_copy(arena, dotted.data, dotted.size, 1);
    if (!copy)
        return CVET_LITERAL("");
    for (size_t i = 0; i < dotted.size; i++)
        if (copy[i] == '.')
            copy[i] = '/';
    return (cvet_bytes){copy, dotted.size};
}

cvet_module_node *cvet_add_module(cvet_platform *platform, cvet_bytes name, cvet_tier tier)
{
    cvet_module_node *node = CVET_NEW(platform->arena, cvet_module_node, 1);
    void **slot = cvet_name_map_insert(platform->arena, &platform->modules_by_name, name);
    if (!node || !slot || !CVET_APPEND(platform->arena, &platform->modules, node))
        return NULL;
    *node = (cvet_module_node){.module = {.name = name, .tier = tier}};
    *slot = node;
    return node;
}

cvet_package *cvet_add_package(cvet_platform *platform, const cvet_module_node *node,
                               cvet_bytes name)
{
    void **slot = cvet_name_map_insert(platform->arena, &platform->packages, name);
    if (!slot || *slot)
        return slot ? *slot : NULL;
    cvet_package *package = CVET_NEW(platform->arena, cvet_package, 1);
    if (!package || !CVET_APPEND(platform->arena, &platform->all_packages, package))
        return NULL;
    *package = (cvet_package){.module = &node->module};
    *slot = package;
    return package;
}

cvet_status cvet_platform_open(const cvet_scan_options *options, cvet_reading *reading,
                               cvet_platform **platform)
{
    cvet_arena *arena = cvet_arena_create(options->allocator);
    cvet_platform *self = arena ? CVET_NEW(arena, cvet_platform, 1) : NULL;
    *platform = NULL;
    if (!self) {
        cvet_arena_destroy(arena);
        return CVET_NO_MEMORY;
    }
    /* The limits are for inputs: lowering them must not cost the user the platform. */
    *self = (cvet_platform){
        .arena = arena,
        .limits = cvet_limits_or_default(NULL),
        .enable_preview = options->enable_preview,
    };
    /* What is wrong with a JDK is a failure, not one of the caller's findings. */
    cvet_report *callers_report = reading->report;
    cvet_report report = {.arena = callers_report->arena};
    reading->report = &report;
    const char *jdk = options->platform.jdk;
    cvet_status status = jdk ? cvet_load_jdk(self, jdk, reading) : cvet_load_outline(self);
    if (status == CVET_OK)
        status = cvet_resolve_modules(self, &options->platform, reading);
    reading->report = callers_report;

    if (arena->exhausted || report.arena->exhausted)
        status = CVET_NO_MEMORY;
    if (status == CVET_OK)
        *platform = self;
    else
        cvet_platform_close(self);
    return status;
}

void cvet_platform_close(cvet_platform *platform)
{
    if (!platform)
        return;
    for (size_t i = 0; i < platform->sources.count; i++)
        platform->sources.items[i]->kind->close(platform->sources.items[i]);
    cvet_arena_destroy(platform->arena);
}

unsigned cvet_platform_release(const cvet_platform *platform)
{
    return platform->release;
}

bool cvet_platform_is_outline(const cvet_platform *platform)
{
    return platform->outline_classes.size > 0;
}

bool cvet_platform_owns_file(const cvet_platform *platform, const char *path)
{
    struct stat facts;
    if (platform->owned_files.count == 0 || stat(path, &facts) != 0)
        return false;
    cvet_file_identity identity = cvet_identity_of(&facts);
    for (size_t i = 0; i < platform->owned_files.count; i++)
        if (memcmp(&platform->owned_files.items[i], &identity, sizeof identity) == 0)
            return true;
    return false;
}

const cvet_package *cvet_platform_package(const cvet_platform *platform, cvet_bytes name)
{
    return cvet_name_map_find(&platform->packages, name);
}

cvet_status cvet_platform_read(cvet_platform *platform, const cvet_package *package,
                               cvet_bytes class_name, cvet_reading *reading, cvet_bytes *out)
{
    return platform->read(platform, package, class_name, reading, out);
}
