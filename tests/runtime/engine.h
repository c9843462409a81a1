/* The least of an execution engine: it runs code without branches, and a value is only its class.
 * Of the JDK it runs nothing, but it notes each string that the code loads in order to print it. */
#ifndef CVET_TESTS_RUNTIME_ENGINE_H
#define CVET_TESTS_RUNTIME_ENGINE_H

#include "classvet/runtime.h"

typedef struct {
    cvet_runtime *runtime;
    cvet_arena *arena;
    const char *said; /* words, each followed by a space */
    bool traces;      /* also say "+class@loader" for each class that is not the JDK's */
} test_engine;

cvet_engine hooks_of(test_engine *engine);

/* Initialises the class, and runs its static method `name`. Gives what is thrown, or NULL. */
const cvet_error *run_static(test_engine *engine, cvet_loaded_class *loaded, const char *name);

#endif
