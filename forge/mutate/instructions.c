/* Edits of instructions. Offsets, frames and tables follow when the listing is assembled. */
#include "forge/mutate/mutation.h"

/* The listing ends in a label, which is never picked. */
static size_t some_position(cvet_mutation *m)
{
    return cvet_below(m->choices, m->listing.ops.count - 1);
}

static cvet_op *some_op(cvet_mutation *m)
{
    return &m->listing.ops.items[some_position(m)];
}

static cvet_op *some_op_with(cvet_mutation *m, cvet_operands first, cvet_operands last)
{
    size_t count = m->listing.ops.count;
    cvet_op *found = NULL;
    for (size_t i = 0, seen = 0; i < count; i++) {
        cvet_op *op = &m->listing.ops.items[i];
        cvet_operands operands = cvet_opcodes[op->opcode].operands;
        if (operands >= first && operands <= last && cvet_below(m->choices, ++seen) == 0)
            found = op;
    }
    return found;
}

int32_t cvet_some_label(cvet_mutation *m)
{
    uint32_t share = cvet_below(m->choices, 100);
    const cvet_map_frame *frame = CVET_SOME_ITEM(m, &m->listing.frames);
    if (share < 5)
        return cvet_between(m->choices, -1, m->listing.label_count);
    if (share < 8)
        return share == 5 ? 0 : m->listing.label_count - 1;
    return frame && share < 55 ? frame->label : some_op(m)->label;
}

static uint8_t some_opcode(cvet_mutation *m)
{
    uint8_t opcode = (uint8_t)cvet_below(m->choices, CVET_OP_jsr_w + 1);
    return cvet_opcodes[opcode].length ? opcode : CVET_OP_invokespecial;
}

static cvet_tag tag_for(uint8_t opcode)
{
    switch (cvet_opcodes[opcode].effect) {
    case CVET_EFFECT_FIELD:
        return CVET_TAG_Fieldref;
    case CVET_EFFECT_INVOKE:
        return opcode == CVET_OP_invokeinterface ? CVET_TAG_InterfaceMethodref : CVET_TAG_Methodref;
    default:
        return opcode == CVET_OP_ldc2_w ? CVET_TAG_Long : CVET_TAG_Class;
    }
}

/* With operands that pass the static checks more often than not. */
static cvet_op made_up_op(cvet_mutation *m, uint8_t opcode)
{
    cvet_op op = {.label = CVET_NO_LABEL, .opcode = opcode};
    cvet_operands operands = cvet_opcodes[opcode].operands;
    op.second_operand = operands != CVET_OPERANDS_DYNAMIC_CALL;
    if (operands >= CVET_OPERANDS_BRANCH)
        op.operand = cvet_some_label(m);
    else if (operands >= CVET_OPERANDS_NARROW_CONSTANT)
        op.operand = cvet_some_constant(m, tag_for(opcode));
    else if (operands == CVET_OPERANDS_ARRAY_TYPE)
        op.operand = cvet_between(m->choices, 3, 12);
    else
        op.operand = cvet_between(m->choices, 0, m->code->max_locals);
    return op;
}

static void replace(cvet_op *op, cvet_op replacement)
{
    replacement.label = op->label;
    *op = replacement;
}

static bool replace_instruction(cvet_mutation *m)
{
    cvet_op *op = some_op(m);
    replace(op, cvet_chance(m->choices, 40) ? *some_op(m) : made_up_op(m, some_opcode(m)));
    return true;
}

static bool swap_opcode(cvet_mutation *m)
{
    cvet_op *op = some_op(m);
    const cvet_opcode_info *old = &cvet_opcodes[op->opcode];
    bool keeps_effect = cvet_chance(m->choices, 75);
    uint8_t opcode = op->opcode;
    for (size_t candidate = 0, seen = 0; candidate <= CVET_OP_jsr_w; candidate++) {
        const cvet_opcode_info *info = &cvet_opcodes[candidate];
        if (info != old && info->operands == old->operands
            && (!keeps_effect || info->effect == old->effect)
            && cvet_below(m->choices, ++seen) == 0)
            opcode = (uint8_t)candidate;
    }
    op->opcode = opcode;
    return &cvet_opcodes[opcode] != old;
}

