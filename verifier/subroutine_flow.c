/* When HotSpot links a method with jsr, it works out which slots hold references, for its garbage
 * collector, and throws LinkageError if it cannot. That analysis is coarser than the verifier's: a
 * ret goes back to every caller with the locals of them all, even to one that is never reached. So
 * it can fail on verified code, and can run into code that was not verified. */
#include "verifier/subroutine_flow.h"

#include "verifier/handlers.h"
#include "verifier/pool_types.h"
#include "verifier/shuffle.h"
#include "verifier/structure.h"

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

/* A slot holds one of these, or a return address as a cvet_type. */
enum {
    MIXED = CVET_TOP,
    NUMBER = CVET_INT,
    POINTER = CVET_NULL,
};

typedef struct {
    uint32_t depth;
    bool is_queued;
    cvet_type slots[]; /* the locals that a ret names, since no other can matter; then the stack */
} block_state;

typedef struct {
    cvet_verifier *v;
    const cvet_call_sites *calls;
    uint16_t *tracked_as; /* by local: its index among the slots, plus one; or 0 */
    size_t tracked_count;
    bool uses_monitors;
    bool *may_run; /* by pc, taking every handler and every jsr's successor to run */
    block_state **state_at;
    CVET_VECTOR(uint32_t) queue;
    cvet_type *slots, *stack;
    size_t depth, max_depth;
} analysis;

static bool reject(const analysis *a, const char *problem)
{
    return cvet_reject_code(a->v, CVET_RULE_SUBROUTINE_FLOW,
                            "if every ret may return to every caller of its subroutine, %s",
                            problem);
}

static bool queue_if_new(analysis *a, uint32_t pc)
{
    if (pc >= a->v->method.code->bytes.size || a->may_run[pc])
        return true;
    a->may_run[pc] = true;
    return CVET_APPEND(a->v->scratch, &a->queue, pc);
}

static bool survey(analysis *a)
{
    cvet_verifier *v = a->v;
    bool ok = queue_if_new(a, 0);
    for (size_t i = 0; ok && i < v->method.code->handler_count; i++)
        ok = queue_if_new(a, cvet_handler_at(v->method.code, i).handler_pc);
    while (ok && a->queue.count > 0) {
        cvet_instruction instruction = cvet_instruction_at(v, a->queue.items[--a->queue.count]);
        const cvet_opcode_info *info = &cvet_opcodes[instruction.opcode];
        if (info->effect == CVET_EFFECT_LEAVE_SUBROUTINE && !a->tracked_as[instruction.operand])
            a->tracked_as[instruction.operand] = (uint16_t)++a->tracked_count;
        a->uses_monitors |=
            instruction.opcode == CVET_OP_monitorenter || instruction.opcode == CVET_OP_monitorexit;
        if (info->flow <= CVET_FLOW_BRANCH || info->effect == CVET_EFFECT_CALL_SUBROUTINE)
            ok = queue_if_new(a, instruction.pc + instruction.length);
        for (int32_t i = 0; ok && i < cvet_target_count(&instruction); i++)
            ok = queue_if_new(a, (uint32_t)cvet_target_at(&instruction, i));
    }
    return ok;
}

static bool flow_to(analysis *a, uint32_t pc)
{
    size_t count = a->tracked_count + a->depth;
    block_state *state = a->state_at[pc];
    bool changed = !state;
    if (!state) {
        if (!(state = a->state_at[pc] = cvet_hold(a->v, sizeof *state + count * sizeof(cvet_type))))
            return false;
        *state = (block_state){.depth = (uint32_t)a->depth};
        memcpy(state->slots, a->slots, count * sizeof(cvet_type));
    }
    if (state->depth != a->depth)
        return reject(a, "two paths from here meet with stacks of different depths");
    for (size_t i = 0; i < count; i++) {
        if (state->slots[i] != a->slots[i] && state->slots[i] != MIXED) {
            state->slots[i] = MIXED;
            changed = true;
        }
    }
    if (changed && !state->is_queued && !CVET_APPEND(a->v->scratch, &a->queue, pc))
        return false;
    state->is_queued |= changed;
    return cvet_spend(a->v, count + CVET_WORK_PER_EDGE);
}

