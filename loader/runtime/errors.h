/* Copying errors out of the call that made them. A copy is one block. */
#ifndef CVET_LOADER_RUNTIME_ERRORS_H
#define CVET_LOADER_RUNTIME_ERRORS_H

#include "loader/runtime/state.h"

extern const cvet_error cvet_out_of_memory;

/* For the host: it pins its subject. Never NULL. */
const cvet_error *cvet_export_error(const cvet_allocator *allocator, const cvet_error *error);

/* For a class to remember. It is about `subject`, and pins nothing. NULL when memory runs out. */
const cvet_error *cvet_remember_error(cvet_loaded_class *subject, const cvet_error *error);

#endif
