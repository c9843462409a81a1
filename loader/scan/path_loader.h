/* A class loader over search paths. Every loader of a deployment but the JDK's is one of these. */
#ifndef CVET_LOADER_SCAN_PATH_LOADER_H
#define CVET_LOADER_SCAN_PATH_LOADER_H

#include "loader/layout/resources.h"
#include "loader/loader.h"

typedef struct cvet_path_loader {
    cvet_loader base;
    struct cvet_deployment *deployment;
    cvet_search_path *paths[2]; /* in order; either may be NULL */
    const cvet_scope *scope;
    unsigned release;
    bool is_web;                   /* a servlet container's, which loads only part of a WAR */
    const cvet_container *first;   /* of any path, and searched before these; or NULL */
    const cvet_container *dropped; /* or NULL */
    struct cvet_path_loader *next; /* of the same tree */
    struct cvet_path_loader *next_release; /* of the same scope */
} cvet_path_loader;

cvet_fetch cvet_fetch_from_paths;

static inline cvet_origin cvet_origin_of(const cvet_class_entry *entry)
{
    return (cvet_origin){.source = entry->source, .entry = entry->entry, .release = entry->release};
}

/* All of these append to `out`, and are false when memory runs out. */

/* The copies in the loader's own sources, in the order of its search. */
CVET_MUST_USE bool cvet_own_copies(const cvet_path_loader *loader, cvet_bytes name,
                                   bool is_resource, cvet_arena *arena, cvet_resource_list *out);

/* What getResources gives: its own and its ancestors' copies, without the JDK's. */
CVET_MUST_USE bool cvet_visible_resources(cvet_path_loader *loader, cvet_bytes name,
                                          cvet_arena *arena, cvet_resource_list *out);

/* Its archives and directories, in the order of its search. */
CVET_MUST_USE bool cvet_list_containers(const cvet_path_loader *loader, cvet_arena *arena,
                                        cvet_container_list *out);

/* The outline of any entry of the deployment, read if it has not been. NULL when memory runs out.
 * Uses the worker's `loading` arena. */
cvet_outline *cvet_outline_of_entry(const struct cvet_deployment *deployment, cvet_worker *worker,
                                    cvet_class_entry *entry);

#endif
