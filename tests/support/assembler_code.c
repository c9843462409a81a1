/* Instructions, labels, handlers and frames. */
#include "classvet/bytecode.h"
#include "tests/support/assembler_state.h"

enum {
    ROOMY = 16, /* the default max_stack and max_locals */
    FULL_FRAME = 255,
    ITEM_OBJECT = 7,
    ITEM_UNINITIALIZED = 8,
    FIRST_ARRAY_TYPE = 4,
};

cvet_model_code *cvet_asm_code(cvet_assembler *a)
{
    cvet_asm_method *method = &a->method;
    if (!method->code && method->member) {
        method->code = cvet_add_code(&a->current.model, method->member);
        a->current.last_listed = &method->member->attributes;
        if (method->code)
            method->code->max_stack = method->code->max_locals = ROOMY;
    }
    if (!method->code)
        cvet_asm_fail(a, "code belongs in a method");
    return method->code;
}

void cvet_asm_end_method(cvet_assembler *a)
{
    cvet_asm_method *method = &a->method;
    if (method->code)
        method->code->bytes = cvet_buffer_bytes(&method->bytes);
    if (method->code && method->frame_count) {
        cvet_patch(&method->frames, 0, 2, method->frame_count);
        cvet_add_attribute(&a->current.model, &method->code->attributes,
                           CVET_LITERAL("StackMapTable"), cvet_buffer_bytes(&method->frames));
    }
    *method = (cvet_asm_method){.bytes.arena = a->arena, .frames.arena = a->arena};
}

/* The position of the next word among `names`, which it takes; or -1. */
static int take_one_of(cvet_assembler *a, const char *const *names)
{
    for (int i = 0; names[i]; i++)
        if (cvet_asm_accept(a, names[i]))
            return i;
    return -1;
}

static void put_type(cvet_assembler *a, cvet_buffer *out)
{
    static const char *const items[] = {"top",  "int",  "float", "double",
                                        "long", "null", "this",  NULL};
    int item = take_one_of(a, items);
    if (item >= 0) {
        CVET_PUT_U1(out, item);
    } else if (strncmp(cvet_asm_peek(a), "new@", 4) == 0) {
        CVET_PUT_U1(out, ITEM_UNINITIALIZED);
        CVET_PUT_U2(out, cvet_asm_evaluate(a, cvet_asm_take(a).text + 4));
    } else {
        CVET_PUT_U1(out, ITEM_OBJECT);
        CVET_PUT_U2(out, cvet_asm_take_constant(a, CVET_TAG_Class));
    }
}

static void put_types(cvet_assembler *a, cvet_buffer *out)
{
    size_t start = out->count;
    size_t count = 0;
    CVET_PUT_U2(out, 0);
    for (; cvet_asm_more(a) && !cvet_asm_accept(a, "stack"); count++)
        put_type(a, out);
    cvet_patch(out, start, 2, count);
}

static void frame(cvet_assembler *a)
{
    cvet_asm_method *method = &a->method;
    int64_t pc = cvet_asm_accept(a, "at") ? cvet_asm_take_number(a) : (int64_t)method->bytes.count;
    if (pc < method->next_frame_pc && !a->is_first_pass)
        cvet_asm_fail(a, "frames must rise");
    if (method->frame_count++ == 0)
        CVET_PUT_U2(&method->frames, 0);
    CVET_PUT_U1(&method->frames, FULL_FRAME);
    CVET_PUT_U2(&method->frames, pc - method->next_frame_pc);
    method->next_frame_pc = (uint32_t)pc + 1;
    put_types(a, &method->frames);
    put_types(a, &method->frames);
}

static void handler(cvet_assembler *a)
{
    cvet_handler added = {.start_pc = (uint16_t)cvet_asm_take_number(a)};
    added.end_pc = (uint16_t)cvet_asm_take_number(a);
    added.handler_pc = (uint16_t)cvet_asm_take_number(a);
    added.catch_type = cvet_asm_more(a) ? cvet_asm_take_constant(a, CVET_TAG_Class) : 0;
    (void)CVET_APPEND(a->arena, &a->method.code->handlers, added);
}

