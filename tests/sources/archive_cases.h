/* Archives that hold p/A.class in every way we know of, each with what a JVM makes of it. */
#ifndef CVET_TESTS_SOURCES_ARCHIVE_CASES_H
#define CVET_TESTS_SOURCES_ARCHIVE_CASES_H

#include "tests/sources/fixture.h"

typedef struct {
    const char *name;
    cvet_bytes bytes;
    const char *jvm_loads; /* the first four bytes that it defines p.A from, or "nothing" */
    const char *note;      /* as first_note gives it */
    const char *we_find;   /* for an input, as `found` gives it */
} archive_case;

typedef CVET_VECTOR(archive_case) archive_cases;

archive_cases make_archive_cases(void);

#endif
