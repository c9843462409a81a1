/* Questions about a hierarchy, answered as HotSpot answers them and with the same classes loaded.
 */
#ifndef CVET_VERIFIER_SETTLE_H
#define CVET_VERIFIER_SETTLE_H

#include "verifier/verify.h"

typedef struct {
    const cvet_hierarchy *hierarchy;
    const cvet_short_cuts *short_cuts; /* or NULL */
    size_t steps;                      /* taken up the hierarchy */
    /* After a class that exists could not be loaded: which one, and why. */
    cvet_bytes unloadable;
    const cvet_finding *fault;
} cvet_inquiry;

/* As cvet_settle. */
cvet_status cvet_inquire(cvet_inquiry *inquiry, const cvet_class *view,
                         const cvet_assumption *assumption);

/* The nearest common superclass of two different classes; Object if either is an interface. With
 * CVET_INCOMPLETE, `*common` is the most favourable one that a missing class leaves possible. */
cvet_status cvet_find_common_superclass(cvet_inquiry *inquiry, cvet_bytes first, cvet_bytes second,
                                        cvet_bytes *common);

#endif
