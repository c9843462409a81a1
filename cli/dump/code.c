/* Instructions, exception handlers and stack map frames. */
#include "cli/dump/parts.h"
#include "parser/descriptor.h"
#include "parser/instruction.h"

enum {
    PC_COLUMNS = 9,
    MNEMONIC_COLUMNS = 16,
    CASE_COLUMNS = 22,
};

static void put_operand(cvet_output *out, const char *lead, int64_t number)
{
    cvet_put(out, lead);
    cvet_put_number(out, number, 0);
}

static void put_cases(const cvet_dump *dump, const cvet_instruction *instruction)
{
    for (int32_t i = 0; i < instruction->second_operand; i++) {
        cvet_switch_case item = cvet_switch_case_at(instruction, i);
        cvet_dump_line(dump, 0, "");
        cvet_put_number(dump->out, item.key, CASE_COLUMNS);
        put_operand(dump->out, ": ", (int64_t)instruction->pc + item.jump);
    }
    cvet_dump_line(dump, 0, "");
    cvet_put_spaces(dump->out, CASE_COLUMNS - strlen("default"));
    put_operand(dump->out, "default: ", (int64_t)instruction->pc + instruction->operand);
}

static void put_operands(const cvet_dump *dump, const cvet_instruction *instruction,
                         cvet_operands operands)
{
    cvet_output *out = dump->out;
    const char *element = cvet_primitive_name(cvet_array_type_letter(instruction->operand));
    switch (operands) {
    case CVET_OPERANDS_NARROW_CONSTANT:
    case CVET_OPERANDS_CONSTANT:
    case CVET_OPERANDS_DYNAMIC_CALL:
    case CVET_OPERANDS_MULTI_ARRAY:
    case CVET_OPERANDS_INTERFACE_CALL:
        cvet_dump_reference(dump, (uint32_t)instruction->operand);
        break;
    case CVET_OPERANDS_BRANCH:
    case CVET_OPERANDS_FAR_BRANCH:
        cvet_put_number(out, (int64_t)instruction->pc + instruction->operand, 0);
        break;
    default:
        if (operands == CVET_OPERANDS_ARRAY_TYPE && element)
            cvet_put(out, element);
        else
            cvet_put_number(out, instruction->operand, 0);
    }
    if (operands == CVET_OPERANDS_INCREMENT || operands == CVET_OPERANDS_MULTI_ARRAY
        || operands == CVET_OPERANDS_INTERFACE_CALL)
        put_operand(out, ", ", instruction->second_operand);
}

static void put_instruction(const cvet_dump *dump, const cvet_instruction *instruction)
{
    const cvet_opcode_info *info = cvet_describe_opcode(instruction->opcode);
    const char *prefix = instruction->is_wide ? "wide " : "";
    cvet_put(dump->out, prefix);
    cvet_put(dump->out, info->mnemonic);
    if (info->flow == CVET_FLOW_SWITCH) {
        put_cases(dump, instruction);
    } else if (instruction->length > 1) {
        cvet_put_spaces(dump->out, MNEMONIC_COLUMNS - strlen(prefix) - strlen(info->mnemonic));
        put_operands(dump, instruction, info->operands);
    }
}

void cvet_dump_instructions(const cvet_dump *dump, const cvet_code *code, uint32_t *pc, size_t end)
{
    while (*pc < end) {
        cvet_dump_line(dump, 0, "");
        cvet_put_number(dump->out, *pc, PC_COLUMNS);
        cvet_put(dump->out, "  ");
        cvet_instruction instruction;
        if (cvet_decode_instruction(code->bytes, *pc, &instruction)) {
            put_instruction(dump, &instruction);
            *pc += instruction.length;
        } else {
            cvet_put(dump->out, "not an instruction:");
            cvet_dump_hex(dump, cvet_slice(code->bytes, *pc, code->bytes.size), 6);
            *pc = (uint32_t)code->bytes.size;
        }
    }
}

