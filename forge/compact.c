#include "forge/compact.h"

#include "forge/listing.h"

/* The class is walked twice: to mark what it uses, then to renumber. */
typedef struct {
    cvet_model *model;
    bool *is_used;
    uint16_t *new_indexes; /* NULL while marking */
    size_t count;
} walk;

static uint16_t visit(const walk *w, uint16_t index)
{
    if (index >= w->count)
        return index;
    w->is_used[index] = true;
    return w->new_indexes ? w->new_indexes[index] : index;
}

static void visit_at(const walk *w, cvet_buffer *bytes, size_t at)
{
    if (at < bytes->count && bytes->count - at >= 2)
        cvet_patch(bytes, at, 2, visit(w, cvet_u2(bytes->items + at)));
}

static void visit_bootstrap_methods(const walk *w, cvet_buffer *body)
{
    for (size_t at = 2; at + 4 <= body->count;) {
        visit_at(w, body, at);
        size_t end = at + 4 + 2 * (size_t)cvet_u2(body->items + at + 2);
        for (at += 4; at < end && at < body->count; at += 2)
            visit_at(w, body, at);
    }
}

static void visit_attribute(const walk *w, cvet_model_attribute *attribute)
{
    /* After `start` bytes, rows of u2s, of which each x is an index. */
    static const struct {
        const char *name;
        size_t start;
        const char *row;
    } layouts[] = {
        {"ConstantValue", 0, "x"},
        {"SourceFile", 0, "x"},
        {"Signature", 0, "x"},
        {"EnclosingMethod", 0, "x"},
        {"NestHost", 0, "x"},
        {"NestMembers", 2, "x"},
        {"PermittedSubclasses", 2, "x"},
        {"Exceptions", 2, "x"},
        {"InnerClasses", 2, "xxx."},
        {"MethodParameters", 1, "x."},
        {"LocalVariableTable", 2, "..xx."},
        {"LocalVariableTypeTable", 2, "..xx."},
    };
    cvet_bytes name = cvet_model_utf8_at(w->model, attribute->name_index);
    cvet_buffer body = {.arena = w->model->arena};
    cvet_put_bytes(&body, attribute->body);
    if (cvet_equal(name, CVET_LITERAL("BootstrapMethods")))
        visit_bootstrap_methods(w, &body);
    for (size_t i = 0; i < CVET_COUNT_OF(layouts); i++) {
        if (!cvet_equal(name, cvet_bytes_of(layouts[i].name)))
            continue;
        for (size_t n = 0; 2 * n < body.count; n++)
            if (layouts[i].row[n % strlen(layouts[i].row)] == 'x')
                visit_at(w, &body, layouts[i].start + 2 * n);
    }
    attribute->body = cvet_buffer_bytes(&body);
    attribute->name_index = visit(w, attribute->name_index);
}

static void visit_types(const walk *w, const cvet_map_types *types)
{
    for (size_t i = 0; i < types->count; i++)
        if (types->items[i].tag == CVET_MAP_OBJECT)
            types->items[i].value = visit(w, types->items[i].value);
}

static void visit_code(const walk *w, cvet_model_code *code)
{
    cvet_listing listing;
    if (cvet_list_code(w->model, code, &listing)) {
        for (cvet_op *op = listing.ops.items; op < listing.ops.items + listing.ops.count; op++) {
            cvet_operands operands = cvet_opcodes[op->opcode].operands;
            if (operands >= CVET_OPERANDS_NARROW_CONSTANT && operands <= CVET_OPERANDS_DYNAMIC_CALL)
                op->operand = visit(w, (uint16_t)op->operand);
        }
        for (size_t i = 0; i < listing.frames.count; i++) {
            visit_types(w, &listing.frames.items[i].locals);
            visit_types(w, &listing.frames.items[i].stack);
        }
        cvet_assemble_listing(w->model, code, &listing);
    }
    for (size_t i = 0; i < code->handlers.count; i++)
        code->handlers.items[i].catch_type = visit(w, code->handlers.items[i].catch_type);
    for (size_t i = 0; i < code->attributes.count; i++)
        visit_attribute(w, &code->attributes.items[i]);
}

static void visit_attributes(const walk *w, const cvet_model_attributes *attributes)
{
    for (size_t i = 0; i < attributes->count; i++) {
        if (attributes->items[i].code)
            visit_code(w, attributes->items[i].code);
        visit_attribute(w, &attributes->items[i]);
    }
}

static void visit_members(const walk *w, const cvet_model_members *members)
{
    for (size_t i = 0; i < members->count; i++) {
        cvet_model_member *member = &members->items[i];
        member->name_index = visit(w, member->name_index);
        member->descriptor_index = visit(w, member->descriptor_index);
        visit_attributes(w, &member->attributes);
    }
}

static void visit_class(const walk *w)
{
    cvet_model *model = w->model;
    model->this_class = visit(w, model->this_class);
    model->super_class = visit(w, model->super_class);
    for (size_t i = 0; i < model->interfaces.count; i++)
        model->interfaces.items[i] = visit(w, model->interfaces.items[i]);
    visit_members(w, &model->fields);
    visit_members(w, &model->methods);
    visit_attributes(w, &model->attributes);
}

static void visit_used_constants(const walk *w)
{
    for (size_t i = 1; i < w->count; i++) {
        cvet_model_constant *constant = &w->model->pool.items[i];
        if (!w->is_used[i] || constant->tag < CVET_TAG_Class)
            continue;
        cvet_buffer bytes = {.arena = w->model->arena};
        cvet_put_bytes(&bytes, constant->bytes);
        visit_at(w, &bytes, constant->bytes.size - 2);
        if (constant->tag >= CVET_TAG_Fieldref && constant->tag <= CVET_TAG_NameAndType)
            visit_at(w, &bytes, 0);
        constant->bytes = cvet_buffer_bytes(&bytes);
    }
}

void cvet_compact_pool(cvet_model *model)
{
    size_t count = model->pool.count;
    walk w = {model, CVET_NEW_ZEROED(model->arena, bool, count + 1), NULL, count};
    uint16_t *new_indexes = CVET_NEW_ZEROED(model->arena, uint16_t, count);
    if (!w.is_used || !new_indexes)
        return;
    visit_class(&w);
    /* The longest chain: a handle, its member, its name and type, and their text. */
    for (int link = 0; link < 3; link++)
        visit_used_constants(&w);
    uint16_t kept = 1;
    for (size_t i = 1; i < count; i++) {
        uint8_t tag = model->pool.items[i].tag;
        if (w.is_used[i])
            new_indexes[i] = kept++;
        if (w.is_used[i] && (tag == CVET_TAG_Long || tag == CVET_TAG_Double))
            w.is_used[i + 1] = true;
    }
    w.new_indexes = new_indexes;
    visit_class(&w);
    visit_used_constants(&w);
    for (size_t i = 1; i < count; i++)
        if (new_indexes[i])
            model->pool.items[new_indexes[i]] = model->pool.items[i];
    model->pool.count = kept;
    model->slot_count = 0;
}
