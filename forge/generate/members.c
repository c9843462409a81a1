/* Field accesses and calls. Verification resolves no member, so most of them are made up. */
#include "forge/generate/builder.h"

static uint16_t reference_to(const cvet_builder *builder, cvet_tag tag, cvet_kind owner,
                             const char *name, cvet_bytes descriptor)
{
    cvet_reference reference = {cvet_kind_name(&builder->subject, owner), cvet_bytes_of(name),
                                descriptor};
    return cvet_pool_reference(builder->subject.model, tag, reference);
}

/* A constructor may set a field that its class declares before it calls another constructor. */
static void add_early_store(cvet_builder *builder)
{
    cvet_kind owner = cvet_slips(builder) ? builder->subject.superclass : CVET_KIND_SELF;
    const char *name = cvet_slips(builder) ? "guarded" : "value";
    cvet_emit_load(builder, 0);
    cvet_supply(builder, CVET_KIND_INT);
    cvet_emit(builder, CVET_OP_putfield,
              reference_to(builder, CVET_TAG_Fieldref, owner, name, CVET_LITERAL("I")));
    builder->state.depth -= 2;
}

void cvet_add_field_access(cvet_builder *builder, uint8_t opcode)
{
    if (opcode == CVET_OP_putfield && cvet_is_constructing(&builder->state)) {
        add_early_store(builder);
        return;
    }
    const cvet_subject *subject = &builder->subject;
    cvet_kind operands[2];
    operands[0] = cvet_slips(builder) ? CVET_KIND_INTS : cvet_some_class(subject);
    operands[1] = cvet_some_kind(subject);
    size_t first = opcode == CVET_OP_getstatic || opcode == CVET_OP_putstatic;
    bool puts = opcode == CVET_OP_putstatic || opcode == CVET_OP_putfield;
    cvet_consume(builder, operands + first, 1 + puts - first);
    cvet_emit(builder, opcode,
              reference_to(builder, CVET_TAG_Fieldref, operands[0], "field",
                           cvet_kind_descriptor(subject, operands[1])));
    cvet_push_kind(builder, puts ? CVET_KIND_VOID : operands[1]);
}

static void initialize_copies(cvet_value *values, size_t count, cvet_value value)
{
    for (size_t i = 0; i < count; i++)
        if (values[i].kind == value.kind && values[i].label == value.label)
            values[i] = (cvet_value){.kind = value.becomes};
}

void cvet_add_initialization(cvet_builder *builder, cvet_value value)
{
    const cvet_subject *subject = &builder->subject;
    cvet_kind owner = cvet_slips(builder) ? cvet_some_class(subject) : value.becomes;
    if (value.kind == CVET_KIND_UNINITIALIZED_THIS && cvet_chance(subject->choices, 70))
        owner = subject->superclass;
    cvet_signature signature = {.descriptor = CVET_LITERAL("()V")};
    if (cvet_chance(subject->choices, 50))
        signature = cvet_some_signature(subject, true);
    for (size_t i = 0; i < signature.count; i++)
        cvet_supply(builder, signature.arguments[i]);
    cvet_emit(builder, CVET_OP_invokespecial,
              reference_to(builder, CVET_TAG_Methodref, owner, "<init>", signature.descriptor));
    builder->state.depth -= signature.count + 1;
    initialize_copies(builder->state.locals, CVET_BUILDER_LOCALS, value);
    initialize_copies(builder->state.stack, builder->state.depth, value);
}

static bool initialize_any(cvet_builder *builder)
{
    for (size_t slot = CVET_BUILDER_LOCALS; slot-- > 0;)
        if (!cvet_awaits_constructor(cvet_top_value(builder))
            && cvet_awaits_constructor(builder->state.locals[slot]))
            cvet_emit_load(builder, slot);
    if (!cvet_awaits_constructor(cvet_top_value(builder)))
        return false;
    cvet_add_initialization(builder, cvet_top_value(builder));
    return true;
}

