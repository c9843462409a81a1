/* Collecting findings. */
#ifndef CVET_PARSER_REPORT_H
#define CVET_PARSER_REPORT_H

#include "classvet/finding.h"
#include "parser/spelling.h"

/* Start one with {.arena = arena}. */
typedef struct {
    cvet_arena *arena;
    cvet_finding *first, *last;
    cvet_finding discarded; /* filled in place of a finding when memory has run out */
} cvet_report;

/* Appends a finding with its rule's severity and error, and no place. Never NULL. */
CVET_COLD CVET_PRINTF(3) cvet_finding *cvet_report_add(cvet_report *report, cvet_rule rule,
                                                       const char *format, ...);
CVET_COLD cvet_finding *cvet_report_message(cvet_report *report, cvet_rule rule,
                                            const char *message);

typedef enum {
#define X(field, ...) CVET_LIMIT_##field,
    CVET_LIMITS(X)
#undef X
} cvet_limit;

/* Appends "<subject> needs more than N <what the limit bounds>", and how to raise the limit. */
CVET_COLD cvet_finding *cvet_report_limit(cvet_report *report, const char *subject,
                                          cvet_limit limit, uint64_t value);
CVET_COLD cvet_finding *cvet_report_fixed_limit(cvet_report *report, const char *subject,
                                                uint64_t value, const char *unit);
/* A fixed limit past which HotSpot may crash, and so has no verdict. */
CVET_COLD cvet_finding *cvet_report_capacity(cvet_report *report, uint64_t value, const char *unit);

/* Appends copies, with all that they point to, of a list of findings. */
void cvet_report_copy(cvet_report *report, const cvet_finding *findings);

/* Puts errors first, makes errors of warnings if `strict`, and gives the verdict: CVET_OK,
 * CVET_REFUSED, CVET_INVALID, or CVET_NO_MEMORY if the arena is exhausted. */
CVET_MUST_USE cvet_status cvet_report_finish(cvet_report *report, bool strict);

static inline cvet_status cvet_worse(cvet_status a, cvet_status b)
{
    return a > b ? a : b;
}

#endif
