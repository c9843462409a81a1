/* Where instructions stand after HotSpot has changed the length of some. That moves the rest, so a
 * switch may need other padding, and a jump its far form. No code is written here: a `pc` is always
 * that of the class file, and an `offset` is in the changed code. */
#ifndef CVET_VERIFIER_RELOCATION_H
#define CVET_VERIFIER_RELOCATION_H

#include "verifier/context.h"

/* A switch, or a jump that is long enough to go out of reach. */
typedef struct cvet_elastic {
    struct cvet_elastic *next_waiting;
    uint16_t pc;
    uint8_t flow;
    bool is_waiting, is_far;
    int32_t offset;
    int32_t padding;
    int32_t reach;        /* as the code has it */
    int32_t wanted_reach; /* while it waits for its far form */
} cvet_elastic;

typedef struct {
    cvet_verifier *v;
    int32_t *growth; /* a Fenwick tree, by pc */
    CVET_VECTOR(cvet_elastic) elastics;
    cvet_elastic *first_waiting, *last_waiting;
    int32_t size, buffer_size;
} cvet_relocation;

bool cvet_begin_relocation(cvet_verifier *v, cvet_relocation *relocation);

/* `growth` may be negative. Rejects the method if it then does not fit. */
bool cvet_resize_instruction(cvet_relocation *relocation, uint32_t pc, int32_t growth);

/* For the start of an instruction. */
int32_t cvet_offset_of(const cvet_relocation *relocation, uint32_t pc);

#endif
