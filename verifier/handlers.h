/* Finding the handlers that cover an instruction, without reading all of a long table. */
#ifndef CVET_VERIFIER_HANDLERS_H
#define CVET_VERIFIER_HANDLERS_H

#include "verifier/context.h"

/* For a method that has handlers. */
bool cvet_index_handlers(cvet_verifier *v);

/* Lists those that cover the current pc in the method's `covering`, in the table's order. */
bool cvet_find_handlers(cvet_verifier *v, size_t *count);

#endif
