/* Each name and descriptor that a class's superinterfaces declare an instance method with. */
#ifndef CVET_LOADER_SIGNATURES_H
#define CVET_LOADER_SIGNATURES_H

#include "loader/loader.h"
#include "loader/members.h"

typedef struct {
    const cvet_declared_member *method; /* the first found */
    uint32_t holders;                   /* the same number for the same set of interfaces */
    bool has_many_holders;
    /* The nearest of the class and its superclasses whose own interfaces bring it. */
    const cvet_loaded_class *bringer;
} cvet_inherited_signature;

typedef struct {
    CVET_VECTOR(cvet_inherited_signature) list;
    uint64_t steps; /* of one walk over the supertypes */
} cvet_signatures;

static inline uint64_t cvet_work_to_compare(const cvet_declared_member *method)
{
    return (method->name.size + method->descriptor.size) / 32;
}

/* Uses the worker's `defining` arena. Takes its work from `*work_left`, or gives CVET_REFUSED.
 * Otherwise as cvet_members_of. */
CVET_MUST_USE cvet_status cvet_list_signatures(cvet_worker *worker, cvet_arena *arena,
                                               cvet_loaded_class *derived, uint64_t *work_left,
                                               cvet_signatures *signatures);

#endif
