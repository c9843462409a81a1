/* pop, dup and swap, as moves of groups of slots. */
#ifndef CVET_VERIFIER_SHUFFLE_H
#define CVET_VERIFIER_SHUFFLE_H

#include "parser/instruction.h"
#include "verifier/type.h"

/* ..., under, top -> ..., top, under, top. Without `duplicates` the last group is dropped, which
 * makes a swap; or, with nothing under it, a pop. */
typedef struct {
    size_t under, top;
    bool duplicates;
} cvet_shuffle;

CVET_INLINE cvet_shuffle cvet_shuffle_of(const cvet_opcode_info *info)
{
    size_t first = (size_t)(info->pops[0] - '0');
    return info->pops[1] ? (cvet_shuffle){first, (size_t)(info->pops[1] - '0'), info->pushes[0]}
                         : (cvet_shuffle){0, first, info->pushes[0]};
}

/* Returns the new depth. A swap uses one slot above the stack. */
CVET_INLINE size_t cvet_shuffle_slots(cvet_shuffle shuffle, cvet_type *stack, size_t depth)
{
    if (!shuffle.duplicates && !shuffle.under)
        return depth - shuffle.top;
    cvet_type *bottom = stack + depth - shuffle.top - shuffle.under;
    for (size_t i = shuffle.under + shuffle.top; i-- > 0;)
        bottom[i + shuffle.top] = bottom[i];
    for (size_t i = 0; shuffle.under && i < shuffle.top; i++)
        bottom[i] = stack[depth + i];
    return shuffle.duplicates ? depth + shuffle.top : depth;
}

/* Where the value that a shuffle left in `slot` came from. */
static inline size_t cvet_slot_before(cvet_shuffle shuffle, size_t depth_before, size_t slot)
{
    size_t bottom = depth_before - shuffle.top - shuffle.under;
    if (slot < bottom)
        return slot;
    return slot < bottom + shuffle.top ? slot + shuffle.under : slot - shuffle.top;
}

#endif
