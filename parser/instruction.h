/* The decoder's inlined form, for loops that visit every instruction. */
#ifndef CVET_PARSER_INSTRUCTION_H
#define CVET_PARSER_INSTRUCTION_H

#include "classvet/bytecode.h"
#include "parser/bytes.h"

extern const cvet_opcode_info cvet_opcodes[256];
extern const uint8_t cvet_opcode_lengths[256]; /* the same lengths, packed for stepping */

/* The element letter for newarray's operand, or 0. */
static inline uint8_t cvet_array_type_letter(int32_t array_type)
{
    return array_type >= 4 && array_type <= 11 ? (uint8_t) "ZCFDBSIJ"[array_type - 4] : 0;
}

/* The zero to three bytes that align a switch's operands. */
static inline uint32_t cvet_switch_padding(uint32_t pc)
{
    return 3 - pc % 4;
}

typedef enum {
    CVET_DECODED,
    CVET_UNDEFINED_OPCODE,
    CVET_NEGATIVE_CASE_COUNT,
    CVET_CUT_SHORT,
} cvet_decoding;

/* Decodes a switch or `wide` at pc < code.size, or says why that is no instruction. */
cvet_decoding cvet_decode_irregular(cvet_bytes code, uint32_t pc, cvet_instruction *instruction);

/* The four bytes after the opcode at pc < code.size, the first highest; zeros past the end. */
CVET_INLINE uint32_t cvet_bytes_after(cvet_bytes code, size_t pc)
{
    if (CVET_LIKELY(code.size - pc > 4))
        return cvet_u4(code.data + pc + 1);
    uint8_t padded[4] = {0};
    memcpy(padded, code.data + pc + 1, code.size - pc - 1);
    return cvet_u4(padded);
}

/* For an opcode of fixed length, and the four bytes after it. Inlined with a constant `info`, this
 * folds to a shift. */
CVET_INLINE void cvet_decode_regular(const uint8_t *code, uint32_t pc, uint8_t opcode,
                                     const cvet_opcode_info *info, uint32_t after,
                                     cvet_instruction *instruction)
{
    *instruction =
        (cvet_instruction){.bytes = code + pc, .pc = pc, .length = info->length, .opcode = opcode};
    switch (info->operands) {
    case CVET_OPERANDS_LOCAL_0:
    case CVET_OPERANDS_LOCAL_1:
    case CVET_OPERANDS_LOCAL_2:
    case CVET_OPERANDS_LOCAL_3:
        instruction->operand = info->operands - CVET_OPERANDS_LOCAL_0;
        break;
    case CVET_OPERANDS_INCREMENT:
        instruction->operand = (int32_t)(after >> 24);
        instruction->second_operand = (int32_t)(after << 8) >> 24;
        break;
    case CVET_OPERANDS_LOCAL:
    case CVET_OPERANDS_ARRAY_TYPE:
    case CVET_OPERANDS_NARROW_CONSTANT:
        instruction->operand = (int32_t)(after >> 24);
        break;
    case CVET_OPERANDS_BYTE:
        instruction->operand = (int32_t)after >> 24;
        break;
    case CVET_OPERANDS_SHORT:
    case CVET_OPERANDS_BRANCH:
        instruction->operand = (int32_t)after >> 16;
        break;
    case CVET_OPERANDS_MULTI_ARRAY:
    case CVET_OPERANDS_INTERFACE_CALL:
        instruction->operand = (int32_t)(after >> 16);
        instruction->second_operand = (uint8_t)(after >> 8);
        break;
    case CVET_OPERANDS_CONSTANT:
    case CVET_OPERANDS_DYNAMIC_CALL:
        instruction->operand = (int32_t)(after >> 16);
        break;
    case CVET_OPERANDS_FAR_BRANCH:
        instruction->operand = (int32_t)after;
        break;
    default:
        break;
    }
}

/* An instruction's length by its operands; 0 where it varies. */
enum {
    CVET_LENGTH_NONE = 1,
    CVET_LENGTH_LOCAL_0 = 1,
    CVET_LENGTH_LOCAL_1 = 1,
    CVET_LENGTH_LOCAL_2 = 1,
    CVET_LENGTH_LOCAL_3 = 1,
    CVET_LENGTH_LOCAL = 2,
    CVET_LENGTH_INCREMENT = 3,
    CVET_LENGTH_BYTE = 2,
    CVET_LENGTH_SHORT = 3,
    CVET_LENGTH_ARRAY_TYPE = 2,
    CVET_LENGTH_NARROW_CONSTANT = 2,
    CVET_LENGTH_CONSTANT = 3,
    CVET_LENGTH_MULTI_ARRAY = 4,
    CVET_LENGTH_INTERFACE_CALL = 5,
    CVET_LENGTH_DYNAMIC_CALL = 5,
    CVET_LENGTH_BRANCH = 3,
    CVET_LENGTH_FAR_BRANCH = 5,
    CVET_LENGTH_TABLE_SWITCH = 0,
    CVET_LENGTH_LOOKUP_SWITCH = 0,
    CVET_LENGTH_WIDE = 0,
};

/* A row of opcodes.def as a cvet_opcode_info. */
#define CVET_OPCODE_INFO(name, operands, flow, effect, pops, pushes)                               \
    {                                                                                              \
        name, pops, pushes, CVET_LENGTH_##operands, CVET_OPERANDS_##operands, CVET_FLOW_##flow,    \
            CVET_EFFECT_##effect                                                                   \
    }

#endif
