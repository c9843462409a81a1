/* Branches, loops, switches and handlers. A target fixes its frame when it is first named, and code
 * that goes there later first makes its own state fit. */
#include "forge/generate/builder.h"

enum {
    MOST_CASES = 4
};

static cvet_map_types listed(const cvet_builder *builder, const cvet_value *values, size_t count,
                             bool are_locals)
{
    cvet_map_types types = {0};
    for (size_t i = 0; i < count; i += are_locals ? cvet_kind_slots(values[i].kind) : 1) {
        cvet_map_type type = {values[i].kind, values[i].label};
        if (values[i].kind >= CVET_KIND_OBJECT)
            type = (cvet_map_type){CVET_MAP_OBJECT,
                                   cvet_kind_index(&builder->subject, values[i].kind)};
        (void)CVET_APPEND(builder->subject.model->arena, &types, type);
    }
    return types;
}

cvet_map_types cvet_listed_locals(const cvet_builder *builder)
{
    size_t count = CVET_BUILDER_LOCALS;
    while (count > 0 && builder->state.locals[count - 1].kind == CVET_KIND_TOP)
        count--;
    return listed(builder, builder->state.locals, count, true);
}

/* Makes a full frame relative to the one before, where a short form can say the same. */
static void shorten(cvet_map_frame *frame, cvet_map_types before)
{
    cvet_map_types now = frame->locals;
    size_t shared = now.count < before.count ? now.count : before.count;
    for (size_t i = 0; i < shared; i++)
        if (now.items[i].tag != before.items[i].tag || now.items[i].value != before.items[i].value)
            return;
    size_t changed = now.count + before.count - 2 * shared;
    if (changed > 3 || frame->stack.count > (changed ? 0 : 1))
        return;
    frame->is_full = false;
    frame->chopped = (uint8_t)(before.count - shared);
    frame->locals.count -= shared;
    if (shared)
        frame->locals.items += shared;
}

static void add_frame(cvet_builder *builder, int32_t label)
{
    cvet_map_types locals = cvet_listed_locals(builder);
    cvet_map_frame frame = {.label = label, .is_full = true, .locals = locals};
    frame.stack = listed(builder, builder->state.stack, builder->state.depth, false);
    frame.is_extended = cvet_chance(builder->subject.choices, 20);
    shorten(&frame, builder->framed_locals);
    builder->framed_locals = locals;
    (void)CVET_APPEND(builder->subject.model->arena, &builder->listing.frames, frame);
}

static cvet_value weakened(const cvet_builder *builder, cvet_value value)
{
    const cvet_subject *subject = &builder->subject;
    if (value.kind == CVET_KIND_NULL && cvet_chance(subject->choices, 50))
        value.kind = (uint8_t)cvet_some_subkind(subject, CVET_KIND_OBJECT);
    while (value.kind > CVET_KIND_OBJECT && cvet_chance(subject->choices, 25))
        value.kind = (uint8_t)cvet_kind_parent(subject, value.kind);
    return value;
}

/* A target that the present state fits. The caller has checked that there is room. */
static cvet_target *new_target(cvet_builder *builder)
{
    cvet_choices *choices = builder->subject.choices;
    cvet_target *target = &builder->targets[builder->target_count++];
    *target = (cvet_target){.state = builder->state, .label = builder->listing.label_count++};
    if (cvet_chance(choices, 40))
        return target;
    size_t first = cvet_is_constructing(&builder->state) && !cvet_slips(builder);
    for (size_t slot = first; slot < CVET_BUILDER_LOCALS; slot++) {
        cvet_value *local = &target->state.locals[slot];
        *local = cvet_chance(choices, 15) ? (cvet_value){0} : weakened(builder, *local);
    }
    for (size_t i = 0; i < target->state.depth; i++)
        target->state.stack[i] = weakened(builder, target->state.stack[i]);
    return target;
}

static size_t fitting_depth(const cvet_builder *builder, const cvet_state *wanted)
{
    size_t depth = 0;
    while (depth < builder->state.depth && depth < wanted->depth
           && cvet_value_fits(builder, builder->state.stack[depth], wanted->stack[depth]))
        depth++;
    return depth;
}

static bool local_fits(const cvet_builder *builder, const cvet_state *wanted, size_t slot)
{
    return cvet_value_fits(builder, builder->state.locals[slot], wanted->locals[slot]);
}

