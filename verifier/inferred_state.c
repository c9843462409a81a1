#include "verifier/inferred_state.h"

#include "verifier/assignability.h"
#include "verifier/fault.h"

static cvet_type local_in(const cvet_fixed_frame *frame, size_t slot)
{
    return slot < frame->local_count ? frame->locals[slot] : CVET_TOP;
}

static cvet_answer absorbs(cvet_verifier *v, cvet_type recorded, cvet_type arriving)
{
    return recorded == arriving ? CVET_YES : cvet_absorbs(v, recorded, arriving);
}

/* HotSpot crashes where a long or double meets two unusable slots, which only jsr leaves there. */
static cvet_answer absorbs_on_stack(cvet_verifier *v, cvet_type recorded, cvet_type arriving)
{
    return recorded == CVET_TOP && cvet_is_half(arriving) ? CVET_NO
                                                          : absorbs(v, recorded, arriving);
}

/* The order of these steps decides which classes are loaded, so it is HotSpot's: the stack is kept
 * if it absorbs every slot from the top down, and is otherwise merged whole. */
static bool merge_stack(cvet_verifier *v, cvet_fixed_frame *recorded,
                        const cvet_fixed_frame *arriving, uint32_t pc, bool *changed)
{
    size_t depth = recorded->depth;
    if (arriving->depth != depth)
        return cvet_reject_arrival(v, arriving, recorded, pc, CVET_DIFFERS_IN_DEPTH, 0);
    cvet_answer kept = cvet_spend(v, depth) ? CVET_YES : CVET_FAILED;
    for (size_t slot = depth; kept == CVET_YES && slot-- > 0;)
        kept = absorbs_on_stack(v, recorded->stack[slot], arriving->stack[slot]);
    if (kept != CVET_NO)
        return kept == CVET_YES;
    cvet_type *stack = cvet_hold(v, depth * sizeof *stack);
    for (size_t slot = depth; slot-- > 0;) {
        if (!stack
            || !cvet_merge_types(v, arriving->stack[slot], recorded->stack[slot], &stack[slot]))
            return false;
        if (stack[slot] == CVET_TOP)
            return cvet_reject_arrival(v, arriving, recorded, pc, CVET_DIFFERS_IN_STACK, slot);
    }
    recorded->stack = stack;
    *changed = true;
    return true;
}

/* Locals are kept up to the first that does not absorb, and merged from there on. */
static bool merge_locals(cvet_verifier *v, cvet_fixed_frame *recorded,
                         const cvet_fixed_frame *arriving, bool *changed)
{
    if (arriving->local_count < recorded->local_count) {
        recorded->local_count = arriving->local_count;
        *changed = true;
    }
    size_t count = recorded->local_count;
    if (recorded->locals == arriving->locals)
        return true;
    size_t first = 0;
    cvet_answer kept = cvet_spend(v, count) ? CVET_YES : CVET_FAILED;
    while (kept == CVET_YES && first < count
           && (kept = absorbs(v, recorded->locals[first], arriving->locals[first])) == CVET_YES)
        first++;
    if (kept != CVET_NO)
        return kept == CVET_YES;
    cvet_type *locals = cvet_hold(v, count * sizeof *locals);
    if (!locals)
        return false;
    memcpy(locals, recorded->locals, first * sizeof *locals);
    for (size_t slot = first; slot < count; slot++)
        if (!cvet_merge_types(v, recorded->locals[slot], arriving->locals[slot], &locals[slot]))
            return false;
    while (count > 0 && locals[count - 1] == CVET_TOP)
        count--;
    recorded->locals = locals;
    recorded->local_count = (uint32_t)count;
    *changed = true;
    return true;
}

static size_t words_per_subroutine(const cvet_verifier *v)
{
    return 1 + (v->method.code->max_locals + 31U) / 32;
}

static const uint32_t *subroutine_at(const cvet_verifier *v, cvet_subroutines active, size_t index)
{
    return active.words + index * words_per_subroutine(v);
}

/* The first index from `start` on with this entry, or active.count. */
static uint32_t find_subroutine(const cvet_verifier *v, cvet_subroutines active, uint32_t entry,
                                uint32_t start)
{
    while (start < active.count && subroutine_at(v, active, start)[0] != entry)
        start++;
    return start;
}

static bool has_used(const uint32_t *subroutine, size_t slot)
{
    return subroutine[1 + slot / 32] >> slot % 32 & 1;
}

static uint32_t *copy_subroutines(cvet_verifier *v, cvet_subroutines active, size_t more)
{
    size_t size = words_per_subroutine(v) * sizeof(uint32_t);
    uint32_t *words = cvet_hold(v, (active.count + more) * size);
    if (words && active.count)
        memcpy(words, active.words, active.count * size);
    return words;
}