/* The long form of a load or store whose opcode implies its local. */
static void spell_out_local(cvet_op *op)
{
    if (cvet_opcodes[op->opcode].length != 1)
        return;
    bool loads = op->opcode < CVET_OP_istore_0;
    op->opcode = (uint8_t)(loads ? CVET_OP_iload + (op->opcode - CVET_OP_iload_0) / 4
                                 : CVET_OP_istore + (op->opcode - CVET_OP_istore_0) / 4);
}

static bool change_local(cvet_mutation *m)
{
    cvet_op *op = some_op_with(m, CVET_OPERANDS_LOCAL_0, CVET_OPERANDS_INCREMENT);
    if (!op)
        return false;
    spell_out_local(op);
    op->is_wide |= cvet_chance(m->choices, 25);
    if (cvet_chance(m->choices, 50))
        op->operand = cvet_nudge(m->choices, op->operand);
    else
        op->operand = (int32_t)cvet_below(m->choices, m->code->max_locals);
    return true;
}

static bool change_immediate(cvet_mutation *m)
{
    cvet_op *op = cvet_chance(m->choices, 50)
                      ? some_op_with(m, CVET_OPERANDS_BYTE, CVET_OPERANDS_ARRAY_TYPE)
                      : some_op_with(m, CVET_OPERANDS_MULTI_ARRAY, CVET_OPERANDS_DYNAMIC_CALL);
    if (!op)
        return false;
    int32_t *number = cvet_opcodes[op->opcode].length > 3 ? &op->second_operand : &op->operand;
    if (cvet_opcodes[op->opcode].length == 5 && cvet_chance(m->choices, 25))
        op->filler = 1;
    else
        *number = cvet_nudge(m->choices, *number);
    return true;
}

static bool change_constant(cvet_mutation *m)
{
    cvet_op *op = some_op_with(m, CVET_OPERANDS_NARROW_CONSTANT, CVET_OPERANDS_DYNAMIC_CALL);
    if (!op)
        return false;
    uint16_t index = (uint16_t)op->operand;
    op->operand = cvet_chance(m->choices, 65) ? cvet_other_reference(m, index)
                                              : cvet_other_constant(m, index);
    if (op->opcode == CVET_OP_ldc && op->operand > UINT8_MAX)
        op->opcode = CVET_OP_ldc_w;
    return true;
}

static bool change_branch(cvet_mutation *m)
{
    static const uint8_t jumps[] = {CVET_OP_goto, CVET_OP_goto_w, CVET_OP_jsr, CVET_OP_jsr_w};
    cvet_op *op = some_op_with(m, CVET_OPERANDS_BRANCH, CVET_OPERANDS_LOOKUP_SWITCH);
    if (op && cvet_chance(m->choices, 15))
        op->opcode = CVET_PICK(m->choices, jumps);
    else if (op)
        op->operand = cvet_some_label(m);
    return op != NULL;
}

static bool change_switch(cvet_mutation *m)
{
    cvet_op *op = some_op_with(m, CVET_OPERANDS_TABLE_SWITCH, CVET_OPERANDS_LOOKUP_SWITCH);
    if (!op || op->second_operand == 0)
        return false;
    int32_t at = cvet_between(m->choices, 0, op->second_operand - 1);
    switch (cvet_below(m->choices, 5)) {
    case 0:
        op->cases[at].key = cvet_nudge(m->choices, op->cases[at].key);
        break;
    case 1:
        op->cases[at].jump = cvet_some_label(m);
        break;
    case 2:
        op->second_operand = at;
        break;
    case 3:
        op->filler = 1;
        break;
    default:
        op->opcode ^= CVET_OP_tableswitch ^ CVET_OP_lookupswitch;
    }
    return true;
}

