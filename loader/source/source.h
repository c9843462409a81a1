/* Where bytes come from: a container of named entries, such as a zip archive or a JDK image. */
#ifndef CVET_LOADER_SOURCE_SOURCE_H
#define CVET_LOADER_SOURCE_SOURCE_H

#include "parser/report.h"

/* One thread's state for reading. It is reused from entry to entry, and from source to source. */
typedef struct {
    cvet_report *report; /* takes the finding on a bad entry; its arena takes the bytes */
    const char *failure; /* in that arena: what went wrong, after CVET_UNREADABLE */
    struct libdeflate_decompressor *inflater; /* made on first use */
    struct cvet_zip_cursor *zip_cursor;       /* likewise */
} cvet_reading;

/* NULL, with the report's arena exhausted, when memory runs out. */
struct libdeflate_decompressor *cvet_inflater_of(cvet_reading *reading);
void cvet_reading_end(cvet_reading *reading);

/* Both set the failure, which names no path, and return CVET_UNREADABLE. */
cvet_status cvet_fail_to_read(cvet_reading *reading, const char *reason);
cvet_status cvet_fail_with_errno(cvet_reading *reading, int error);

typedef struct cvet_source cvet_source;

/* What each kind of source provides. All but `close` may be called from many threads at once. */
typedef struct {
    /* Borrowed from the source, or put in `arena`. NULL data when memory runs out. */
    cvet_bytes (*entry_name)(const cvet_source *source, size_t entry, cvet_arena *arena);
    /* Gives a private copy of the entry, of at most limits.class_bytes. CVET_INVALID and
     * CVET_REFUSED come with a finding, and CVET_UNREADABLE with a failure. */
    cvet_status (*read)(cvet_source *source, size_t entry, cvet_reading *reading, cvet_bytes *out);
    /* Releases whatever is not in the arena that the source was opened in. */
    void (*close)(cvet_source *source);
} cvet_source_kind;

/* The first member of each kind's own structure. */
struct cvet_source {
    const cvet_source_kind *kind;
    const char *path; /* as given, with "!/" before each nested archive */
    size_t entry_count;
};

/* The `close` of a kind that holds nothing outside its arena. */
void cvet_close_nothing(cvet_source *source);

#endif
