/* Opening one file: telling what it is, and opening the archives nested in it. */
#ifndef CVET_LOADER_LAYOUT_CONTAINER_H
#define CVET_LOADER_LAYOUT_CONTAINER_H

#include "loader/layout/filing.h"
#include "loader/layout/layout.h"
#include "loader/layout/unpacked.h"
#include "parser/bytes.h"

/* How we came to it, which decides what it may be. */
typedef enum {
    CVET_ROLE_NAMED,     /* an INPUT */
    CVET_ROLE_FOUND,     /* in an INPUT directory, by its suffix */
    CVET_ROLE_TARGET,    /* in an INPUT directory, by a manifest's Class-Path */
    CVET_ROLE_NESTED,    /* in another container */
    CVET_ROLE_CONSULTED, /* searched, but not verified */
} cvet_role;

/* A file, a directory or a nested archive. */
typedef struct cvet_container {
    const char *path;
    cvet_role role;
    bool is_directory;
    bool has_file; /* `file` is set, though it is closed unless it holds an image */
    cvet_file file;

    /* One file can be a zip and also a class or an image. */
    cvet_source *loose, *image, *archive;
    size_t class_count; /* to verify, at most */
    cvet_prefixes prefixes;
    bool is_multi_release, has_main_class;
    cvet_bytes class_path; /* the manifest's, unfolded */

    cvet_status status;
    const cvet_finding *findings;
    const char *failure;

    struct cvet_container *parent; /* the archive or INPUT directory that it is in, or NULL */
    struct cvet_container *next;   /* the next one nested in the same file, parents first */
    uint32_t entry, depth;         /* in the parent archive; levels of nesting */
    bool is_apart;                 /* nested, with a scope of its own */

    /* Set once all containers are open. */
    CVET_VECTOR(struct cvet_container *) references; /* what its Class-Path names */
    const char *absolute_path;                       /* for those, or NULL to follow all links */
    struct cvet_search_path *owner;
    const cvet_scope *scope;
    uint32_t rank; /* its place in the search, or 0 until it has one */
} cvet_container;

/* The rank of a container's entries, of which some may be searched after the others. */
static inline uint32_t cvet_entry_rank(uint32_t container_rank, bool is_later)
{
    return container_rank * 2 + is_later;
}

/* A JVM looks in the root, and a servlet container does not. Where both places have a class, only
 * the file's name tells which of them will load it. */
static inline uint32_t cvet_rank_in(const cvet_container *container, bool is_prefixed)
{
    bool is_root_first = container->has_main_class || container->prefixes != CVET_WEB_PREFIXES
                         || !cvet_ends_with(cvet_bytes_of(container->path), CVET_LITERAL(".war"));
    return cvet_entry_rank(container->rank, is_prefixed == is_root_first);
}

/* What the opening of all containers shares. */
typedef struct {
    cvet_limits limits;
    bool strict;
    unsigned jobs; /* threads that one file may use, if more than one */
    cvet_unpacked unpacked;
} cvet_opening;

/* Given a path and a role, and perhaps a file in memory, fills in the container and those nested in
 * it. They live in `arena`. Whatever goes wrong is left in their statuses. */
void cvet_open_container(cvet_opening *opening, cvet_arena *arena, cvet_reading *reading,
                         cvet_container *container);

void cvet_close_container(cvet_container *container);

#endif