/* Jumps to the instruction at that place then go either to the new ones or past them. */
static bool insert(cvet_mutation *m, const cvet_op *ops, size_t count)
{
    size_t at = cvet_below(m->choices, m->listing.ops.count);
    if (!CVET_RESERVE(m->model->arena, &m->listing.ops, count))
        return false;
    cvet_op *place = &m->listing.ops.items[at];
    memmove(place + count, place, (m->listing.ops.count - at) * sizeof *place);
    m->listing.ops.count += count;
    for (size_t i = 0; i < count; i++) {
        place[i] = ops[i];
        place[i].label = CVET_NO_LABEL;
    }
    if (cvet_chance(m->choices, 70)) {
        place->label = place[count].label;
        place[count].label = CVET_NO_LABEL;
    }
    if (m->code->max_stack < UINT16_MAX - 2 && cvet_chance(m->choices, 70))
        m->code->max_stack += 2;
    return true;
}

static bool insert_instruction(cvet_mutation *m)
{
    cvet_op op = cvet_chance(m->choices, 40) ? *some_op(m) : made_up_op(m, some_opcode(m));
    return insert(m, &op, 1);
}

/* Each leaves the stack as deep as it was, so whether it is valid turns on types alone. */
static bool insert_pair(cvet_mutation *m)
{
    static const uint8_t pairs[][2] = {
        {CVET_OP_nop, CVET_OP_nop},         {CVET_OP_nop, CVET_OP_checkcast},
        {CVET_OP_nop, CVET_OP_swap},        {CVET_OP_nop, CVET_OP_iinc},
        {CVET_OP_dup, CVET_OP_pop},         {CVET_OP_dup2, CVET_OP_pop2},
        {CVET_OP_dup, CVET_OP_astore},      {CVET_OP_dup, CVET_OP_monitorenter},
        {CVET_OP_dup, CVET_OP_ifnull},      {CVET_OP_pop, CVET_OP_aconst_null},
        {CVET_OP_pop, CVET_OP_aload},       {CVET_OP_aconst_null, CVET_OP_astore},
        {CVET_OP_iconst_0, CVET_OP_istore}, {CVET_OP_lconst_0, CVET_OP_lstore},
        {CVET_OP_iconst_0, CVET_OP_ifeq},   {CVET_OP_iconst_0, CVET_OP_ifne},
        {CVET_OP_aload, CVET_OP_pop},       {CVET_OP_aload, CVET_OP_astore},
        {CVET_OP_iload, CVET_OP_pop},       {CVET_OP_new, CVET_OP_astore},
    };
    const uint8_t *pair = CVET_PICK(m->choices, pairs);
    cvet_op ops[2];
    ops[0] = made_up_op(m, pair[0]);
    ops[1] = made_up_op(m, pair[1]);
    return insert(m, ops, 2);
}

static bool delete_instructions(cvet_mutation *m)
{
    size_t at = some_position(m);
    size_t end = at + (cvet_chance(m->choices, 70) ? 1 : 2 + cvet_below(m->choices, 3));
    for (; at < end && at < m->listing.ops.count; at++)
        m->listing.ops.items[at].opcode = CVET_NO_OPCODE;
    return true;
}

static bool swap_instructions(cvet_mutation *m)
{
    cvet_op *one = some_op(m);
    cvet_op *other = cvet_chance(m->choices, 75) ? one + 1 : some_op(m);
    cvet_op held = *one;
    replace(one, *other);
    replace(other, held);
    return true;
}

const cvet_edit cvet_instruction_edits[] = {
    {14, swap_opcode, "swap an opcode"},
    {5, replace_instruction, "replace an instruction"},
    {10, change_local, "change a local"},
    {5, change_immediate, "change a number"},
    {28, change_constant, "change a constant operand"},
    {14, change_branch, "change a branch"},
    {8, change_switch, "change a switch"},
    {5, insert_instruction, "insert an instruction"},
    {18, insert_pair, "insert two instructions"},
    {5, delete_instructions, "delete instructions"},
    {6, swap_instructions, "swap two instructions"},
    {0},
};
