/* Where compressed nested archives are kept once inflated: in memory up to an allowance, then in a
 * nameless temporary file. Each is inflated once, however it is read afterwards. */
#ifndef CVET_LOADER_LAYOUT_UNPACKED_H
#define CVET_LOADER_LAYOUT_UNPACKED_H

#include "loader/source/file.h"

#include <pthread.h>

typedef struct {
    pthread_mutex_t lock;
    pthread_mutex_t large_lock; /* one thread at a time holds an archive past the allowance */
    cvet_arena *arena;          /* made on first use */
    uint64_t in_memory, in_file;
    int descriptor; /* or -1 */
} cvet_unpacked;

void cvet_unpacked_start(cvet_unpacked *unpacked);
void cvet_unpacked_end(cvet_unpacked *unpacked);

/* An entry of `archive` as a closed file, which lasts until the end of `unpacked`. Fails as a
 * source's `read` does. Thread-safe. */
CVET_MUST_USE cvet_status cvet_unpack(cvet_unpacked *unpacked, const cvet_source *archive,
                                      size_t entry, cvet_reading *reading, cvet_file *out);

#endif
