/* Verification by type checking (JVMS 4.10.1): one pass, against the frames that the class gives.
 */
#include "verifier/effects.h"
#include "verifier/explain.h"
#include "verifier/fold.h"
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

/* Zero for each slot from `first` on that has the target's type, or of which it wants nothing. */
CVET_INLINE cvet_slots differences(const cvet_type *from, const cvet_type *to, size_t first,
                                   size_t count)
{
    cvet_slots wanted = cvet_slots_at(to, first, count);
    return (*(const cvet_slots *)(from + first) ^ wanted) & ~(cvet_slots)(wanted == CVET_TOP);
}

CVET_INLINE bool has_same_locals(const cvet_type *from, const cvet_type *to, size_t narrow_count)
{
    cvet_slots all = {0};
    for (size_t at = 0; at < CVET_NARROW_FRAME; at += CVET_SLOTS_AT_ONCE)
        all |= differences(from, to, at, narrow_count);
    return cvet_is_zero(all);
}

CVET_INLINE bool check_locals(type_checker *t, const arrival *a)
{
    const cvet_type *from = a->frame.locals;
    const cvet_type *to = a->target->locals;
    size_t count = a->target->local_count;
    size_t start = 0;
    if (count > CVET_NARROW_FRAME && !check_wide_locals(t, a, &start))
        return false;
    if (count > CVET_NARROW_FRAME || CVET_UNLIKELY(!has_same_locals(from, to, count)))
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
    size_t depth = a->frame.depth;
    if (CVET_UNLIKELY(depth > CVET_SLOTS_AT_ONCE
                      || !cvet_is_zero(differences(a->frame.stack, a->target->stack, 0, depth))))
        for (size_t slot = 0; slot < depth; slot++)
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
    cvet_type caught[CVET_SLOTS_AT_ONCE] = {cvet_caught_type(v, handler)};
    arrival a = {cvet_current_frame(v), t->map.frame_at[handler.handler_pc], handler.handler_pc};
    a.frame.stack = caught;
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

CVET_INLINE bool check_regular(type_checker *t, cvet_verifier *v, const uint8_t *code, size_t pc,
                               cvet_opcode opcode, uint32_t ahead)
{
    cvet_instruction instruction;
    cvet_decode_folded(code, pc, opcode, ahead, &instruction);
    return check_instruction(t, v, &instruction, cvet_row_of(opcode));
}

/* A switch, `wide`, or no opcode at all. Gives its length, or 0 after a fault. */
static uint32_t check_irregular(type_checker *t)
{
    cvet_verifier *v = t->v;
    if (cvet_measure_irregular(v, v->pc) == 0)
        return 0;
    cvet_instruction instruction = cvet_instruction_at(v, v->pc);
    return check_instruction(t, v, &instruction, &cvet_opcodes[instruction.opcode])
               ? instruction.length
               : 0;
}

/* What comes before an instruction that has a frame or handlers, or is shown. */
static bool prepare(type_checker *t, uint32_t pc, bool falls_through)
{
    cvet_verifier *v = t->v;
    v->method.marks[pc] &= (uint8_t)~CVET_AT_CLAIM;
    if ((!falls_through || has_frame(t, pc)) && !cross_to_frame(t, pc, falls_through))
        return false;
    v->pc = pc;
    v->method.depth_at[pc] = (uint16_t)v->frame.depth;
    if (CVET_UNLIKELY(v->options->show_frame)) {
        cvet_fixed_frame frame = cvet_current_frame(v);
        cvet_show_frame(v, &frame);
    }
    return v->method.code->handler_count == 0 || check_handlers(t);
}

/* Most of the time here goes to jumps that the processor mispredicts, and so to how long it takes
 * to find that out. That is why the likely next rules are fetched before each jump. */
static bool check_instructions(type_checker *t)
{
    static const void *const rules[256] = {
#define CVET_OPCODE(mnemonic, byte, ...) [byte] = &&rule_for_##mnemonic,
#include "classvet/opcodes.def"
#undef CVET_OPCODE
        [CVET_OP_jsr_w + 1 ... 255] = &&irregular,
    };
    cvet_verifier *v = t->v;
    cvet_bytes code = v->method.code->bytes;
    uint8_t *marks = v->method.marks;
    memset(marks + code.size, CVET_AT_INSTRUCTION | CVET_AT_WATCHED, sizeof(uint64_t));
    const void *rule = rules[code.data[0]];
    bool falls_through = true;
    size_t pc = 0;
    for (bool passes = true; passes;) {
        if (falls_through && CVET_LIKELY(!(marks[pc] & (CVET_AT_JOIN | CVET_AT_WATCHED)))) {
            marks[pc] = CVET_AT_INSTRUCTION;
            v->pc = (uint32_t)pc;
        } else if (pc >= code.size) {
            return (pc == code.size && !falls_through) || CVET_FAIL(cvet_reject_fall_off(v));
        } else if (!prepare(t, (uint32_t)pc, falls_through)) {
            return false;
        }
        uint32_t ahead = cvet_look_ahead(code.data, pc);
        const void *after_one = rules[ahead >> 24];
        const void *after_three = rules[(uint8_t)(ahead >> 8)];
        CVET_COMPUTE_NOW(after_one);
        CVET_COMPUTE_NOW(after_three);
        goto *rule;
#define CVET_OPCODE(mnemonic, byte, operands, flow, ...)                                           \
    rule_for_##mnemonic : if (CVET_LENGTH_##operands == 0) goto irregular;                         \
    if (!CVET_IS_LIKE_NEXT(operands)) {                                                            \
        passes = check_regular(t, v, code.data, pc, byte, ahead);                                  \
        pc += CVET_LENGTH_##operands;                                                              \
        falls_through = CVET_FLOW_##flow <= CVET_FLOW_BRANCH;                                      \
        rule = CVET_LENGTH_##operands == 1   ? after_one                                           \
               : CVET_LENGTH_##operands == 3 ? after_three                                         \
                                             : rules[code.data[pc]];                               \
        continue;                                                                                  \
    }
#include "classvet/opcodes.def"
#undef CVET_OPCODE
    irregular:
        falls_through = code.data[pc] == CVET_OP_wide; /* but for ret, which is rejected */
        uint32_t length = check_irregular(t);
        passes = length > 0;
        pc += length;
        rule = rules[code.data[pc]];
    }
    return false;
}

/* Checking an instruction takes the claim off its pc. */
static bool check_claims(cvet_verifier *v)
{
    size_t size = v->method.code->bytes.size;
    uint64_t left = 0;
    memset(v->method.marks + size, 0, CVET_SPARE_MARKS);
    for (size_t pc = 0; pc < size; pc += CVET_SPARE_MARKS) {
        uint64_t marks[CVET_SPARE_MARKS / sizeof left];
        memcpy(marks, v->method.marks + pc, sizeof marks);
        for (size_t i = 0; i < CVET_COUNT_OF(marks); i++)
            left |= marks[i];
    }
    return !(left & UINT64_MAX / 255 * CVET_AT_CLAIM)
           || cvet_reject_code(v, CVET_RULE_FRAME_OFFSET, "a table points into an instruction");
}

bool cvet_check_types(cvet_verifier *v)
{
    type_checker t = {.v = v};
    if (!cvet_enter_method(v))
        return false;
    t.handlers_version = v->frame.version;
    if (v->presumes)
        cvet_presume_instructions(v);
    else if (!cvet_map_instructions(v))
        return false;
    return cvet_check_exception_table(v) && cvet_check_variable_ranges(v)
           && (cvet_checked(v->method.code)->stack_map.size == 0
               || cvet_decode_stack_map(v, &t.map))
           && check_instructions(&t) && (!v->method.has_claims || check_claims(v));
}
