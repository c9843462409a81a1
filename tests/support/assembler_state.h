/* What the parts of the assembler share. The first error sticks; after it, every reader returns
 * something harmless and no more words come, so no step has to check the one before. */
#ifndef CVET_TESTS_SUPPORT_ASSEMBLER_STATE_H
#define CVET_TESTS_SUPPORT_ASSEMBLER_STATE_H

#include "forge/model.h"
#include "tests/support/assembler.h"

typedef struct {
    const char *text; /* terminated, but a quoted word may hold a zero byte */
    size_t size;
    bool is_quoted; /* so it is no keyword, number or index */
} cvet_asm_word;

/* A label, whose scope is its method, or a named constant, whose scope is its class. */
typedef struct {
    const char *name;
    size_t scope;
    uint32_t value;
} cvet_asm_symbol;

typedef struct {
    cvet_model_member *member;
    cvet_model_code *code; /* NULL until a statement needs it */
    cvet_buffer bytes, frames;
    uint32_t frame_count, next_frame_pc;
    uint8_t padding;
} cvet_asm_method;

typedef struct {
    size_t offset;
    cvet_bytes bytes;
} cvet_asm_patch;

typedef struct {
    cvet_model model;
    cvet_assembled_class result;
    size_t scope;                       /* 0: no class has begun */
    cvet_model_attributes *attributes;  /* of the latest class, field or method */
    cvet_model_attributes *last_listed; /* where the latest attribute went */
    CVET_VECTOR(cvet_asm_patch) patches;
    size_t cut;
} cvet_asm_class;

typedef struct {
    cvet_arena *arena;
    cvet_assembly result;
    unsigned line;
    CVET_VECTOR(cvet_asm_word) words; /* of the line */
    size_t next_word;

    /* The source is assembled twice: the first pass learns the symbols. */
    bool is_first_pass;
    CVET_VECTOR(cvet_asm_symbol) symbols;
    size_t scope_count;

    uint16_t major_version, minor_version;
    cvet_asm_class current;
    cvet_asm_method method;
} cvet_assembler;

/* assembler_words.c */

__attribute__((format(printf, 2, 3))) void cvet_asm_fail(cvet_assembler *a, const char *format,
                                                         ...);
void cvet_asm_split_line(cvet_assembler *a, cvet_bytes line);
/* Whether the statement has another word. */
bool cvet_asm_more(const cvet_assembler *a);
/* The next word of the statement if it is unquoted, else "". */
const char *cvet_asm_peek(const cvet_assembler *a);
cvet_asm_word cvet_asm_take(cvet_assembler *a);
cvet_bytes cvet_asm_take_bytes(cvet_assembler *a);
/* Takes the next word if it is `keyword`. */
bool cvet_asm_accept(cvet_assembler *a, const char *keyword);
/* A sum of numbers and labels, such as "-1", "0x20", "loop+1" or "end-start". */
int64_t cvet_asm_evaluate(cvet_assembler *a, const char *text);
int64_t cvet_asm_take_number(cvet_assembler *a);
void cvet_asm_define(cvet_assembler *a, const char *name, size_t scope, uint32_t value);
uint32_t cvet_asm_look_up(cvet_assembler *a, const char *name, size_t size, size_t scope);

/* assembler_values.c: each returns an index into the pool. */

/* A constant that starts with its tag, or a raw index. Otherwise the operands of `usual`. */
uint16_t cvet_asm_take_constant(cvet_assembler *a, cvet_tag usual);
/* What follows `constant`: always a new entry. */
uint16_t cvet_asm_append_constant(cvet_assembler *a);
/* The rest of the statement, as data. */
cvet_bytes cvet_asm_take_values(cvet_assembler *a);

/* assembler_code.c */

/* False, having taken nothing, if the statement is not one of those that make up code. */
bool cvet_asm_code_statement(cvet_assembler *a);
/* The current method's, added if need be. NULL after an error. */
cvet_model_code *cvet_asm_code(cvet_assembler *a);
void cvet_asm_end_method(cvet_assembler *a);

#endif
