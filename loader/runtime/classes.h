/* The steps of a class's life that build on one another. */
#ifndef CVET_LOADER_RUNTIME_CLASSES_H
#define CVET_LOADER_RUNTIME_CLASSES_H

#include "loader/resolve_lookup.h"
#include "loader/runtime/call.h"

const cvet_class *cvet_view_of(cvet_call *call, cvet_loaded_class *loaded);

/* linking.c */

/* Lists the class and the supertypes that are `wanted`, each once and after its own: the
 * superclass, then the superinterfaces. That is the order of linking and of initialising. One that
 * is not wanted hides those above it. The list is in the call's arena. */
CVET_MUST_USE bool cvet_list_from_top(cvet_call *call, cvet_loaded_class *start,
                                      bool (*wanted)(const cvet_loaded_class *supertype),
                                      cvet_class_list *list);

CVET_MUST_USE bool cvet_ensure_linked(cvet_call *call, cvet_loaded_class *loaded);

#endif
