#include "verifier/structure.h"

#include "verifier/assignability.h"
#include "verifier/explain.h"
#include "verifier/handlers.h"
#include "verifier/pool_types.h"

static const char *mnemonic_here(const cvet_verifier *v)
{
    return cvet_opcodes[cvet_instruction_at(v, v->pc).opcode].mnemonic;
}

CVET_COLD static bool reject_decoding(cvet_verifier *v, uint32_t pc, cvet_decoding decoding)
{
    cvet_bytes code = v->method.code->bytes;
    uint8_t opcode = code.data[pc];
    const char *mnemonic = cvet_opcodes[opcode].mnemonic;
    v->pc = pc;
    if (decoding == CVET_CUT_SHORT)
        return cvet_reject_code(v, CVET_RULE_INSTRUCTION_TRUNCATED,
                                "the code ends at pc %zu, inside this %s", code.size, mnemonic);
    if (decoding == CVET_NEGATIVE_CASE_COUNT)
        return cvet_reject_code(v, CVET_RULE_SWITCH_FORMAT, "%s has %s", mnemonic,
                                opcode == CVET_OP_tableswitch ? "a low key above its high key"
                                                              : "a negative number of cases");
    if (opcode == CVET_OP_wide)
        return cvet_reject_code(v, CVET_RULE_BAD_OPCODE, "wide cannot modify opcode 0x%02x",
                                code.data[pc + 1]);
    return cvet_reject_code(v, CVET_RULE_BAD_OPCODE, "0x%02x is not an opcode", opcode);
}

uint32_t cvet_measure_irregular(cvet_verifier *v, uint32_t pc)
{
    cvet_bytes code = v->method.code->bytes;
    cvet_instruction instruction;
    cvet_decoding decoding = cvet_decode_irregular(code, pc, &instruction);
    if (decoding != CVET_DECODED)
        return reject_decoding(v, pc, decoding);
    if (!v->infers && instruction.opcode == CVET_OP_lookupswitch && instruction.second_operand == 0
        && pc + instruction.length == code.size) {
        v->pc = pc;
        return cvet_reject_code(v, CVET_RULE_SWITCH_FORMAT,
                                "HotSpot's type checker rejects a lookupswitch without cases as "
                                "a method's last instruction");
    }
    return instruction.length;
}

bool cvet_map_instructions(cvet_verifier *v)
{
    cvet_bytes code = v->method.code->bytes;
    uint8_t *marks = memset(v->method.marks, 0, code.size);
    size_t pc = 0;
    size_t length = 0;
    for (; pc < code.size; pc += length) {
        marks[pc] = CVET_AT_INSTRUCTION | CVET_AT_WATCHED;
        length = cvet_opcode_lengths[code.data[pc]];
        if (CVET_UNLIKELY(length == 0) && (length = cvet_measure_irregular(v, (uint32_t)pc)) == 0)
            return false;
    }
    marks[code.size] = CVET_AT_INSTRUCTION;
    return pc == code.size || reject_decoding(v, (uint32_t)(pc - length), CVET_CUT_SHORT);
}

static bool check_handler_boundaries(cvet_verifier *v, size_t index)
{
    const uint8_t *at = v->method.code->exception_table.data + 8 * index;
    static const char *const items[] = {"start_pc", "end_pc", "handler_pc"};
    for (size_t i = 0; i < CVET_COUNT_OF(items); i++)
        if (!cvet_claim_boundary(v, cvet_u2(at + 2 * i)))
            return cvet_reject_entry(v, at + 2 * i, CVET_RULE_HANDLER_BOUNDARY,
                                     "the handler's %s, %u, is inside an instruction", items[i],
                                     cvet_u2(at + 2 * i));
    return !v->infers || cvet_u2(at + 4) > 0
           || cvet_reject_entry(v, at + 4, CVET_RULE_HANDLER_BOUNDARY,
                                "HotSpot's type inference rejects a handler at pc 0");
}

