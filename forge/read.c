/* A decoded view to a model. */
#include "forge/model.h"

static cvet_model_attributes copy_attributes(cvet_arena *arena, cvet_attributes from)
{
    cvet_model_attribute *items = CVET_NEW(arena, cvet_model_attribute, from.count);
    if (!items)
        return (cvet_model_attributes){0};
    for (size_t i = 0; i < from.count; i++)
        items[i] = (cvet_model_attribute){.name_index = from.items[i].name_index,
                                          .body = from.items[i].body};
    return (cvet_model_attributes){items, from.count, from.count};
}

static const uint8_t *end_of(cvet_bytes bytes)
{
    return bytes.data + bytes.size;
}

/* Where a list of attributes ends, given where its count stands. */
static const uint8_t *end_of_attributes(cvet_attributes attributes, const uint8_t *count_at)
{
    return attributes.count ? end_of(attributes.items[attributes.count - 1].body) : count_at + 2;
}

/* Replaces as much of the attribute's body as `from` was decoded from. */
static void unfold_code(cvet_arena *arena, cvet_model_attribute *attribute, const cvet_code *from)
{
    cvet_model_code code = {.max_stack = from->max_stack,
                            .max_locals = from->max_locals,
                            .bytes = from->bytes,
                            .attributes = copy_attributes(arena, from->attributes)};
    for (size_t i = 0; i < from->handler_count; i++)
        (void)CVET_APPEND(arena, &code.handlers, cvet_handler_at(from, i));
    const uint8_t *end = end_of_attributes(from->attributes, end_of(from->exception_table));
    attribute->code = cvet_copy(arena, &code, 1, sizeof code);
    attribute->body = (cvet_bytes){end, (size_t)(end_of(attribute->body) - end)};
}

static cvet_model_members copy_members(cvet_arena *arena, cvet_members from)
{
    cvet_model_member *items = CVET_NEW(arena, cvet_model_member, from.count);
    if (!items)
        return (cvet_model_members){0};
    for (size_t i = 0; i < from.count; i++) {
        const cvet_member *member = &from.items[i];
        cvet_model_attributes attributes = copy_attributes(arena, member->attributes);
        for (size_t k = 0; member->code && k < attributes.count; k++) {
            cvet_bytes body = attributes.items[k].body;
            if (body.data < member->code->bytes.data && member->code->bytes.data < end_of(body))
                unfold_code(arena, &attributes.items[k], member->code);
        }
        items[i] = (cvet_model_member){member->access_flags, member->name_index,
                                       member->descriptor_index, attributes};
    }
    return (cvet_model_members){items, from.count, from.count};
}

/* The view does not say where the class ends, but what it holds does. */
static size_t size_of_attributes(cvet_attributes attributes)
{
    size_t size = 2;
    for (size_t i = 0; i < attributes.count; i++)
        size += 6 + attributes.items[i].body.size;
    return size;
}

static size_t size_after_pool(const cvet_class *view)
{
    size_t size = 12 + 2 * view->interface_count + size_of_attributes(view->attributes);
    for (size_t i = 0; i < view->fields.count; i++)
        size += 6 + size_of_attributes(view->fields.items[i].attributes);
    for (size_t i = 0; i < view->methods.count; i++)
        size += 6 + size_of_attributes(view->methods.items[i].attributes);
    return size;
}

/* Returns where the pool ends in the file. */
static size_t copy_pool(cvet_model *model, const cvet_class *view)
{
    size_t end = 10;
    if (!CVET_RESERVE(model->arena, &model->pool, view->pool_count + 16U))
        return end;
    model->pool.count = view->pool_count;
    for (uint32_t i = 1; i < view->pool_count; i++) {
        cvet_constant constant = cvet_constant_at(view, i);
        model->pool.items[i] = (cvet_model_constant){(uint8_t)constant.tag, constant.bytes};
        if (constant.tag != CVET_TAG_None)
            end = (size_t)(end_of(constant.bytes) - view->bytes.data);
    }
    return end;
}

cvet_status cvet_read_model(cvet_model *model, cvet_arena *arena, cvet_bytes bytes)
{
    cvet_parse_result decoded;
    if (cvet_decode(arena, bytes, &decoded) == CVET_NO_MEMORY)
        return CVET_NO_MEMORY;
    const cvet_class *view = decoded.view;
    if (view->decoded != CVET_PART_ATTRIBUTES || view->pool_count == 0)
        return CVET_INVALID;
    cvet_init_model(model, arena, view->major_version);
    model->magic = cvet_u4(bytes.data);
    model->minor_version = view->minor_version;
    model->trailing = cvet_slice(bytes, copy_pool(model, view) + size_after_pool(view), bytes.size);
    model->access_flags = view->access_flags;
    model->this_class = view->this_class;
    model->super_class = view->super_class;
    for (size_t i = 0; i < view->interface_count; i++)
        (void)CVET_APPEND(arena, &model->interfaces, view->interfaces[i]);
    model->fields = copy_members(arena, view->fields);
    model->methods = copy_members(arena, view->methods);
    model->attributes = copy_attributes(arena, view->attributes);
    return arena->exhausted ? CVET_NO_MEMORY : CVET_OK;
}
