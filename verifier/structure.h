/* The structure of code (JVMS 4.9.1): all that can be checked without types. Type checking and type
 * inference take these steps in different orders, which decides the error that a JVM throws. */
#ifndef CVET_VERIFIER_STRUCTURE_H
#define CVET_VERIFIER_STRUCTURE_H

#include "verifier/fault.h"

/* Finds the start of each instruction. Every other step needs this one. */
bool cvet_map_instructions(cvet_verifier *v);

/* Takes the place of that step while the verifier presumes. */
static inline void cvet_presume_instructions(cvet_verifier *v)
{
    size_t size = v->method.code->bytes.size;
    int mark = CVET_AT_INSTRUCTION | (v->method.code->handler_count > 0 ? CVET_AT_WATCHED : 0);
    for (size_t pc = 0; pc <= size; pc += CVET_SPARE_MARKS)
        memset(v->method.marks + pc, mark, CVET_SPARE_MARKS);
    v->method.has_claims = false;
}

/* The length of a switch or `wide` at `pc`; or 0, after a fault. */
uint32_t cvet_measure_irregular(cvet_verifier *v, uint32_t pc);

/* Also lists the handlers by the start of their ranges, and checks the classes that they catch. */
bool cvet_check_handler_table(cvet_verifier *v);
bool cvet_check_inner_variables(cvet_verifier *v);

static inline bool cvet_check_exception_table(cvet_verifier *v)
{
    return v->method.code->handler_count == 0 || cvet_check_handler_table(v);
}

/* Under inference, a fault here is only a warning. */
static inline bool cvet_check_variable_ranges(cvet_verifier *v)
{
    return !cvet_checked(v->method.code)->has_inner_variable || cvet_check_inner_variables(v);
}

/* The stage alone. */
bool cvet_check_structure(cvet_verifier *v);

bool cvet_check_ldc(cvet_verifier *v, uint8_t opcode, uint32_t index);
bool cvet_check_switch(cvet_verifier *v, const cvet_instruction *instruction);
bool cvet_check_creation(cvet_verifier *v, const cvet_instruction *instruction);
bool cvet_check_unusual_call(cvet_verifier *v, const uint8_t *call);
CVET_COLD bool cvet_reject_constant(cvet_verifier *v, const char *expected);
CVET_COLD bool cvet_reject_slot(cvet_verifier *v, uint32_t last_slot);
CVET_COLD bool cvet_reject_target(cvet_verifier *v, int64_t target);

CVET_INLINE bool cvet_check_target(cvet_verifier *v, int64_t target)
{
    return cvet_is_instruction_start(v, target) || CVET_FAIL(cvet_reject_target(v, target));
}

CVET_INLINE bool cvet_check_tag(cvet_verifier *v, uint32_t index, cvet_tag tag)
{
    return CVET_LIKELY(cvet_tag_of(v, index) == tag)
           || CVET_FAIL(cvet_reject_constant(v, cvet_tag_name(tag)));
}

/* Whether the member that a reference names is <init> or <clinit>. */
CVET_INLINE bool cvet_names_special_method(const cvet_verifier *v, uint32_t reference)
{
    return v->entries[reference].lead == '<';
}

/* The parser has proved that a Methodref's only special name is a void <init>. */
CVET_INLINE bool cvet_check_call(cvet_verifier *v, const cvet_instruction *instruction)
{
    uint32_t index = (uint32_t)instruction->operand;
    if (instruction->opcode <= CVET_OP_invokestatic
        && CVET_LIKELY(cvet_tag_of(v, index) == CVET_TAG_Methodref
                       && (instruction->opcode == CVET_OP_invokespecial
                           || !cvet_names_special_method(v, index))))
        return true;
    return cvet_check_unusual_call(v, instruction->bytes);
}

/* The slots that a load, store, iinc or ret uses. */
CVET_INLINE uint32_t cvet_local_width(const cvet_opcode_info *info)
{
    int letter = info->effect == CVET_EFFECT_LOAD ? info->pushes[0] : info->pops[0];
    return letter == 'J' || letter == 'D' ? 2 : 1;
}

CVET_INLINE bool cvet_uses_local(const cvet_opcode_info *info)
{
    return info->operands >= CVET_OPERANDS_LOCAL_0 && info->operands <= CVET_OPERANDS_INCREMENT;
}

CVET_INLINE bool cvet_check_operands(cvet_verifier *v, const cvet_instruction *instruction,
                                     const cvet_opcode_info *info)
{
    if (cvet_uses_local(info)) {
        uint32_t last_slot = (uint32_t)instruction->operand + cvet_local_width(info) - 1;
        return CVET_LIKELY(last_slot < v->method.max_locals)
               || CVET_FAIL(cvet_reject_slot(v, last_slot));
    }
    if (info->flow == CVET_FLOW_BRANCH || info->flow == CVET_FLOW_JUMP)
        return cvet_check_target(v, (int64_t)instruction->pc + instruction->operand);
    if (info->flow == CVET_FLOW_SWITCH)
        return cvet_check_switch(v, instruction);
    switch (info->effect) {
    case CVET_EFFECT_CONSTANT:
        return cvet_check_ldc(v, instruction->opcode, (uint32_t)instruction->operand);
    case CVET_EFFECT_FIELD:
        return cvet_check_tag(v, (uint32_t)instruction->operand, CVET_TAG_Fieldref);
    case CVET_EFFECT_INVOKE:
        return cvet_check_call(v, instruction);
    case CVET_EFFECT_TYPE_TEST:
        return cvet_check_tag(v, (uint32_t)instruction->operand, CVET_TAG_Class);
    case CVET_EFFECT_NEW:
    case CVET_EFFECT_NEW_ARRAY:
        return cvet_check_creation(v, instruction);
    default:
        return true;
    }
}

/* The number of places that an instruction jumps to, and each of them; a switch's default is 0. */
static inline int32_t cvet_target_count(const cvet_instruction *instruction)
{
    cvet_flow flow = cvet_opcodes[instruction->opcode].flow;
    if (flow == CVET_FLOW_SWITCH)
        return instruction->second_operand + 1;
    return flow == CVET_FLOW_BRANCH || flow == CVET_FLOW_JUMP;
}

static inline int64_t cvet_target_at(const cvet_instruction *instruction, int32_t index)
{
    return (int64_t)instruction->pc
           + (index ? cvet_switch_case_at(instruction, index - 1).jump : instruction->operand);
}

CVET_COLD bool cvet_reject_subroutine(cvet_verifier *v);
CVET_COLD bool cvet_reject_fall_off(cvet_verifier *v);

#endif
