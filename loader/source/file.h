/* A bounded window on a regular file or on memory. Files are copied from and never mapped, since a
 * mapped file can change or shrink. */
#ifndef CVET_LOADER_SOURCE_FILE_H
#define CVET_LOADER_SOURCE_FILE_H

#include "loader/source/source.h"

#include <sys/stat.h>

/* The same for every path to a file. */
typedef struct {
    uint64_t device, inode;
} cvet_file_identity;

/* May be copied. Copies share the descriptor, which only one of them may close. */
typedef struct {
    const uint8_t *memory; /* borrowed; NULL for a file */
    const char *path;      /* borrowed; NULL unless the file can be opened again */
    int descriptor;        /* or -1 */
    cvet_file_identity identity;
    struct timespec modified;
    uint64_t start, size;
} cvet_file;

static inline cvet_file_identity cvet_identity_of(const struct stat *facts)
{
    return (cvet_file_identity){(uint64_t)facts->st_dev, (uint64_t)facts->st_ino};
}

/* The regular file that `stat` described, for cvet_file_reopen. Borrows `path`. */
cvet_file cvet_closed_file(const char *path, const struct stat *facts);

/* Each status here is CVET_OK, or CVET_UNREADABLE with the reason in `reading->failure`. */

/* Opens regular files only, and never blocks. Borrows `path`. */
CVET_MUST_USE cvet_status cvet_file_open(const char *path, cvet_reading *reading, cvet_file *out);

/* Gives a closed file a descriptor again, unless it has changed since it was first opened. */
CVET_MUST_USE cvet_status cvet_file_reopen(cvet_file *file, cvet_reading *reading);

/* Does nothing for memory, or for a file that is closed. */
void cvet_file_close(cvet_file *file);

/* A copy that stays good after `file` is closed, and needs cvet_file_reopen before it is read. */
cvet_file cvet_file_closed_copy(const cvet_file *file);

cvet_file cvet_file_in_memory(cvet_bytes bytes);

static inline bool cvet_file_holds(const cvet_file *file, uint64_t offset, uint64_t size)
{
    return offset <= file->size && size <= file->size - offset;
}

/* A part that `file` holds. */
cvet_file cvet_file_window(const cvet_file *file, uint64_t offset, uint64_t size);

/* Copies exactly `size` bytes, and fails for any that the file does not hold. Thread-safe. */
CVET_MUST_USE cvet_status cvet_file_read(const cvet_file *file, uint64_t offset, size_t size,
                                         void *out, cvet_reading *reading);

/* The same into `arena`, which may also give CVET_NO_MEMORY. */
CVET_MUST_USE cvet_status cvet_file_load(const cvet_file *file, uint64_t offset, size_t size,
                                         cvet_arena *arena, cvet_reading *reading, cvet_bytes *out);

#endif
