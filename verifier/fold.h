/* Giving each opcode a copy of the rules, which the compiler folds with its row of the table. */
#ifndef CVET_VERIFIER_FOLD_H
#define CVET_VERIFIER_FOLD_H

#include "parser/instruction.h"

/* From a copy of the table that the compiler can see. */
CVET_INLINE const cvet_opcode_info *cvet_row_of(cvet_opcode opcode)
{
    static const cvet_opcode_info opcodes[] = {
#define CVET_OPCODE(mnemonic, byte, ...) CVET_OPCODE_INFO(NULL, __VA_ARGS__),
#include "classvet/opcodes.def"
#undef CVET_OPCODE
    };
    return &opcodes[opcode];
}

/* Opcodes that differ only in the local that they imply share a copy, and so one prediction. */
#define CVET_IS_LIKE_NEXT(operands) ((unsigned)CVET_OPERANDS_##operands - CVET_OPERANDS_LOCAL_0 < 3)

/* Six bytes can be read after any code: two counts in its attribute, and the count of the class's
 * own attributes. That covers an instruction that is cut short, and the opcode after it. */
CVET_INLINE uint32_t cvet_look_ahead(const uint8_t *code, size_t pc)
{
    return cvet_u4(code + pc + 1);
}

CVET_INLINE void cvet_decode_folded(const uint8_t *code, size_t pc, cvet_opcode opcode,
                                    uint32_t ahead, cvet_instruction *instruction)
{
    const cvet_opcode_info *row = cvet_row_of(opcode);
    cvet_decode_regular(code, (uint32_t)pc, (uint8_t)opcode, row, ahead, instruction);
    if (row->operands == CVET_OPERANDS_LOCAL_3)
        instruction->operand = code[pc] - ((int32_t)opcode - 3);
}

/* A case of a switch on code[pc] that fills in the instruction, and returns `result`. An
 * instruction of no fixed length leaves the switch instead. */
#define CVET_FOLD(opcode, operands, code, pc, instruction, result)                                 \
    case opcode:                                                                                   \
        if (CVET_LENGTH_##operands == 0)                                                           \
            break;                                                                                 \
        if (!CVET_IS_LIKE_NEXT(operands)) {                                                        \
            cvet_decode_folded(code, pc, opcode, cvet_look_ahead(code, pc), instruction);          \
            return result;                                                                         \
        }                                                                                          \
        __attribute__((fallthrough));

#endif
