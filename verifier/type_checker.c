/* Verification by type checking (JVMS 4.10.1): one pass, against the frames that the class gives.
 */
#include "verifier/effects.h"
#include "verifier/explain.h"
#include "verifier/handlers.h"
#include "verifier/stack_map.h"
#include "verifier/stages.h"
#include "verifier/structure.h"

typedef struct {
    cvet_verifier *v;
    cvet_stack_map map;
    /* The version of the locals that every handler in force has been checked with. */
    size_t handlers_version;
    /* The longest prefix of a shared array that this version of the locals is known to fit. */
    struct {
        const cvet_type *locals;
        size_t count, version;
    } fitted;
} type_checker;

typedef struct {
    cvet_fixed_frame frame;
    const cvet_fixed_frame *target;
    uint32_t target_pc;
} arrival;

static bool reject_arrival(cvet_verifier *v, const arrival *a, cvet_difference where, size_t slot)
{
    return CVET_FAIL(cvet_reject_arrival(v, &a->frame, a->target, a->target_pc, where, slot));
}

CVET_INLINE bool check_slot(cvet_verifier *v, const arrival *a, cvet_difference where, size_t slot)
{
    cvet_answer answer = where == CVET_DIFFERS_IN_LOCAL
                             ? cvet_is_assignable(v, a->frame.locals[slot], a->target->locals[slot])
                             : cvet_is_assignable(v, a->frame.stack[slot], a->target->stack[slot]);
    return CVET_LIKELY(answer == CVET_YES)
           || (answer == CVET_NO && CVET_FAIL(reject_arrival(v, a, where, slot)));
}

/* Only the slots that may differ are looked at, so wide frames cost no more than their changes. */
static bool check_wide_locals(type_checker *t, const arrival *a, size_t *start)
{
    cvet_verifier *v = t->v;
    const cvet_frame *frame = &v->frame;
    size_t count = a->target->local_count;
    if (t->fitted.locals == a->target->locals && t->fitted.version == frame->version) {
        *start = t->fitted.count;
    } else if (cvet_derives_from(frame, a->target)) {
        *start = frame->base_count < count ? frame->base_count : count;
        for (size_t i = 0; i < frame->change_count; i++)
            if (frame->changed_slots[i] < *start
                && !check_slot(v, a, CVET_DIFFERS_IN_LOCAL, frame->changed_slots[i]))
                return false;
        if (!cvet_spend(v, frame->change_count))
            return false;
    }
    t->fitted.locals = a->target->locals;
    t->fitted.version = frame->version;
    t->fitted.count = *start > count ? *start : count;
    return true;
}

CVET_INLINE bool check_locals(type_checker *t, const arrival *a)
{
    const cvet_type *from = a->frame.locals;
    const cvet_type *to = a->target->locals;
    size_t count = a->target->local_count;
    size_t start = 0;
    if (count > CVET_NARROW_FRAME && !check_wide_locals(t, a, &start))
        return false;
    for (size_t slot = start; slot < count; slot++)
        if (CVET_UNLIKELY((from[slot] != to[slot]) & (to[slot] != CVET_TOP))
            && !check_slot(t->v, a, CVET_DIFFERS_IN_LOCAL, slot))
            return false;
    return cvet_spend(t->v, (start < count ? count - start : 0) + a->frame.depth);
}

/* JVMS 4.10.1.4, frameIsAssignable. */
static bool check_arrival(type_checker *t, const arrival *a)
{
    cvet_verifier *v = t->v;
    if (a->frame.depth != a->target->depth)
        return CVET_FAIL(reject_arrival(v, a, CVET_DIFFERS_IN_DEPTH, 0));
    if (!check_locals(t, a))
        return false;
    for (size_t slot = 0; slot < a->frame.depth; slot++)
        if (!check_slot(v, a, CVET_DIFFERS_IN_STACK, slot))
            return false;
    return !a->frame.this_is_uninitialized || a->target->this_is_uninitialized
           || CVET_FAIL(reject_arrival(v, a, CVET_DIFFERS_IN_THIS, 0));
}

static bool has_frame(const type_checker *t, uint32_t pc)
{
    return t->v->method.marks[pc] & CVET_AT_JOIN;
}

static bool check_jump(type_checker *t, uint32_t target_pc)
{
    if (!has_frame(t, target_pc))
        return CVET_FAIL(cvet_reject(t->v, CVET_RULE_FRAME_MISSING,
                                     "this jumps to pc %u, which has no stack map frame",
                                     target_pc));
    return check_arrival(
        t, &(arrival){cvet_current_frame(t->v), t->map.frame_at[target_pc], target_pc});
}

static bool check_switch_jumps(type_checker *t, const cvet_instruction *instruction)
{
    for (int32_t i = 0; i < cvet_target_count(instruction); i++)
        if (!check_jump(t, (uint32_t)cvet_target_at(instruction, i)))
            return false;
    return true;
}

