/* Classes, members and attributes. */
#include "tests/support/assembler_state.h"

#include <stdlib.h>

static uint16_t take_flags(cvet_assembler *a)
{
    static const struct {
        const char *keyword;
        uint16_t flag;
    } flags[] = {
        {"public", CVET_ACC_PUBLIC},       {"private", CVET_ACC_PRIVATE},
        {"protected", CVET_ACC_PROTECTED}, {"static", CVET_ACC_STATIC},
        {"final", CVET_ACC_FINAL},         {"super", CVET_ACC_SUPER},
        {"volatile", CVET_ACC_VOLATILE},   {"synchronized", CVET_ACC_SYNCHRONIZED},
        {"bridge", CVET_ACC_BRIDGE},       {"transient", CVET_ACC_TRANSIENT},
        {"varargs", CVET_ACC_VARARGS},     {"native", CVET_ACC_NATIVE},
        {"interface", CVET_ACC_INTERFACE}, {"abstract", CVET_ACC_ABSTRACT},
        {"strict", CVET_ACC_STRICT},       {"synthetic", CVET_ACC_SYNTHETIC},
        {"enum", CVET_ACC_ENUM},           {"annotation", CVET_ACC_ANNOTATION},
        {"module", CVET_ACC_MODULE},
    };
    uint16_t taken = 0;
    for (size_t before = SIZE_MAX; before != a->next_word;) {
        before = a->next_word;
        if (strncmp(cvet_asm_peek(a), "0x", 2) == 0)
            taken |= (uint16_t)cvet_asm_take_number(a);
        for (size_t i = 0; i < sizeof flags / sizeof *flags; i++)
            if (cvet_asm_accept(a, flags[i].keyword))
                taken |= flags[i].flag;
    }
    return taken;
}

static void end_class(cvet_assembler *a)
{
    cvet_asm_class *current = &a->current;
    cvet_asm_end_method(a);
    if (current->scope == 0)
        return;
    cvet_bytes file;
    if (cvet_write_model(&current->model, &file) != CVET_OK)
        cvet_asm_fail(a, "class %s is too large", current->result.name);
    cvet_buffer out = {.arena = a->arena};
    cvet_put_bytes(&out, file);
    for (size_t i = 0; i < current->patches.count; i++) {
        cvet_asm_patch patch = current->patches.items[i];
        for (size_t j = 0; j < patch.bytes.size; j++)
            cvet_patch(&out, patch.offset + j, 1, patch.bytes.data[j]);
    }
    out.count -= current->cut < out.count ? current->cut : out.count;
    current->result.bytes = cvet_buffer_bytes(&out);
    (void)CVET_APPEND(a->arena, &a->result.classes, current->result);
    *current = (cvet_asm_class){0};
}

static cvet_model *begin_class(cvet_assembler *a, uint16_t flags)
{
    end_class(a);
    cvet_model *model = &a->current.model;
    cvet_init_model(model, a->arena, a->major_version);
    model->minor_version = a->minor_version;
    model->access_flags = flags;
    a->current.scope = ++a->scope_count;
    a->current.attributes = &model->attributes;
    a->current.result.name = "T";
    return model;
}

static uint16_t object_class(cvet_model *model)
{
    return cvet_pool_class(model, CVET_LITERAL("java/lang/Object"));
}

static void begin_implied_class(cvet_assembler *a)
{
    cvet_model *model = begin_class(a, CVET_ACC_PUBLIC);
    model->this_class = cvet_pool_class(model, CVET_LITERAL("T"));
    model->super_class = object_class(model);
}

static void declare_class(cvet_assembler *a, uint16_t flags)
{
    cvet_model *model = begin_class(a, flags | take_flags(a));
    if (cvet_asm_more(a) && *cvet_asm_peek(a) != '#')
        a->current.result.name = a->words.items[a->next_word].text;
    model->this_class = cvet_asm_take_constant(a, CVET_TAG_Class);
    model->super_class = cvet_asm_accept(a, "extends") ? cvet_asm_take_constant(a, CVET_TAG_Class)
                                                       : object_class(model);
    if (!cvet_asm_accept(a, "implements"))
        return;
    while (cvet_asm_more(a)) {
        uint16_t interface = cvet_asm_take_constant(a, CVET_TAG_Class);
        (void)CVET_APPEND(a->arena, &model->interfaces, interface);
    }
}

static void set_version(cvet_assembler *a)
{
    char *end;
    a->major_version = (uint16_t)strtoul(cvet_asm_take(a).text, &end, 10);
    a->minor_version = *end == '.' ? (uint16_t)strtoul(end + 1, &end, 10) : 0;
    if (*end)
        cvet_asm_fail(a, "expected MAJOR or MAJOR.MINOR");
}

static cvet_model_member *member(cvet_assembler *a, cvet_model_members *members)
{
    cvet_asm_end_method(a);
    a->scope_count++;
    cvet_model_member added = {.access_flags = take_flags(a)};
    added.name_index = cvet_asm_take_constant(a, CVET_TAG_Utf8);
    added.descriptor_index = cvet_asm_take_constant(a, CVET_TAG_Utf8);
    a->current.last_listed = NULL;
    if (!CVET_APPEND(a->arena, members, added))
        return NULL;
    a->current.attributes = &members->items[members->count - 1].attributes;
    return &members->items[members->count - 1];
}

