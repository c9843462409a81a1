/* The working frame: its stack, its locals, and taking and giving fixed frames. */
#ifndef CVET_VERIFIER_FRAME_H
#define CVET_VERIFIER_FRAME_H

#include "verifier/assignability.h"
#include "verifier/fault.h"

/* Four slots, which compilers keep in a vector register. */
typedef cvet_type cvet_slots __attribute__((vector_size(16), aligned(4), may_alias));

enum {
    CVET_SLOTS_AT_ONCE = sizeof(cvet_slots) / sizeof(cvet_type)
};

/* The slots from `first` on, with top for those from `count` on, which must still be readable. */
CVET_INLINE cvet_slots cvet_slots_at(const cvet_type *slots, size_t first, size_t count)
{
    typedef int32_t indexes __attribute__((vector_size(16)));
    return *(const cvet_slots *)(slots + first)
           & (cvet_slots)((indexes){0, 1, 2, 3} + (int32_t)first < (int32_t)count);
}

CVET_INLINE bool cvet_is_zero(cvet_slots slots)
{
    uint64_t halves[2];
    memcpy(halves, &slots, sizeof halves);
    return (halves[0] | halves[1]) == 0;
}

/* Whether a descriptor's slots make one vector at most, and cvet_plainly_fits holds of each. It
 * takes no loop, whose end would be hard to predict. */
CVET_INLINE bool cvet_few_plainly_fit(const cvet_type *from, const cvet_type *to, size_t count)
{
    cvet_slots wanted = cvet_slots_at(to, 0, count);
    cvet_slots compared = ~(cvet_slots)(wanted == CVET_OBJECT) | CVET_KIND_BITS;
    return cvet_is_zero((cvet_slots_at(from, 0, count) ^ wanted) & compared)
           & (count <= CVET_SLOTS_AT_ONCE);
}

/* Sizes the frame, and the arrays by pc, for every method of the class. */
bool cvet_allocate_frame(cvet_verifier *v);

/* Makes the frame the method's first one. */
bool cvet_enter_method(cvet_verifier *v);

bool cvet_take_frame(cvet_verifier *v, const cvet_fixed_frame *fixed);

/* A copy that shares its locals with the last one where they have not changed. */
bool cvet_fix_frame(cvet_verifier *v, cvet_fixed_frame *fixed);

/* Replaces each `from` in the locals and on the stack. */
bool cvet_replace_type(cvet_verifier *v, cvet_type from, cvet_type to);

/* Valid until the frame next changes. */
static inline cvet_fixed_frame cvet_current_frame(const cvet_verifier *v)
{
    const cvet_frame *frame = &v->frame;
    return (cvet_fixed_frame){frame->locals,
                              frame->stack,
                              (uint32_t)frame->local_count,
                              (uint32_t)frame->depth,
                              frame->this_is_uninitialized,
                              frame->may_hold_uninitialized};
}

/* Whether the locals differ from these only in the logged slots and past the shorter's end. */
static inline bool cvet_derives_from(const cvet_frame *frame, const cvet_fixed_frame *fixed)
{
    return frame->base == fixed->locals && frame->change_count <= CVET_LOGGED_CHANGES;
}

/* Overwriting half of a long leaves the other half, which is harmless: loads check both. */
CVET_INLINE void cvet_set_local(cvet_frame *frame, size_t slot, cvet_type type)
{
    bool changes = frame->locals[slot] != type;
    frame->locals[slot] = type;
    if (frame->change_count < CVET_LOGGED_CHANGES)
        frame->changed_slots[frame->change_count] = (uint16_t)slot;
    frame->change_count += changes;
    frame->version += changes;
    frame->local_count = slot < frame->local_count ? frame->local_count : slot + 1;
}

/* For a type that is not a long or double. */
CVET_INLINE bool cvet_push_slot(cvet_verifier *v, cvet_type type)
{
    size_t depth = v->frame.depth;
    if (CVET_UNLIKELY(depth >= v->method.max_stack))
        return CVET_FAIL(cvet_reject_overflow(v, 1));
    v->frame.stack[depth] = type;
    v->frame.depth = depth + 1;
    return true;
}

CVET_INLINE bool cvet_push(cvet_verifier *v, cvet_type type)
{
    if (__builtin_constant_p(type) && !cvet_is_wide(type))
        return cvet_push_slot(v, type);
    size_t size = 1 + (size_t)cvet_is_wide(type);
    size_t depth = v->frame.depth;
    if (CVET_UNLIKELY(depth + size > v->method.max_stack))
        return CVET_FAIL(cvet_reject_overflow(v, size));
    v->frame.stack[depth] = type;
    v->frame.stack[depth + 1] = type + 1; /* the stack has a spare slot */
    v->frame.depth = depth + size;
    return true;
}

/* Pops one slot of any type. It is then at stack[depth]. */
CVET_INLINE bool cvet_pop_slot(cvet_verifier *v, cvet_type *type)
{
    if (CVET_UNLIKELY(v->frame.depth == 0))
        return CVET_FAIL(cvet_reject_underflow(v, 1));
    *type = v->frame.stack[--v->frame.depth];
    return true;
}

CVET_INLINE bool cvet_check_operand(cvet_verifier *v, size_t slot, cvet_type expected)
{
    cvet_answer answer = cvet_is_assignable(v, v->frame.stack[slot], expected);
    return CVET_LIKELY(answer == CVET_YES)
           || (answer == CVET_NO && CVET_FAIL(cvet_reject_operand(v, slot, expected, NULL)));
}

/* Pops a value of the expected type. Halves are paired on a stack, so one check covers both. */
CVET_INLINE bool cvet_pop(cvet_verifier *v, cvet_type expected)
{
    cvet_type found;
    if (!cvet_pop_slot(v, &found))
        return false;
    if (cvet_kind_of(expected) == CVET_REFERENCE)
        return cvet_check_operand(v, v->frame.depth, expected);
    bool is_wide = cvet_is_wide(expected);
    if (CVET_UNLIKELY(found != expected + is_wide))
        return CVET_FAIL(cvet_reject_operand(v, v->frame.depth, expected, NULL));
    v->frame.depth -= is_wide;
    return true;
}

#endif
