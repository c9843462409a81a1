/* Whether HotSpot has room for all that a class inherits. */
#ifndef CVET_LOADER_CAPACITY_H
#define CVET_LOADER_CAPACITY_H

#include "loader/loader.h"

/* For a class whose supertypes are attached, with none missing. Every failure but CVET_NO_MEMORY
 * comes with a finding. */
CVET_MUST_USE cvet_status cvet_check_inheritance(const cvet_settings *settings,
                                                 cvet_loaded_class *derived, cvet_report *report);

#endif
