#include "verifier/fault.h"

#include "parser/place.h"
#include "verifier/explain.h"
#include "verifier/frame.h"

enum {
    MOST_EXPLAINED_METHODS = 100,
    MOST_EXPLAINED_SLOTS = 2000,
    WORK_PER_REPORTED_BYTE = 8,
};

/* `explanation` is left NULL where none is wanted. */
static cvet_finding *add_fault(cvet_verifier *v, const uint8_t *at, cvet_rule rule,
                               const char *message, cvet_explanation **explanation)
{
    cvet_arena *arena = v->arena;
    cvet_finding *finding = cvet_report_message(&v->report, rule, message);
    cvet_place_finding(arena, v->view, at, finding);
    cvet_bytes name = cvet_text(v->view, v->method.member->name_index);
    cvet_bytes descriptor = cvet_text(v->view, v->method.member->descriptor_index);
    *explanation = NULL;
    if (!v->options->verdict_only && v->fault_count < MOST_EXPLAINED_METHODS
        && v->explained_slots < MOST_EXPLAINED_SLOTS)
        *explanation = CVET_NEW_ZEROED(arena, cvet_explanation, 1);
    v->fault_count++;
    if (*explanation) {
        const cvet_attribute *source =
            cvet_find_attribute(v->view->attributes, CVET_ATTRIBUTE_SourceFile);
        (*explanation)->method = cvet_spell_method(arena, name, descriptor, CVET_SIMPLE);
        if (source)
            (*explanation)->source_file =
                cvet_spell(arena, cvet_text(v->view, cvet_u2(source->body.data)));
    }
    finding->explanation = *explanation;
    /* Every method can share one huge descriptor, which each finding spells out. */
    cvet_spend(v, WORK_PER_REPORTED_BYTE * (name.size + descriptor.size + strlen(message)));
    return finding;
}

static const cvet_frame_text *explain_frame(cvet_verifier *v, const cvet_fixed_frame *frame,
                                            cvet_slot marked)
{
    const cvet_frame_text *text = cvet_spell_frame(v, v->arena, frame, marked);
    if (text)
        v->explained_slots += text->local_count + text->stack_count;
    return text;
}

static cvet_finding *add_fault_at_pc(cvet_verifier *v, cvet_rule rule, const char *message,
                                     cvet_slot culprit, cvet_explanation **explanation)
{
    const cvet_code *code = v->method.code;
    cvet_finding *finding = add_fault(v, code->bytes.data + v->pc, rule, message, explanation);
    finding->pc = (int32_t)v->pc;
    finding->line = cvet_line_at(code, v->pc);
    if (*explanation)
        cvet_list_instructions(v, culprit, *explanation);
    return finding;
}

/* A presuming verifier keeps no record of it, since its findings are not shown. */
static uint32_t depth_before(const cvet_verifier *v)
{
    return v->presumes ? (uint32_t)v->frame.depth : v->method.depth_at[v->pc];
}

/* Popping leaves the values in place, so the frame before the instruction can still be shown. */
static cvet_explanation *add_fault_in_frame(cvet_verifier *v, cvet_rule rule, const char *message,
                                            cvet_slot culprit)
{
    cvet_explanation *explanation;
    add_fault_at_pc(v, rule, message, culprit, &explanation);
    cvet_fixed_frame frame = cvet_current_frame(v);
    frame.depth = depth_before(v);
    if (explanation)
        explanation->frame = explain_frame(v, &frame, culprit);
    return explanation;
}

#define FORMAT_MESSAGE(v, format, message)                                                         \
    do {                                                                                           \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        (message) = cvet_format_list((v)->arena, format, arguments);                               \
        va_end(arguments);                                                                         \
    } while (0)

bool cvet_reject_code(cvet_verifier *v, cvet_rule rule, const char *format, ...)
{
    const char *message;
    cvet_explanation *explanation;
    FORMAT_MESSAGE(v, format, message);
    add_fault_at_pc(v, rule, message, CVET_NO_SLOT, &explanation);
    return false;
}

bool cvet_reject_entry(cvet_verifier *v, const uint8_t *at, cvet_rule rule, const char *format, ...)
{
    const char *message;
    cvet_explanation *explanation;
    FORMAT_MESSAGE(v, format, message);
    add_fault(v, at, rule, message, &explanation);
    v->has_final_fault |= rule == CVET_RULE_FRAME_FORMAT;
    return false;
}

bool cvet_reject(cvet_verifier *v, cvet_rule rule, const char *format, ...)
{
    const char *message;
    FORMAT_MESSAGE(v, format, message);
    add_fault_in_frame(v, rule, message, CVET_NO_SLOT);
    return false;
}

bool cvet_reject_value(cvet_verifier *v, size_t slot, cvet_rule rule, const char *format, ...)
{
    const char *message;
    FORMAT_MESSAGE(v, format, message);
    add_fault_in_frame(v, rule, message, (cvet_slot){-1, (int32_t)slot});
    return false;
}