static void max_stack(cvet_assembler *a)
{
    a->method.code->max_stack = (uint16_t)cvet_asm_take_number(a);
}

static void max_locals(cvet_assembler *a)
{
    a->method.code->max_locals = (uint16_t)cvet_asm_take_number(a);
}

static void padding(cvet_assembler *a)
{
    a->method.padding = (uint8_t)cvet_asm_take_number(a);
}

static void raw_bytes(cvet_assembler *a)
{
    cvet_put_bytes(&a->method.bytes, cvet_asm_take_values(a));
}

static void put_switch(cvet_assembler *a, int64_t pc, bool is_table)
{
    cvet_buffer cases = {.arena = a->arena};
    int64_t low = is_table ? cvet_asm_take_number(a) : 0;
    int64_t count = 0;
    for (; cvet_asm_more(a) && !cvet_asm_accept(a, "default"); count++) {
        if (!is_table)
            CVET_PUT_U4(&cases, cvet_asm_take_number(a));
        CVET_PUT_U4(&cases, cvet_asm_take_number(a) - pc);
    }
    cvet_buffer *out = &a->method.bytes;
    for (int64_t at = pc + 1; at % 4 != 0; at++)
        CVET_PUT_U1(out, a->method.padding);
    CVET_PUT_U4(out, cvet_asm_take_number(a) - pc);
    if (is_table)
        CVET_PUT_U4(out, low);
    CVET_PUT_U4(out, is_table ? low + count - 1 : count);
    cvet_put_bytes(out, cvet_buffer_bytes(&cases));
}

/* With the receiver. The descriptor may be malformed. */
static int64_t argument_slots(const cvet_model *model, uint16_t reference)
{
    cvet_constant name_and_type =
        cvet_model_constant_at(model, cvet_model_constant_at(model, reference).second);
    cvet_bytes descriptor = cvet_model_utf8_at(model, name_and_type.second);
    int64_t slots = 1;
    for (size_t i = 1; i < descriptor.size && descriptor.data[i] != ')'; i++) {
        uint8_t letter = descriptor.data[i];
        bool is_wide = (letter == 'J' || letter == 'D') && descriptor.data[i - 1] != '[';
        slots += (letter != '[') + is_wide;
        while (letter == 'L' && i + 1 < descriptor.size && descriptor.data[i] != ';')
            i++;
    }
    return slots;
}

static cvet_tag usual_tag(const cvet_opcode_info *info)
{
    if (info->operands == CVET_OPERANDS_INTERFACE_CALL)
        return CVET_TAG_InterfaceMethodref;
    if (info->operands == CVET_OPERANDS_DYNAMIC_CALL)
        return CVET_TAG_InvokeDynamic;
    if (info->effect == CVET_EFFECT_INVOKE)
        return CVET_TAG_Methodref;
    if (info->effect == CVET_EFFECT_FIELD)
        return CVET_TAG_Fieldref;
    return info->effect == CVET_EFFECT_CONSTANT ? CVET_TAG_None : CVET_TAG_Class;
}

static int64_t take_number_or(cvet_assembler *a, int64_t otherwise)
{
    return cvet_asm_more(a) ? cvet_asm_take_number(a) : otherwise;
}

static void put_constant_operands(cvet_assembler *a, const cvet_opcode_info *info)
{
    cvet_buffer *out = &a->method.bytes;
    uint16_t index = cvet_asm_take_constant(a, usual_tag(info));
    bool is_narrow = info->operands == CVET_OPERANDS_NARROW_CONSTANT;
    if (is_narrow && index > UINT8_MAX)
        cvet_asm_fail(a, "constant %u needs ldc_w", index);
    cvet_put_number(out, is_narrow ? 1 : 2, index);
    if (info->operands == CVET_OPERANDS_MULTI_ARRAY) {
        CVET_PUT_U1(out, cvet_asm_take_number(a));
    } else if (info->operands == CVET_OPERANDS_INTERFACE_CALL) {
        CVET_PUT_U1(out, take_number_or(a, argument_slots(&a->current.model, index)));
        CVET_PUT_U1(out, take_number_or(a, 0));
    } else if (info->operands == CVET_OPERANDS_DYNAMIC_CALL) {
        CVET_PUT_U2(out, take_number_or(a, 0));
    }
}

