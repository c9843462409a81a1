/* What each instruction does to a frame (JVMS 4.10.1.9): the one statement that type checking and
 * type inference share. An instruction's operands have been checked before it gets here. */
#ifndef CVET_VERIFIER_EFFECTS_H
#define CVET_VERIFIER_EFFECTS_H

#include "verifier/frame.h"
#include "verifier/pool_types.h"
#include "verifier/shuffle.h"

/* Each instruction on a member has a function of its own, which the compiler folds. */
#define CVET_FIELD_OPCODES(X) X(getstatic) X(putstatic) X(getfield) X(putfield)
#define CVET_CALL_OPCODES(X)                                                                       \
    X(invokevirtual) X(invokespecial) X(invokestatic) X(invokeinterface) X(invokedynamic)
#define X(mnemonic) bool cvet_apply_##mnemonic(cvet_verifier *v, uint32_t reference);
CVET_FIELD_OPCODES(X)
CVET_CALL_OPCODES(X)
#undef X

bool cvet_check_special_owner(cvet_verifier *v, uint32_t reference);
bool cvet_apply_constant(cvet_verifier *v, uint32_t index);
bool cvet_apply_new(cvet_verifier *v);
bool cvet_apply_new_array(cvet_verifier *v, const cvet_instruction *instruction);
bool cvet_pop_array(cvet_verifier *v, char letter, cvet_type *array);
CVET_COLD bool cvet_reject_shuffle(cvet_verifier *v, size_t slot);
CVET_COLD bool cvet_reject_return(cvet_verifier *v);
bool cvet_return_unconstructed(cvet_verifier *v);

/* For a letter of the opcode table. */
CVET_INLINE cvet_type cvet_popped_type(char letter)
{
    return letter == 'A' ? CVET_OBJECT : cvet_type_of_letter(letter);
}

CVET_INLINE bool cvet_apply_plain(cvet_verifier *v, const cvet_opcode_info *info)
{
    return (!info->pops[0] || !info->pops[1] || cvet_pop(v, cvet_popped_type(info->pops[1])))
           && (!info->pops[0] || cvet_pop(v, cvet_popped_type(info->pops[0])))
           && (!info->pushes[0] || cvet_push(v, cvet_type_of_letter(info->pushes[0])));
}

CVET_INLINE bool cvet_check_local(cvet_verifier *v, size_t slot, cvet_type expected)
{
    const cvet_type *local = &v->frame.locals[slot];
    return CVET_LIKELY(local[0] == expected
                       && (!cvet_is_wide(expected) || local[1] == expected + 1))
           || CVET_FAIL(cvet_reject_local(v, slot, expected, NULL));
}

CVET_INLINE bool cvet_apply_load(cvet_verifier *v, size_t slot, char letter)
{
    if (letter != 'A')
        return cvet_check_local(v, slot, cvet_type_of_letter(letter))
               && cvet_push(v, cvet_type_of_letter(letter));
    cvet_type type = v->frame.locals[slot];
    if (CVET_UNLIKELY(!cvet_is_any_reference(type)))
        return CVET_FAIL(cvet_reject_local(v, slot, CVET_TOP, "a reference"));
    return cvet_push_slot(v, type);
}

CVET_INLINE bool cvet_apply_store(cvet_verifier *v, size_t slot, char letter)
{
    cvet_type type = cvet_type_of_letter(letter);
    if (!(letter == 'A' ? cvet_pop_slot(v, &type) : cvet_pop(v, type)))
        return false;
    if (letter == 'A' && CVET_UNLIKELY(!cvet_is_object(type))) {
        if (!cvet_is_uninitialized(type) && cvet_kind_of(type) != CVET_RETURN_ADDRESS)
            return CVET_FAIL(cvet_reject_operand(v, v->frame.depth, CVET_TOP, "a reference"));
        v->frame.may_hold_uninitialized = true;
    }
    cvet_set_local(&v->frame, slot, type);
    if (letter == 'J' || letter == 'D')
        cvet_set_local(&v->frame, slot + 1, type + 1);
    return true;
}

/* ..., array, index -> ..., element */
CVET_INLINE bool cvet_apply_array_load(cvet_verifier *v, const cvet_opcode_info *info)
{
    cvet_type array;
    if (!cvet_pop(v, CVET_INT) || !cvet_pop_array(v, info->pops[0], &array))
        return false;
    if (info->pushes[0] != 'A')
        return cvet_push(v, cvet_type_of_letter(info->pushes[0]));
    return cvet_push_slot(v, array == CVET_NULL ? CVET_NULL : array - CVET_ONE_DIMENSION);
}

/* ..., array, index, value -> ...; a reference's class is checked at run time. */
CVET_INLINE bool cvet_apply_array_store(cvet_verifier *v, const cvet_opcode_info *info)
{
    cvet_type array;
    return cvet_pop(v, cvet_popped_type(info->pops[2])) && cvet_pop(v, CVET_INT)
           && cvet_pop_array(v, info->pops[0], &array);
}

/* A group of slots must start with a whole value. The type checker moves no top either. */
CVET_INLINE bool cvet_check_group(cvet_verifier *v, size_t start, size_t size)
{
    const cvet_type *group = &v->frame.stack[start];
    if (CVET_UNLIKELY(cvet_is_half(group[0])))
        return CVET_FAIL(cvet_reject_shuffle(v, start));
    for (size_t i = 0; i < size; i++)
        if (CVET_UNLIKELY(group[i] == CVET_TOP) && !v->infers)
            return CVET_FAIL(cvet_reject_operand(v, start + i, CVET_TOP, "a value"));
    return true;
}