/* Keeps the subroutines that both have in the same order, with the locals that either used. */
static bool merge_subroutines(cvet_verifier *v, cvet_subroutines *recorded,
                              cvet_subroutines arriving, bool *changed)
{
    if (recorded->count == 0
        || (recorded->words == arriving.words && recorded->count <= arriving.count))
        return true;
    size_t stride = words_per_subroutine(v);
    cvet_arena_mark mark = cvet_mark(v->scratch);
    uint64_t held = v->method.frame_bytes;
    uint32_t *words = copy_subroutines(v, *recorded, 0);
    if (!words)
        return false;
    uint32_t count = 0;
    for (uint32_t i = 0, next = 0; i < recorded->count; i++) {
        const uint32_t *own = subroutine_at(v, *recorded, i);
        uint32_t match = find_subroutine(v, arriving, own[0], next);
        if (!cvet_spend(v, match - next))
            return false;
        if (match == arriving.count)
            continue;
        for (size_t word = 0; word < stride; word++)
            words[count * stride + word] = own[word] | subroutine_at(v, arriving, match)[word];
        count++;
        next = match + 1;
    }
    if (count == recorded->count && memcmp(words, recorded->words, count * stride * 4) == 0) {
        cvet_rewind(v->scratch, mark);
        v->method.frame_bytes = held;
    } else {
        *recorded = (cvet_subroutines){words, count};
        *changed = true;
    }
    return true;
}

bool cvet_merge_state(cvet_verifier *v, cvet_state *recorded, const cvet_state *arriving,
                      uint32_t pc, bool *changed)
{
    if (arriving->frame.this_is_uninitialized && !recorded->frame.this_is_uninitialized)
        recorded->frame.this_is_uninitialized = *changed = true;
    if (arriving->cannot_return && !recorded->cannot_return)
        recorded->cannot_return = *changed = true;
    return merge_stack(v, &recorded->frame, &arriving->frame, pc, changed)
           && merge_locals(v, &recorded->frame, &arriving->frame, changed)
           && merge_subroutines(v, &recorded->active, arriving->active, changed);
}

static bool forget_in(cvet_verifier *v, const cvet_type **types, size_t count)
{
    cvet_type *copy = NULL;
    for (size_t i = 0; i < count; i++) {
        if (cvet_kind_of((*types)[i]) != CVET_UNINITIALIZED)
            continue;
        if (!copy) {
            if (!(copy = cvet_hold(v, count * sizeof *copy)))
                return false;
            *types = memcpy(copy, *types, count * sizeof *copy);
        }
        copy[i] = CVET_TOP;
    }
    return cvet_spend(v, count);
}

bool cvet_forget_new_objects(cvet_verifier *v, cvet_fixed_frame *frame)
{
    return forget_in(v, &frame->stack, frame->depth)
           && (!frame->may_hold_uninitialized || forget_in(v, &frame->locals, frame->local_count));
}

bool cvet_note_use(cvet_verifier *v, cvet_subroutines *active, uint32_t slot)
{
    uint32_t *words = NULL;
    for (size_t i = 0; i < active->count; i++) {
        if (has_used(subroutine_at(v, *active, i), slot))
            continue;
        if (!words && !(active->words = words = copy_subroutines(v, *active, 0)))
            return false;
        words[i * words_per_subroutine(v) + 1 + slot / 32] |= 1U << slot % 32;
    }
    return cvet_spend(v, active->count);
}

bool cvet_enter_subroutine(cvet_verifier *v, cvet_subroutines *active, uint32_t entry)
{
    if (find_subroutine(v, *active, entry, 0) < active->count)
        return cvet_reject(v, CVET_RULE_SUBROUTINE_RECURSION,
                           "this calls the subroutine at pc %u from inside it", entry);
    uint32_t *words = copy_subroutines(v, *active, 1);
    if (!words)
        return false;
    uint32_t *added = words + active->count * words_per_subroutine(v);
    memset(added, 0, words_per_subroutine(v) * sizeof *added);
    added[0] = entry;
    *active = (cvet_subroutines){words, active->count + 1};
    return true;
}

bool cvet_leave_subroutine(cvet_verifier *v, cvet_state *state, uint32_t entry,
                           const cvet_fixed_frame *caller)
{
    uint32_t index = find_subroutine(v, state->active, entry, 0);
    if (index == state->active.count)
        return cvet_reject(v, CVET_RULE_SUBROUTINE_RETURN,
                           "this returns from the subroutine at pc %u, but can be reached from "
                           "outside it",
                           entry);
    cvet_fixed_frame *frame = &state->frame;
    uint32_t count =
        frame->local_count > caller->local_count ? frame->local_count : caller->local_count;
    cvet_type *locals = cvet_hold(v, count * sizeof *locals);
    if (!locals)
        return false;
    const uint32_t *subroutine = subroutine_at(v, state->active, index);
    for (size_t slot = 0; slot < count; slot++)
        locals[slot] = local_in(has_used(subroutine, slot) ? frame : caller, slot);
    frame->locals = locals;
    frame->local_count = count;
    frame->may_hold_uninitialized |= caller->may_hold_uninitialized;
    state->active.count = index;
    return cvet_spend(v, index);
}