static int64_t take_array_type(cvet_assembler *a)
{
    static const char *const types[] = {"boolean", "char", "float", "double", "byte",
                                        "short",   "int",  "long",  NULL};
    int type = take_one_of(a, types);
    return type >= 0 ? FIRST_ARRAY_TYPE + type : cvet_asm_take_number(a);
}

static void put_instruction(cvet_assembler *a, uint8_t opcode, size_t local_width)
{
    const cvet_opcode_info *info = cvet_describe_opcode(opcode);
    cvet_buffer *out = &a->method.bytes;
    int64_t pc = (int64_t)out->count;
    CVET_PUT_U1(out, opcode);
    switch (info->operands) {
    case CVET_OPERANDS_LOCAL:
    case CVET_OPERANDS_INCREMENT:
        for (int i = 1; i < info->length; i++)
            cvet_put_number(out, local_width, (uint64_t)cvet_asm_take_number(a));
        break;
    case CVET_OPERANDS_BYTE:
    case CVET_OPERANDS_SHORT:
        cvet_put_number(out, info->length - 1U, (uint64_t)cvet_asm_take_number(a));
        break;
    case CVET_OPERANDS_ARRAY_TYPE:
        CVET_PUT_U1(out, take_array_type(a));
        break;
    case CVET_OPERANDS_BRANCH:
    case CVET_OPERANDS_FAR_BRANCH:
        cvet_put_number(out, info->length - 1U, (uint64_t)(cvet_asm_take_number(a) - pc));
        break;
    case CVET_OPERANDS_TABLE_SWITCH:
    case CVET_OPERANDS_LOOKUP_SWITCH:
        put_switch(a, pc, opcode == CVET_OP_tableswitch);
        break;
    default:
        if (info->length > 1)
            put_constant_operands(a, info);
    }
}

/* The opcode that the next word names, which it takes; or -1. */
static int take_opcode(cvet_assembler *a)
{
    for (int opcode = 0; opcode <= UINT8_MAX; opcode++) {
        const char *mnemonic = cvet_describe_opcode((uint8_t)opcode)->mnemonic;
        if (mnemonic && cvet_asm_accept(a, mnemonic))
            return opcode;
    }
    return -1;
}

static bool instruction(cvet_assembler *a)
{
    int opcode = take_opcode(a);
    if (opcode < 0 || !cvet_asm_code(a))
        return false;
    put_instruction(a, (uint8_t)opcode, 1);
    if (opcode == CVET_OP_wide && (opcode = take_opcode(a)) >= 0)
        put_instruction(a, (uint8_t)opcode, 2);
    return true;
}

bool cvet_asm_code_statement(cvet_assembler *a)
{
    static const struct {
        const char *keyword;
        void (*read)(cvet_assembler *);
    } statements[] = {
        {"frame", frame},           {"catch", handler},   {"max_stack", max_stack},
        {"max_locals", max_locals}, {"padding", padding}, {"bytes", raw_bytes},
    };
    while (cvet_ends_with(cvet_bytes_of(cvet_asm_peek(a)), CVET_LITERAL(":"))) {
        cvet_asm_word label = cvet_asm_take(a);
        ((char *)label.text)[label.size - 1] = '\0';
        cvet_asm_define(a, label.text, a->scope_count, (uint32_t)a->method.bytes.count);
    }
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        if (cvet_asm_accept(a, statements[i].keyword) && cvet_asm_code(a)) {
            statements[i].read(a);
            return true;
        }
    }
    return !cvet_asm_more(a) || instruction(a);
}
