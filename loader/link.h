/* Linking a loaded class: verifying its supertypes, then the class (JVMS 5.4.1). */
#ifndef CVET_LOADER_LINK_H
#define CVET_LOADER_LINK_H

#include "loader/loader.h"

/* For a class whose loading has not failed. The verdict is remembered, and includes that of
 * loading. Unless it is NULL, `details` takes every finding, explained; its arena must not be one
 * of the worker's. Gives NULL when memory runs out. */
const cvet_verdict *cvet_link(cvet_worker *worker, cvet_loaded_class *loaded, cvet_report *details);

#endif
