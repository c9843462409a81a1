/* The two ways of verifying the types in the current method. */
#ifndef CVET_VERIFIER_STAGES_H
#define CVET_VERIFIER_STAGES_H

#include "verifier/context.h"

bool cvet_check_types(cvet_verifier *v);
bool cvet_infer_types(cvet_verifier *v);

#endif