cvet_name_style cvet_style_for(const cvet_verifier *v, cvet_type a, cvet_type b)
{
    return strcmp(cvet_spell_verification_type(v, v->arena, a, CVET_SIMPLE),
                  cvet_spell_verification_type(v, v->arena, b, CVET_SIMPLE))
                   == 0
               ? CVET_QUALIFIED
               : CVET_SIMPLE;
}

static void note_types(const cvet_verifier *v, cvet_explanation *explanation, cvet_type expected,
                       const char *kind, cvet_type found)
{
    if (!explanation)
        return;
    explanation->expected =
        kind ? kind : cvet_spell_verification_type(v, v->arena, expected, CVET_QUALIFIED);
    explanation->found = cvet_spell_verification_type(v, v->arena, found, CVET_QUALIFIED);
}

/* " as argument 2" where the slot holds one of a call's arguments. */
static const char *role_of(const cvet_verifier *v, const cvet_instruction *instruction, size_t slot)
{
    if (cvet_opcodes[instruction->opcode].effect != CVET_EFFECT_INVOKE)
        return "";
    uint32_t descriptor = cvet_member_of(v, (uint32_t)instruction->operand).descriptor;
    const cvet_signature *signature = &v->memos[descriptor].signature;
    size_t from_top = depth_before(v) - slot;
    if (from_top > signature->slot_count)
        return "";
    unsigned argument = 0;
    for (size_t i = 0; i <= signature->slot_count - from_top; i++)
        argument += !cvet_is_half(signature->slots[i]);
    return cvet_format(v->arena, " as argument %u", argument);
}

static cvet_type whole(cvet_type type)
{
    return cvet_is_half(type) ? type - 1 : type;
}

bool cvet_reject_operand(cvet_verifier *v, size_t slot, cvet_type expected, const char *kind)
{
    cvet_instruction instruction = cvet_instruction_at(v, v->pc);
    cvet_type found = whole(v->frame.stack[slot]);
    expected = whole(expected);
    cvet_name_style style = cvet_style_for(v, expected, found);
    cvet_rule rule = CVET_RULE_OPERAND_TYPE;
    if (cvet_is_uninitialized(found) && (kind || cvet_is_object(expected)))
        rule = CVET_RULE_UNINITIALIZED_USE;
    else if (instruction.opcode == CVET_OP_areturn && cvet_is_object(found))
        rule = CVET_RULE_RETURN_TYPE;
    const char *message =
        cvet_format(v->arena, "%s needs %s%s, but the value is %s", cvet_describe_instruction(v),
                    kind ? kind : cvet_describe_value(v, expected, style),
                    role_of(v, &instruction, slot), cvet_describe_value(v, found, style));
    note_types(v, add_fault_in_frame(v, rule, message, (cvet_slot){-1, (int32_t)slot}), expected,
               kind, found);
    return false;
}

static const char *describe_local(const cvet_verifier *v, size_t slot, uint32_t pc)
{
    cvet_bytes name = cvet_local_name_at(v->view, v->method.code, (uint32_t)slot, pc);
    return name.size ? cvet_format(v->arena, "local %zu (%s)", slot, cvet_spell(v->arena, name))
                     : cvet_format(v->arena, "local %zu", slot);
}

static const char *describe_content(const cvet_verifier *v, cvet_type type, cvet_name_style style)
{
    return type == CVET_TOP
               ? "is unset or unusable (top)"
               : cvet_format(v->arena, "holds %s", cvet_describe_value(v, type, style));
}

bool cvet_reject_local(cvet_verifier *v, size_t slot, cvet_type expected, const char *kind)
{
    cvet_type found = v->frame.locals[slot];
    bool is_overwritten = found == expected && cvet_is_wide(found);
    const char *message = cvet_format(
        v->arena, "%s needs %s, but %s %s", cvet_describe_instruction(v),
        kind ? kind : cvet_describe_value(v, expected, CVET_SIMPLE), describe_local(v, slot, v->pc),
        is_overwritten ? "has lost its second half" : describe_content(v, found, CVET_SIMPLE));
    cvet_slot culprit = {(int32_t)slot + is_overwritten, -1};
    note_types(v, add_fault_in_frame(v, CVET_RULE_LOCAL_TYPE, message, culprit), expected, kind,
               is_overwritten ? CVET_TOP : found);
    return false;
}

bool cvet_reject_underflow(cvet_verifier *v, size_t needed)
{
    const char *subject = cvet_describe_instruction(v);
    size_t held = depth_before(v);
    if (held == 0)
        return cvet_reject(v, CVET_RULE_STACK_UNDERFLOW, "%s needs a value, but the stack is empty",
                           subject);
    return cvet_reject(v, CVET_RULE_STACK_UNDERFLOW,
                       "%s needs at least %zu slots, but the stack holds %zu", subject,
                       held - v->frame.depth + needed, held);
}

bool cvet_reject_overflow(cvet_verifier *v, size_t pushed)
{
    return cvet_reject(v, CVET_RULE_STACK_OVERFLOW,
                       "%s makes the stack %zu slots deep, but max_stack is %zu",
                       cvet_describe_instruction(v), v->frame.depth + pushed, v->method.max_stack);
}

