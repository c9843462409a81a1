/* When HotSpot links a method with jsr, it works out which slots hold references, for its garbage
 * collector, and throws LinkageError if it cannot. That analysis is coarser than the verifier's: a
 * ret goes back to every caller with the locals of them all, even to one that is never reached. So
 * it can fail on verified code, and can run into code that was not verified. */
#include "verifier/subroutine_flow.h"

#include "verifier/coarse_frame.h"
#include "verifier/handlers.h"
#include "verifier/split_locals.h"
#include "verifier/structure.h"
#include "verifier/sweep.h"

bool cvet_add_call_site(cvet_verifier *v, cvet_call_sites *calls, const cvet_instruction *jsr)
{
    size_t size = v->method.code->bytes.size;
    if (!calls->ret_of) {
        uint16_t *pcs = CVET_NEW(v->scratch, uint16_t, 3 * size);
        if (!pcs)
            return false;
        memset(pcs, 0xff, 3 * size * sizeof *pcs);
        *calls = (cvet_call_sites){pcs, pcs + size, pcs + 2 * size};
    }
    uint32_t entry = jsr->pc + (uint32_t)jsr->operand;
    calls->previous_call[jsr->pc] = calls->last_call_of[entry];
    calls->last_call_of[entry] = (uint16_t)jsr->pc;
    return true;
}

enum {
    STARTS_BLOCK = 1,
    MAY_RUN = 2,      /* taking every handler and every jsr's successor to run */
    IS_FAR = 4,       /* a jump that HotSpot has given its far form */
    MISSES = 8,       /* and that then lands on no block's start */
    LEAVES_CODE = 16, /* or before the first */

    WORK_PER_FAR_JUMP = 64,
};

typedef struct {
    uint32_t pass; /* that last reached it */
    uint32_t depth, monitor_count;
    cvet_cell cells[];
} block_state;

typedef struct {
    cvet_verifier *v;
    const cvet_call_sites *calls;
    uint8_t *marks; /* by pc */
    CVET_VECTOR(uint16_t) blocks;
    uint16_t *far_target; /* by pc */
    uint32_t pass;
    block_state **state_at;
    cvet_sweep sweep;
    cvet_coarse_frame frame;
} analysis;

static bool find_blocks(analysis *a)
{
    cvet_verifier *v = a->v;
    bool follows_jump = true;
    for (uint32_t pc = 0; pc < v->method.code->bytes.size;) {
        cvet_instruction instruction = cvet_instruction_at(v, pc);
        if (follows_jump || v->method.marks[pc] & CVET_AT_JOIN) {
            a->marks[pc] = STARTS_BLOCK;
            if (!CVET_APPEND(v->scratch, &a->blocks, (uint16_t)pc))
                return false;
        }
        if (!cvet_add_cells_for(&a->frame, &instruction))
            return false;
        follows_jump = cvet_opcodes[instruction.opcode].flow != CVET_FLOW_NEXT;
        pc += instruction.length;
    }
    return true;
}

static cvet_instruction instruction_now_at(const analysis *a, uint32_t pc)
{
    cvet_instruction instruction = cvet_instruction_at(a->v, pc);
    if (a->marks[pc] & IS_FAR)
        instruction.operand = a->far_target[pc] - (int32_t)pc;
    return instruction;
}

/* HotSpot keeps the blocks that it first found, so that of a far branch ends in goto_w. */
static bool falls_through(const analysis *a, const cvet_instruction *instruction)
{
    return cvet_opcodes[instruction->opcode].flow <= CVET_FLOW_BRANCH
           && !(a->marks[instruction->pc] & IS_FAR);
}

static void may_run(analysis *a, uint32_t pc)
{
    if (pc < a->v->method.code->bytes.size && !(a->marks[pc] & MAY_RUN)) {
        a->marks[pc] |= MAY_RUN;
        cvet_mark_waiting(&a->sweep, pc);
    }
}

static bool find_what_may_run(analysis *a)
{
    cvet_verifier *v = a->v;
    may_run(a, 0);
    for (size_t i = 0; i < v->method.code->handler_count; i++)
        may_run(a, cvet_handler_at(v->method.code, i).handler_pc);
    for (uint32_t pc; a->sweep.count > 0;) {
        if (!cvet_take_waiting(v, &a->sweep, &pc))
            return false;
        cvet_instruction instruction = instruction_now_at(a, v->pc = pc);
        if (a->marks[pc] & LEAVES_CODE) /* HotSpot crashes */
            return cvet_reject_flow(v, "this leaves the code once HotSpot has lengthened it");
        if (falls_through(a, &instruction)
            || cvet_opcodes[instruction.opcode].effect == CVET_EFFECT_CALL_SUBROUTINE)
            may_run(a, pc + instruction.length);
        for (int32_t i = 0; i < cvet_target_count(&instruction); i++)
            may_run(a, (uint32_t)cvet_target_at(&instruction, i));
    }
    return true;
}

