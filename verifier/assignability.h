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

/* The cases that make up most real code, in one test: each would be a branch hard to predict. */
CVET_INLINE bool cvet_plainly_fits(cvet_type from, cvet_type to)
{
    cvet_type compared =
        (CVET_KIND_BITS | -(cvet_type)(to != CVET_OBJECT)) & -(cvet_type)(to != CVET_TOP);
    return ((from ^ to) & compared) == 0;
}

CVET_INLINE cvet_answer cvet_is_assignable(cvet_verifier *v, cvet_type from, cvet_type to)
{
    return CVET_LIKELY(cvet_plainly_fits(from, to)) ? CVET_YES
                                                    : cvet_is_assignable_slowly(v, from, to);
}

/* Whether invokespecial may name this class for a method other than <init>. */
cvet_answer cvet_may_call_specially(cvet_verifier *v, cvet_type owner);

cvet_answer cvet_may_access_slowly(cvet_verifier *v, uint32_t reference, cvet_type owner,
                                   cvet_type receiver);

/* JVMS 4.10.1.8: whether the member in pool entry `reference` may be used on the receiver, which is
 * an object or null. */
CVET_INLINE cvet_answer cvet_may_access(cvet_verifier *v, uint32_t reference, cvet_type owner,
                                        cvet_type receiver)
{
    return receiver == v->this_type || receiver == v->memos[reference].allowed_receiver[v->infers]
               ? CVET_YES
               : cvet_may_access_slowly(v, reference, owner, receiver);
}

/* For type inference, which needs true answers and so a hierarchy. The first says whether the
 * recorded type can stand for one that arrives; the second loads `first` before `second`. */
cvet_answer cvet_absorbs(cvet_verifier *v, cvet_type recorded, cvet_type arriving);
bool cvet_merge_types(cvet_verifier *v, cvet_type first, cvet_type second, cvet_type *merged);

#endif
