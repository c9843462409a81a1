#include "forge/listing.h"

#include "parser/reader.h"

static bool has_target(uint8_t opcode)
{
    uint8_t flow = cvet_opcodes[opcode].flow;
    return flow != CVET_FLOW_NEXT && flow != CVET_FLOW_END;
}

/* Wraps round, as a jump read from a file may be anything. */
static int32_t add_pc(int32_t jump, uint32_t pc)
{
    return (int32_t)((uint32_t)jump + pc);
}

static bool list_instruction(cvet_arena *arena, const cvet_instruction *from, cvet_listing *listing)
{
    cvet_op op = {.label = (int32_t)from->pc,
                  .opcode = from->opcode,
                  .is_wide = from->is_wide,
                  .operand = add_pc(from->operand, has_target(from->opcode) ? from->pc : 0),
                  .second_operand = from->second_operand};
    if (cvet_opcodes[op.opcode].flow == CVET_FLOW_SWITCH) {
        op.cases = CVET_NEW(arena, cvet_switch_case, (size_t)op.second_operand);
        if (!op.cases)
            return false;
        for (int32_t i = 0; i < op.second_operand; i++) {
            op.cases[i] = cvet_switch_case_at(from, i);
            op.cases[i].jump = add_pc(op.cases[i].jump, from->pc);
        }
    }
    return CVET_APPEND(arena, &listing->ops, op);
}

static cvet_model_attribute *stack_map_of(const cvet_model *model, const cvet_model_code *code)
{
    return cvet_attribute_named(model, &code->attributes, CVET_LITERAL("StackMapTable"));
}

bool cvet_list_code(const cvet_model *model, const cvet_model_code *code, cvet_listing *listing)
{
    if (code->bytes.size > UINT16_MAX)
        return false;
    int32_t end = (int32_t)code->bytes.size;
    *listing = (cvet_listing){.label_count = end + 1};
    cvet_instruction instruction;
    for (uint32_t pc = 0; pc < code->bytes.size; pc += instruction.length)
        if (!cvet_decode_instruction(code->bytes, pc, &instruction)
            || !list_instruction(model->arena, &instruction, listing))
            return false;
    const cvet_model_attribute *table = stack_map_of(model, code);
    return CVET_APPEND(model->arena, &listing->ops,
                       (cvet_op){.label = end, .opcode = CVET_NO_OPCODE})
           && (!table || cvet_read_map_frames(model->arena, table->body, &listing->frames));
}

static int64_t jump_to(const cvet_listing *listing, int32_t label, size_t pc)
{
    return cvet_pc_of_label(listing, label) - (int64_t)pc;
}

static void put_switch(cvet_buffer *out, const cvet_listing *listing, const cvet_op *op, size_t pc)
{
    for (uint32_t i = cvet_switch_padding((uint32_t)pc); i > 0; i--)
        CVET_PUT_U1(out, op->filler);
    CVET_PUT_U4(out, jump_to(listing, op->operand, pc));
    bool is_table = op->opcode == CVET_OP_tableswitch;
    int64_t low = op->second_operand ? op->cases[0].key : 0;
    if (is_table)
        CVET_PUT_U4(out, low);
    CVET_PUT_U4(out, is_table ? low + op->second_operand - 1 : op->second_operand);
    for (int32_t i = 0; i < op->second_operand; i++) {
        if (!is_table)
            CVET_PUT_U4(out, op->cases[i].key);
        CVET_PUT_U4(out, jump_to(listing, op->cases[i].jump, pc));
    }
}