static bool may_throw(const analysis *a, uint8_t opcode)
{
    switch (cvet_opcodes[opcode].effect) {
    case CVET_EFFECT_PLAIN:
        return opcode == CVET_OP_idiv || opcode == CVET_OP_ldiv || opcode == CVET_OP_irem
               || opcode == CVET_OP_lrem;
    case CVET_EFFECT_IDENTITY:
        return opcode == CVET_OP_monitorenter || opcode == CVET_OP_monitorexit;
    case CVET_EFFECT_RETURN:
        return a->uses_monitors;
    case CVET_EFFECT_LOAD:
    case CVET_EFFECT_STORE:
    case CVET_EFFECT_INCREMENT:
    case CVET_EFFECT_SHUFFLE:
    case CVET_EFFECT_CALL_SUBROUTINE:
    case CVET_EFFECT_LEAVE_SUBROUTINE:
        return false;
    default:
        return true;
    }
}

static bool flow_to_handlers(analysis *a)
{
    const cvet_code *code = a->v->method.code;
    size_t depth = a->depth;
    cvet_type bottom = a->stack[0];
    a->depth = 1;
    a->stack[0] = POINTER;
    size_t count;
    if (!cvet_find_handlers(a->v, &count))
        return false;
    for (size_t i = 0; i < count; i++) {
        cvet_handler handler = cvet_handler_at(code, a->v->method.covering[i]);
        if (!flow_to(a, handler.handler_pc))
            return false;
        if (handler.catch_type == 0)
            break;
    }
    a->depth = depth;
    a->stack[0] = bottom;
    return true;
}

static cvet_type cell_for(cvet_type type)
{
    return cvet_is_object(type) ? POINTER : NUMBER;
}

static size_t slots_of(cvet_type type)
{
    return type == CVET_VOID ? 0 : cvet_is_wide(type) ? 2 : 1;
}

static cvet_type type_of(char letter)
{
    return letter == 'A' || letter >= 'a' ? CVET_OBJECT
                                          : cvet_type_of_letter(letter ? letter : 'V');
}

static bool pop_cells(analysis *a, cvet_type cell, size_t count)
{
    if (a->depth < count)
        return reject(a, "this pops more than the stack holds");
    while (count-- > 0)
        if (a->stack[--a->depth] != cell)
            return reject(a, "this can get a number where it needs a reference, or the reverse");
    return true;
}

static bool push_cells(analysis *a, cvet_type cell, size_t count)
{
    if (a->depth + count > a->max_depth)
        return reject(a, "this overflows the stack");
    while (count-- > 0)
        a->stack[a->depth++] = cell;
    return true;
}

static bool pop(analysis *a, cvet_type type)
{
    return type && pop_cells(a, cell_for(type), slots_of(type));
}

static bool push(analysis *a, cvet_type type)
{
    return type && push_cells(a, cell_for(type), slots_of(type));
}

static bool apply_member(analysis *a, const cvet_instruction *instruction)
{
    uint8_t opcode = instruction->opcode;
    uint32_t descriptor = cvet_member_of(a->v, (uint32_t)instruction->operand).descriptor;
    if (opcode <= CVET_OP_putfield) {
        cvet_type type = cvet_field_type_at(a->v, descriptor);
        bool puts = opcode == CVET_OP_putstatic || opcode == CVET_OP_putfield;
        return (!puts || pop(a, type)) && (opcode < CVET_OP_getfield || pop(a, CVET_OBJECT))
               && (puts || push(a, type));
    }
    const cvet_signature *signature = cvet_signature_at(a->v, descriptor);
    for (size_t i = signature ? signature->slot_count : 0; i-- > 0;)
        if (!pop_cells(a, cell_for(signature->slots[i]), 1))
            return false;
    return signature && (opcode == CVET_OP_invokestatic || pop(a, CVET_OBJECT))
           && push(a, signature->result) && cvet_spend(a->v, signature->slot_count);
}

static bool apply_store(analysis *a, const cvet_instruction *instruction, cvet_type type)
{
    cvet_type top = a->depth ? a->stack[a->depth - 1] : MIXED;
    bool is_address = type == CVET_OBJECT && cvet_kind_of(top) == CVET_RETURN_ADDRESS;
    for (size_t i = 0; i < slots_of(type); i++) {
        size_t tracked = a->tracked_as[(size_t)instruction->operand + i];
        if (tracked)
            a->slots[tracked - 1] = is_address ? top : MIXED;
    }
    return is_address ? pop_cells(a, top, 1) : pop(a, type);
}

static bool apply_shuffle(analysis *a, cvet_shuffle shuffle)
{
    if (a->depth < shuffle.under + shuffle.top)
        return pop_cells(a, MIXED, shuffle.under + shuffle.top);
    if (shuffle.duplicates && a->depth + shuffle.top > a->max_depth)
        return push_cells(a, MIXED, shuffle.top);
    a->depth = cvet_shuffle_slots(shuffle, a->stack, a->depth);
    return true;
}

