/* Loading as a JVM does: a missing class is an error at once, and a class keeps its bytes. */
#ifndef CVET_LOADER_RUNTIME_LOADING_H
#define CVET_LOADER_RUNTIME_LOADING_H

#include "loader/runtime/call.h"

cvet_fetch cvet_fetch_and_keep;
extern const cvet_loader_hooks cvet_runtime_hooks;

/* A class whose loading has not failed, as a reference to it finds it. */
cvet_loaded_class *cvet_require_class(cvet_call *call, cvet_loader *loader, cvet_bytes name);

/* Throws what a reference to a class that could not be defined does. */
bool cvet_throw_load_failure(cvet_call *call, const cvet_loaded_class *failed);

/* Lists a new class with its loader. Call it under the runtime's lock, and the next one after. */
void cvet_enrol_class(cvet_loaded_class *loaded);
void cvet_announce_class(cvet_loaded_class *loaded);

/* arrays.c. `element` is NULL for the primitive type of `letter`. No dimensions gives `element`. */
cvet_loaded_class *cvet_array_class(cvet_call *call, cvet_loaded_class *element, uint8_t letter,
                                    size_t dimensions);

#endif
