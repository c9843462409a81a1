/* Emitting instructions, and getting values onto the stack and into locals. */
#include "forge/generate/builder.h"

bool cvet_slips(const cvet_builder *builder)
{
    return builder->subject.is_tricky && cvet_chance(builder->subject.choices, 4);
}

bool cvet_value_fits(const cvet_builder *builder, cvet_value from, cvet_value to)
{
    return cvet_kind_fits(&builder->subject, from.kind, to.kind)
           && (to.kind != CVET_KIND_UNINITIALIZED || from.label == to.label);
}

void cvet_inform_handlers(cvet_builder *builder)
{
    for (size_t i = 0; i < builder->target_count; i++) {
        cvet_target *target = &builder->targets[i];
        for (size_t slot = 0; target->is_covering && slot < CVET_BUILDER_LOCALS; slot++)
            if (!cvet_value_fits(builder, builder->state.locals[slot], target->state.locals[slot]))
                target->state.locals[slot] = (cvet_value){0};
    }
}

void cvet_emit_op(cvet_builder *builder, cvet_op op)
{
    if (!cvet_slips(builder))
        cvet_inform_handlers(builder);
    op.label = CVET_NO_LABEL;
    (void)CVET_APPEND(builder->subject.model->arena, &builder->listing.ops, op);
}

void cvet_emit(cvet_builder *builder, uint8_t opcode, int32_t operand)
{
    cvet_emit_op(builder, (cvet_op){.opcode = opcode, .operand = operand});
}

void cvet_emit_label(cvet_builder *builder, int32_t label)
{
    (void)CVET_APPEND(builder->subject.model->arena, &builder->listing.ops,
                      (cvet_op){.label = label, .opcode = CVET_NO_OPCODE});
}

int32_t cvet_label_here(cvet_builder *builder)
{
    cvet_emit_label(builder, builder->listing.label_count);
    return builder->listing.label_count++;
}

static void reserve(uint16_t *most, size_t needed)
{
    if (*most < needed)
        *most = (uint16_t)needed;
}

void cvet_emit_local(cvet_builder *builder, uint8_t opcode, int32_t slot, int32_t increment)
{
    cvet_op op = {.opcode = opcode, .operand = slot, .second_operand = increment};
    uint8_t effect = cvet_opcodes[opcode].effect;
    if (cvet_chance(builder->subject.choices, 10))
        op.is_wide = true;
    else if (effect == CVET_EFFECT_LOAD && slot < 4 && cvet_chance(builder->subject.choices, 80))
        op.opcode = (uint8_t)(CVET_OP_iload_0 + 4 * (opcode - CVET_OP_iload) + slot);
    else if (effect == CVET_EFFECT_STORE && slot < 4 && cvet_chance(builder->subject.choices, 80))
        op.opcode = (uint8_t)(CVET_OP_istore_0 + 4 * (opcode - CVET_OP_istore) + slot);
    reserve(&builder->code->max_locals, (size_t)slot + 1);
    cvet_emit_op(builder, op);
}

void cvet_push_value(cvet_builder *builder, cvet_value value)
{
    cvet_state *state = &builder->state;
    if (state->depth < CVET_BUILDER_STACK)
        state->stack[state->depth++] = value;
    size_t slots = 0;
    for (size_t i = 0; i < state->depth; i++)
        slots += cvet_kind_slots(state->stack[i].kind);
    reserve(&builder->code->max_stack, slots);
}

void cvet_push_kind(cvet_builder *builder, cvet_kind kind)
{
    if (kind != CVET_KIND_VOID)
        cvet_push_value(builder, (cvet_value){.kind = (uint8_t)kind});
}

cvet_value cvet_top_value(const cvet_builder *builder)
{
    return builder->state.depth ? builder->state.stack[builder->state.depth - 1] : (cvet_value){0};
}

void cvet_set_local(cvet_builder *builder, size_t slot, cvet_value value)
{
    cvet_value *locals = builder->state.locals;
    size_t end = slot + cvet_kind_slots(value.kind);
    if (slot > 0 && cvet_kind_slots(locals[slot - 1].kind) == 2 && !cvet_slips(builder))
        locals[slot - 1] = (cvet_value){0};
    if (end <= CVET_BUILDER_LOCALS)
        locals[end - 1] = (cvet_value){0};
    locals[slot] = value;
    reserve(&builder->code->max_locals, end);
}

