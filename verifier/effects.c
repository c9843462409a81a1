#include "verifier/effects.h"

#include "verifier/explain.h"

bool cvet_apply_constant(cvet_verifier *v, uint32_t index)
{
    static const cvet_type types[] = {
        [CVET_TAG_Integer] = CVET_INT,
        [CVET_TAG_Float] = CVET_FLOAT,
        [CVET_TAG_Long] = CVET_LONG,
        [CVET_TAG_Double] = CVET_DOUBLE,
        [CVET_TAG_Class] = CVET_CLASS,
        [CVET_TAG_String] = CVET_STRING,
        [CVET_TAG_MethodHandle] = CVET_METHOD_HANDLE,
        [CVET_TAG_MethodType] = CVET_METHOD_TYPE,
    };
    uint8_t tag = v->entries[index].tag;
    cvet_type type = tag == CVET_TAG_Dynamic
                         ? cvet_field_type_at(v, cvet_member_of(v, index).descriptor)
                         : types[tag];
    return type && cvet_push(v, type);
}

/* An object from an earlier run of the same `new` must not pass for this one. The JVMS says so for
 * both verifiers, but HotSpot's type checker does not look. */
bool cvet_apply_new(cvet_verifier *v)
{
    cvet_type object = cvet_make_type(CVET_UNINITIALIZED, v->pc);
    for (size_t slot = 0; slot < v->frame.depth; slot++) {
        if (CVET_LIKELY(v->frame.stack[slot] != object))
            continue;
        const char *message =
            "the object from the last run of this new is still on the stack, uninitialized";
        if (v->infers)
            return cvet_reject_value(v, slot, CVET_RULE_UNINITIALIZED_USE, "%s", message);
        cvet_warn(v, NULL, CVET_RULE_LAX_CODE, message);
    }
    if (!cvet_spend(v, v->frame.depth) || (v->infers && !cvet_replace_type(v, object, CVET_TOP)))
        return false;
    return cvet_push(v, object);
}

bool cvet_apply_new_array(cvet_verifier *v, const cvet_instruction *instruction)
{
    bool is_multi = instruction->opcode == CVET_OP_multianewarray;
    for (int32_t i = 0; i < (is_multi ? instruction->second_operand : 1); i++)
        if (!cvet_pop(v, CVET_INT))
            return false;
    if (instruction->opcode == CVET_OP_newarray)
        return cvet_push(v, cvet_primitive_array(cvet_array_type_letter(instruction->operand), 1));
    cvet_type named = cvet_class_type(v, (uint32_t)instruction->operand);
    return cvet_push(v, is_multi ? named : cvet_array_of(named, 1));
}

/* `letter` is as in the opcode table, or 0 for any array. Null passes for every kind. */
bool cvet_pop_array(cvet_verifier *v, char letter, cvet_type *array)
{
    if (!cvet_pop_slot(v, array))
        return false;
    unsigned dimensions = cvet_dimensions_of(*array);
    size_t slot = v->frame.depth;
    if (*array == CVET_NULL)
        return true;
    if (letter == 0)
        return dimensions > 0 || cvet_reject_operand(v, slot, CVET_TOP, "an array");
    if (letter == 'a')
        return dimensions > (cvet_has_primitive_element(*array) ? 1 : 0)
               || cvet_reject_operand(v, slot, CVET_TOP, "an array of references");
    cvet_type expected = cvet_primitive_array((uint8_t)(letter - 'a' + 'A'), 1);
    return *array == expected || (letter == 'b' && *array == cvet_primitive_array('Z', 1))
           || cvet_reject_operand(v, slot, expected,
                                  letter == 'b' ? "a byte[] or boolean[]" : NULL);
}

bool cvet_reject_shuffle(cvet_verifier *v, size_t slot)
{
    return cvet_reject_value(v, slot, CVET_RULE_SPLIT_VALUE,
                             "%s would split %s, which takes two slots",
                             cvet_describe_instruction(v),
                             cvet_describe_value(v, v->frame.stack[slot] - 1, CVET_SIMPLE));
}

bool cvet_reject_return(cvet_verifier *v)
{
    /* To the verifier, a boolean or a char is an int. */
    cvet_bytes descriptor = cvet_text(v->view, v->method.member->descriptor_index);
    const char *result =
        v->method.result == CVET_INT
            ? cvet_primitive_name(descriptor.data[descriptor.size - 1])
            : cvet_spell_verification_type(v, v->arena, v->method.result, CVET_SIMPLE);
    return cvet_reject(v, CVET_RULE_RETURN_TYPE, "%s does not fit a method that returns %s",
                       cvet_describe_instruction(v), result);
}

/* A frame can claim an uninitialized this in any method, but HotSpot heeds it in constructors only.
 */
bool cvet_return_unconstructed(cvet_verifier *v)
{
    if (cvet_is_constructor_name(cvet_text(v->view, v->method.member->name_index)))
        return cvet_reject(v, CVET_RULE_CONSTRUCTOR_INCOMPLETE,
                           "the constructor can return here before super() or this() has finished");
    cvet_warn(v, NULL, CVET_RULE_LAX_CODE,
              "the method returns while its frame has an uninitialized this");
    return true;
}