static bool check_handler(type_checker *t, cvet_handler handler, bool constructs_this)
{
    cvet_verifier *v = t->v;
    if (!has_frame(t, handler.handler_pc))
        return CVET_FAIL(cvet_reject(v, CVET_RULE_FRAME_MISSING,
                                     "the handler at pc %u covers this, but has no stack map frame",
                                     handler.handler_pc));
    cvet_type caught = cvet_caught_type(v, handler);
    arrival a = {cvet_current_frame(v), t->map.frame_at[handler.handler_pc], handler.handler_pc};
    a.frame.stack = &caught;
    a.frame.depth = 1;
    a.frame.this_is_uninitialized |= constructs_this;
    return check_arrival(t, &a);
}

static bool check_all_handlers(type_checker *t, bool constructs_this)
{
    cvet_verifier *v = t->v;
    size_t count;
    if (!cvet_find_handlers(v, &count))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!check_handler(t, cvet_handler_at(v->method.code, v->method.covering[i]),
                           constructs_this))
            return false;
    t->handlers_version = v->frame.version;
    return cvet_spend(v, count * CVET_WORK_PER_EDGE);
}

/* While the locals stay the same, only a handler whose range starts here has anything new to see.
 */
static bool check_handlers(type_checker *t)
{
    const cvet_method *method = &t->v->method;
    if (t->handlers_version != t->v->frame.version)
        return check_all_handlers(t, false);
    if (!(method->marks[t->v->pc] & CVET_AT_RANGE_START))
        return true;
    for (size_t i = method->first_handler_at[t->v->pc]; i != CVET_NO_HANDLER;
         i = method->next_handler[i])
        if (!check_handler(t, cvet_handler_at(method->code, i), false))
            return false;
    return true;
}

/* A handler sees the locals from before an instruction; around <init>, those from after it too. */
static bool check_handlers_after_call(type_checker *t)
{
    cvet_verifier *v = t->v;
    return t->handlers_version == v->frame.version
           || check_all_handlers(t, v->frame.stack[v->frame.depth] == CVET_UNINITIALIZED_THIS);
}

/* Crosses from the instruction at the current pc to the frame of the next one. */
static bool cross_to_frame(type_checker *t, uint32_t pc, bool falls_through)
{
    cvet_verifier *v = t->v;
    if (!has_frame(t, pc)) {
        v->pc = pc;
        return CVET_FAIL(
            cvet_reject_code(v, CVET_RULE_FRAME_MISSING,
                             "this follows a jump, return or throw, but has no stack map frame"));
    }
    const cvet_fixed_frame *frame = t->map.frame_at[pc];
    if (falls_through) {
        /* Until the frame is taken, values can be traced back through it. */
        v->pc = pc;
        v->method.depth_at[pc] = (uint16_t)v->frame.depth;
        v->method.marks[pc] ^= CVET_AT_JOIN;
        if (!check_arrival(t, &(arrival){cvet_current_frame(v), frame, pc}))
            return false;
        v->method.marks[pc] ^= CVET_AT_JOIN;
    }
    return cvet_take_frame(v, frame);
}

CVET_INLINE bool check_instruction(type_checker *t, cvet_verifier *v,
                                   const cvet_instruction *instruction,
                                   const cvet_opcode_info *info)
{
    if (info->effect >= CVET_EFFECT_CALL_SUBROUTINE)
        return CVET_FAIL(cvet_reject_subroutine(v));
    if (!cvet_check_operands(v, instruction, info) || !cvet_apply(v, instruction, info))
        return false;
    if (info->flow == CVET_FLOW_BRANCH || info->flow == CVET_FLOW_JUMP)
        return check_jump(t, instruction->pc + (uint32_t)instruction->operand);
    if (info->flow == CVET_FLOW_SWITCH)
        return check_switch_jumps(t, instruction);
    return instruction->opcode != CVET_OP_invokespecial || v->method.code->handler_count == 0
           || check_handlers_after_call(t);
}

typedef struct {
    uint32_t length; /* 0 after a fault */
    bool falls_through;
} outcome;

static outcome check_any(type_checker *t)
{
    cvet_instruction instruction = cvet_instruction_at(t->v, t->v->pc);
    const cvet_opcode_info *info = &cvet_opcodes[instruction.opcode];
    return (outcome){check_instruction(t, t->v, &instruction, info) ? instruction.length : 0,
                     info->flow <= CVET_FLOW_BRANCH};
}

/* For `first`, or one of the opcodes after it that differ only in the local that they imply or in
 * nothing that matters here. */