static cvet_type type_in(const cvet_fixed_frame *frame, cvet_slot slot)
{
    if (slot.stack >= 0)
        return whole(frame->stack[slot.stack]);
    return (uint32_t)slot.local < frame->local_count ? frame->locals[slot.local] : CVET_TOP;
}

static const char *describe_arrival(const cvet_verifier *v, const cvet_fixed_frame *arriving,
                                    const cvet_fixed_frame *target, uint32_t target_pc,
                                    cvet_difference difference, cvet_slot slot)
{
    cvet_arena *arena = v->arena;
    bool is_thrown = arriving->stack != v->frame.stack;
    const char *other =
        cvet_format(arena,
                    v->infers   ? "another path to pc %u brings"
                    : is_thrown ? "the frame of the exception handler at pc %u declares"
                                : "the frame at pc %u declares",
                    target_pc);
    if (difference == CVET_DIFFERS_IN_DEPTH)
        return cvet_format(arena, "the stack has depth %u, but %s depth %u", arriving->depth, other,
                           target->depth);
    if (difference == CVET_DIFFERS_IN_THIS)
        return cvet_format(arena,
                           "super() or this() may not have finished, but %s no uninitialized "
                           "this in a local",
                           other);
    cvet_type found = type_in(arriving, slot);
    cvet_type expected = type_in(target, slot);
    cvet_name_style style = cvet_style_for(v, found, expected);
    const char *place = slot.stack >= 0 ? cvet_format(arena, "stack slot %d", slot.stack)
                                        : describe_local(v, (size_t)slot.local, target_pc);
    return cvet_format(arena, "%s %s, but %s %s", place, describe_content(v, found, style), other,
                       cvet_describe_value(v, expected, style));
}

bool cvet_reject_arrival(cvet_verifier *v, const cvet_fixed_frame *arriving,
                         const cvet_fixed_frame *target, uint32_t target_pc,
                         cvet_difference difference, size_t slot)
{
    cvet_slot marked = {difference == CVET_DIFFERS_IN_LOCAL ? (int32_t)slot : -1,
                        difference == CVET_DIFFERS_IN_STACK ? (int32_t)slot : -1};
    /* Values are traced in the frame before the instruction, which a handler's stack is not. */
    bool is_traceable = marked.local >= 0 || (arriving->stack == v->frame.stack && !v->infers);
    cvet_explanation *explanation;
    add_fault_at_pc(v, v->infers ? CVET_RULE_STACK_MERGE : CVET_RULE_FRAME_MISMATCH,
                    describe_arrival(v, arriving, target, target_pc, difference, marked),
                    is_traceable ? marked : CVET_NO_SLOT, &explanation);
    if (!explanation)
        return false;
    explanation->frame = explain_frame(v, arriving, marked);
    explanation->target_frame = explain_frame(v, target, marked);
    explanation->target_pc = target_pc;
    if (marked.local >= 0 || marked.stack >= 0)
        note_types(v, explanation, type_in(target, marked), NULL, type_in(arriving, marked));
    return false;
}

void cvet_warn(cvet_verifier *v, const uint8_t *at, cvet_rule rule, const char *message)
{
    if (v->has_warned[rule])
        return;
    v->has_warned[rule] = true;
    size_t fault_count = v->fault_count;
    cvet_explanation *explanation;
    if (at)
        add_fault(v, at, rule, message, &explanation);
    else
        add_fault_at_pc(v, rule, message, CVET_NO_SLOT, &explanation);
    v->fault_count = fault_count;
}

bool cvet_reject_dependency(cvet_verifier *v, cvet_bytes name, const cvet_finding *fault)
{
    bool is_refusal = fault->rule == CVET_RULE_LIMIT_EXCEEDED;
    const char *message =
        cvet_format(v->arena, "verification needs %s, which cannot be loaded: %s",
                    cvet_spell_class(v->arena, name, CVET_QUALIFIED), fault->message);
    cvet_explanation *explanation;
    cvet_finding *finding =
        add_fault_at_pc(v, is_refusal ? fault->rule : CVET_RULE_INVALID_DEPENDENCY, message,
                        CVET_NO_SLOT, &explanation);
    finding->error = fault->error;
    v->has_final_fault = true;
    return false;
}

static bool stop_at_limit(cvet_verifier *v, cvet_finding *finding)
{
    if (v->method.member)
        cvet_place_finding(v->arena, v->view, v->method.code->bytes.data, finding);
    v->stop = CVET_REFUSED;
    return false;
}

bool cvet_refuse(cvet_verifier *v, cvet_limit limit, uint64_t value)
{
    return v->stop == CVET_OK
           && stop_at_limit(v, cvet_report_limit(&v->report, "verification", limit, value));
}

bool cvet_refuse_for_hotspot(cvet_verifier *v, uint64_t value, const char *unit)
{
    return v->stop == CVET_OK && stop_at_limit(v, cvet_report_capacity(&v->report, value, unit));
}

bool cvet_refuse_more_names(cvet_verifier *v)
{
    return v->stop == CVET_OK
           && stop_at_limit(v, cvet_report_fixed_limit(&v->report, "verification", CVET_MOST_NAMES,
                                                       "class names"));
}