static bool check_caught_class(cvet_verifier *v, cvet_handler handler)
{
    cvet_type caught = cvet_caught_type(v, handler);
    v->pc = handler.handler_pc;
    cvet_answer answer = cvet_is_assignable(v, caught, CVET_THROWABLE);
    return answer == CVET_YES
           || (answer == CVET_NO
               && cvet_reject_code(
                   v, CVET_RULE_CATCH_TYPE, "the handler catches %s, which is not a Throwable",
                   cvet_spell_verification_type(v, v->arena, caught, CVET_QUALIFIED)));
}

bool cvet_check_handler_table(cvet_verifier *v)
{
    cvet_method *method = &v->method;
    size_t count = method->code->handler_count;
    if (v->infers && method->max_stack == 0)
        return cvet_reject_entry(v, method->code->exception_table.data, CVET_RULE_STACK_OVERFLOW,
                                 "a handler needs a slot for its exception, but max_stack is 0");
    method->first_handler_at = CVET_NEW(v->scratch, uint16_t, method->code->bytes.size);
    method->next_handler = CVET_NEW(v->scratch, uint16_t, count);
    if (!method->first_handler_at || !method->next_handler || !cvet_index_handlers(v))
        return false;
    for (size_t i = 0; i < count; i++) {
        size_t index = v->infers ? count - 1 - i : i;
        if (!check_handler_boundaries(v, index)
            || (v->options->stage != CVET_STAGE_CODE_STRUCTURE
                && !check_caught_class(v, cvet_handler_at(method->code, index))))
            return false;
        uint16_t start = cvet_handler_at(method->code, i).start_pc;
        method->next_handler[i] = method->marks[start] & CVET_AT_RANGE_START
                                      ? method->first_handler_at[start]
                                      : CVET_NO_HANDLER;
        method->first_handler_at[start] = (uint16_t)i;
        method->marks[start] |= CVET_AT_RANGE_START;
    }
    return true;
}

static const uint8_t *find_misaligned_variable(cvet_verifier *v)
{
    cvet_attributes attributes = v->method.code->attributes;
    for (size_t i = 0; i < attributes.count; i++) {
        if (attributes.items[i].kind != CVET_ATTRIBUTE_LocalVariableTable)
            continue;
        cvet_bytes body = attributes.items[i].body;
        for (const uint8_t *row = body.data + 2; row < body.data + body.size; row += 10)
            if (!cvet_claim_boundary(v, cvet_u2(row))
                || !cvet_claim_boundary(v, (uint32_t)cvet_u2(row) + cvet_u2(row + 2)))
                return row;
    }
    return NULL;
}

bool cvet_check_inner_variables(cvet_verifier *v)
{
    const uint8_t *row = find_misaligned_variable(v);
    if (!row || v->has_warned[CVET_RULE_VARIABLE_RANGE])
        return true;
    const char *message = cvet_format(
        v->arena, "variable %s lives from pc %u to %u, and one of those is inside an instruction",
        cvet_spell(v->arena, cvet_text(v->view, cvet_u2(row + 4))), cvet_u2(row),
        cvet_u2(row) + cvet_u2(row + 2));
    if (!v->infers)
        return cvet_reject_entry(v, row, CVET_RULE_LOCAL_VARIABLE_BOUNDARY, "%s", message);
    cvet_warn(v, row, CVET_RULE_VARIABLE_RANGE, message);
    return true;
}

bool cvet_reject_constant(cvet_verifier *v, const char *expected)
{
    uint32_t index = (uint32_t)cvet_instruction_at(v, v->pc).operand;
    cvet_tag found = cvet_tag_of(v, index);
    return cvet_reject_code(v, CVET_RULE_CONSTANT_KIND,
                            "in version %u, %s takes a constant of kind %s, but #%u is %s",
                            v->view->major_version, mnemonic_here(v), expected, index,
                            found == CVET_TAG_None ? "no constant" : cvet_tag_name(found));
}

