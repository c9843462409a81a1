/* Putting types, frames and instructions into words. */
#ifndef CVET_VERIFIER_EXPLAIN_H
#define CVET_VERIFIER_EXPLAIN_H

#include "verifier/context.h"

const char *cvet_spell_verification_type(const cvet_verifier *v, cvet_arena *arena, cvet_type type,
                                         cvet_name_style style);

/* With its article: "an int", "a String", "null". */
const char *cvet_describe_value(const cvet_verifier *v, cvet_type type, cvet_name_style style);

/* The one at the current pc: "String.length()" for a call, "getfield Point.x" for a field,
 * otherwise the mnemonic. */
const char *cvet_describe_instruction(const cvet_verifier *v);

/* A slot of a frame; -1 in each where there is none. */
typedef struct {
    int32_t local, stack;
} cvet_slot;

#define CVET_NO_SLOT ((cvet_slot){-1, -1})

const cvet_frame_text *cvet_spell_frame(const cvet_verifier *v, cvet_arena *arena,
                                        const cvet_fixed_frame *frame, cvet_slot marked);

/* Passes the frame before the instruction at the current pc to the `show_frame` option. */
void cvet_show_frame(const cvet_verifier *v, const cvet_fixed_frame *frame);

/* Lists the instructions that lead to the current pc, and those that the value in `culprit`, a slot
 * of the frame before it, came through. */
void cvet_list_instructions(const cvet_verifier *v, cvet_slot culprit,
                            cvet_explanation *explanation);

#endif
