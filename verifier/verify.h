/* The verifier's entry point for the loader layer. */
#ifndef CVET_VERIFIER_VERIFY_H
#define CVET_VERIFIER_VERIFY_H

#include "classvet/verifier.h"

/* The first class from `start` up that may have this name. `context` is the hierarchy's.
 */
typedef const cvet_class_info *cvet_name_skipper(void *context, const cvet_class_info *start,
                                                 cvet_bytes name);

/* As cvet_verify, for a hierarchy that knows a quicker way up than one superclass at a time. */
CVET_MUST_USE cvet_status cvet_verify_skipping(cvet_arena *arena, const cvet_class *view,
                                               const cvet_verify_options *options,
                                               cvet_name_skipper *skip, cvet_verify_result *result);

#endif
