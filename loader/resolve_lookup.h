/* Searching a class's supertypes, in time linear in their number however many paths lead to one.
 * All of it uses the worker's `defining` arena, so no class may be loaded during a walk. */
#ifndef CVET_LOADER_RESOLVE_LOOKUP_H
#define CVET_LOADER_RESOLVE_LOOKUP_H

#include "loader/resolve.h"

typedef CVET_VECTOR(cvet_loaded_class *) cvet_class_list;

/* Zero is empty. */
typedef struct {
    cvet_class_list list; /* in the order of adding */
    cvet_index_set index;
} cvet_class_set;

bool cvet_class_set_has(const cvet_class_set *set, const cvet_loaded_class *loaded);

/* False if it was there already, and when memory runs out. */
bool cvet_class_set_add(cvet_arena *arena, cvet_class_set *set, cvet_loaded_class *loaded);

/* Depth first: a class, its superinterfaces, then its superclass, as fields are looked up. */
typedef struct {
    cvet_arena *arena; /* exhausted if the walk ended for lack of memory */
    cvet_class_list pending;
    cvet_class_set interfaces_seen;
    uint64_t steps;
} cvet_supertype_walk;

/* Starts at the class itself. */
cvet_supertype_walk cvet_walk_supertypes(cvet_worker *worker, cvet_loaded_class *start);

/* The same in any arena, which is not reset. */
cvet_supertype_walk cvet_walk_supertypes_in(cvet_arena *arena, cvet_loaded_class *start);

/* NULL at the end. */
cvet_loaded_class *cvet_next_supertype(cvet_supertype_walk *walk);

/* Each sets the resolution's `holder` and `member` if it finds one, and otherwise leaves them. */

/* In the class alone, passing over a member with any of the `unwanted` flags. */
CVET_MUST_USE cvet_status cvet_look_up_declared(cvet_worker *worker, cvet_loaded_class *loaded,
                                                const cvet_declared_member *sought,
                                                unsigned unwanted, cvet_resolution *found);

/* In the class, then its superclasses. */
CVET_MUST_USE cvet_status cvet_look_up_inherited(cvet_worker *worker, cvet_loaded_class *loaded,
                                                 const cvet_declared_member *sought,
                                                 unsigned unwanted, cvet_resolution *found);

/* JVMS 5.4.3.2. Adds the work done to `*steps`. */
CVET_MUST_USE cvet_status cvet_look_up_field(cvet_worker *worker, cvet_loaded_class *loaded,
                                             const cvet_declared_member *sought,
                                             cvet_resolution *found, uint64_t *steps);

/* A maximally specific method of the superinterfaces, with code if any has. `*default_count` is how
 * many have. */
CVET_MUST_USE cvet_status cvet_look_up_default(cvet_worker *worker, cvet_loaded_class *loaded,
                                               const cvet_declared_member *sought,
                                               cvet_resolution *found, size_t *default_count);

static inline cvet_status cvet_fail_resolution(cvet_resolution *resolution, cvet_rule rule)
{
    resolution->rule = rule;
    resolution->error = cvet_describe_rule(rule)->error;
    return CVET_OK;
}

/* What invokespecial runs, for a resolved instance method. */
CVET_MUST_USE cvet_status cvet_select_special(cvet_worker *worker, const cvet_loaded_class *from,
                                              cvet_resolution *resolution);

#endif
