/* The loader of the platform's own classes, which are trusted and never verified. */
#ifndef CVET_LOADER_PLATFORM_LOADER_H
#define CVET_LOADER_PLATFORM_LOADER_H

#include "loader/loader.h"

/* Sees every module, resolved or not. Destroy its heap to free it. NULL when memory runs out. */
cvet_loader *cvet_platform_loader_create(const cvet_allocator *allocator);

/* Asks the platform as the JDK's application loader does. `*is_final` is set if the class path
 * is not to be searched next, because the class was found or its package belongs to a module. */
CVET_MUST_USE bool cvet_look_in_platform(cvet_loader *platform, cvet_worker *worker,
                                         cvet_symbol *name, cvet_location *location,
                                         bool *is_final);

#endif
