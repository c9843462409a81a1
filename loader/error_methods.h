/* Where a class inherits any default method, HotSpot adds a method that throws for each interface
 * method that is left abstract or ambiguous. Those, and their constants, must fit in the class. */
#ifndef CVET_LOADER_ERROR_METHODS_H
#define CVET_LOADER_ERROR_METHODS_H

#include "loader/loader.h"

/* Both are for a class whose inheritance has been counted. The first is quick. */
bool cvet_may_lack_room_for_error_methods(const cvet_loaded_class *derived);

/* Every failure but CVET_NO_MEMORY comes with a finding. */
CVET_MUST_USE cvet_status cvet_check_error_methods(const cvet_settings *settings,
                                                   cvet_loaded_class *derived, cvet_report *report);

#endif
