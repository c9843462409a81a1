/* What cvet_scan says about the first class of its inputs, kept past the end of the scan. */
#ifndef CVET_TESTS_SUPPORT_OUTCOME_H
#define CVET_TESTS_SUPPORT_OUTCOME_H

#include "classvet/scan.h"

typedef struct {
    cvet_status status;           /* the worst of that class and of every container */
    const cvet_finding *findings; /* theirs, with the errors first */
    const char *missing;          /* dotted names joined by spaces */
    const char *description;      /* all of that on one line */
} cvet_outcome;

/* The result is in `arena`. */
cvet_outcome cvet_scan_first_class(cvet_arena *arena, const cvet_scan_options *options);

/* The finding that a JVM would throw, or NULL. */
const cvet_finding *cvet_first_error(const cvet_outcome *outcome);

#endif
