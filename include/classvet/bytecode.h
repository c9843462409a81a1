/* Opcodes, and decoding one instruction at a time. Everything here is safe on any bytes. */
#ifndef CLASSVET_BYTECODE_H
#define CLASSVET_BYTECODE_H

#include "classvet/base.h"

CVET_BEGIN_DECLARATIONS

typedef enum {
#define CVET_OPCODE(mnemonic, byte, ...) CVET_OP_##mnemonic = (byte),
#include "classvet/opcodes.def"
#undef CVET_OPCODE
} cvet_opcode;

/* What follows the opcode byte. */
typedef enum {
    CVET_OPERANDS_NONE,
    CVET_OPERANDS_LOCAL_0, /* nothing: the opcode implies the local */
    CVET_OPERANDS_LOCAL_1,
    CVET_OPERANDS_LOCAL_2,
    CVET_OPERANDS_LOCAL_3,
    CVET_OPERANDS_LOCAL,           /* u1 local */
    CVET_OPERANDS_INCREMENT,       /* u1 local, s1 amount */
    CVET_OPERANDS_BYTE,            /* s1 */
    CVET_OPERANDS_SHORT,           /* s2 */
    CVET_OPERANDS_ARRAY_TYPE,      /* u1 */
    CVET_OPERANDS_NARROW_CONSTANT, /* u1 index */
    CVET_OPERANDS_CONSTANT,        /* u2 index */
    CVET_OPERANDS_MULTI_ARRAY,     /* u2 index, u1 dimensions */
    CVET_OPERANDS_INTERFACE_CALL,  /* u2 index, u1 count, u1 zero */
    CVET_OPERANDS_DYNAMIC_CALL,    /* u2 index, u2 zero */
    CVET_OPERANDS_BRANCH,          /* s2 */
    CVET_OPERANDS_FAR_BRANCH,      /* s4 */
    CVET_OPERANDS_TABLE_SWITCH,
    CVET_OPERANDS_LOOKUP_SWITCH,
    CVET_OPERANDS_WIDE,
} cvet_operands;

/* Where control goes afterwards. */
typedef enum {
    CVET_FLOW_NEXT,
    CVET_FLOW_BRANCH, /* to the target or the next instruction */
    CVET_FLOW_JUMP,
    CVET_FLOW_SWITCH,
    CVET_FLOW_END,
} cvet_flow;

/* Instructions with the same effect share one typing rule. */
typedef enum {
    CVET_EFFECT_PLAIN, /* pops and pushes what the table says */
    CVET_EFFECT_CONSTANT,
    CVET_EFFECT_LOAD,
    CVET_EFFECT_STORE,
    CVET_EFFECT_INCREMENT,
    CVET_EFFECT_ARRAY_LOAD,
    CVET_EFFECT_ARRAY_STORE,
    CVET_EFFECT_ARRAY_LENGTH,
    CVET_EFFECT_SHUFFLE,
    CVET_EFFECT_IDENTITY, /* compares or locks references */
    CVET_EFFECT_FIELD,
    CVET_EFFECT_INVOKE,
    CVET_EFFECT_NEW,
    CVET_EFFECT_NEW_ARRAY,
    CVET_EFFECT_TYPE_TEST,
    CVET_EFFECT_RETURN,
    CVET_EFFECT_THROW,
    CVET_EFFECT_CALL_SUBROUTINE,
    CVET_EFFECT_LEAVE_SUBROUTINE,
} cvet_effect;

typedef struct {
    const char *mnemonic; /* NULL: undefined opcode */
    char pops[4], pushes[2];
    uint8_t length;   /* 0: undefined, or of variable length */
    uint8_t operands; /* cvet_operands */
    uint8_t flow;     /* cvet_flow */
    uint8_t effect;   /* cvet_effect */
} cvet_opcode_info;

/* Static, never NULL. */
CVET_API const cvet_opcode_info *cvet_describe_opcode(uint8_t opcode);

typedef struct {
    const uint8_t *bytes; /* borrowed from the code */
    uint32_t pc, length;
    uint8_t opcode; /* after `wide`, the opcode that it modifies */
    bool is_wide;
    /* A local, pool index, immediate or array type; or, relative to `pc`, a branch's target or a
     * switch's default. */
    int32_t operand;
    /* An increment, dimensions, invokeinterface's count, or a switch's number of cases. */
    int32_t second_operand;
} cvet_instruction;

/* False if no whole, defined instruction starts at `pc`. Operands are not checked. */
CVET_API CVET_MUST_USE bool cvet_decode_instruction(cvet_bytes code, uint32_t pc,
                                                    cvet_instruction *instruction);

typedef struct {
    int32_t key;
    int32_t jump; /* relative to the switch's pc */
} cvet_switch_case;

/* `index` is below the decoded switch's `second_operand`. */
CVET_API cvet_switch_case cvet_switch_case_at(const cvet_instruction *instruction, int32_t index);

CVET_END_DECLARATIONS

#endif
