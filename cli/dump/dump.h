/* A class file as text, however broken it is. */
#ifndef CVET_CLI_DUMP_DUMP_H
#define CVET_CLI_DUMP_DUMP_H

#include "classvet/scan.h"
#include "cli/output.h"

typedef struct {
    cvet_parse_options parse;
    bool frames;
} cvet_dump_options;

/* Writes all that can be read of `bytes`, then the faults that the class shows by itself, which
 * are located at the source and entry of `origin`. Returns CVET_OK, CVET_REFUSED, CVET_INVALID or
 * CVET_NO_MEMORY. */
cvet_status cvet_dump_class(cvet_output *out, cvet_arena *arena, const cvet_record *origin,
                            cvet_bytes bytes, const cvet_dump_options *options);

#endif
