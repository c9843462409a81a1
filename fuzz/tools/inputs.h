/* Reading a corpus. A file named *.b64 is a pack, with an input in base64 on each line; pieces that
 * spaces separate are joined. Any other file is one input. */
#ifndef CVET_FUZZ_TOOLS_INPUTS_H
#define CVET_FUZZ_TOOLS_INPUTS_H

#include "classvet/base.h"

/* `line` is 0 for an input that is a whole file. */
typedef void (*cvet_input_visitor)(cvet_bytes input, const char *path, size_t line);

/* `paths` are files and directories, and end with NULL. Exits if one cannot be read. */
void cvet_visit_inputs(char **paths, cvet_input_visitor visit);

/* Lives in `arena`. Exits when memory runs out. */
const char *cvet_to_base64(cvet_arena *arena, cvet_bytes bytes);

#endif
