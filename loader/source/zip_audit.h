/* Finding a zip's central directory where a JVM would, and auditing it: for what makes a JVM skip
 * the archive, and for what other zip readers would take differently. */
#ifndef CVET_LOADER_SOURCE_ZIP_AUDIT_H
#define CVET_LOADER_SOURCE_ZIP_AUDIT_H

#include "loader/source/file.h"

typedef struct {
    uint64_t offset; /* of the local header, in the file; not checked */
    uint64_t size, packed_size;
    uint32_t name_at;
    uint16_t name_size;
    bool is_stored;
} cvet_zip_entry;

typedef struct {
    cvet_file file;
    const uint8_t *names;
    const cvet_zip_entry *entries; /* without those that no JVM could decode */
    size_t entry_count;
    uint64_t weight;
    uint64_t serial; /* differs for every archive that the process opens */
    bool is_skipped; /* by a JVM */
    bool is_ambiguous;
} cvet_zip;

/* What the end record says. */
typedef struct {
    uint64_t position; /* of the record, or of the zip64 one that stands for it */
    uint64_t count, directory_size, directory_offset;
    uint64_t directory_at; /* where the directory is in the file */
    bool is_zip64, is_split;
    const char *fault; /* why a JVM would skip the archive, or NULL */
    cvet_rule rule;    /* of that fault */
} cvet_zip_end;

/* CVET_INCOMPLETE if there is none. Uses the scratch of the report's arena. */
CVET_MUST_USE cvet_status cvet_find_zip_end(const cvet_file *file, cvet_reading *reading,
                                            cvet_zip_end *end);

/* Fills `zip`, whose `file` is open. Returns what cvet_archive_open does. */
CVET_MUST_USE cvet_status cvet_audit_zip(cvet_arena *arena, const cvet_limits *limits,
                                         cvet_reading *reading, cvet_zip *zip);

#endif
