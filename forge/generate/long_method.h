/* A class whose one method has jsr and locals that HotSpot splits, at the edge of what it can then
 * rewrite. It may be valid or not. */
#ifndef CVET_FORGE_GENERATE_LONG_METHOD_H
#define CVET_FORGE_GENERATE_LONG_METHOD_H

#include "classvet/forge.h"
#include "forge/choice.h"

/* CVET_OK or CVET_NO_MEMORY. */
CVET_MUST_USE cvet_status cvet_generate_long_method(cvet_arena *arena, cvet_choices choices,
                                                    cvet_class_file *file);

#endif