static void field(cvet_assembler *a)
{
    member(a, &a->current.model.fields);
}

static void method(cvet_assembler *a)
{
    cvet_model_member *added = member(a, &a->current.model.methods);
    a->method.member = added;
}

static void add_attribute(cvet_assembler *a, cvet_model_attributes *attributes)
{
    /* Module is both an attribute and a tag. */
    cvet_model_attribute added = {
        .name_index = cvet_asm_accept(a, "Module")
                          ? cvet_pool_utf8(&a->current.model, CVET_LITERAL("Module"))
                          : cvet_asm_take_constant(a, CVET_TAG_Utf8)};
    added.body = cvet_asm_take_values(a);
    if (CVET_APPEND(a->arena, attributes, added))
        a->current.last_listed = attributes;
}

static void attribute(cvet_assembler *a)
{
    add_attribute(a, a->current.attributes);
}

static void code_attribute(cvet_assembler *a)
{
    if (cvet_asm_code(a))
        add_attribute(a, &a->method.code->attributes);
}

static void length_error(cvet_assembler *a)
{
    cvet_model_attributes *listed = a->current.last_listed;
    if (listed && listed->count)
        listed->items[listed->count - 1].length_error = (int32_t)cvet_asm_take_number(a);
    else
        cvet_asm_fail(a, "length_error follows an attribute or code");
}

static void constant(cvet_assembler *a)
{
    const char *name = *cvet_asm_peek(a) == '#' ? cvet_asm_take(a).text : NULL;
    uint16_t index = cvet_asm_append_constant(a);
    if (name)
        cvet_asm_define(a, name, a->current.scope, index);
}

static void trailing(cvet_assembler *a)
{
    a->current.model.trailing = cvet_asm_take_values(a);
}

static void patch(cvet_assembler *a)
{
    cvet_asm_patch added = {.offset = (size_t)cvet_asm_take_number(a)};
    added.bytes = cvet_asm_take_values(a);
    (void)CVET_APPEND(a->arena, &a->current.patches, added);
}

static void cut(cvet_assembler *a)
{
    a->current.cut = (size_t)cvet_asm_take_number(a);
}

static void filed(cvet_assembler *a)
{
    a->current.result.name = cvet_asm_take(a).text;
}

static void statement_in_class(cvet_assembler *a)
{
    static const struct {
        const char *keyword;
        void (*read)(cvet_assembler *);
    } statements[] = {
        {"field", field},
        {"method", method},
        {"attribute", attribute},
        {"code_attribute", code_attribute},
        {"length_error", length_error},
        {"constant", constant},
        {"trailing", trailing},
        {"patch", patch},
        {"cut", cut},
        {"filed", filed},
    };
    if (a->current.scope == 0)
        begin_implied_class(a);
    for (size_t i = 0; i < sizeof statements / sizeof *statements; i++) {
        if (cvet_asm_accept(a, statements[i].keyword)) {
            statements[i].read(a);
            return;
        }
    }
    if (!cvet_asm_code_statement(a))
        cvet_asm_fail(a, "'%s' starts no statement", cvet_asm_take(a).text);
}

static void assemble_line(cvet_assembler *a, cvet_bytes line)
{
    cvet_asm_split_line(a, line);
    for (; a->next_word < a->words.count && !a->result.error; a->next_word++) {
        if (cvet_asm_accept(a, "version"))
            set_version(a);
        else if (cvet_asm_accept(a, "class"))
            declare_class(a, 0);
        else if (cvet_asm_accept(a, "interface"))
            declare_class(a, CVET_ACC_INTERFACE | CVET_ACC_ABSTRACT);
        else if (cvet_asm_more(a))
            statement_in_class(a);
        if (cvet_asm_more(a))
            cvet_asm_fail(a, "'%s' is left over", cvet_asm_take(a).text);
    }
}

static void assemble_pass(cvet_assembler *a, cvet_bytes source)
{
    for (size_t start = 0, end; start < source.size && !a->result.error; start = end + 1) {
        for (end = start; end < source.size && source.data[end] != '\n';)
            end++;
        a->line++;
        assemble_line(a, cvet_slice(source, start, end));
    }
    if (a->scope_count == 0)
        begin_implied_class(a);
    end_class(a);
    if (a->arena->exhausted)
        cvet_asm_fail(a, "out of memory");
}

cvet_assembly cvet_assemble(cvet_arena *arena, cvet_bytes source, uint16_t version)
{
    cvet_assembler first = {.arena = arena, .major_version = version, .is_first_pass = true};
    assemble_pass(&first, source);
    if (first.result.error)
        return first.result;
    cvet_assembler second = {.arena = arena, .major_version = version, .symbols = first.symbols};
    assemble_pass(&second, source);
    second.result.here = -1;
    for (size_t i = second.symbols.count; i-- > 0;)
        if (strcmp(second.symbols.items[i].name, "here") == 0)
            second.result.here = (int32_t)second.symbols.items[i].value;
    return second.result;
}
