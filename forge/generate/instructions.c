/* One step for each effect in the opcode table. */
#include "forge/generate/builder.h"
#include "forge/samples.h"

enum {
    DEEPEST_RESTING_STACK = 6
};

static void add_plain(cvet_builder *builder, uint8_t opcode)
{
    cvet_kind first = cvet_consume_operands_of(builder, opcode);
    cvet_emit(builder, opcode, (int32_t)cvet_below(builder->subject.choices, 1 << 16));
    bool is_component = opcode == CVET_OP_aaload && cvet_kind_component(first) != CVET_KIND_TOP;
    cvet_push_kind(builder, is_component ? cvet_kind_component(first)
                                         : cvet_kind_of_letter(cvet_opcodes[opcode].pushes[0]));
}

static void add_constant(cvet_builder *builder, uint8_t opcode)
{
    static const struct {
        cvet_tag tag;
        cvet_kind kind;
        uint16_t version;
    } loadable[] = {
        {CVET_TAG_Long, CVET_KIND_LONG, 45},         {CVET_TAG_Double, CVET_KIND_DOUBLE, 45},
        {CVET_TAG_Integer, CVET_KIND_INT, 45},       {CVET_TAG_Float, CVET_KIND_FLOAT, 45},
        {CVET_TAG_String, CVET_KIND_STRING, 45},     {CVET_TAG_Class, CVET_KIND_OBJECT, 49},
        {CVET_TAG_MethodType, CVET_KIND_OBJECT, 51}, {CVET_TAG_MethodHandle, CVET_KIND_OBJECT, 51},
        {CVET_TAG_Dynamic, CVET_KIND_STRING, 55},
    };
    const cvet_subject *subject = &builder->subject;
    size_t i = opcode == CVET_OP_ldc2_w
                   ? cvet_below(subject->choices, 2)
                   : 2 + cvet_below(subject->choices, CVET_COUNT_OF(loadable) - 2);
    if (subject->model->major_version < loadable[i].version)
        return;
    uint16_t index = cvet_sample_constant(subject->model, subject->choices, loadable[i].tag);
    cvet_emit(builder, opcode == CVET_OP_ldc && index > UINT8_MAX ? CVET_OP_ldc_w : opcode, index);
    cvet_push_kind(builder, loadable[i].kind);
}

/* A constructor keeps `this` in local 0. */
static size_t some_slot(const cvet_builder *builder)
{
    int32_t first = builder->is_constructor && !cvet_slips(builder);
    int32_t last = builder->subject.is_tricky ? 4 : CVET_BUILDER_LOCALS - 2;
    return (size_t)cvet_between(builder->subject.choices, first, last);
}

static bool is_of_sort(cvet_value value, cvet_kind sort)
{
    return sort == CVET_KIND_OBJECT ? value.kind >= CVET_KIND_NULL : value.kind == sort;
}

static void add_local_access(cvet_builder *builder, uint8_t opcode)
{
    const cvet_opcode_info *info = &cvet_opcodes[opcode];
    bool stores = info->effect == CVET_EFFECT_STORE;
    cvet_kind sort = opcode == CVET_OP_iinc
                         ? CVET_KIND_INT
                         : cvet_kind_of_letter(*(stores ? info->pops : info->pushes));
    size_t slot = some_slot(builder);
    if (stores || (!is_of_sort(builder->state.locals[slot], sort) && !cvet_slips(builder))) {
        if (!is_of_sort(cvet_top_value(builder), sort))
            cvet_supply(builder, sort);
        cvet_emit_store(builder, slot);
    }
    if (opcode == CVET_OP_iinc)
        cvet_emit_local(builder, opcode, (int32_t)slot,
                        cvet_between(builder->subject.choices, INT8_MIN, INT8_MAX));
    else if (!stores)
        cvet_emit_load(builder, slot);
}

/* Finds where each group of slots starts on the stack. False if that would split a value. */
static bool find_groups(const cvet_builder *builder, const char *groups, size_t starts[2])
{
    size_t at = builder->state.depth;
    for (size_t group = strlen(groups); group-- > 0;) {
        int slots = groups[group] - '0';
        while (slots > 0 && at > 0)
            slots -= (int)cvet_kind_slots(builder->state.stack[--at].kind);
        if (slots > 0 || (slots < 0 && !cvet_slips(builder)))
            return false;
        starts[group] = at;
    }
    return true;
}

static void supply_groups(cvet_builder *builder, const char *groups)
{
    for (; *groups; groups++)
        for (unsigned slots = (unsigned)*groups - '0'; slots > 0;) {
            cvet_kind kind = cvet_some_kind(&builder->subject);
            kind = cvet_kind_slots(kind) > slots ? CVET_KIND_INT : kind;
            cvet_supply(builder, kind);
            slots -= cvet_kind_slots(kind);
        }
}

static void add_shuffle(cvet_builder *builder, uint8_t opcode)
{
    const cvet_opcode_info *info = &cvet_opcodes[opcode];
    size_t starts[2] = {0};
    while (!find_groups(builder, info->pops, starts))
        supply_groups(builder, info->pops);
    cvet_emit(builder, opcode, 0);
    cvet_state before = builder->state;
    size_t top_group = starts[info->pops[1] ? 1 : 0];
    builder->state.depth = starts[0];
    if (opcode == CVET_OP_pop || opcode == CVET_OP_pop2)
        return;
    for (size_t i = top_group; i < before.depth; i++)
        cvet_push_value(builder, before.stack[i]);
    for (size_t i = starts[0]; i < (info->pushes[0] ? before.depth : top_group); i++)
        cvet_push_value(builder, before.stack[i]);
}