CVET_INLINE outcome check_like(type_checker *t, cvet_verifier *v, const uint8_t *code, uint32_t pc,
                               cvet_opcode first)
{
    /* A copy of the table that the compiler can see. */
    static const cvet_opcode_info opcodes[] = {
#define CVET_OPCODE(mnemonic, byte, ...) CVET_OPCODE_INFO(NULL, __VA_ARGS__),
#include "classvet/opcodes.def"
#undef CVET_OPCODE
    };
    const cvet_opcode_info *info = &opcodes[first];
    cvet_instruction instruction =
        cvet_decode_regular(code, pc, (uint8_t)first, info->operands, info->length);
    if (info->operands == CVET_OPERANDS_LOCAL_0)
        instruction.operand = code[pc] - (int32_t)first;
    return (outcome){check_instruction(t, v, &instruction, info) ? info->length : 0,
                     info->flow <= CVET_FLOW_BRANCH};
}

/* The opcodes that make up most real code each get a copy of the rules, which the compiler folds
 * with their row of the table. */
CVET_INLINE outcome dispatch(type_checker *t, cvet_verifier *v, const uint8_t *code, uint32_t pc)
{
#define FOLD_RANGE(first, last)                                                                    \
    case first ... last:                                                                           \
        return check_like(t, v, code, pc, first)
#define FOLD(opcode) FOLD_RANGE(opcode, opcode)
    switch (code[pc]) {
        FOLD_RANGE(CVET_OP_aload_0, CVET_OP_aload_3);
        FOLD_RANGE(CVET_OP_iload_0, CVET_OP_iload_3);
        FOLD_RANGE(CVET_OP_astore_0, CVET_OP_astore_3);
        FOLD_RANGE(CVET_OP_istore_0, CVET_OP_istore_3);
        FOLD_RANGE(CVET_OP_iconst_m1, CVET_OP_iconst_5);
        FOLD_RANGE(CVET_OP_ifeq, CVET_OP_ifle);
        FOLD_RANGE(CVET_OP_if_icmpeq, CVET_OP_if_icmple);
        FOLD_RANGE(CVET_OP_ifnull, CVET_OP_ifnonnull);
        FOLD(CVET_OP_aload);
        FOLD(CVET_OP_iload);
        FOLD(CVET_OP_astore);
        FOLD(CVET_OP_istore);
        FOLD(CVET_OP_aconst_null);
        FOLD(CVET_OP_bipush);
        FOLD(CVET_OP_sipush);
        FOLD(CVET_OP_ldc);
        FOLD(CVET_OP_ldc_w);
        FOLD(CVET_OP_dup);
        FOLD(CVET_OP_pop);
        FOLD(CVET_OP_goto);
        FOLD(CVET_OP_iadd);
        FOLD(CVET_OP_aastore);
        FOLD(CVET_OP_getstatic);
        FOLD(CVET_OP_getfield);
        FOLD(CVET_OP_putfield);
        FOLD(CVET_OP_invokevirtual);
        FOLD(CVET_OP_invokespecial);
        FOLD(CVET_OP_invokestatic);
        FOLD(CVET_OP_invokeinterface);
        FOLD(CVET_OP_new);
        FOLD(CVET_OP_checkcast);
        FOLD(CVET_OP_areturn);
        FOLD(CVET_OP_ireturn);
        FOLD(CVET_OP_return);
        FOLD(CVET_OP_athrow);
    default:
        return check_any(t);
    }
}

static bool check_instructions(type_checker *t)
{
    cvet_verifier *v = t->v;
    cvet_bytes code = v->method.code->bytes;
    const uint8_t *marks = v->method.marks;
    uint16_t *depth_at = v->method.depth_at;
    bool has_handlers = v->method.code->handler_count > 0;
    bool shows_frames = v->options->show_frame;
    outcome last = {.falls_through = true};
    for (uint32_t pc = 0; pc < code.size; pc += last.length) {
        if ((!last.falls_through || marks[pc] & CVET_AT_JOIN)
            && !cross_to_frame(t, pc, last.falls_through))
            return false;
        v->pc = pc;
        depth_at[pc] = (uint16_t)v->frame.depth;
        if (CVET_UNLIKELY(has_handlers | shows_frames)) {
            cvet_fixed_frame frame = cvet_current_frame(v);
            if (shows_frames)
                cvet_show_frame(v, &frame);
            if (has_handlers && !check_handlers(t))
                return false;
        }
        last = dispatch(t, v, code.data, pc);
        if (last.length == 0)
            return false;
    }
    return !last.falls_through || CVET_FAIL(cvet_reject_fall_off(v));
}

bool cvet_check_types(cvet_verifier *v)
{
    type_checker t = {.v = v};
    if (!cvet_enter_method(v))
        return false;
    t.handlers_version = v->frame.version;
    return cvet_map_instructions(v) && cvet_check_exception_table(v)
           && cvet_check_variable_ranges(v) && cvet_decode_stack_map(v, &t.map)
           && check_instructions(&t);
}