/* Any value can be supplied again, except an uninitialized one. */
static bool can_reach(const cvet_builder *builder, const cvet_state *wanted)
{
    for (size_t slot = 0; slot < CVET_BUILDER_LOCALS; slot++)
        if (cvet_awaits_constructor(wanted->locals[slot]) && !local_fits(builder, wanted, slot))
            return false;
    for (size_t i = fitting_depth(builder, wanted); i < wanted->depth; i++)
        if (cvet_awaits_constructor(wanted->stack[i]))
            return false;
    return cvet_is_constructing(&builder->state) == cvet_is_constructing(wanted);
}

static bool make_fit(cvet_builder *builder, const cvet_state *wanted)
{
    if (!can_reach(builder, wanted) && !cvet_slips(builder))
        return false;
    cvet_pop_to_depth(builder, fitting_depth(builder, wanted));
    for (size_t slot = 0; slot < CVET_BUILDER_LOCALS; slot++)
        if (!local_fits(builder, wanted, slot) && !cvet_slips(builder)) {
            cvet_supply(builder, wanted->locals[slot].kind);
            cvet_emit_store(builder, slot);
        }
    while (builder->state.depth < wanted->depth)
        cvet_supply(builder, wanted->stack[builder->state.depth].kind);
    return true;
}

/* Two frames cannot share an offset, and a handler's range cannot be empty. */
static void separate_labels(cvet_builder *builder)
{
    const cvet_listing *listing = &builder->listing;
    if (listing->ops.count && listing->ops.items[listing->ops.count - 1].opcode == CVET_NO_OPCODE)
        cvet_emit(builder, CVET_OP_nop, 0);
}

static void begin_range(cvet_builder *builder)
{
    const cvet_subject *subject = &builder->subject;
    if (cvet_is_constructing(&builder->state) && !subject->is_tricky)
        return;
    cvet_kind caught = cvet_slips(builder) ? cvet_some_class(subject) : CVET_KIND_THROWABLE;
    cvet_target *target = new_target(builder);
    if (cvet_chance(subject->choices, 70)) {
        caught = cvet_some_subkind(subject, caught);
        target->handler.catch_type = cvet_kind_index(subject, caught);
    }
    target->state.depth = 1;
    target->state.stack[0] = (cvet_value){.kind = (uint8_t)caught};
    target->is_covering = true;
    target->handler.handler_pc = (uint16_t)target->label;
    target->handler.start_pc = (uint16_t)cvet_label_here(builder);
    cvet_add_instruction(builder);
    separate_labels(builder);
}

static void end_range(cvet_builder *builder, cvet_target *target)
{
    if (!target->is_covering)
        return;
    cvet_inform_handlers(builder);
    target->is_covering = false;
    target->handler.end_pc = (uint16_t)cvet_label_here(builder);
    (void)CVET_APPEND(builder->subject.model->arena, &builder->code->handlers, target->handler);
}

static void end_every_range(cvet_builder *builder)
{
    for (size_t i = 0; i < builder->target_count; i++)
        end_range(builder, &builder->targets[i]);
}

static void place(cvet_builder *builder, cvet_target *target)
{
    end_range(builder, target);
    if (builder->is_reachable && !make_fit(builder, &target->state))
        return;
    if (builder->is_reachable)
        separate_labels(builder);
    if (cvet_is_constructing(&target->state) && !builder->subject.is_tricky)
        end_every_range(builder);
    cvet_inform_handlers(builder);
    cvet_emit_label(builder, target->label);
    builder->state = target->state;
    builder->state.depth = 0;
    for (size_t i = 0; i < target->state.depth; i++)
        cvet_push_value(builder, target->state.stack[i]);
    if (builder->subject.has_frames)
        add_frame(builder, target->label);
    target->is_placed = true;
    builder->is_reachable = true;
}

/* NULL if every target has been placed. */
static cvet_target *some_unplaced_target(cvet_builder *builder)
{
    size_t first = cvet_below(builder->subject.choices, builder->target_count);
    for (size_t i = 0; i < builder->target_count; i++) {
        cvet_target *target = &builder->targets[(first + i) % builder->target_count];
        if (!target->is_placed)
            return target;
    }
    return NULL;
}

/* The label of an old target that the state has been made to fit, or CVET_NO_LABEL. */
static int32_t reach_old_target(cvet_builder *builder)
{
    cvet_choices *choices = builder->subject.choices;
    if (builder->target_count == 0 || cvet_chance(choices, 40))
        return CVET_NO_LABEL;
    const cvet_target *target = &builder->targets[cvet_below(choices, builder->target_count)];
    return !target->is_covering && make_fit(builder, &target->state) ? target->label
                                                                     : CVET_NO_LABEL;
}

