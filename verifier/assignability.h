/* How types relate. Where that takes a hierarchy, it is asked; without one, a question is recorded
 * as an assumption and answered yes. */
#ifndef CVET_VERIFIER_ASSIGNABILITY_H
#define CVET_VERIFIER_ASSIGNABILITY_H

#include "verifier/context.h"

typedef enum {
    CVET_NO,
    CVET_YES,
    CVET_FAILED, /* as when a function returns false */
} cvet_answer;

cvet_answer cvet_is_assignable_slowly(cvet_verifier *v, cvet_type from, cvet_type to);

static inline cvet_answer cvet_is_assignable(cvet_verifier *v, cvet_type from, cvet_type to)
{
    if (from == to || to == CVET_TOP || (to == CVET_OBJECT && cvet_is_object(from)))
        return CVET_YES;
    return cvet_is_assignable_slowly(v, from, to);
}

/* Whether invokespecial may name this class for a method other than <init>. */
cvet_answer cvet_may_call_specially(cvet_verifier *v, cvet_type owner);

/* JVMS 4.10.1.8: whether the member in pool entry `reference` may be used on the receiver. */
cvet_answer cvet_may_access(cvet_verifier *v, uint32_t reference, cvet_type owner,
                            cvet_type receiver);

/* For type inference, which needs true answers and so a hierarchy. The first says whether the
 * recorded type can stand for one that arrives; the second loads `first` before `second`. */
cvet_answer cvet_absorbs(cvet_verifier *v, cvet_type recorded, cvet_type arriving);
bool cvet_merge_types(cvet_verifier *v, cvet_type first, cvet_type second, cvet_type *merged);

#endif