static bool reach_first(analysis *a, uint32_t pc)
{
    const cvet_coarse_frame *frame = &a->frame;
    block_state *state = a->state_at[pc];
    if (!state || state->depth != frame->depth) {
        state = cvet_hold(a->v, sizeof *state + cvet_cell_count(frame) * sizeof(cvet_cell));
        if (!(a->state_at[pc] = state))
            return false;
    }
    *state = (block_state){a->pass, frame->depth, frame->monitor_count};
    cvet_copy_cells(frame, state->cells);
    cvet_mark_waiting(&a->sweep, pc);
    return true;
}

static void give_up_pairing(analysis *a, uint32_t block)
{
    if (a->state_at[block]->monitor_count != CVET_UNPAIRED)
        cvet_mark_waiting(&a->sweep, block);
    a->state_at[block]->monitor_count = CVET_UNPAIRED;
}

static bool flow_to(analysis *a, uint32_t pc)
{
    block_state *state = a->state_at[pc];
    if (!cvet_spend(a->v, cvet_cell_count(&a->frame) + CVET_WORK_PER_EDGE))
        return false;
    if (!state || state->pass != a->pass)
        return reach_first(a, pc);
    if (state->depth != a->frame.depth)
        return cvet_reject_flow(a->v, "two paths from here meet with stacks of different depths");
    if (cvet_merge_cells(&a->frame, state->cells))
        cvet_mark_waiting(&a->sweep, pc);
    if (state->monitor_count != a->frame.monitor_count)
        give_up_pairing(a, pc);
    return true;
}