bool cvet_reject_slot(cvet_verifier *v, uint32_t last_slot)
{
    return cvet_reject_code(v, CVET_RULE_LOCAL_INDEX, "%s uses local %u, but max_locals is %u",
                            mnemonic_here(v), last_slot, v->method.code->max_locals);
}

bool cvet_reject_target(cvet_verifier *v, int64_t target)
{
    bool is_inside = (uint64_t)target < v->method.code->bytes.size;
    return cvet_reject_code(v, CVET_RULE_BRANCH_TARGET, "%s jumps to pc %lld, which is %s",
                            mnemonic_here(v), (long long)target,
                            is_inside ? "inside an instruction" : "outside the code");
}

bool cvet_reject_subroutine(cvet_verifier *v)
{
    return cvet_reject_code(v, CVET_RULE_SUBROUTINE_FORBIDDEN,
                            "%s cannot be type-checked, so it is not allowed from version 51",
                            mnemonic_here(v));
}

bool cvet_reject_fall_off(cvet_verifier *v)
{
    return cvet_reject_code(v, CVET_RULE_FALLS_OFF_END,
                            "execution continues after this %s, but the code ends there",
                            mnemonic_here(v));
}

bool cvet_check_ldc(cvet_verifier *v, uint8_t opcode, uint32_t index)
{
    cvet_tag tag = cvet_tag_of(v, index);
    bool is_wide = tag == CVET_TAG_Long || tag == CVET_TAG_Double;
    if (tag == CVET_TAG_Dynamic) {
        cvet_bytes descriptor = cvet_text(v->view, cvet_member_of(v, index).descriptor);
        is_wide = cvet_is_wide(cvet_type_of_letter(descriptor.data[0]));
    }
    if (opcode == CVET_OP_ldc2_w)
        return is_wide || cvet_reject_constant(v, "Long or Double, or a Dynamic of such a type");
    if (v->view->major_version < 49)
        return tag == CVET_TAG_Integer || tag == CVET_TAG_Float || tag == CVET_TAG_String
               || cvet_reject_constant(v, "Integer, Float or String");
    return (cvet_is_loadable(tag) && !is_wide)
           || cvet_reject_constant(v, "Integer, Float, String or Class, or another of one slot");
}

bool cvet_check_switch(cvet_verifier *v, const cvet_instruction *instruction)
{
    uint32_t padding = v->view->major_version < 51 ? cvet_switch_padding(instruction->pc) : 0;
    for (uint32_t i = 1; i <= padding; i++)
        if (instruction->bytes[i] != 0)
            return cvet_reject_code(v, CVET_RULE_SWITCH_FORMAT,
                                    "before version 51, a switch's padding must be zero");
    for (int32_t i = 1; i < instruction->second_operand; i++) {
        int32_t previous = cvet_switch_case_at(instruction, i - 1).key;
        int32_t key = cvet_switch_case_at(instruction, i).key;
        if (key <= previous)
            return cvet_reject_code(v, CVET_RULE_SWITCH_FORMAT,
                                    "the keys must rise, but %d follows %d", key, previous);
    }
    for (int32_t i = 0; i < cvet_target_count(instruction); i++)
        if (!cvet_check_target(v, cvet_target_at(instruction, i)))
            return false;
    return true;
}