static cvet_kind some_owner(const cvet_builder *builder, uint8_t opcode)
{
    const cvet_subject *subject = &builder->subject;
    if (opcode == CVET_OP_invokevirtual)
        return cvet_some_subkind(subject, CVET_KIND_OBJECT);
    if (opcode != CVET_OP_invokespecial
        || (subject->is_tricky && cvet_chance(subject->choices, 30)))
        return cvet_some_class(subject);
    bool is_interface = subject->model->access_flags & CVET_ACC_INTERFACE;
    return is_interface || cvet_chance(subject->choices, 50) ? CVET_KIND_SELF : subject->superclass;
}

static uint16_t callee(const cvet_builder *builder, uint8_t opcode, cvet_kind owner,
                       cvet_bytes descriptor)
{
    cvet_model *model = builder->subject.model;
    if (opcode == CVET_OP_invokedynamic)
        return cvet_pool_number(model, CVET_TAG_InvokeDynamic,
                                cvet_pool_name_and_type(model, CVET_LITERAL("call"), descriptor));
    bool may_name_interface = opcode != CVET_OP_invokevirtual && model->major_version >= 52
                              && (opcode == CVET_OP_invokestatic || builder->subject.is_tricky);
    bool names_interface = opcode == CVET_OP_invokeinterface
                           || (may_name_interface && cvet_chance(builder->subject.choices, 40));
    return reference_to(builder, names_interface ? CVET_TAG_InterfaceMethodref : CVET_TAG_Methodref,
                        owner, "call", descriptor);
}

void cvet_add_call(cvet_builder *builder, uint8_t opcode)
{
    if (opcode == CVET_OP_invokespecial && initialize_any(builder))
        return;
    if (opcode == CVET_OP_invokedynamic && builder->subject.model->major_version < 51)
        opcode = CVET_OP_invokestatic;
    cvet_kind owner = some_owner(builder, opcode);
    cvet_signature call = cvet_some_signature(&builder->subject, false);
    if (opcode != CVET_OP_invokestatic && opcode != CVET_OP_invokedynamic) {
        memmove(call.arguments + 1, call.arguments, call.count++ * sizeof call.arguments[0]);
        call.arguments[0] = opcode == CVET_OP_invokespecial ? CVET_KIND_SELF : owner;
    }
    cvet_op op = {.opcode = opcode, .operand = callee(builder, opcode, owner, call.descriptor)};
    for (size_t i = 0; opcode == CVET_OP_invokeinterface && i < call.count; i++)
        op.second_operand += (int32_t)cvet_kind_slots(call.arguments[i]);
    cvet_consume(builder, call.arguments, call.count);
    cvet_emit_op(builder, op);
    cvet_push_kind(builder, call.result);
}

/* These members exist: in Object, or in the companions. */
void cvet_add_protected_access(cvet_builder *builder)
{
    static const struct {
        const char *name, *descriptor;
        uint8_t opcode;
        cvet_kind result;
    } members[] = {
        {"guarded", "I", CVET_OP_getfield, CVET_KIND_INT},
        {"shadowed", "I", CVET_OP_getfield, CVET_KIND_INT},
        {"nearby", "I", CVET_OP_getfield, CVET_KIND_INT},
        {"touch", "()V", CVET_OP_invokevirtual, CVET_KIND_VOID},
        {"touch", "()V", CVET_OP_invokespecial, CVET_KIND_VOID},
        {"finalize", "()V", CVET_OP_invokevirtual, CVET_KIND_VOID},
        {"clone", "()Ljava/lang/Object;", CVET_OP_invokevirtual, CVET_KIND_OBJECT},
    };
    static const cvet_kind owners[] = {CVET_KIND_OBJECT, CVET_KIND_BASE, CVET_KIND_PARENT,
                                       CVET_KIND_SIBLING, CVET_KIND_SELF};
    cvet_choices *choices = builder->subject.choices;
    size_t i = cvet_below(choices, CVET_COUNT_OF(members));
    cvet_kind owner = CVET_PICK(choices, owners);
    cvet_kind receiver = cvet_chance(choices, 30) ? CVET_KIND_SELF : owner;
    cvet_tag tag = members[i].opcode == CVET_OP_getfield ? CVET_TAG_Fieldref : CVET_TAG_Methodref;
    cvet_consume(builder, &receiver, 1);
    cvet_emit(
        builder, members[i].opcode,
        reference_to(builder, tag, owner, members[i].name, cvet_bytes_of(members[i].descriptor)));
    cvet_push_kind(builder, members[i].result);
}