static bool flow_to_handlers(analysis *a)
{
    cvet_coarse_frame *frame = &a->frame;
    uint32_t depth = frame->depth;
    cvet_cell bottom = frame->stack[0];
    frame->depth = 1;
    frame->stack[0] = cvet_reference_in(cvet_cell_count(frame) - 1);
    size_t count;
    if (!cvet_find_handlers(a->v, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        cvet_handler handler = cvet_handler_at(a->v->method.code, a->v->method.covering[i]);
        if (!flow_to(a, handler.handler_pc))
            return false;
        if (handler.catch_type == 0)
            break;
    }
    frame->depth = depth;
    frame->stack[0] = bottom;
    return true;
}

static bool return_to_callers(analysis *a, const cvet_instruction *ret)
{
    uint32_t entry;
    if (!cvet_subroutine_left_by(&a->frame, ret, &entry))
        return false;
    if (a->calls->last_call_of[entry] == CVET_NO_PC) /* HotSpot crashes */
        return cvet_reject_flow(a->v, "a jsr that HotSpot lengthens misses this subroutine");
    for (uint32_t jsr = a->calls->last_call_of[entry]; jsr != CVET_NO_PC;
         jsr = a->calls->previous_call[jsr]) {
        uint32_t next = jsr + cvet_instruction_at(a->v, jsr).length;
        /* HotSpot looks for the block that holds the address, and settles for the last. */
        if (next == a->v->method.code->bytes.size)
            next = a->blocks.items[a->blocks.count - 1];
        if (!cvet_spend(a->v, 1) || (a->marks[jsr] & MAY_RUN && !flow_to(a, next)))
            return false;
    }
    return true;
}

static bool leave_block(analysis *a, const cvet_instruction *last)
{
    const cvet_opcode_info *info = &cvet_opcodes[last->opcode];
    if (info->effect == CVET_EFFECT_LEAVE_SUBROUTINE)
        return return_to_callers(a, last);
    for (int32_t i = 0; i < cvet_target_count(last); i++)
        if (!flow_to(a, (uint32_t)cvet_target_at(last, i)))
            return false;
    if (!falls_through(a, last))
        return true;
    if (last->pc + last->length < a->v->method.code->bytes.size)
        return flow_to(a, last->pc + last->length);
    return info->flow == CVET_FLOW_BRANCH
           || cvet_reject_flow(a->v, "this runs off the end of the code");
}

static bool run_block(analysis *a, uint32_t start)
{
    cvet_verifier *v = a->v;
    cvet_coarse_frame *frame = &a->frame;
    const block_state *state = a->state_at[start];
    frame->depth = state->depth;
    frame->monitor_count = state->monitor_count;
    memcpy(frame->cells, state->cells, cvet_cell_count(frame) * sizeof(cvet_cell));
    for (uint32_t pc = start;;) {
        cvet_instruction instruction = instruction_now_at(a, v->pc = pc);
        bool was_paired = frame->monitor_count != CVET_UNPAIRED;
        if (!cvet_spend(v, 4) || (cvet_may_throw(frame, instruction.opcode) && !flow_to_handlers(a))
            || !cvet_apply_coarsely(frame, &instruction))
            return false;
        if (instruction.opcode == CVET_OP_monitorexit && was_paired
            && frame->monitor_count == CVET_UNPAIRED)
            give_up_pairing(a, start);
        if (instruction.opcode == CVET_OP_jsr && a->marks[pc] & MISSES)
            cvet_forget_subroutine(frame);
        pc += instruction.length;
        if (pc == v->method.code->bytes.size || a->marks[pc] & STARTS_BLOCK)
            return leave_block(a, &instruction);
    }
}

static bool run_pass(analysis *a)
{
    if (cvet_full_cell_count(&a->frame) > INT32_MAX / a->blocks.count) { /* HotSpot crashes */
        a->v->pc = 0;
        return cvet_reject_flow(a->v, "the frames of all blocks take more than 2^31 slots");
    }
    a->pass++;
    a->sweep.from = 0;
    bool ok = cvet_enter_coarse_frame(&a->frame) && flow_to(a, 0);
    for (uint32_t pc; ok && a->sweep.count > 0;)
        ok = cvet_take_waiting(a->v, &a->sweep, &pc) && run_block(a, pc);
    return ok;
}

/* A jump that misses goes to the start of the block that it hits. */
static bool aim_far_jump(analysis *a, const cvet_relocation *relocation, const cvet_elastic *jump)
{
    int32_t offset = jump->offset + jump->reach;
    size_t first = 0;
    for (size_t count = a->blocks.count; count > 1; count -= count / 2)
        if (cvet_offset_of(relocation, a->blocks.items[first + count / 2]) <= offset)
            first += count / 2;
    uint16_t block = a->far_target[jump->pc] = a->blocks.items[first];
    a->marks[jump->pc] &= (uint8_t) ~(MISSES | LEAVES_CODE);
    a->marks[jump->pc] |= offset < 0 ? LEAVES_CODE : 0;
    a->marks[jump->pc] |= cvet_offset_of(relocation, block) == offset ? IS_FAR : IS_FAR | MISSES;
    return cvet_spend(a->v, WORK_PER_FAR_JUMP);
}

static bool follow_far_jumps(analysis *a, const cvet_relocation *relocation)
{
    bool has_far_jump = false;
    for (size_t i = 0; i < relocation->elastics.count; i++) {
        const cvet_elastic *jump = &relocation->elastics.items[i];
        has_far_jump |= jump->is_far;
        if (jump->is_far && !aim_far_jump(a, relocation, jump))
            return false;
    }
    if (!has_far_jump)
        return true;
    size_t size = a->v->method.code->bytes.size;
    for (size_t pc = 0; pc < size; pc++)
        a->marks[pc] &= (uint8_t)~MAY_RUN;
    return cvet_spend(a->v, 4 * size) && find_what_may_run(a);
}

static bool repair(analysis *a)
{
    cvet_relocation relocation;
    a->far_target = CVET_NEW(a->v->scratch, uint16_t, a->v->method.code->bytes.size);
    bool ok = a->far_target && cvet_begin_relocation(a->v, &relocation);
    while (ok && a->frame.needs_repair)
        ok = cvet_split_locals(&a->frame, &relocation) && follow_far_jumps(a, &relocation)
             && run_pass(a);
    return ok;
}

bool cvet_check_subroutine_flow(cvet_verifier *v, const cvet_call_sites *calls)
{
    const cvet_code *code = v->method.code;
    analysis a = {
        .v = v,
        .calls = calls,
        .marks = CVET_NEW_ZEROED(v->scratch, uint8_t, code->bytes.size),
        .state_at = CVET_NEW_ZEROED(v->scratch, block_state *, code->bytes.size),
    };
    bool ok = a.marks && a.state_at && cvet_start_sweep(v, &a.sweep)
              && cvet_begin_coarse_frame(v, &a.frame) && find_blocks(&a)
              && cvet_allocate_coarse_frame(&a.frame) && find_what_may_run(&a);
    return ok && run_pass(&a) && (!a.frame.needs_repair || repair(&a));
}
