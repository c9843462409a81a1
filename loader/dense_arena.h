/* An arena whose every byte will soon be written. The kernel maps the pages of a large chunk in one
 * call, which takes half as long as a fault for each. */
#ifndef CVET_LOADER_DENSE_ARENA_H
#define CVET_LOADER_DENSE_ARENA_H

#include "parser/arena.h"

/* As cvet_arena_create. Its scratch arena is an ordinary one. */
CVET_MUST_USE cvet_arena *cvet_dense_arena_create(const cvet_allocator *allocator);

#endif
