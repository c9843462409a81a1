/* One thread's place in one archive, from which libzip gives the raw bytes of entries.
 *
 * libzip never sees an archive's own central directory, which it may read otherwise than a JVM, and
 * would keep at about 350 bytes an entry. It is shown a clean directory with one entry, whose local
 * header is that of the entry being read. Each thread has its own, with its own descriptor, so
 * threads share no lock, and an archive that is not being read holds no descriptor. */
#ifndef CVET_LOADER_SOURCE_ZIP_CURSOR_H
#define CVET_LOADER_SOURCE_ZIP_CURSOR_H

#include "loader/source/zip_audit.h"

/* Where the entry's data starts, all of which the file holds. CVET_INVALID comes with a finding. */
CVET_MUST_USE cvet_status cvet_zip_locate_data(const cvet_zip *zip, size_t entry,
                                               cvet_reading *reading, uint64_t *data_at);

/* Fills `out` with the entry's packed_size bytes. Fails as cvet_zip_locate_data does. */
CVET_MUST_USE cvet_status cvet_zip_read_raw(const cvet_zip *zip, size_t entry,
                                            cvet_reading *reading, uint8_t *out);

/* Accepts NULL. The archive that it was in may be gone. */
void cvet_zip_cursor_destroy(struct cvet_zip_cursor *cursor);

#endif
