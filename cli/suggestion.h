/* Finding the name that the user meant to type. */
#ifndef CVET_CLI_SUGGESTION_H
#define CVET_CLI_SUGGESTION_H

#include "classvet/base.h"

/* Start one with {.typed = word}. */
typedef struct {
    const char *typed;
    const char *nearest; /* NULL while nothing is near */
    size_t distance;
} cvet_suggestion;

void cvet_consider(cvet_suggestion *suggestion, const char *candidate);

/* "; did you mean 'x'?", or "". */
const char *cvet_did_you_mean(cvet_arena *arena, const cvet_suggestion *suggestion);

#endif
