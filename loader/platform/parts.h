/* What the files of this directory share. */
#ifndef CVET_LOADER_PLATFORM_PARTS_H
#define CVET_LOADER_PLATFORM_PARTS_H

#include "loader/name_map.h"
#include "loader/pieces.h"
#include "loader/platform/platform.h"
#include "loader/source/file.h"

typedef CVET_VECTOR(cvet_bytes) cvet_name_list;

/* A node of the module graph. Each cvet_module is the first member of one. */
typedef struct {
    cvet_module module;
    bool exports_api;
    bool is_on_request; /* never a default root, as an incubator module */
    bool is_followed;   /* what it needs is resolved too */
    cvet_name_list required, used, provided;
} cvet_module_node;

/* As cvet_platform_read. */
typedef cvet_status cvet_class_reader(cvet_platform *platform, const cvet_package *package,
                                      cvet_bytes class_name, cvet_reading *reading,
                                      cvet_bytes *out);

struct cvet_platform {
    cvet_arena *arena; /* holds this structure too */
    cvet_limits limits;
    unsigned release;
    bool enable_preview;
    cvet_class_reader *read;
    CVET_VECTOR(cvet_module_node *) modules;
    CVET_VECTOR(cvet_package *) all_packages;
    cvet_name_map modules_by_name, packages;
    CVET_VECTOR(cvet_source *) sources; /* the image, or JDK 8's jars */
    CVET_VECTOR(cvet_file_identity) owned_files;
    cvet_name_map jar_entries;
    cvet_bytes outline_classes;
};

/* Sets reading->failure, and returns CVET_BAD_ARGUMENT. */
CVET_COLD CVET_PRINTF(2) cvet_status
    cvet_platform_fail(cvet_reading *reading, const char *format, ...);

/* Both borrow the name, and give NULL when memory runs out. A package keeps its first module. */
cvet_module_node *cvet_add_module(cvet_platform *platform, cvet_bytes name, cvet_tier tier);
cvet_package *cvet_add_package(cvet_platform *platform, const cvet_module_node *node,
                               cvet_bytes name);

/* A copy with slashes for dots. Empty when memory runs out. */
cvet_bytes cvet_to_slashed(cvet_arena *arena, cvet_bytes dotted);

/* Each of these fills in the release, the modules, the packages and `read`. */
CVET_MUST_USE cvet_status cvet_load_outline(cvet_platform *platform);
CVET_MUST_USE cvet_status cvet_load_image(cvet_platform *platform, cvet_source *image,
                                          cvet_reading *reading);
CVET_MUST_USE cvet_status cvet_load_jdk(cvet_platform *platform, const char *directory,
                                        cvet_reading *reading);

/* Resolves the module graph, and applies --add-modules and --add-exports. */
CVET_MUST_USE cvet_status cvet_resolve_modules(cvet_platform *platform,
                                               const cvet_platform_options *options,
                                               cvet_reading *reading);

/* A class file with what one class's lines of the outline say. NULL data when memory runs out. */
cvet_bytes cvet_write_stub(cvet_arena *arena, cvet_bytes lines, unsigned release);

#endif
