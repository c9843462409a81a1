/* What a class must observe towards its supertypes (JVMS 5.3.5). */
#ifndef CVET_LOADER_DERIVATION_H
#define CVET_LOADER_DERIVATION_H

#include "loader/loader.h"

/* `derived` has its supertypes, or those that are not missing. A status worse than CVET_OK comes
 * with a finding, unless it is CVET_NO_MEMORY. May use the worker's `loading` arena. */
CVET_MUST_USE cvet_status cvet_check_derivation(cvet_worker *worker, cvet_loaded_class *derived,
                                                cvet_report *report);

#endif
