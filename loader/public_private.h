/* Before version 49, an interface's method can be both public and private. HotSpot gives it no slot
 * in a class's dispatch table, yet takes it to have one as it sizes the table of a subclass. If the
 * subclass needs that slot, HotSpot writes past the table. */
#ifndef CVET_LOADER_PUBLIC_PRIVATE_H
#define CVET_LOADER_PUBLIC_PRIVATE_H

#include "loader/loader.h"

/* For a class whose superclass inherits such a method. Every failure but CVET_NO_MEMORY comes with
 * a finding. */
CVET_MUST_USE cvet_status cvet_check_public_private(const cvet_settings *settings,
                                                    cvet_loaded_class *derived,
                                                    cvet_report *report);

#endif
