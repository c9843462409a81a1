/* A JDK's lib/modules, as a source whose entries are named "java.base/java/lang/Object.class". */
#ifndef CVET_LOADER_SOURCE_JIMAGE_H
#define CVET_LOADER_SOURCE_JIMAGE_H

#include "loader/source/file.h"
#include "loader/source/source.h"

/* Four bytes are enough. */
bool cvet_is_jimage(cvet_bytes first_bytes);

/* Reads the index into `arena`. The source borrows `path` and what `file` borrows. It has its own
 * descriptor, so the caller closes `file` when it likes. Fails as a source's `read` does, and then
 * sets `*out` to NULL. */
CVET_MUST_USE cvet_status cvet_jimage_open(cvet_arena *arena, const cvet_file *file,
                                           const char *path, const cvet_limits *limits,
                                           cvet_reading *reading, cvet_source **out);

/* Looks an entry up as a JVM does, through the image's own hash table. */
CVET_MUST_USE bool cvet_jimage_find(const cvet_source *source, cvet_bytes name, size_t *entry);

/* The entries named "MODULE/module-info.class". Returns their count. */
size_t cvet_jimage_descriptors(const cvet_source *source, const size_t **entries);

#endif
