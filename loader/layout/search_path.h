/* Gathered containers as a place to look names up in: the entries of those to verify, and an index
 * for each scope. */
#ifndef CVET_LOADER_LAYOUT_SEARCH_PATH_H
#define CVET_LOADER_LAYOUT_SEARCH_PATH_H

#include "loader/layout/directories.h"
#include "loader/layout/name_index.h"

typedef struct cvet_search_path {
    cvet_arena *arena;
    bool is_shared; /* as in its entries */
    cvet_gathering gathering;
    cvet_directories directories;
    CVET_VECTOR(cvet_name_index) indexes;  /* by the number of the scope */
    cvet_name_map releases;                /* the distinct ones */
    CVET_VECTOR(cvet_class_entry) entries; /* to verify; reserved once, so they never move */
    CVET_VECTOR(cvet_layout_note) notes;
    cvet_name_map resources; /* filled on first use, under the lock of the directories */
    bool has_resources;
} cvet_search_path;

/* One for all search paths, since the class path's entries are shared between applications. */
extern const cvet_scope cvet_application_scope;

/* Add to its gathering, then build it. Takes `arena`, which it may itself live in. */
void cvet_search_path_start(cvet_search_path *path, cvet_arena *arena,
                            const cvet_scan_options *options, unsigned jobs);
void cvet_search_path_end(cvet_search_path *path);

/* `platform` may be NULL. False when memory runs out. */
CVET_MUST_USE bool cvet_build_search_path(cvet_search_path *path, const cvet_platform *platform);

/* As cvet_layout_find. */
CVET_MUST_USE bool cvet_search(cvet_search_path *path, const cvet_scope *scope, cvet_bytes name,
                               unsigned release, cvet_class_entry **found);

#endif
