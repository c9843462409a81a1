/* The directories of a search path, which are never walked: each name is looked for when asked. */
#ifndef CVET_LOADER_LAYOUT_DIRECTORIES_H
#define CVET_LOADER_LAYOUT_DIRECTORIES_H

#include "loader/layout/gathering.h"

typedef struct {
    cvet_container_list roots; /* by rising rank */
    const cvet_limits *limits;
    pthread_mutex_t lock;
    bool is_shared; /* as in its entries */
    cvet_arena *arena;
    cvet_name_map answers;
} cvet_directories;

/* Borrows both. Once probing starts, nothing else may use the arena. */
void cvet_directories_start(cvet_directories *directories, cvet_arena *arena,
                            const cvet_limits *limits);
void cvet_directories_end(cvet_directories *directories);

/* The class file of that name in the first directory that has one, or NULL. Its `next_choice`
 * leads to the later ones. Always the same pointer. Thread-safe. False when memory runs out. */
CVET_MUST_USE bool cvet_probe_directories(cvet_directories *directories, cvet_bytes name,
                                          cvet_class_entry **found);

/* Whether a class's name, in UTF-8, is safe to put after a directory's path. */
bool cvet_stays_below_root(const char *relative);

#endif