static bool apply(analysis *a, const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    uint32_t operand = (uint32_t)instruction->operand;
    switch (info->effect) {
    case CVET_EFFECT_CONSTANT:
        return cvet_tag_at(a->v->view, operand) > CVET_TAG_Double
                   ? push(a, CVET_OBJECT)
                   : push(a, instruction->opcode == CVET_OP_ldc2_w ? CVET_LONG : CVET_INT);
    case CVET_EFFECT_STORE:
        return apply_store(a, instruction, type_of(info->pops[0]));
    case CVET_EFFECT_SHUFFLE:
        return apply_shuffle(a, cvet_shuffle_of(info));
    case CVET_EFFECT_FIELD:
    case CVET_EFFECT_INVOKE:
        return instruction->opcode == CVET_OP_invokedynamic || apply_member(a, instruction);
    case CVET_EFFECT_THROW:
        return true;
    case CVET_EFFECT_CALL_SUBROUTINE:
        return push_cells(a, cvet_make_type(CVET_RETURN_ADDRESS, instruction->pc + operand), 1);
    default:
        for (size_t i = strlen(info->pops); i-- > 0;)
            if (!pop(a, type_of(info->pops[i])))
                return false;
        return (instruction->opcode != CVET_OP_multianewarray
                || pop_cells(a, NUMBER, (size_t)instruction->second_operand))
               && push(a, type_of(info->pushes[0]));
    }
}

static bool return_to_callers(analysis *a, const cvet_instruction *ret)
{
    cvet_type address = a->slots[a->tracked_as[ret->operand] - 1];
    if (cvet_kind_of(address) != CVET_RETURN_ADDRESS)
        return reject(a, "this ret's local may hold something other than its return address");
    for (uint32_t jsr = a->calls->last_call_of[cvet_payload_of(address)]; jsr != CVET_NO_PC;
         jsr = a->calls->previous_call[jsr]) {
        uint32_t next = jsr + cvet_instruction_at(a->v, jsr).length;
        if (a->may_run[jsr] && next == a->v->method.code->bytes.size)
            return reject(a, "this returns to the end of the code");
        if (!cvet_spend(a->v, 1) || (a->may_run[jsr] && !flow_to(a, next)))
            return false;
    }
    return true;
}

static bool run_block(analysis *a, uint32_t pc)
{
    cvet_verifier *v = a->v;
    block_state *state = a->state_at[pc];
    state->is_queued = false;
    a->depth = state->depth;
    memcpy(a->slots, state->slots, (a->tracked_count + a->depth) * sizeof(cvet_type));
    for (;;) {
        cvet_instruction instruction = cvet_instruction_at(v, v->pc = pc);
        const cvet_opcode_info *info = &cvet_opcodes[instruction.opcode];
        if (!cvet_spend(v, 4) || (may_throw(a, instruction.opcode) && !flow_to_handlers(a))
            || !apply(a, &instruction))
            return false;
        if (info->effect == CVET_EFFECT_LEAVE_SUBROUTINE)
            return return_to_callers(a, &instruction);
        for (int32_t i = 0; i < cvet_target_count(&instruction); i++)
            if (!flow_to(a, (uint32_t)cvet_target_at(&instruction, i)))
                return false;
        pc += instruction.length;
        if (info->flow > CVET_FLOW_BRANCH)
            return true;
        if (pc == v->method.code->bytes.size)
            return info->flow == CVET_FLOW_BRANCH || reject(a, "this runs off the end of the code");
        if (v->method.marks[pc] & CVET_AT_JOIN)
            return flow_to(a, pc);
    }
}

bool cvet_check_subroutine_flow(cvet_verifier *v, const cvet_call_sites *calls)
{
    const cvet_code *code = v->method.code;
    analysis a = {
        .v = v,
        .calls = calls,
        .tracked_as = CVET_NEW_ZEROED(v->scratch, uint16_t, code->max_locals),
        .may_run = CVET_NEW_ZEROED(v->scratch, bool, code->bytes.size),
        .state_at = CVET_NEW_ZEROED(v->scratch, block_state *, code->bytes.size),
        .max_depth = code->max_stack + 1U, /* HotSpot keeps a slot in reserve */
    };
    if (!a.tracked_as || !a.may_run || !a.state_at || !survey(&a)
        || !(a.slots = CVET_NEW_ZEROED(v->scratch, cvet_type, a.tracked_count + a.max_depth + 1)))
        return false;
    a.stack = a.slots + a.tracked_count;
    bool ok = cvet_spend(v, (code->max_locals + a.max_depth) / 8) && flow_to(&a, 0);
    while (ok && a.queue.count > 0)
        ok = run_block(&a, a.queue.items[--a.queue.count]);
    return ok;
}
