#include "verifier/split_locals.h"

#include "verifier/subroutine_flow.h"

static int32_t length_for_local(uint32_t index)
{
    return index < 4 ? 1 : index <= UINT8_MAX ? 2 : 4;
}

static bool move_use(cvet_coarse_frame *frame, cvet_relocation *relocation, uint32_t pc)
{
    cvet_instruction instruction = cvet_instruction_at(frame->v, pc);
    cvet_local_use *use = &frame->use_at[pc];
    bool has_moved = use->index != instruction.operand;
    int32_t length = has_moved ? length_for_local(use->index) : (int32_t)instruction.length;
    use->index = cvet_coarse_local_at(frame, instruction.operand)->split_to;
    return instruction.is_wide
           || cvet_resize_instruction(relocation, pc, length_for_local(use->index) - length);
}

/* Chains the uses that must move, by the local that they name now, and forgets what the pass
 * stored. */
static void chain_uses(cvet_coarse_frame *frame, uint16_t *first_use_of, uint16_t *next_use)
{
    cvet_verifier *v = frame->v;
    memset(first_use_of, 0xff, frame->max_locals * sizeof *first_use_of);
    for (size_t pc = v->method.code->bytes.size; pc-- > 0;) {
        if (!cvet_is_instruction_start(v, (int64_t)pc))
            continue;
        cvet_instruction instruction = cvet_instruction_at(v, (uint32_t)pc);
        if (!cvet_moves_reference(&instruction))
            continue;
        cvet_local_use *use = &frame->use_at[pc];
        const cvet_coarse_local *local = cvet_coarse_local_at(frame, instruction.operand);
        if (local->split_to && use->index == local->loaded_from && !use->stored_address) {
            next_use[pc] = first_use_of[use->index];
            first_use_of[use->index] = (uint16_t)pc;
        }
        use->stored_address = false;
    }
}

/* In HotSpot's order, since the code must fit after every step. */
static bool move_uses(cvet_coarse_frame *frame, cvet_relocation *relocation)
{
    cvet_verifier *v = frame->v;
    size_t size = v->method.code->bytes.size;
    uint16_t *first_use_of = CVET_NEW(v->scratch, uint16_t, frame->max_locals);
    uint16_t *next_use = CVET_NEW(v->scratch, uint16_t, size);
    if (!first_use_of || !next_use || !cvet_spend(v, size + frame->max_locals))
        return false;
    chain_uses(frame, first_use_of, next_use);
    for (size_t index = 0; index < frame->max_locals; index++)
        for (uint32_t pc = first_use_of[index]; pc != CVET_NO_PC; pc = next_use[pc])
            if (!move_use(frame, relocation, pc))
                return false;
    return true;
}

bool cvet_split_locals(cvet_coarse_frame *frame, cvet_relocation *relocation)
{
    cvet_arena_mark mark = cvet_mark(frame->v->scratch);
    if (!move_uses(frame, relocation))
        return false;
    cvet_rewind(frame->v->scratch, mark);
    for (size_t i = 1; i < frame->locals.count; i++) {
        cvet_coarse_local *local = &frame->locals.items[i];
        if (local->split_to) {
            local->loaded_from = local->split_to;
            local->split_to = 0;
            local->starts_as_null = false;
        }
    }
    return true;
}
