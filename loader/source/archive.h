/* A zip archive as a source. It has the entries that a JVM would see, duplicates and directories
 * too, in the order of the central directory. Their names are borrowed from the source. */
#ifndef CVET_LOADER_SOURCE_ARCHIVE_H
#define CVET_LOADER_SOURCE_ARCHIVE_H

#include "loader/source/file.h"

/* Opens `file` as a zip, whatever its first bytes. The source lives in `arena` and borrows `path`
 * and what `file` borrows. It keeps no descriptor, so the caller closes `file` when it likes.
 *
 * CVET_INCOMPLETE says that the file is no zip. CVET_INVALID and CVET_REFUSED come with findings
 * in `reading->report`. `*out` is set for CVET_OK and CVET_INVALID, which has the entries that
 * could be made out; otherwise it is NULL. */
CVET_MUST_USE cvet_status cvet_archive_open(cvet_arena *arena, const cvet_file *file,
                                            const char *path, const cvet_limits *limits,
                                            cvet_reading *reading, cvet_source **out);

/* The rest take only what cvet_archive_open gave. */

/* False if a JVM would skip the archive. */
bool cvet_archive_is_loadable(const cvet_source *source);

/* What the archive counts for against limits.archive_entries. */
uint64_t cvet_archive_weight(const cvet_source *source);

typedef struct {
    uint64_t size; /* as declared */
    uint64_t cost; /* the most bytes that reading it reads or writes */
    bool is_stored;
} cvet_entry_extent;

cvet_entry_extent cvet_archive_extent(const cvet_source *source, size_t entry);

/* As the source's `read`, but with no limit, and into room for the entry's size. */
CVET_MUST_USE cvet_status cvet_archive_extract(const cvet_source *source, size_t entry,
                                               cvet_reading *reading, uint8_t *out);

/* A stored entry where it lies, as a closed file. Fails as the source's `read` does. */
CVET_MUST_USE cvet_status cvet_archive_window(const cvet_source *source, size_t entry,
                                              cvet_reading *reading, cvet_file *out);

#endif
