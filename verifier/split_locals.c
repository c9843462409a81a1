#include "verifier/split_locals.h"

#include "verifier/structure.h"

enum {
    MOST_PADDING = 3,
    GROWTH_OF_FAR_JUMP = 2,   /* to goto_w or jsr_w */
    GROWTH_OF_FAR_BRANCH = 8, /* a goto and a goto_w after it */
};

bool cvet_split_locals(cvet_coarse_frame *frame)
{
    cvet_verifier *v = frame->v;
    for (uint32_t pc = 0; pc < v->method.code->bytes.size;) {
        cvet_instruction instruction = cvet_instruction_at(v, pc);
        cvet_local_use *use = &frame->use_at[pc];
        if (cvet_moves_reference(&instruction)) {
            const cvet_coarse_local *local = cvet_coarse_local_at(frame, instruction.operand);
            if (local->split_to && use->index == local->loaded_from && !use->stored_address)
                use->index = local->split_to;
            use->stored_address = false;
        }
        pc += instruction.length;
    }
    for (size_t i = 1; i < frame->locals.count; i++) {
        cvet_coarse_local *local = &frame->locals.items[i];
        if (local->split_to) {
            local->loaded_from = local->split_to;
            local->split_to = 0;
            local->starts_as_null = false;
        }
    }
    return cvet_spend(v, v->method.code->bytes.size);
}

static uint32_t growth_by_split(const cvet_coarse_frame *frame, const cvet_instruction *instruction)
{
    uint32_t index = cvet_moves_reference(instruction) ? frame->use_at[instruction->pc].index : 0;
    uint32_t length = index < 4 ? 1 : index <= UINT8_MAX ? 2 : 4;
    return length > instruction->length ? length - instruction->length : 0;
}

/* `shift` is how far each instruction is known to move. */
static uint32_t growth_by_moving(const cvet_instruction *instruction, const uint32_t *shift)
{
    cvet_flow flow = cvet_opcodes[instruction->opcode].flow;
    if (flow == CVET_FLOW_SWITCH)
        return shift[instruction->pc] ? MOST_PADDING : 0;
    if (cvet_target_count(instruction) == 0 || instruction->length > 3)
        return 0;
    int64_t reach = (int64_t)instruction->operand + shift[cvet_target_at(instruction, 0)]
                    - shift[instruction->pc];
    if (reach >= INT16_MIN && reach <= INT16_MAX)
        return 0;
    return flow == CVET_FLOW_BRANCH ? GROWTH_OF_FAR_BRANCH : GROWTH_OF_FAR_JUMP;
}

/* Gives the growth of the whole, and leaves `v->pc` at an instruction that a split lengthened. */
static uint32_t lay_out(const cvet_coarse_frame *frame, const uint32_t *old_shift, uint32_t *shift)
{
    cvet_verifier *v = frame->v;
    uint32_t growth = 0;
    for (uint32_t pc = 0; pc < v->method.code->bytes.size;) {
        cvet_instruction instruction = cvet_instruction_at(v, pc);
        uint32_t by_split = growth_by_split(frame, &instruction);
        if (by_split > 0)
            v->pc = pc;
        shift[pc] = growth;
        growth += by_split + growth_by_moving(&instruction, old_shift);
        pc += instruction.length;
    }
    return growth;
}

/* HotSpot changes one instruction at a time, and fails if any step is too long. This bounds them
 * all: nothing counts as shrinking, and a switch that moves counts as fully padded. */
bool cvet_check_rewritten_size(cvet_coarse_frame *frame)
{
    cvet_verifier *v = frame->v;
    size_t size = v->method.code->bytes.size;
    uint32_t *shifts = CVET_NEW_ZEROED(v->scratch, uint32_t, 2 * size);
    if (!shifts)
        return false;
    for (uint32_t growth = 0, turn = 0; cvet_spend(v, size); turn ^= 1) {
        uint32_t known = growth;
        growth = lay_out(frame, shifts + size * turn, shifts + size * (turn ^ 1));
        if (growth == known)
            return true;
        if (size + growth > UINT16_MAX)
            return cvet_reject_flow(v,
                                    "this local may hold a reference or something else. HotSpot "
                                    "then splits it in two, which takes the code past 65535 bytes");
    }
    return false;
}