CVET_INLINE bool cvet_apply_shuffle(cvet_verifier *v, const cvet_opcode_info *info)
{
    cvet_shuffle shuffle = cvet_shuffle_of(info);
    size_t depth = v->frame.depth;
    if (CVET_UNLIKELY(depth < shuffle.under + shuffle.top))
        return CVET_FAIL(cvet_reject_underflow(v, shuffle.under + shuffle.top));
    size_t top_start = depth - shuffle.top;
    if (!cvet_check_group(v, top_start, shuffle.top)
        || (shuffle.under && !cvet_check_group(v, top_start - shuffle.under, shuffle.under)))
        return false;
    if (shuffle.duplicates && CVET_UNLIKELY(depth + shuffle.top > v->method.max_stack))
        return CVET_FAIL(cvet_reject_overflow(v, shuffle.top));
    v->frame.depth = cvet_shuffle_slots(shuffle, v->frame.stack, depth);
    return true;
}

/* Inference lets an uninitialized object be compared with null, but with nothing else. */
CVET_INLINE bool cvet_apply_identity(cvet_verifier *v, uint8_t opcode, const cvet_opcode_info *info)
{
    for (size_t i = 0; info->pops[i]; i++) {
        cvet_type type;
        if (!cvet_pop_slot(v, &type))
            return false;
        if (CVET_UNLIKELY(!cvet_is_object(type))
            && (!cvet_is_uninitialized(type) || (v->infers && opcode < CVET_OP_ifnull)))
            return CVET_FAIL(cvet_reject_operand(v, v->frame.depth, CVET_TOP, "an object"));
    }
    return true;
}

CVET_INLINE bool cvet_apply_type_test(cvet_verifier *v, uint8_t opcode, uint32_t class_index)
{
    cvet_type result = opcode == CVET_OP_checkcast ? cvet_class_type(v, class_index) : CVET_INT;
    return cvet_pop(v, CVET_OBJECT) && cvet_push_slot(v, result);
}

CVET_INLINE bool cvet_apply_return(cvet_verifier *v, char letter)
{
    cvet_type result = v->method.result;
    if (CVET_UNLIKELY(letter == 'A' ? cvet_kind_of(result) != CVET_REFERENCE
                                    : result != cvet_type_of_letter(letter ? letter : 'V')))
        return CVET_FAIL(cvet_reject_return(v));
    if (letter)
        return cvet_pop(v, letter == 'A' ? result : cvet_type_of_letter(letter));
    return CVET_LIKELY(!v->frame.this_is_uninitialized) || cvet_return_unconstructed(v);
}

CVET_INLINE bool cvet_apply_to_member(cvet_verifier *v, uint8_t opcode, uint32_t reference)
{
    switch (opcode) {
#define X(mnemonic)                                                                                \
    case CVET_OP_##mnemonic:                                                                       \
        return cvet_apply_##mnemonic(v, reference);
        CVET_FIELD_OPCODES(X)
        CVET_CALL_OPCODES(X)
#undef X
    default:
        return false;
    }
}

/* Inlined with a constant `info`, this folds to the one rule that applies. */
CVET_INLINE bool cvet_apply(cvet_verifier *v, const cvet_instruction *instruction,
                            const cvet_opcode_info *info)
{
    uint32_t operand = (uint32_t)instruction->operand;
    cvet_type array;
    switch ((cvet_effect)info->effect) {
    case CVET_EFFECT_CONSTANT:
        return cvet_apply_constant(v, operand);
    case CVET_EFFECT_LOAD:
        return cvet_apply_load(v, operand, info->pushes[0]);
    case CVET_EFFECT_STORE:
        return cvet_apply_store(v, operand, info->pops[0]);
    case CVET_EFFECT_INCREMENT:
        return cvet_check_local(v, operand, CVET_INT);
    case CVET_EFFECT_ARRAY_LOAD:
        return cvet_apply_array_load(v, info);
    case CVET_EFFECT_ARRAY_STORE:
        return cvet_apply_array_store(v, info);
    case CVET_EFFECT_ARRAY_LENGTH:
        return cvet_pop_array(v, 0, &array) && cvet_push(v, CVET_INT);
    case CVET_EFFECT_SHUFFLE:
        return cvet_apply_shuffle(v, info);
    case CVET_EFFECT_IDENTITY:
        return cvet_apply_identity(v, instruction->opcode, info);
    case CVET_EFFECT_FIELD:
    case CVET_EFFECT_INVOKE:
        return cvet_apply_to_member(v, instruction->opcode, operand);
    case CVET_EFFECT_NEW:
        return cvet_apply_new(v);
    case CVET_EFFECT_NEW_ARRAY:
        return cvet_apply_new_array(v, instruction);
    case CVET_EFFECT_TYPE_TEST:
        return cvet_apply_type_test(v, instruction->opcode, operand);
    case CVET_EFFECT_RETURN:
        return cvet_apply_return(v, info->pops[0]);
    case CVET_EFFECT_THROW:
        return cvet_pop(v, CVET_THROWABLE);
    case CVET_EFFECT_CALL_SUBROUTINE:
        return cvet_push(v, cvet_make_type(CVET_RETURN_ADDRESS, instruction->pc + operand));
    case CVET_EFFECT_LEAVE_SUBROUTINE:
        return cvet_kind_of(v->frame.locals[operand]) == CVET_RETURN_ADDRESS
               || CVET_FAIL(cvet_reject_local(v, operand, CVET_TOP, "a return address"));
    default:
        return cvet_apply_plain(v, info);
    }
}

#endif
