/* The loader of the platform's own classes, which are trusted and never verified. */
#ifndef CVET_LOADER_PLATFORM_LOADER_H
#define CVET_LOADER_PLATFORM_LOADER_H

#include "loader/loader.h"

/* Sees every module, resolved or not. Destroy its heap to free it. NULL when memory runs out. */
cvet_loader *cvet_platform_loader_create(const cvet_allocator *allocator);

#endif
