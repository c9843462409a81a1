/* A frame as the analysis in subroutine_flow.c sees it, and what each instruction does to one. It
 * has no classes: only numbers, references and return addresses, and the monitors that are held. */
#ifndef CVET_VERIFIER_COARSE_FRAME_H
#define CVET_VERIFIER_COARSE_FRAME_H

#include "verifier/context.h"

/* What a slot may hold and, for a reference or a return address, which one. */
typedef uint32_t cvet_cell;

enum {
    CVET_UNPAIRED = UINT32_C(1) << 16 /* as a count of monitors: they do not nest */
};

/* A local that an aload or a ret names. No other can matter. */
typedef struct {
    uint16_t index;
    uint16_t load_cell, ret_cell; /* 0, a cell that nothing reads, without such an instruction */
    /* HotSpot repairs an aload that may find no reference, and then analyses the method again. */
    bool starts_as_null;
    uint16_t loaded_from; /* what its aloads name now: `index`, until it is split */
    uint16_t split_to;    /* what they will name in the next pass; or 0 */
} cvet_coarse_local;

/* An aload or an astore. */
typedef struct {
    uint16_t index;      /* after the splits so far */
    bool stored_address; /* in this pass */
} cvet_local_use;

typedef struct {
    cvet_verifier *v;
    uint16_t *place_of; /* in `locals`, by index */
    CVET_VECTOR(cvet_coarse_local) locals;
    cvet_local_use *use_at; /* by pc */
    uint32_t max_locals, max_monitors;
    bool needs_repair;

    cvet_cell *cells, *monitors, *stack; /* one array: locals, monitors, stack */
    uint32_t monitors_start, monitor_count, depth;
} cvet_coarse_frame;

static inline size_t cvet_cell_count(const cvet_coarse_frame *frame)
{
    return (size_t)(frame->stack - frame->cells) + frame->depth;
}

static inline cvet_coarse_local *cvet_coarse_local_at(const cvet_coarse_frame *frame, int32_t index)
{
    return &frame->locals.items[frame->place_of[index]];
}

/* In HotSpot's frame, which has every local and the deepest stack. */
size_t cvet_full_cell_count(const cvet_coarse_frame *frame);

/* Whether it is an aload or an astore. */
bool cvet_moves_reference(const cvet_instruction *instruction);

/* In this order, with the second for every instruction of the method. */
bool cvet_begin_coarse_frame(cvet_verifier *v, cvet_coarse_frame *frame);
bool cvet_add_cells_for(cvet_coarse_frame *frame, const cvet_instruction *instruction);
bool cvet_allocate_coarse_frame(cvet_coarse_frame *frame);

/* The frame at the method's start, with the repairs so far. */
bool cvet_enter_coarse_frame(cvet_coarse_frame *frame);
bool cvet_apply_coarsely(cvet_coarse_frame *frame, const cvet_instruction *instruction);
bool cvet_may_throw(const cvet_coarse_frame *frame, uint8_t opcode);
bool cvet_subroutine_left_by(const cvet_coarse_frame *frame, const cvet_instruction *ret,
                             uint32_t *entry);

/* After a jsr: no ret can use its return address. */
void cvet_forget_subroutine(cvet_coarse_frame *frame);

/* A reference that is known only by the cell that it is in, such as a caught exception. */
cvet_cell cvet_reference_in(size_t cell);

/* Both write the frame's cells to those of a block. A merge says whether it changed any. */
void cvet_copy_cells(const cvet_coarse_frame *frame, cvet_cell *into);
bool cvet_merge_cells(const cvet_coarse_frame *frame, cvet_cell *into);

bool cvet_reject_flow(cvet_verifier *v, const char *problem);

#endif
