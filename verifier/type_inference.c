/* Verification by type inference (JVMS 4.10.2), for classes without stack map frames.
 *
 * Merging is not symmetric in HotSpot, and it loads classes. So this visits instructions in the
 * same order, in rising sweeps over those whose state has changed, and keeps a state for each. */
#include "verifier/effects.h"
#include "verifier/explain.h"
#include "verifier/fold.h"
#include "verifier/handlers.h"
#include "verifier/inferred_state.h"
#include "verifier/stages.h"
#include "verifier/structure.h"
#include "verifier/subroutine_flow.h"
#include "verifier/sweep.h"

#include <assert.h>

enum {
    WORK_PER_CALLER = 16
};

typedef struct {
    cvet_verifier *v;
    cvet_state **state_at;
    cvet_sweep sweep;
    /* No instruction before this pc is visited twice, so only those jumped to need a state. */
    uint32_t first_revisited;
    cvet_call_sites calls;
    /* With the working frame, these two are the state at the current pc. */
    cvet_subroutines active;
    bool cannot_return;
    /* What the handlers of the instruction before `handled_pc` were last given. */
    cvet_state handled;
    uint32_t handled_pc;
} inference;

static void note_jump(inference *f, uint32_t from, uint32_t to)
{
    f->v->method.marks[to] |= CVET_AT_JOIN;
    if (to <= from && to < f->first_revisited)
        f->first_revisited = to;
}

static bool note_jumps(inference *f, const cvet_instruction *instruction)
{
    for (int32_t i = 0; i < cvet_target_count(instruction); i++)
        note_jump(f, instruction->pc, (uint32_t)cvet_target_at(instruction, i));
    if (cvet_opcodes[instruction->opcode].effect != CVET_EFFECT_CALL_SUBROUTINE)
        return true;
    note_jump(f, instruction->pc, instruction->pc + instruction->length);
    f->first_revisited = 0;
    return cvet_add_call_site(f->v, &f->calls, instruction);
}

/* Dead code is checked too, for all but its types. Gives the length, or 0 after a fault. */
CVET_INLINE uint32_t survey_instruction(inference *f, const cvet_instruction *instruction,
                                        const cvet_opcode_info *info)
{
    cvet_verifier *v = f->v;
    uint32_t operand = (uint32_t)instruction->operand;
    bool jumps = info->flow != CVET_FLOW_NEXT && info->flow != CVET_FLOW_END;
    bool ok = cvet_check_operands(v, instruction, info) && (!jumps || note_jumps(f, instruction))
              && (instruction->opcode != CVET_OP_invokespecial
                  || cvet_names_special_method(v, operand) || cvet_check_special_owner(v, operand));
    return ok ? instruction->length : 0;
}

CVET_INLINE uint32_t survey_at(inference *f, const uint8_t *code, uint32_t pc)
{
    cvet_instruction instruction;
    switch (code[pc]) {
#define CVET_OPCODE(mnemonic, byte, operands, ...)                                                 \
    CVET_FOLD(byte, operands, code, pc, &instruction,                                              \
              survey_instruction(f, &instruction, cvet_row_of(byte)))
#include "classvet/opcodes.def"
#undef CVET_OPCODE
    default:
        break;
    }
    instruction = cvet_instruction_at(f->v, pc);
    return survey_instruction(f, &instruction, &cvet_opcodes[instruction.opcode]);
}

static bool survey(inference *f)
{
    cvet_verifier *v = f->v;
    const cvet_code *code = v->method.code;
    for (uint32_t pc = 0, length; pc < code->bytes.size; pc += length)
        if ((length = survey_at(f, code->bytes.data, v->pc = pc)) == 0)
            return false;
    if (!cvet_check_exception_table(v) || !cvet_check_variable_ranges(v))
        return false;
    for (size_t i = 0; i < code->handler_count; i++) {
        cvet_handler handler = cvet_handler_at(code, i);
        note_jump(f, handler.end_pc - 1U, handler.handler_pc);
    }
    return true;
}

static bool flow_to(inference *f, const cvet_state *state, uint32_t pc)
{
    cvet_state **recorded = &f->state_at[pc];
    bool changed = !*recorded;
    if (*recorded ? !cvet_merge_state(f->v, *recorded, state, pc, &changed)
                  : !(*recorded = cvet_copy(f->v->scratch, state, 1, sizeof *state)))
        return false;
    if (changed)
        cvet_mark_waiting(&f->sweep, pc);
    return cvet_spend(f->v, CVET_WORK_PER_EDGE);
}

static bool fix_state(inference *f, cvet_state *state)
{
    state->active = f->active;
    state->cannot_return = f->cannot_return;
    return cvet_fix_frame(f->v, &state->frame);
}

