/* Edits of what stands beside the instructions: frames, handlers, and the two maximums. */
#include "forge/mutate/mutation.h"

static cvet_map_type some_type(cvet_mutation *m)
{
    cvet_map_type type = {CVET_MAP_OBJECT, 0};
    if (cvet_chance(m->choices, 60))
        type.tag =
            (uint8_t)cvet_below(m->choices, CVET_MAP_TAG_COUNT + cvet_chance(m->choices, 20));
    if (type.tag == CVET_MAP_OBJECT)
        type.value =
            cvet_chance(m->choices, 95) ? cvet_some_class_constant(m) : cvet_other_constant(m, 0);
    if (type.tag != CVET_MAP_UNINITIALIZED)
        return type;
    type.value = (uint16_t)cvet_some_label(m);
    for (size_t i = 0; i < m->listing.ops.count; i++)
        if (m->listing.ops.items[i].opcode == CVET_OP_new && cvet_chance(m->choices, 50))
            type.value = (uint16_t)m->listing.ops.items[i].label;
    return type;
}

static cvet_map_types *some_types(cvet_mutation *m)
{
    cvet_map_frame *frame = CVET_SOME_ITEM(m, &m->listing.frames);
    if (!frame)
        return NULL;
    return cvet_chance(m->choices, frame->stack.count ? 50 : 85) ? &frame->locals : &frame->stack;
}

static bool change_frame_type(cvet_mutation *m)
{
    cvet_map_types *types = some_types(m);
    cvet_map_type *type = types ? CVET_SOME_ITEM(m, types) : NULL;
    if (type)
        *type = some_type(m);
    return type != NULL;
}

static bool change_frame_size(cvet_mutation *m)
{
    cvet_map_types *types = some_types(m);
    if (types && cvet_chance(m->choices, 50))
        return CVET_APPEND(m->model->arena, types, some_type(m));
    return types && CVET_REARRANGE(m, types);
}

static bool change_frame_form(cvet_mutation *m)
{
    cvet_map_frame *frame = CVET_SOME_ITEM(m, &m->listing.frames);
    if (!frame)
        return false;
    uint32_t how = cvet_below(m->choices, 5);
    if (how == 0)
        frame->is_full = !frame->is_full;
    else if (how == 1)
        frame->is_extended = !frame->is_extended;
    else if (how == 2)
        frame->label = cvet_nudge(m->choices, frame->label);
    else
        *frame = (cvet_map_frame){frame->label, .chopped = (uint8_t)cvet_below(m->choices, 4)};
    return true;
}

static bool rearrange_frames(cvet_mutation *m)
{
    if (cvet_chance(m->choices, 80))
        return CVET_REARRANGE(m, &m->listing.frames);
    m->listing.frames.count = 0;
    return true;
}

static bool add_frame(cvet_mutation *m)
{
    cvet_map_frames *frames = &m->listing.frames;
    cvet_map_frame frame = {.label = cvet_some_label(m)};
    if (cvet_chance(m->choices, 40))
        (void)CVET_APPEND(m->model->arena, &frame.stack, some_type(m));
    if (!CVET_RESERVE(m->model->arena, frames, 1))
        return false;
    size_t at = frames->count++;
    for (; at > 0 && frames->items[at - 1].label > frame.label; at--)
        frames->items[at] = frames->items[at - 1];
    frames->items[at] = frame;
    return true;
}

static bool change_handler(cvet_mutation *m)
{
    cvet_handler *handler = CVET_SOME_ITEM(m, &m->code->handlers);
    if (!handler)
        return false;
    uint16_t *places[] = {&handler->start_pc, &handler->end_pc, &handler->handler_pc};
    uint16_t *place = CVET_PICK(m->choices, places);
    if (cvet_chance(m->choices, 70))
        *place = (uint16_t)cvet_some_label(m);
    else
        handler->catch_type =
            cvet_chance(m->choices, 75) ? cvet_some_class_constant(m) : cvet_other_constant(m, 0);
    return true;
}

static bool rearrange_handlers(cvet_mutation *m)
{
    return CVET_REARRANGE(m, &m->code->handlers);
}

/* Appends `athrow`, with a frame that keeps the locals of the last one or has none. */
static int32_t add_rethrow(cvet_mutation *m)
{
    cvet_arena *arena = m->model->arena;
    cvet_op op = {.label = m->listing.label_count++, .opcode = CVET_OP_athrow};
    cvet_map_frame frame = {.label = op.label, .is_full = cvet_chance(m->choices, 70)};
    cvet_map_type thrown = {CVET_MAP_OBJECT,
                            cvet_pool_class(m->model, CVET_LITERAL("java/lang/Throwable"))};
    (void)(CVET_APPEND(arena, &m->listing.ops, op) && CVET_APPEND(arena, &frame.stack, thrown)
           && CVET_APPEND(arena, &m->listing.frames, frame));
    return op.label;
}

static bool add_handler(cvet_mutation *m)
{
    uint16_t one = (uint16_t)cvet_some_label(m);
    uint16_t other = (uint16_t)cvet_some_label(m);
    cvet_handler handler = {.start_pc = one < other ? one : other,
                            .end_pc = one < other ? other : one};
    if (one == other)
        handler.end_pc = (uint16_t)(m->listing.label_count - 1);
    size_t count = m->code->handlers.count;
    if (count > 0 && cvet_chance(m->choices, 60))
        handler.handler_pc = m->code->handlers.items[cvet_below(m->choices, count)].handler_pc;
    else
        handler.handler_pc =
            (uint16_t)(cvet_chance(m->choices, 80) ? add_rethrow(m) : cvet_some_label(m));
    return CVET_APPEND(m->model->arena, &m->code->handlers, handler);
}

static bool change_maximum(cvet_mutation *m)
{
    uint16_t *most = cvet_chance(m->choices, 50) ? &m->code->max_stack : &m->code->max_locals;
    *most = (uint16_t)cvet_nudge(m->choices, *most);
    return true;
}

const cvet_edit cvet_code_table_edits[] = {
    {40, change_frame_type, "change a type in a frame"},
    {14, change_frame_size, "add, drop or move a type in a frame"},
    {12, change_frame_form, "change a frame's form or offset"},
    {6, rearrange_frames, "drop, repeat or move frames"},
    {4, add_frame, "add a frame"},
    {30, change_handler, "change a handler"},
    {6, rearrange_handlers, "drop, repeat or move a handler"},
    {10, add_handler, "add a handler"},
    {7, change_maximum, "change max_stack or max_locals"},
    {0},
};