static void add_cases(cvet_builder *builder, cvet_op *op)
{
    cvet_choices *choices = builder->subject.choices;
    bool is_table = op->opcode == CVET_OP_tableswitch;
    op->cases = CVET_NEW(builder->subject.model->arena, cvet_switch_case, MOST_CASES);
    op->second_operand = op->cases ? cvet_between(choices, 1, MOST_CASES) : 0;
    int32_t key = cvet_between(choices, -4, 4);
    for (int32_t i = 0; i < op->second_operand; i++) {
        key += is_table ? 1 : cvet_between(choices, 1, 100);
        int32_t label = cvet_chance(choices, 50) ? op->operand : new_target(builder)->label;
        op->cases[i] = (cvet_switch_case){key, label};
    }
}

static void add_jump(cvet_builder *builder)
{
    static const uint8_t others[] = {CVET_OP_goto,        CVET_OP_goto,      CVET_OP_goto_w,
                                     CVET_OP_ifnull,      CVET_OP_ifnonnull, CVET_OP_tableswitch,
                                     CVET_OP_lookupswitch};
    cvet_choices *choices = builder->subject.choices;
    cvet_op op = {.opcode = cvet_chance(choices, 35)
                                ? CVET_PICK(choices, others)
                                : (uint8_t)cvet_between(choices, CVET_OP_ifeq, CVET_OP_if_acmpne)};
    const cvet_opcode_info *info = &cvet_opcodes[op.opcode];
    op.operand = reach_old_target(builder);
    for (const char *letter = info->pops; op.operand != CVET_NO_LABEL && *letter; letter++)
        cvet_supply(builder, cvet_kind_of_letter(*letter));
    cvet_consume_operands_of(builder, op.opcode);
    if (op.operand == CVET_NO_LABEL)
        op.operand = new_target(builder)->label;
    if (info->flow == CVET_FLOW_SWITCH)
        add_cases(builder, &op);
    cvet_emit_op(builder, op);
    builder->is_reachable = info->flow == CVET_FLOW_BRANCH;
}

void cvet_add_exit(cvet_builder *builder)
{
    static const uint8_t returns[] = {CVET_OP_return, CVET_OP_ireturn, CVET_OP_freturn,
                                      CVET_OP_dreturn, CVET_OP_lreturn};
    cvet_kind kind = builder->result;
    uint8_t opcode = kind < CVET_COUNT_OF(returns) ? returns[kind] : CVET_OP_areturn;
    if (cvet_chance(builder->subject.choices, 20)) {
        kind = CVET_KIND_THROWABLE;
        opcode = CVET_OP_athrow;
    } else if (cvet_is_constructing(&builder->state) && !cvet_slips(builder)) {
        cvet_emit_load(builder, 0);
        cvet_add_initialization(builder, builder->state.locals[0]);
    }
    cvet_consume(builder, &kind, kind != CVET_KIND_VOID);
    cvet_emit(builder, opcode, 0);
    builder->is_reachable = false;
}

static void add_step(cvet_builder *builder)
{
    cvet_choices *choices = builder->subject.choices;
    bool has_room = builder->target_count + MOST_CASES < CVET_BUILDER_TARGETS;
    uint32_t step = has_room ? cvet_below(choices, builder->subject.is_tricky ? 20 : 30) : 10;
    cvet_target *pending = some_unplaced_target(builder);
    if (step < 4)
        add_jump(builder);
    else if (step < 6 && pending)
        place(builder, pending);
    else if (step == 6)
        place(builder, new_target(builder));
    else if (step == 7)
        begin_range(builder);
    else if (step == 8 && pending)
        end_range(builder, pending);
    else if (step == 9 && !builder->subject.has_frames)
        cvet_add_subroutine(builder);
    else
        cvet_add_instruction(builder);
}

void cvet_add_control_flow(cvet_builder *builder, int32_t steps)
{
    cvet_choices *choices = builder->subject.choices;
    for (;; steps--) {
        if (!builder->is_reachable) {
            cvet_target *next = some_unplaced_target(builder);
            if (!next && (steps <= 0 || builder->target_count == CVET_BUILDER_TARGETS))
                return;
            place(builder, next ? next : new_target(builder));
        }
        if (steps > 0 || (steps > -20 && cvet_chance(choices, 40)))
            add_step(builder);
        else
            cvet_add_exit(builder);
    }
}
