/* A hierarchy that costs no parsing: a few classes of the JDK, and for any other name whatever the
 * name's hash picks: a class, an interface, a missing class or one that cannot be loaded. */
#ifndef CVET_FUZZ_PRETEND_HIERARCHY_H
#define CVET_FUZZ_PRETEND_HIERARCHY_H

#include "classvet/verifier.h"

/* Lives in `arena`, which must not run out. Each `seed` gives another world. */
cvet_hierarchy cvet_pretend_hierarchy(cvet_arena *arena, const cvet_class *view, uint64_t seed);

#endif
