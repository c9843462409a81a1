#include "parser/instruction.h"

#include "parser/reader.h"

const cvet_opcode_info cvet_opcodes[256] = {
#define CVET_OPCODE(mnemonic, byte, ...) [byte] = CVET_OPCODE_INFO(#mnemonic, __VA_ARGS__),
#include "classvet/opcodes.def"
#undef CVET_OPCODE
};

const uint8_t cvet_opcode_lengths[256] = {
#define CVET_OPCODE(mnemonic, byte, operands, ...) [byte] = CVET_LENGTH_##operands,
#include "classvet/opcodes.def"
#undef CVET_OPCODE
};

const cvet_opcode_info *cvet_describe_opcode(uint8_t opcode)
{
    return &cvet_opcodes[opcode];
}

static cvet_decoding decode_wide(cvet_reader *reader, cvet_instruction *instruction)
{
    uint16_t local;
    uint16_t increment = 0;
    if (!cvet_read_u1(reader, &instruction->opcode))
        return CVET_CUT_SHORT;
    uint8_t operands = cvet_opcodes[instruction->opcode].operands;
    if (operands != CVET_OPERANDS_LOCAL && operands != CVET_OPERANDS_INCREMENT)
        return CVET_UNDEFINED_OPCODE;
    if (!cvet_read_u2(reader, &local)
        || (operands == CVET_OPERANDS_INCREMENT && !cvet_read_u2(reader, &increment)))
        return CVET_CUT_SHORT;
    instruction->is_wide = true;
    instruction->operand = local;
    instruction->second_operand = (int16_t)increment;
    return CVET_DECODED;
}

static cvet_decoding decode_switch(cvet_reader *reader, cvet_instruction *instruction)
{
    bool is_table = instruction->opcode == CVET_OP_tableswitch;
    cvet_bytes header;
    if (!cvet_skip(reader, cvet_switch_padding(instruction->pc))
        || !cvet_read_bytes(reader, is_table ? 12 : 8, &header))
        return CVET_CUT_SHORT;
    int64_t count = (int32_t)cvet_u4(header.data + 4);
    if (is_table)
        count = (int32_t)cvet_u4(header.data + 8) - count + 1;
    if (count < (is_table ? 1 : 0))
        return CVET_NEGATIVE_CASE_COUNT;
    size_t case_size = is_table ? 4 : 8;
    if ((uint64_t)count > reader->left / case_size || !cvet_skip(reader, (size_t)count * case_size))
        return CVET_CUT_SHORT;
    instruction->operand = (int32_t)cvet_u4(header.data);
    instruction->second_operand = (int32_t)count;
    return CVET_DECODED;
}

cvet_decoding cvet_decode_irregular(cvet_bytes code, uint32_t pc, cvet_instruction *instruction)
{
    *instruction = (cvet_instruction){.bytes = code.data + pc, .pc = pc, .opcode = code.data[pc]};
    if (!cvet_opcodes[instruction->opcode].mnemonic)
        return CVET_UNDEFINED_OPCODE;
    cvet_reader reader = cvet_reader_of(cvet_slice(code, pc + 1, code.size));
    cvet_decoding decoding = instruction->opcode == CVET_OP_wide
                                 ? decode_wide(&reader, instruction)
                                 : decode_switch(&reader, instruction);
    instruction->length = (uint32_t)(reader.next - instruction->bytes);
    return decoding;
}

bool cvet_decode_instruction(cvet_bytes code, uint32_t pc, cvet_instruction *instruction)
{
    if (pc >= code.size)
        return false;
    const cvet_opcode_info *info = &cvet_opcodes[code.data[pc]];
    if (info->length == 0)
        return cvet_decode_irregular(code, pc, instruction) == CVET_DECODED;
    if (info->length > code.size - pc)
        return false;
    cvet_decode_regular(code.data, pc, code.data[pc], info, cvet_bytes_after(code, pc),
                        instruction);
    return true;
}

cvet_switch_case cvet_switch_case_at(const cvet_instruction *instruction, int32_t index)
{
    const uint8_t *header = instruction->bytes + 1 + cvet_switch_padding(instruction->pc);
    if (instruction->opcode == CVET_OP_tableswitch)
        return (cvet_switch_case){(int32_t)cvet_u4(header + 4) + index,
                                  (int32_t)cvet_u4(header + 12 + 4 * (size_t)index)};
    const uint8_t *pair = header + 8 + 8 * (size_t)index;
    return (cvet_switch_case){(int32_t)cvet_u4(pair), (int32_t)cvet_u4(pair + 4)};
}