static bool flow_to_handler(inference *f, cvet_handler handler, const cvet_state *states,
                            size_t count)
{
    cvet_type caught = cvet_caught_type(f->v, handler);
    for (size_t i = 0; i < count; i++) {
        cvet_state state = states[i];
        state.frame.depth = 1;
        cvet_type *stack =
            f->state_at[handler.handler_pc] ? &caught : cvet_hold(f->v, sizeof caught);
        if (!stack)
            return false;
        *stack = caught;
        state.frame.stack = stack;
        if (!flow_to(f, &state, handler.handler_pc))
            return false;
    }
    return true;
}

static bool has_same_locals(const cvet_state *a, const cvet_state *b)
{
    return a->frame.locals == b->frame.locals && a->frame.local_count == b->frame.local_count
           && a->frame.this_is_uninitialized == b->frame.this_is_uninitialized
           && a->cannot_return == b->cannot_return && a->active.words == b->active.words
           && a->active.count == b->active.count;
}

/* Handlers are taken from the last to the first. Those that have just had the same locals from the
 * instruction before are left out. */
static bool flow_to_handlers(inference *f, const cvet_instruction *instruction,
                             const cvet_state *states, size_t count)
{
    cvet_verifier *v = f->v;
    const cvet_method *method = &v->method;
    bool is_repeat = f->handled_pc == v->pc && has_same_locals(&f->handled, &states[0])
                     && has_same_locals(&f->handled, &states[count - 1]);
    f->handled = states[count - 1];
    f->handled_pc = v->pc + instruction->length;
    if (is_repeat) {
        bool starts_range = method->marks[v->pc] & CVET_AT_RANGE_START;
        size_t i = starts_range ? method->first_handler_at[v->pc] : CVET_NO_HANDLER;
        for (; i != CVET_NO_HANDLER; i = method->next_handler[i])
            if (!flow_to_handler(f, cvet_handler_at(method->code, i), states, 1))
                return false;
        return true;
    }
    size_t left;
    bool ok = cvet_find_handlers(v, &left);
    while (ok && left-- > 0)
        ok = flow_to_handler(f, cvet_handler_at(method->code, method->covering[left]), states,
                             count);
    return ok;
}

/* `before` is the state before the instruction, which has now been applied. */
static bool raise_exceptions(inference *f, const cvet_instruction *instruction,
                             const cvet_state *before)
{
    cvet_verifier *v = f->v;
    cvet_state states[2] = {*before};
    states[0].frame.depth = 0;
    if (cvet_opcodes[instruction->opcode].effect >= CVET_EFFECT_CALL_SUBROUTINE
        && !cvet_forget_new_objects(v, &states[0].frame))
        return false;
    if (instruction->opcode != CVET_OP_invokespecial
        || !cvet_names_special_method(v, (uint32_t)instruction->operand))
        return flow_to_handlers(f, instruction, states, 1);
    /* A constructor can throw before or after it has initialized its object. */
    if (!fix_state(f, &states[1]))
        return false;
    states[1].cannot_return |= v->frame.stack[v->frame.depth] == CVET_UNINITIALIZED_THIS;
    return flow_to_handlers(f, instruction, states, 2);
}

static bool note_uses(inference *f, const cvet_instruction *instruction, const cvet_state *before)
{
    cvet_verifier *v = f->v;
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    uint32_t slot = (uint32_t)instruction->operand;
    if (cvet_uses_local(info))
        return cvet_note_use(v, &f->active, slot)
               && cvet_note_use(v, &f->active, slot + cvet_local_width(info) - 1);
    for (slot = 0; v->frame.change_count > 0 && slot < before->frame.local_count; slot++)
        if (v->frame.locals[slot] != before->frame.locals[slot]
            && !cvet_note_use(v, &f->active, slot))
            return false;
    return true;
}

static bool call_subroutine(inference *f, const cvet_instruction *instruction)
{
    uint32_t entry = (uint32_t)cvet_target_at(instruction, 0);
    cvet_state state;
    if (!cvet_enter_subroutine(f->v, &f->active, entry) || !fix_state(f, &state)
        || !cvet_forget_new_objects(f->v, &state.frame))
        return false;
    /* This caller's locals come back through the ret. */
    if (f->calls.ret_of[entry] != CVET_NO_PC)
        cvet_mark_waiting(&f->sweep, f->calls.ret_of[entry]);
    return flow_to(f, &state, entry);
}

static bool return_to_callers(inference *f, const cvet_instruction *instruction)
{
    cvet_verifier *v = f->v;
    uint32_t entry = cvet_payload_of(v->frame.locals[instruction->operand]);
    assert(f->calls.ret_of); /* only a jsr makes a return address */
    uint16_t *ret = &f->calls.ret_of[entry];
    if (*ret != CVET_NO_PC && *ret != v->pc)
        return cvet_reject(v, CVET_RULE_SUBROUTINE_RETURN,
                           "the subroutine at pc %u already returns at pc %u", entry, *ret);
    *ret = (uint16_t)v->pc;
    cvet_state at_ret;
    if (!fix_state(f, &at_ret) || !cvet_forget_new_objects(v, &at_ret.frame))
        return false;
    for (uint32_t jsr = f->calls.last_call_of[entry]; jsr != CVET_NO_PC;
         jsr = f->calls.previous_call[jsr]) {
        uint32_t next = jsr + cvet_instruction_at(v, jsr).length;
        if (next == v->method.code->bytes.size) {
            v->pc = jsr;
            return cvet_reject_fall_off(v);
        }
        cvet_state state = at_ret;
        if (!cvet_spend(v, WORK_PER_CALLER)
            || (f->state_at[jsr]
                && !(cvet_leave_subroutine(v, &state, entry, &f->state_at[jsr]->frame)
                     && flow_to(f, &state, next))))
            return false;
    }
    return true;
}

