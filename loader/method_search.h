/* Searching the supertypes of a class that is being defined, within a limit on work. Once `status`
 * has failed, searches find nothing, so a caller checks it only at the end. */
#ifndef CVET_LOADER_METHOD_SEARCH_H
#define CVET_LOADER_METHOD_SEARCH_H

#include "loader/loader.h"
#include "loader/members.h"

typedef struct {
    cvet_worker worker; /* of its own, since look-ups reset an arena that the definer is using */
    cvet_arena *arena;
    cvet_status status;
    uint64_t work_left;
    uint64_t steps;                     /* of the longest walk over supertypes so far */
    const cvet_declared_member *method; /* that is sought */
} cvet_method_search;

void cvet_begin_method_search(cvet_method_search *search, const cvet_settings *settings);

/* Gives the status. Adds a finding if the work ran out, or a class could not be read. */
CVET_MUST_USE cvet_status cvet_end_method_search(cvet_method_search *search, cvet_report *report);

/* For looking into this many types, for the method if there is one. */
bool cvet_spend_on_method(cvet_method_search *search, uint64_t count);

/* In `start` and its superclasses, passing over one with any of the `unwanted` flags; or NULL. */
const cvet_declared_member *cvet_find_in_classes(cvet_method_search *search,
                                                 cvet_loaded_class *start, unsigned unwanted);

/* The most specific ones in the interfaces above `start`, and itself. -1 if none declares it. */
ptrdiff_t cvet_count_defaults(cvet_method_search *search, cvet_loaded_class *start);

#endif