static void put_op(cvet_buffer *out, const cvet_listing *listing, const cvet_op *op)
{
    const cvet_opcode_info *info = &cvet_opcodes[op->opcode];
    size_t pc = out->count;
    size_t width = op->is_wide ? 2 : 1;
    if (op->is_wide)
        CVET_PUT_U1(out, CVET_OP_wide);
    CVET_PUT_U1(out, op->opcode);
    switch (info->operands) {
    case CVET_OPERANDS_LOCAL:
    case CVET_OPERANDS_INCREMENT:
        cvet_put_number(out, width, (uint64_t)op->operand);
        if (info->operands == CVET_OPERANDS_INCREMENT)
            cvet_put_number(out, width, (uint64_t)op->second_operand);
        break;
    case CVET_OPERANDS_MULTI_ARRAY:
    case CVET_OPERANDS_INTERFACE_CALL:
    case CVET_OPERANDS_DYNAMIC_CALL:
        CVET_PUT_U2(out, op->operand);
        CVET_PUT_U1(out, op->second_operand);
        if (info->operands != CVET_OPERANDS_MULTI_ARRAY)
            CVET_PUT_U1(out, op->filler);
        break;
    case CVET_OPERANDS_TABLE_SWITCH:
    case CVET_OPERANDS_LOOKUP_SWITCH:
        put_switch(out, listing, op, pc);
        break;
    default:
        if (info->length > 1)
            cvet_put_number(out, info->length - 1U,
                            (uint64_t)(has_target(op->opcode) ? jump_to(listing, op->operand, pc)
                                                              : op->operand));
    }
}

static uint16_t relocated(const cvet_listing *listing, uint16_t label)
{
    return (uint16_t)cvet_pc_of_label(listing, label);
}

/* Each row starts with a pc and, in a table of local variables, a length. */
static void relocate_table(cvet_model *model, cvet_model_attribute *table,
                           const cvet_listing *listing)
{
    cvet_bytes name = cvet_model_utf8_at(model, table->name_index);
    bool has_length = cvet_starts_with(name, CVET_LITERAL("LocalVariable"));
    if (!has_length && !cvet_equal(name, CVET_LITERAL("LineNumberTable")))
        return;
    cvet_buffer rows = {.arena = model->arena};
    cvet_put_bytes(&rows, table->body);
    size_t row_size = has_length ? 10 : 4;
    for (size_t at = 2; at + row_size <= rows.count; at += row_size) {
        uint16_t start = cvet_u2(rows.items + at);
        uint16_t end = (uint16_t)(start + cvet_u2(rows.items + at + 2));
        cvet_patch(&rows, at, 2, relocated(listing, start));
        if (has_length)
            cvet_patch(&rows, at + 2, 2,
                       (uint16_t)(relocated(listing, end) - relocated(listing, start)));
    }
    table->body = cvet_buffer_bytes(&rows);
}

static void put_ops(cvet_buffer *out, const cvet_listing *listing, int32_t *pcs)
{
    out->count = 0;
    for (size_t i = 0; i < listing->ops.count; i++) {
        const cvet_op *op = &listing->ops.items[i];
        if (op->label != CVET_NO_LABEL)
            pcs[op->label] = (int32_t)out->count;
        if (op->opcode != CVET_NO_OPCODE)
            put_op(out, listing, op);
    }
}

void cvet_assemble_listing(cvet_model *model, cvet_model_code *code, cvet_listing *listing)
{
    int32_t *pcs = CVET_NEW(model->arena, int32_t, (size_t)listing->label_count);
    if (!pcs)
        return;
    for (int32_t label = 0; label < listing->label_count; label++)
        pcs[label] = CVET_NO_LABEL;
    listing->pcs = pcs;
    cvet_buffer out = {.arena = model->arena};
    put_ops(&out, listing, pcs);
    /* What pointed inside an instruction still does. */
    for (int32_t label = 1; label < listing->label_count; label++)
        if (pcs[label] == CVET_NO_LABEL)
            pcs[label] = pcs[label - 1] + 1;
    put_ops(&out, listing, pcs);
    code->bytes = cvet_buffer_bytes(&out);

    for (size_t i = 0; i < code->handlers.count; i++) {
        cvet_handler *handler = &code->handlers.items[i];
        handler->start_pc = relocated(listing, handler->start_pc);
        handler->end_pc = relocated(listing, handler->end_pc);
        handler->handler_pc = relocated(listing, handler->handler_pc);
    }
    for (size_t i = 0; i < code->attributes.count; i++)
        relocate_table(model, &code->attributes.items[i], listing);
    cvet_bytes frames = cvet_write_map_frames(model->arena, listing);
    cvet_model_attribute *table = stack_map_of(model, code);
    if (table)
        table->body = frames;
    else if (listing->frames.count)
        cvet_add_attribute(model, &code->attributes, CVET_LITERAL("StackMapTable"), frames);
}
