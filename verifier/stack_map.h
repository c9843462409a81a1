/* Decoding a StackMapTable (JVMS 4.7.4). */
#ifndef CVET_VERIFIER_STACK_MAP_H
#define CVET_VERIFIER_STACK_MAP_H

#include "verifier/context.h"

/* The frame at each pc that this marks CVET_AT_JOIN; the other elements are unset. */
typedef struct {
    cvet_fixed_frame **frame_at;
} cvet_stack_map;

/* The working frame must be the method's first. */
bool cvet_decode_stack_map(cvet_verifier *v, cvet_stack_map *map);

#endif