/* Loads and stores come in the order int, long, float, double, reference. */
static uint8_t typed_opcode(uint8_t for_int, cvet_value value)
{
    static const uint8_t distances[] = {4, 0, 2, 3, 1};
    return (uint8_t)(for_int + distances[value.kind <= CVET_KIND_LONG ? value.kind : 0]);
}

void cvet_emit_load(cvet_builder *builder, size_t slot)
{
    cvet_value value = builder->state.locals[slot];
    cvet_emit_local(builder, typed_opcode(CVET_OP_iload, value), (int32_t)slot, 0);
    cvet_push_value(builder, value);
}

void cvet_emit_store(cvet_builder *builder, size_t slot)
{
    cvet_value value = cvet_top_value(builder);
    cvet_emit_local(builder, typed_opcode(CVET_OP_istore, value), (int32_t)slot, 0);
    builder->state.depth -= builder->state.depth > 0;
    cvet_set_local(builder, slot, value);
}

void cvet_pop_to_depth(cvet_builder *builder, size_t depth)
{
    for (; builder->state.depth > depth; builder->state.depth--) {
        bool is_pair = cvet_kind_slots(cvet_top_value(builder).kind) == 2;
        cvet_emit(builder, is_pair ? CVET_OP_pop2 : CVET_OP_pop, 0);
    }
}

/* A slip takes any reference for any other, initialized or not. */
static bool passes_for(const cvet_builder *builder, cvet_kind kind, cvet_kind wanted)
{
    return cvet_kind_fits(&builder->subject, kind, wanted)
           || (kind >= CVET_KIND_NULL && wanted >= CVET_KIND_OBJECT && cvet_slips(builder));
}

static bool load_any(cvet_builder *builder, cvet_kind kind)
{
    size_t first = cvet_below(builder->subject.choices, CVET_BUILDER_LOCALS);
    for (size_t i = 0; i < CVET_BUILDER_LOCALS; i++) {
        size_t slot = (first + i) % CVET_BUILDER_LOCALS;
        if (passes_for(builder, builder->state.locals[slot].kind, kind)) {
            cvet_emit_load(builder, slot);
            return true;
        }
    }
    return false;
}

void cvet_supply(cvet_builder *builder, cvet_kind kind)
{
    static const uint8_t zeros[] = {CVET_OP_aconst_null, CVET_OP_iconst_0, CVET_OP_fconst_0,
                                    CVET_OP_dconst_0, CVET_OP_lconst_0};
    const cvet_subject *subject = &builder->subject;
    if (cvet_chance(subject->choices, 75) && load_any(builder, kind))
        return;
    bool is_primitive = kind >= CVET_KIND_INT && kind <= CVET_KIND_LONG;
    cvet_emit(builder, zeros[is_primitive ? kind : 0], 0);
    if (kind >= CVET_KIND_OBJECT && cvet_chance(subject->choices, 85)) {
        kind = cvet_some_subkind(subject, cvet_slips(builder) ? CVET_KIND_OBJECT : kind);
        cvet_emit(builder, CVET_OP_checkcast, cvet_kind_index(subject, kind));
    } else if (!is_primitive) {
        kind = CVET_KIND_NULL;
    }
    cvet_push_kind(builder, kind);
}

static bool are_on_top(const cvet_builder *builder, const cvet_kind *kinds, size_t count)
{
    const cvet_state *state = &builder->state;
    for (size_t i = 0; count <= state->depth && i < count; i++)
        if (!passes_for(builder, state->stack[state->depth - count + i].kind, kinds[i]))
            return false;
    return count <= state->depth;
}

cvet_kind cvet_consume(cvet_builder *builder, const cvet_kind *kinds, size_t count)
{
    size_t present = count;
    while (!are_on_top(builder, kinds, present))
        present--;
    for (; present < count; present++)
        cvet_supply(builder, kinds[present]);
    builder->state.depth -= count;
    return count ? builder->state.stack[builder->state.depth].kind : CVET_KIND_TOP;
}

cvet_kind cvet_consume_operands_of(cvet_builder *builder, uint8_t opcode)
{
    const char *letters = cvet_opcodes[opcode].pops;
    cvet_kind kinds[sizeof cvet_opcodes[0].pops] = {0};
    size_t count = 0;
    for (; letters[count]; count++)
        kinds[count] = cvet_kind_of_letter(letters[count]);
    if (kinds[0] == CVET_KIND_BYTES && cvet_chance(builder->subject.choices, 50))
        kinds[0] = CVET_KIND_BOOLEANS;
    return cvet_consume(builder, kinds, count);
}
