#include "verifier/frame.h"

#include "verifier/pool_types.h"

bool cvet_allocate_frame(cvet_verifier *v)
{
    size_t max_locals = 0;
    size_t max_stack = 0;
    for (size_t i = 0; i < v->view->methods.count; i++) {
        const cvet_code *code = v->view->methods.items[i].code;
        if (code && code->max_locals > max_locals)
            max_locals = code->max_locals;
        if (code && code->max_stack > max_stack)
            max_stack = code->max_stack;
    }
    v->frame.locals = CVET_NEW_ZEROED(v->arena, cvet_type, max_locals);
    v->frame.stack = CVET_NEW(v->arena, cvet_type, max_stack + 1);
    return v->frame.locals && v->frame.stack;
}

/* Frames are small, so a loop beats a call to memcpy. */
CVET_INLINE void copy_types(cvet_type *to, const cvet_type *from, size_t start, size_t end)
{
    for (size_t i = start; i < end; i++)
        to[i] = from[i];
}

/* Undoes the logged changes, and all of the base from slot `kept` on. */
static size_t keep_base(cvet_frame *frame, size_t kept)
{
    size_t end = frame->base_count;
    if (frame->change_count > CVET_LOGGED_CHANGES) {
        end = frame->local_count;
    } else {
        for (size_t i = 0; i < frame->change_count; i++) {
            size_t slot = frame->changed_slots[i];
            frame->locals[slot] = slot < kept ? frame->base[slot] : CVET_TOP;
        }
    }
    for (size_t slot = kept; slot < end; slot++)
        frame->locals[slot] = CVET_TOP;
    return end - kept;
}

bool cvet_take_frame(cvet_verifier *v, const cvet_fixed_frame *fixed)
{
    cvet_frame *frame = &v->frame;
    size_t kept = 0;
    if (cvet_derives_from(frame, fixed))
        kept = frame->base_count < fixed->local_count ? frame->base_count : fixed->local_count;
    size_t work = keep_base(frame, kept) + fixed->local_count - kept;
    copy_types(frame->locals, fixed->locals, kept, fixed->local_count);
    copy_types(frame->stack, fixed->stack, 0, fixed->depth);
    frame->version += work + frame->change_count > 0
                      || frame->this_is_uninitialized != fixed->this_is_uninitialized;
    frame->depth = fixed->depth;
    frame->base = fixed->locals;
    frame->local_count = frame->base_count = fixed->local_count;
    frame->change_count = 0;
    frame->this_is_uninitialized = fixed->this_is_uninitialized;
    frame->may_hold_uninitialized = fixed->may_hold_uninitialized;
    return cvet_spend(v, work + fixed->depth);
}

bool cvet_enter_method(cvet_verifier *v, cvet_fixed_frame *first)
{
    const cvet_member *method = v->method.member;
    const cvet_signature *signature = cvet_signature_at(v, method->descriptor_index);
    cvet_type *locals =
        signature ? CVET_NEW(v->scratch, cvet_type, signature->slot_count + 1) : NULL;
    if (!locals)
        return false;
    bool constructs = cvet_is_constructor_name(cvet_text(v->view, method->name_index))
                      && v->this_type != CVET_OBJECT;
    uint32_t count = cvet_effective_flags(v->view, method) & CVET_ACC_STATIC ? 0 : 1;
    locals[0] = constructs ? CVET_UNINITIALIZED_THIS : v->this_type;
    copy_types(locals + count, signature->slots, 0, signature->slot_count);
    *first = (cvet_fixed_frame){.locals = locals,
                                .local_count = count + signature->slot_count,
                                .this_is_uninitialized = constructs,
                                .may_hold_uninitialized = constructs};
    v->method.result = signature->result;
    v->frame.base = NULL; /* the last method's, whose address may be used again */
    return cvet_take_frame(v, first);
}

static const cvet_type *hold_copy(cvet_verifier *v, const cvet_type *types, size_t count)
{
    cvet_type *copy = cvet_hold(v, count * sizeof *types);
    if (copy)
        copy_types(copy, types, 0, count);
    return copy;
}

bool cvet_fix_frame(cvet_verifier *v, cvet_fixed_frame *fixed)
{
    cvet_frame *frame = &v->frame;
    if (frame->change_count > 0) {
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
    fixed->stack = frame->depth ? hold_copy(v, frame->stack, frame->depth) : NULL;
    return fixed->stack || !frame->depth;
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