/* Sets `*continues` if the working frame carries straight on into the next instruction. */
static bool flow_onward(inference *f, const cvet_instruction *instruction, bool *continues)
{
    cvet_verifier *v = f->v;
    const cvet_opcode_info *info = &cvet_opcodes[instruction->opcode];
    if (info->effect == CVET_EFFECT_CALL_SUBROUTINE)
        return call_subroutine(f, instruction);
    if (info->effect == CVET_EFFECT_LEAVE_SUBROUTINE)
        return return_to_callers(f, instruction);
    if (info->effect == CVET_EFFECT_RETURN && f->cannot_return)
        return cvet_return_unconstructed(v);
    uint32_t next = v->pc + instruction->length;
    bool falls_through = info->flow <= CVET_FLOW_BRANCH;
    if (falls_through && next == v->method.code->bytes.size)
        return cvet_reject_fall_off(v);
    *continues =
        falls_through && next < f->first_revisited && !(v->method.marks[next] & CVET_AT_JOIN);
    if (info->flow == CVET_FLOW_END || (info->flow == CVET_FLOW_NEXT && *continues))
        return true;
    cvet_state state;
    if (!fix_state(f, &state) || (falls_through && !*continues && !flow_to(f, &state, next)))
        return false;
    for (int32_t i = 0; i < cvet_target_count(instruction); i++)
        if (!flow_to(f, &state, (uint32_t)cvet_target_at(instruction, i)))
            return false;
    return true;
}

CVET_INLINE bool apply_at(cvet_verifier *v, uint32_t pc, cvet_instruction *instruction)
{
    const uint8_t *code = v->method.code->bytes.data;
    switch (code[pc]) {
#define CVET_OPCODE(mnemonic, byte, operands, ...)                                                 \
    CVET_FOLD(byte, operands, code, pc, instruction, cvet_apply(v, instruction, cvet_row_of(byte)))
#include "classvet/opcodes.def"
#undef CVET_OPCODE
    default:
        break;
    }
    *instruction = cvet_instruction_at(v, pc);
    return cvet_apply(v, instruction, &cvet_opcodes[instruction->opcode]);
}

static bool visit(inference *f, uint32_t pc)
{
    cvet_verifier *v = f->v;
    bool has_handlers = v->method.code->handler_count > 0;
    cvet_state before = *f->state_at[pc];
    f->active = before.active;
    f->cannot_return = before.cannot_return;
    if (!cvet_take_frame(v, &before.frame))
        return false;
    for (bool continues = true; continues;) {
        cvet_instruction instruction;
        v->pc = pc;
        v->method.depth_at[pc] = (uint16_t)v->frame.depth;
        continues = false;
        if (!cvet_spend(v, 4) || !apply_at(v, pc, &instruction)
            || (f->active.count > 0 && !note_uses(f, &instruction, &before))
            || (has_handlers && !raise_exceptions(f, &instruction, &before))
            || !flow_onward(f, &instruction, &continues)
            || (continues && has_handlers && !fix_state(f, &before)))
            return false;
        pc += instruction.length;
    }
    return true;
}

static void show_frames(inference *f)
{
    cvet_verifier *v = f->v;
    for (v->pc = 0; v->pc < v->method.code->bytes.size; v->pc++)
        if (f->state_at[v->pc])
            cvet_show_frame(v, &f->state_at[v->pc]->frame);
}

bool cvet_infer_types(cvet_verifier *v)
{
    size_t code_size = v->method.code->bytes.size;
    inference f = {
        .v = v,
        .state_at = CVET_NEW_ZEROED(v->scratch, cvet_state *, code_size),
        .first_revisited = v->options->show_frame ? 0 : UINT32_MAX,
        .handled_pc = UINT32_MAX,
    };
    cvet_state first = {0};
    if (!f.state_at || !cvet_start_sweep(v, &f.sweep) || !cvet_map_instructions(v) || !survey(&f)
        || !cvet_enter_method(v) || !fix_state(&f, &first))
        return false;
    bool ok = flow_to(&f, &first, 0);
    for (uint32_t pc; ok && f.sweep.count > 0;)
        ok = cvet_take_waiting(v, &f.sweep, &pc) && visit(&f, pc);
    if (ok && f.calls.ret_of && !(v->options->verdict_only && v->flow_fault_count > 0))
        ok = cvet_check_subroutine_flow(v, &f.calls);
    if (v->options->show_frame)
        show_frames(&f);
    return ok;
}
