/* Every copy of a resource or class on a search path. None of this costs anything until it is used.
 * All of it is thread-safe, and false when memory runs out. */
#ifndef CVET_LOADER_LAYOUT_RESOURCES_H
#define CVET_LOADER_LAYOUT_RESOURCES_H

#include "loader/layout/search_path.h"

/* One copy of a resource or class. */
typedef struct {
    const cvet_container *container; /* the archive or directory that a loader searches */
    cvet_source *source;
    uint32_t entry;
    uint32_t release;              /* N for META-INF/versions/N/, else 0 */
    uint32_t rank;                 /* its place in the search of one path */
    cvet_class_entry *class_entry; /* NULL for any other resource */
} cvet_resource;

typedef CVET_VECTOR(cvet_resource) cvet_resource_list;

/* Both append in the order of the search, so the first is the one that a loader gets. Of the
 * versions in one multi-release jar, they give the one for `release`. A class's name has no
 * ".class", and a loose class is found only once it has been named. */
CVET_MUST_USE bool cvet_find_resources(cvet_search_path *path, cvet_bytes name, unsigned release,
                                       cvet_arena *arena, cvet_resource_list *out);
CVET_MUST_USE bool cvet_find_class_copies(cvet_search_path *path, const cvet_scope *scope,
                                          cvet_bytes name, unsigned release, cvet_arena *arena,
                                          cvet_resource_list *out);

/* Its bytes, in `arena`. NULL data if they cannot be read, or when memory runs out. */
cvet_bytes cvet_read_resource(const cvet_resource *resource, cvet_arena *arena,
                              cvet_reading *reading);

/* The file at `name` below a directory, if it is a regular one. Its source is NULL otherwise. */
cvet_resource cvet_resource_in_directory(const cvet_container *directory, const char *name,
                                         cvet_arena *arena);

#endif