static void add_new(cvet_builder *builder)
{
    cvet_kind kind = cvet_some_class(&builder->subject);
    cvet_value value = {CVET_KIND_UNINITIALIZED, (uint8_t)kind, (uint16_t)cvet_label_here(builder)};
    cvet_emit(builder, CVET_OP_new, cvet_kind_index(&builder->subject, kind));
    cvet_push_value(builder, value);
    if (cvet_chance(builder->subject.choices, 70))
        add_shuffle(builder, CVET_OP_dup);
    if (cvet_chance(builder->subject.choices, 40))
        cvet_emit_store(builder, some_slot(builder));
}

static void add_new_array(cvet_builder *builder, uint8_t opcode)
{
    static const cvet_kind counts[] = {CVET_KIND_INT, CVET_KIND_INT};
    const cvet_subject *subject = &builder->subject;
    cvet_op op = {.opcode = opcode, .second_operand = 1};
    cvet_kind kind = cvet_some_subkind(subject, CVET_KIND_OBJECTS);
    cvet_kind component = cvet_kind_component(kind);
    if (opcode == CVET_OP_newarray) {
        op.operand = cvet_between(subject->choices, 4, 11);
        kind = (cvet_kind)(CVET_KIND_BOOLEANS + op.operand - 4);
    } else if (opcode == CVET_OP_anewarray) {
        op.operand = cvet_kind_index(subject, component);
    } else {
        op.operand = cvet_kind_index(subject, kind);
        op.second_operand += cvet_kind_component(component) != CVET_KIND_TOP;
    }
    cvet_consume(builder, counts, op.second_operand == 1 ? 1 : 2);
    cvet_emit_op(builder, op);
    cvet_push_kind(builder, kind);
}

static void add_type_test(cvet_builder *builder, uint8_t opcode)
{
    cvet_kind kind = cvet_some_subkind(&builder->subject, CVET_KIND_OBJECT);
    cvet_consume_operands_of(builder, opcode);
    cvet_emit(builder, opcode, cvet_kind_index(&builder->subject, kind));
    cvet_push_kind(builder, opcode == CVET_OP_checkcast ? kind : CVET_KIND_INT);
}

static void add_array_length(cvet_builder *builder)
{
    cvet_kind kind =
        (cvet_kind)cvet_between(builder->subject.choices, CVET_KIND_INTS, CVET_KIND_OBJECTS);
    cvet_consume(builder, &kind, 1);
    cvet_emit(builder, CVET_OP_arraylength, 0);
    cvet_push_kind(builder, CVET_KIND_INT);
}

static uint8_t some_opcode(const cvet_builder *builder)
{
    static const uint8_t subtle[] = {
        CVET_OP_aload,         CVET_OP_aload,         CVET_OP_astore,       CVET_OP_astore,
        CVET_OP_astore,        CVET_OP_lload,         CVET_OP_lstore,       CVET_OP_istore,
        CVET_OP_iload,         CVET_OP_aaload,        CVET_OP_new,          CVET_OP_new,
        CVET_OP_invokespecial, CVET_OP_invokespecial, CVET_OP_invokestatic, CVET_OP_invokeinterface,
        CVET_OP_invokevirtual, CVET_OP_putfield,      CVET_OP_putstatic,    CVET_OP_getfield,
        CVET_OP_checkcast,     CVET_OP_monitorenter,  CVET_OP_dup2_x1,      CVET_OP_arraylength,
    };
    cvet_choices *choices = builder->subject.choices;
    if (cvet_chance(choices, builder->subject.is_tricky ? 85 : 30))
        return CVET_PICK(choices, subtle);
    uint8_t opcode = (uint8_t)cvet_below(choices, CVET_OP_jsr_w);
    bool goes_on = cvet_opcodes[opcode].flow == CVET_FLOW_NEXT && opcode != CVET_OP_wide;
    return goes_on ? opcode : CVET_OP_invokedynamic;
}

static void add_opcode(cvet_builder *builder, uint8_t opcode)
{
    switch (cvet_opcodes[opcode].effect) {
    case CVET_EFFECT_CONSTANT:
        add_constant(builder, opcode);
        break;
    case CVET_EFFECT_LOAD:
    case CVET_EFFECT_STORE:
    case CVET_EFFECT_INCREMENT:
        add_local_access(builder, opcode);
        break;
    case CVET_EFFECT_ARRAY_LENGTH:
        add_array_length(builder);
        break;
    case CVET_EFFECT_SHUFFLE:
        add_shuffle(builder, opcode);
        break;
    case CVET_EFFECT_FIELD:
        cvet_add_field_access(builder, opcode);
        break;
    case CVET_EFFECT_INVOKE:
        cvet_add_call(builder, opcode);
        break;
    case CVET_EFFECT_NEW:
        add_new(builder);
        break;
    case CVET_EFFECT_NEW_ARRAY:
        add_new_array(builder, opcode);
        break;
    case CVET_EFFECT_TYPE_TEST:
        add_type_test(builder, opcode);
        break;
    default:
        add_plain(builder, opcode);
    }
}

void cvet_add_instruction(cvet_builder *builder)
{
    if (builder->subject.is_tricky && cvet_chance(builder->subject.choices, 6))
        cvet_add_protected_access(builder);
    else
        add_opcode(builder, some_opcode(builder));
    cvet_pop_to_depth(builder, DEEPEST_RESTING_STACK);
}
