/* Listing directories, in an order that does not depend on the file system. */
#ifndef CVET_LOADER_LAYOUT_WALK_H
#define CVET_LOADER_LAYOUT_WALK_H

#include "loader/name_map.h"
#include "loader/source/file.h"

typedef struct {
    const char *path;
    bool is_directory;
    int error; /* why it cannot be listed or looked at, or 0 */
} cvet_listed_path;

typedef CVET_VECTOR(cvet_listed_path) cvet_path_list;

/* "" and "/" are joined without a slash of their own. */
const char *cvet_join_path(cvet_arena *arena, const char *directory, const char *name);

/* These are false when memory runs out, and append to `out` in the order of the names' bytes. */

/* The class files and archives below `root`, and what could not be listed. Follows links, but
 * enters no directory twice: `walked` maps the identity of each to its path. */
CVET_MUST_USE bool cvet_walk(cvet_arena *arena, const char *root, cvet_name_map *walked,
                             cvet_path_list *out);

/* The same for every other file: those that cvet_walk passes over. */
CVET_MUST_USE bool cvet_walk_others(cvet_arena *arena, const char *root, cvet_name_map *walked,
                                    cvet_path_list *out);

/* What java makes of a wildcard: the directory's .jar and .JAR files. "" is the current one. */
CVET_MUST_USE bool cvet_list_jars(cvet_arena *arena, const char *directory, cvet_path_list *out);

/* A map whose keys are identities. Inserting gives NULL when memory runs out. */
CVET_MUST_USE void **cvet_insert_identity(cvet_arena *arena, cvet_name_map *map,
                                          cvet_file_identity identity);
void *cvet_find_identity(const cvet_name_map *map, cvet_file_identity identity);

#endif
