/* Missing classes, gathered by package for the text report. */
#ifndef CVET_CLI_FORMATS_MISSING_H
#define CVET_CLI_FORMATS_MISSING_H

#include "cli/formats/reporter.h"
#include "loader/name_map.h"

/* Zero is empty. */
typedef struct {
    cvet_name_map classes, packages;
    CVET_VECTOR(struct cvet_missing_package *) list;
    size_t user_count; /* the classes that lack one */
} cvet_missing_classes;

void cvet_gather_missing(cvet_missing_classes *missing, cvet_arena *arena,
                         const cvet_record *record);

/* The packages that are most needed, and what to do next. */
void cvet_put_missing(cvet_missing_classes *missing, const cvet_reporter *reporter);

#endif
