/* A loader's classes as the hierarchy that the verifier asks. */
#ifndef CVET_LOADER_HIERARCHY_H
#define CVET_LOADER_HIERARCHY_H

#include "loader/loader.h"

/* Whether the assumptions in the class's outline all hold, or may once `missing` is supplied:
 * CVET_OK, CVET_NO_MEMORY, or CVET_INVALID if only verifying it again can tell. */
CVET_MUST_USE cvet_status cvet_settle_outline(cvet_worker *worker, cvet_loaded_class *loaded,
                                              cvet_missing_set *missing);

/* Reads the class again, in the worker's `verifying` arena, and verifies it with the hierarchy. A
 * status worse than CVET_INCOMPLETE comes with a finding, unless it is CVET_NO_MEMORY. */
CVET_MUST_USE cvet_status cvet_verify_loaded(cvet_worker *worker, cvet_loaded_class *loaded,
                                             cvet_verify_options options, cvet_missing_set *missing,
                                             cvet_finding **findings);

#endif
