/* The stages after the structure of the code. */
#ifndef CVET_VERIFIER_STAGES_H
#define CVET_VERIFIER_STAGES_H

#include "verifier/context.h"

/* The two ways of verifying the types in the current method. */
bool cvet_check_types(cvet_verifier *v);
bool cvet_infer_types(cvet_verifier *v);

/* For a class whose methods have all verified. */
void cvet_check_capacity(cvet_verifier *v);

#endif