void cvet_dump_handlers(const cvet_dump *dump, const cvet_code *code)
{
    if (code->handler_count > 0)
        cvet_dump_line(dump, 3, "exception_table:");
    for (size_t i = 0; i < code->handler_count; i++) {
        cvet_handler handler = cvet_handler_at(code, i);
        cvet_dump_line(dump, 4, "");
        put_operand(dump->out, "from ", handler.start_pc);
        put_operand(dump->out, " to ", handler.end_pc);
        put_operand(dump->out, ", handler ", handler.handler_pc);
        cvet_put(dump->out, handler.catch_type ? ", catches " : ", catches anything");
        if (handler.catch_type)
            cvet_dump_reference(dump, handler.catch_type);
    }
}

/* JVMS 4.7.4 */
enum {
    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED = 8,
    FIRST_ONE_ITEM_FRAME = 64,
    FIRST_RESERVED_FRAME = 128,
    ONE_ITEM_FRAME_EXTENDED = 247,
    SAME_FRAME_EXTENDED = 251, /* chop frames are below it and append frames above */
    FULL_FRAME = 255,
};

static bool put_verification_types(const cvet_dump *dump, cvet_reader *reader, const char *lead,
                                   size_t count)
{
    static const char *const names[] = {
        "top", "int", "float", "double", "long", "null", "uninitializedThis",
    };
    cvet_put(dump->out, lead);
    for (size_t i = 0; i < count; i++) {
        uint8_t tag;
        uint16_t operand = 0;
        if (!cvet_read_u1(reader, &tag) || tag > ITEM_UNINITIALIZED
            || (tag >= ITEM_OBJECT && !cvet_read_u2(reader, &operand)))
            return false;
        cvet_put(dump->out, i > 0 ? ", " : "");
        if (tag == ITEM_OBJECT)
            cvet_dump_constant(dump, operand);
        else if (tag == ITEM_UNINITIALIZED)
            put_operand(dump->out, "uninitialized@", operand);
        else
            cvet_put(dump->out, names[tag]);
    }
    cvet_put(dump->out, "]");
    return true;
}

static bool put_frame_body(const cvet_dump *dump, cvet_reader *reader, uint8_t type)
{
    uint16_t count;
    if (type == FULL_FRAME)
        return cvet_read_u2(reader, &count)
               && put_verification_types(dump, reader, ": full, locals [", count)
               && cvet_read_u2(reader, &count)
               && put_verification_types(dump, reader, ", stack [", count);
    if (type > SAME_FRAME_EXTENDED)
        return put_verification_types(dump, reader, ": append [",
                                      (size_t)type - SAME_FRAME_EXTENDED);
    if (type >= FIRST_ONE_ITEM_FRAME && type <= ONE_ITEM_FRAME_EXTENDED)
        return put_verification_types(dump, reader, ": same locals, stack [", 1);
    if (type < FIRST_ONE_ITEM_FRAME || type == SAME_FRAME_EXTENDED)
        cvet_put(dump->out, ": same");
    else
        put_operand(dump->out, ": chop ", SAME_FRAME_EXTENDED - type);
    return true;
}

bool cvet_dump_stack_map_table(const cvet_dump *dump, cvet_reader *reader, size_t depth)
{
    uint16_t count;
    if (!cvet_read_u2(reader, &count))
        return false;
    for (int64_t pc = -1; count > 0; count--) {
        uint8_t type;
        if (!cvet_read_u1(reader, &type))
            return false;
        uint16_t delta = type % FIRST_ONE_ITEM_FRAME;
        if (type >= FIRST_RESERVED_FRAME
            && (type < ONE_ITEM_FRAME_EXTENDED || !cvet_read_u2(reader, &delta)))
            return false;
        pc += delta + 1;
        cvet_dump_line(dump, depth, "");
        put_operand(dump->out, "pc ", pc);
        if (!put_frame_body(dump, reader, type))
            return false;
    }
    return true;
}
