/* A loader's own sources: its paths, its files in memory, and the host's callback. */
#ifndef CVET_LOADER_RUNTIME_SOURCES_H
#define CVET_LOADER_RUNTIME_SOURCES_H

#include "loader/runtime/call.h"

/* A file that was read. */
typedef struct {
    const char *source; /* NULL if there is no such file */
    cvet_status status; /* CVET_INVALID and CVET_REFUSED come with a finding */
    const cvet_finding *findings;
    cvet_bytes content;
    cvet_origin origin; /* its `source` is set if the one above lives as long as the loader */
} cvet_own_file;

typedef CVET_VECTOR(cvet_own_file) cvet_own_files;

/* `elements` are in the syntax of java -cp. */
CVET_MUST_USE bool cvet_open_paths(cvet_call *call, cvet_loader_state *loader,
                                   const cvet_loader_options *own, cvet_strings elements);
CVET_MUST_USE bool cvet_keep_files(cvet_call *call, cvet_loader_state *loader,
                                   const cvet_memory_file *files, size_t count);

/* What both give is in `arena`, or belongs to the loader. */
CVET_MUST_USE bool cvet_read_own_class(cvet_call *call, cvet_loader_state *loader, cvet_bytes name,
                                       cvet_arena *arena, cvet_own_file *file);

/* Appends copies in order, until the list has `most`. */
CVET_MUST_USE bool cvet_read_own_resources(cvet_call *call, cvet_loader_state *loader,
                                           const char *path, size_t most, cvet_arena *arena,
                                           cvet_own_files *files);

#endif
