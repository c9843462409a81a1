/* What type inference knows before an instruction, and how two such states merge (JVMS 4.10.2.2).
 * States never change their arrays, so most instructions share them with their neighbours. */
#ifndef CVET_VERIFIER_INFERRED_STATE_H
#define CVET_VERIFIER_INFERRED_STATE_H

#include "verifier/context.h"

/* The subroutines that are active on every path, outermost first. Each is a run of words: its pc,
 * then one bit for each local that has been read or written since it was entered. */
typedef struct {
    const uint32_t *words;
    uint32_t count;
} cvet_subroutines;

typedef struct {
    cvet_fixed_frame frame;
    cvet_subroutines active;
    bool cannot_return; /* reached by an exception from super() or this() */
} cvet_state;

/* Merges into the state recorded at `pc`, and sets `*changed` if that changes it. */
bool cvet_merge_state(cvet_verifier *v, cvet_state *recorded, const cvet_state *arriving,
                      uint32_t pc, bool *changed);

/* Makes top of each object from `new`, none of which may cross a jsr or ret. */
bool cvet_forget_new_objects(cvet_verifier *v, cvet_fixed_frame *frame);

bool cvet_note_use(cvet_verifier *v, cvet_subroutines *active, uint32_t slot);
bool cvet_enter_subroutine(cvet_verifier *v, cvet_subroutines *active, uint32_t entry);

/* Turns the state at a ret into the one after a jsr, whose own locals were `caller`'s. */
bool cvet_leave_subroutine(cvet_verifier *v, cvet_state *state, uint32_t entry,
                           const cvet_fixed_frame *caller);

#endif
