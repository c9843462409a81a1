/* Writing the records of a scan as they arrive, in one of the formats. */
#ifndef CVET_CLI_FORMATS_REPORTER_H
#define CVET_CLI_FORMATS_REPORTER_H

#include "cli/command.h"

typedef struct {
    size_t classes[CVET_INVALID + 1], archives[CVET_INVALID + 1]; /* by verdict */
    size_t warnings, failures;
    cvet_status worst;
} cvet_tally;

/* Start one with the first five fields. If the arena runs out, or `out` fails, so has the report.
 */
typedef struct {
    const struct cvet_reporter_kind *kind;
    cvet_output *out;
    cvet_arena *arena;
    bool verbose, allow_missing;
    cvet_tally tally;
    void *state; /* the kind's own, which starts as zeros */
} cvet_reporter;

typedef struct cvet_reporter_kind {
    size_t state_size;
    void (*begin)(cvet_reporter *reporter); /* may be NULL */
    void (*add)(cvet_reporter *reporter, const cvet_record *record);
    void (*end)(cvet_reporter *reporter);
} cvet_reporter_kind;

extern const cvet_reporter_kind cvet_text_reporter, cvet_json_reporter, cvet_sarif_reporter;

void cvet_reporter_add(cvet_reporter *reporter, const cvet_record *record);

/* Writes the summary. */
void cvet_reporter_end(cvet_reporter *reporter);

/* For the records so far. */
cvet_exit cvet_reporter_exit(const cvet_reporter *reporter);

/* "error", "warning" or "note", which are SARIF's levels too. */
const char *cvet_severity_name(cvet_severity severity);

#endif
