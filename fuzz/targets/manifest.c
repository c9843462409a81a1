/* Any bytes as a manifest, with the URLs of its Class-Path. No file is touched. */
#include "loader/layout/manifest.h"
#include "fuzz/harness.h"
#include "loader/layout/class_path_url.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_manifest manifest = cvet_parse_manifest((cvet_bytes){data, size});
    cvet_arena *arena = cvet_reused_arena(0);
    CVET_REQUIRE(!manifest.fault || (manifest.fault_line > 0 && manifest.fault_line <= size));
    cvet_bytes class_path = cvet_unfold(arena, manifest.class_path);
    CVET_REQUIRE(class_path.data && !memchr(class_path.data, '\n', class_path.size));
    for (cvet_bytes url; cvet_next_url(&class_path, &url);) {
        const char *path = cvet_resolve_url(arena, "/app/lib/a.jar", url);
        CVET_REQUIRE(!path || (path[0] == '/' && !cvet_has_unknown_scheme(url)));
    }
    return 0;
}
