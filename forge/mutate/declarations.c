/* Edits of the version, flags, supertypes and members. */
#include "forge/mutate/mutation.h"

enum {
    LAST_WITH_INFERENCE = 50,
    VISIBILITY = CVET_ACC_PUBLIC | CVET_ACC_PROTECTED | CVET_ACC_PRIVATE,
};

/* Calls of call sites and of an interface's own methods become plain calls, of the same length. */
static void downgrade_calls(cvet_model *model, cvet_model_code *code)
{
    cvet_buffer out = {.arena = model->arena};
    cvet_put_bytes(&out, code->bytes);
    cvet_instruction call;
    for (uint32_t pc = 0; cvet_decode_instruction(code->bytes, pc, &call); pc += call.length) {
        if (call.opcode == CVET_OP_invokedynamic)
            cvet_patch(&out, pc, 1, CVET_OP_invokestatic);
        if (call.opcode != CVET_OP_invokestatic && call.opcode != CVET_OP_invokespecial)
            continue;
        cvet_constant callee = cvet_model_constant_at(model, (size_t)call.operand);
        if (callee.tag == CVET_TAG_InterfaceMethodref)
            cvet_patch(&out, pc + 1, 2,
                       cvet_pool_constant(model, CVET_TAG_Methodref, callee.bytes));
    }
    code->bytes = cvet_buffer_bytes(&out);
}

static void downgrade_constant(cvet_model *model, size_t index)
{
    cvet_constant constant = cvet_model_constant_at(model, index);
    if (constant.tag < CVET_TAG_MethodHandle)
        return;
    bool is_call = constant.tag == CVET_TAG_InvokeDynamic;
    uint32_t bits = is_call ? (uint32_t)model->this_class << 16 | constant.second
                            : cvet_model_constant_at(model, model->this_class).first;
    uint16_t plain = cvet_pool_number(model, is_call ? CVET_TAG_Methodref : CVET_TAG_String, bits);
    model->pool.items[index] = model->pool.items[plain];
}

bool cvet_downgrade(cvet_mutation *m)
{
    static const uint16_t versions[] = {50, 50, 50, 50, 49, 49, 49, 49, 48, 47, 46, 45};
    cvet_model *model = m->model;
    if (model->major_version <= LAST_WITH_INFERENCE)
        return false;
    model->major_version = CVET_PICK(m->choices, versions);
    for (size_t i = 1; i < model->pool.count; i++)
        downgrade_constant(model, i);
    for (size_t i = 0; i < model->methods.count; i++) {
        cvet_model_member *method = &model->methods.items[i];
        cvet_model_code *code = cvet_code_of(method);
        if (!code)
            continue;
        downgrade_calls(model, code);
        /* An old interface has no code but its initializer. */
        if (!cvet_equal(cvet_model_utf8_at(model, method->name_index), CVET_LITERAL("<clinit>")))
            model->access_flags &= (uint16_t) ~(CVET_ACC_INTERFACE | CVET_ACC_ANNOTATION);
    }
    return true;
}

static bool change_version(cvet_mutation *m)
{
    static const uint16_t minors[] = {1, 2, 3, UINT16_MAX};
    if (cvet_chance(m->choices, 15))
        m->model->minor_version = CVET_PICK(m->choices, minors);
    else
        m->model->major_version =
            (uint16_t)cvet_between(m->choices, CVET_OLDEST_VERSION - 1, CVET_NEWEST_VERSION + 1);
    return true;
}

static void change_flags(cvet_mutation *m, uint16_t *flags)
{
    static const uint16_t visibilities[] = {0, CVET_ACC_PUBLIC, CVET_ACC_PROTECTED,
                                            CVET_ACC_PRIVATE};
    uint32_t share = cvet_below(m->choices, 100);
    if (share < 30)
        *flags = (uint16_t)((*flags & ~VISIBILITY) | CVET_PICK(m->choices, visibilities));
    else
        *flags ^= (uint16_t)(share < 45 ? CVET_ACC_FINAL : 1 << cvet_below(m->choices, 16));
}

static bool change_class_flags(cvet_mutation *m)
{
    change_flags(m, &m->model->access_flags);
    if (cvet_chance(m->choices, 15))
        m->model->access_flags ^= CVET_ACC_INTERFACE | CVET_ACC_ABSTRACT | CVET_ACC_SUPER;
    return true;
}

static cvet_model_members *some_members(cvet_mutation *m)
{
    return cvet_chance(m->choices, 30) ? &m->model->fields : &m->model->methods;
}

static cvet_model_member *some_member(cvet_mutation *m)
{
    cvet_model_members *members = some_members(m);
    return CVET_SOME_ITEM(m, members);
}

static bool change_member_flags(cvet_mutation *m)
{
    cvet_model_member *member = some_member(m);
    if (member)
        change_flags(m, &member->access_flags);
    return member != NULL;
}

static bool change_member(cvet_mutation *m)
{
    cvet_model_member *member = some_member(m);
    if (!member)
        return false;
    uint32_t share = cvet_below(m->choices, 100);
    if (share < 35)
        member->name_index = cvet_other_name(m, member->name_index);
    else if (share < 40)
        member->name_index = cvet_other_constant(m, member->name_index);
    else if (share < 45)
        member->descriptor_index = cvet_other_constant(m, member->descriptor_index);
    else
        member->descriptor_index = cvet_other_descriptor(m, member->descriptor_index);
    return true;
}

static bool rearrange_members(cvet_mutation *m)
{
    cvet_model_members *members = some_members(m);
    return CVET_REARRANGE(m, members);
}

static bool change_superclass(cvet_mutation *m)
{
    m->model->super_class = cvet_chance(m->choices, 90)
                                ? cvet_some_class_constant(m)
                                : cvet_other_constant(m, m->model->super_class);
    return true;
}

static bool change_interfaces(cvet_mutation *m)
{
    cvet_model *model = m->model;
    if (cvet_chance(m->choices, 50))
        return CVET_REARRANGE(m, &model->interfaces);
    return CVET_APPEND(model->arena, &model->interfaces, cvet_some_class_constant(m));
}

static bool change_identity(cvet_mutation *m)
{
    m->model->this_class = cvet_other_constant(m, m->model->this_class);
    return true;
}

const cvet_edit cvet_declaration_edits[] = {
    {6, cvet_downgrade, "downgrade the version"},
    {10, change_version, "change the version"},
    {12, change_class_flags, "change the class's flags"},
    {32, change_member_flags, "change a member's flags"},
    {22, change_member, "change a member's name or descriptor"},
    {6, rearrange_members, "drop, repeat or move a member"},
    {10, change_superclass, "change the superclass"},
    {8, change_interfaces, "change the interfaces"},
    {1, change_identity, "change this_class"},
    {0},
};