bool cvet_check_creation(cvet_verifier *v, const cvet_instruction *instruction)
{
    if (instruction->opcode == CVET_OP_newarray)
        return cvet_array_type_letter(instruction->operand)
               || cvet_reject_code(v, CVET_RULE_ARRAY_CREATION,
                                   "newarray's type is from 4 to 11, not %d", instruction->operand);
    if (!cvet_check_tag(v, (uint32_t)instruction->operand, CVET_TAG_Class))
        return false;
    cvet_bytes name = cvet_class_text(v->view, (uint32_t)instruction->operand);
    int32_t dimensions = 0;
    while (name.data[dimensions] == '[')
        dimensions++;
    if (instruction->opcode == CVET_OP_new)
        return dimensions == 0
               || cvet_reject_code(v, CVET_RULE_ARRAY_CREATION, "new cannot make the array %s",
                                   cvet_spell_class(v->arena, name, CVET_SIMPLE));
    /* HotSpot's type checker would cut the array's name short. */
    if (instruction->opcode == CVET_OP_anewarray && !v->infers
        && name.size + (dimensions ? strlen("[") : strlen("[L;")) > UINT16_MAX)
        return cvet_refuse_for_hotspot(v, UINT16_MAX, "bytes in an array's name");
    if (instruction->opcode == CVET_OP_anewarray)
        return dimensions < CVET_MOST_DIMENSIONS
               || cvet_reject_code(v, CVET_RULE_ARRAY_CREATION,
                                   "anewarray would make an array of 256 dimensions");
    return (instruction->second_operand >= 1 && instruction->second_operand <= dimensions)
           || cvet_reject_code(v, CVET_RULE_ARRAY_CREATION,
                               "multianewarray fills %d dimensions, but must fill from 1 to the %d "
                               "that %s has",
                               instruction->second_operand, dimensions,
                               cvet_spell_class(v->arena, name, CVET_SIMPLE));
}

static bool check_call_constant(cvet_verifier *v, uint8_t opcode, uint32_t index)
{
    if (opcode == CVET_OP_invokedynamic)
        return cvet_check_tag(v, index, CVET_TAG_InvokeDynamic);
    if (opcode == CVET_OP_invokeinterface)
        return cvet_check_tag(v, index, CVET_TAG_InterfaceMethodref);
    return (opcode != CVET_OP_invokevirtual && v->view->major_version >= 52
            && cvet_tag_of(v, index) == CVET_TAG_InterfaceMethodref)
           || cvet_check_tag(v, index, CVET_TAG_Methodref);
}

bool cvet_check_unusual_call(cvet_verifier *v, const uint8_t *call)
{
    uint8_t opcode = call[0];
    uint32_t index = cvet_u2(call + 1);
    if (!check_call_constant(v, opcode, index))
        return false;
    cvet_typed_name callee = cvet_member_of(v, index);
    int slots = v->entries[callee.descriptor].second + 1;
    if (opcode == CVET_OP_invokeinterface && call[3] != slots)
        return cvet_reject_code(v, CVET_RULE_INVOKE_OPERANDS,
                                "invokeinterface counts %d slots, but the receiver and arguments "
                                "of %s take %d",
                                call[3], cvet_describe_instruction(v), slots);
    if ((opcode == CVET_OP_invokeinterface && call[4] != 0)
        || (opcode == CVET_OP_invokedynamic && cvet_u2(call + 3) != 0))
        return cvet_reject_code(v, CVET_RULE_INVOKE_OPERANDS,
                                "%s has a reserved byte that is not 0", mnemonic_here(v));
    cvet_bytes name = cvet_text(v->view, callee.name);
    return name.data[0] != '<'
           || (opcode == CVET_OP_invokespecial && cvet_is_constructor_name(name)
               && cvet_returns_void(cvet_text(v->view, callee.descriptor)))
           || cvet_reject_code(v, CVET_RULE_INVOKE_NAME, "%s cannot call %s", mnemonic_here(v),
                               cvet_spell_method(v->arena, name,
                                                 cvet_text(v->view, callee.descriptor),
                                                 CVET_SIMPLE));
}

bool cvet_check_structure(cvet_verifier *v)
{
    if (!cvet_map_instructions(v))
        return false;
    cvet_instruction instruction;
    for (v->pc = 0; v->pc < v->method.code->bytes.size; v->pc += instruction.length) {
        instruction = cvet_instruction_at(v, v->pc);
        const cvet_opcode_info *info = &cvet_opcodes[instruction.opcode];
        if (!cvet_check_operands(v, &instruction, info))
            return false;
        if (!v->infers && info->effect >= CVET_EFFECT_CALL_SUBROUTINE)
            return cvet_reject_subroutine(v);
    }
    return cvet_check_exception_table(v) && cvet_check_variable_ranges(v);
}
