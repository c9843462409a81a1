/* Writing JSON values, in ASCII so that they are harmless on a terminal too. */
#ifndef CVET_CLI_FORMATS_JSON_H
#define CVET_CLI_FORMATS_JSON_H

#include "cli/formats/reporter.h"

#include <jansson.h>

/* Takes the reference to `value`. NULL means that memory ran out, and fails the output. */
void cvet_put_json(cvet_output *out, json_t *value);

/* A string from any bytes, or null for NULL data. */
json_t *cvet_json_text(cvet_arena *arena, cvet_bytes text);

/* A finding as `verify` writes it. */
json_t *cvet_json_finding(const cvet_finding *finding);

#endif
