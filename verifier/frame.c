#include "verifier/frame.h"

#include "verifier/pool_types.h"

bool cvet_allocate_frame(cvet_verifier *v)
{
    size_t max_locals = v->view->pool->most.locals;
    size_t max_stack = v->view->pool->most.stack;
    size_t max_code = v->view->pool->most.code;
    v->frame.locals = CVET_NEW_ZEROED(v->arena, cvet_type, max_locals + CVET_NARROW_FRAME);
    v->frame.stack = CVET_NEW(v->arena, cvet_type, max_stack + CVET_SLOTS_AT_ONCE);
    v->method.marks = CVET_NEW(v->arena, uint8_t, max_code + CVET_SPARE_MARKS);
    v->method.depth_at = CVET_NEW(v->arena, uint16_t, max_code);
    return v->frame.locals && v->frame.stack && v->method.marks && v->method.depth_at;
}

static void copy_types(cvet_type *to, const cvet_type *from, size_t count)
{
    if (count > 0)
        memcpy(to, from, count * sizeof *to);
}

/* Makes top of the locals from `kept` on, gives the others their base's types again, and returns
 * the work that this took. */
CVET_INLINE size_t keep_base(cvet_frame *frame, size_t kept)
{
    if (kept == 0 && frame->local_count <= CVET_NARROW_FRAME) {
        memset(frame->locals, CVET_TOP, CVET_NARROW_FRAME * sizeof(cvet_type));
        return 1;
    }
    size_t end = frame->local_count;
    if (frame->change_count <= CVET_LOGGED_CHANGES) {
        end = frame->base_count;
        for (size_t i = 0; i < frame->change_count; i++) {
            size_t slot = frame->changed_slots[i];
            frame->locals[slot] = slot < kept ? frame->base[slot] : CVET_TOP;
        }
    }
    memset(frame->locals + kept, CVET_TOP, (end - kept) * sizeof(cvet_type));
    return end - kept + (frame->change_count > 0);
}

bool cvet_take_frame(cvet_verifier *v, const cvet_fixed_frame *fixed)
{
    cvet_frame *frame = &v->frame;
    size_t count = fixed->local_count;
    size_t kept = 0;
    if (count > CVET_NARROW_FRAME && cvet_derives_from(frame, fixed))
        kept = frame->base_count < count ? frame->base_count : count;
    bool is_narrow = (count | frame->local_count) < CVET_NARROW_FRAME;
    size_t work = (CVET_LIKELY(is_narrow) ? 1 : keep_base(frame, kept)) + count - kept;
    if (CVET_LIKELY(count <= CVET_NARROW_FRAME))
        for (size_t at = 0; at < CVET_NARROW_FRAME; at += CVET_SLOTS_AT_ONCE)
            *(cvet_slots *)(frame->locals + at) = cvet_slots_at(fixed->locals, at, count);
    else
        copy_types(frame->locals + kept, fixed->locals + kept, count - kept);
    *(cvet_slots *)frame->stack = *(const cvet_slots *)fixed->stack;
    if (CVET_UNLIKELY(fixed->depth > CVET_SLOTS_AT_ONCE))
        copy_types(frame->stack, fixed->stack, fixed->depth);
    frame->version += work > 0 || frame->this_is_uninitialized != fixed->this_is_uninitialized;
    frame->depth = fixed->depth;
    frame->base = fixed->locals;
    frame->local_count = frame->base_count = count;
    frame->change_count = 0;
    frame->this_is_uninitialized = fixed->this_is_uninitialized;
    frame->may_hold_uninitialized = fixed->may_hold_uninitialized;
    return cvet_spend(v, work + fixed->depth);
}

bool cvet_enter_method(cvet_verifier *v)
{
    const cvet_member *method = v->method.member;
    const cvet_signature *signature = cvet_signature_at(v, method->descriptor_index);
    cvet_frame *frame = &v->frame;
    if (!signature || !cvet_spend(v, keep_base(frame, 0)))
        return false;
    bool constructs = cvet_legal_name_is_constructor(cvet_text(v->view, method->name_index))
                      & (v->this_type != CVET_OBJECT);
    size_t receivers = cvet_effective_flags(v->view, method) & CVET_ACC_STATIC ? 0 : 1;
    frame->locals[0] = constructs ? CVET_UNINITIALIZED_THIS : v->this_type;
    for (size_t at = 0; at < CVET_FEW_SLOTS; at += CVET_SLOTS_AT_ONCE)
        *(cvet_slots *)(frame->locals + receivers + at) =
            cvet_slots_at(signature->slots, at, signature->slot_count);
    if (CVET_UNLIKELY(signature->slot_count > CVET_FEW_SLOTS))
        copy_types(frame->locals + receivers, signature->slots, signature->slot_count);
    frame->depth = 0;
    frame->local_count = receivers + signature->slot_count;
    frame->this_is_uninitialized = frame->may_hold_uninitialized = constructs;
    /* It derives from no fixed frame, but what is stored past the parameters is still logged. */
    frame->base = NULL;
    frame->base_count = frame->local_count;
    frame->change_count = 0;
    v->method.result = signature->result;
    return true;
}

static const cvet_type *hold_copy(cvet_verifier *v, const cvet_type *types, size_t count)
{
    cvet_type *copy = cvet_hold(v, count * sizeof *types);
    if (copy)
        copy_types(copy, types, count);
    return copy;
}

bool cvet_fix_frame(cvet_verifier *v, cvet_fixed_frame *fixed)
{
    cvet_frame *frame = &v->frame;
    if (frame->change_count > 0 || !frame->base) {
        const cvet_type *copy = hold_copy(v, frame->locals, frame->local_count);
        if (!copy)
            return false;
        frame->base = copy;
        frame->base_count = frame->local_count;
        frame->change_count = 0;
    }
    *fixed = cvet_current_frame(v);
    fixed->locals = frame->base;
    fixed->local_count = (uint32_t)frame->base_count;
    fixed->stack = frame->depth ? hold_copy(v, frame->stack, frame->depth) : frame->base;
    return fixed->stack;
}

bool cvet_replace_type(cvet_verifier *v, cvet_type from, cvet_type to)
{
    cvet_frame *frame = &v->frame;
    for (size_t i = 0; i < frame->depth; i++)
        if (frame->stack[i] == from)
            frame->stack[i] = to;
    if (!frame->may_hold_uninitialized)
        return cvet_spend(v, frame->depth);
    frame->may_hold_uninitialized = false;
    for (size_t i = 0; i < frame->local_count; i++) {
        if (frame->locals[i] == from)
            cvet_set_local(frame, i, to);
        frame->may_hold_uninitialized |= cvet_is_uninitialized(frame->locals[i]);
    }
    return cvet_spend(v, frame->depth + frame->local_count);
}
