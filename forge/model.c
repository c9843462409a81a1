#include "forge/model.h"

#include "parser/hash.h"

void cvet_init_model(cvet_model *model, cvet_arena *arena, uint16_t major_version)
{
    *model = (cvet_model){.arena = arena, .magic = 0xcafebabe, .major_version = major_version};
    (void)CVET_APPEND(arena, &model->pool, (cvet_model_constant){0});
}

size_t cvet_size_after_tag(uint8_t tag)
{
    static const uint8_t sizes[256] = {
#define X(name, number, size, version) [number] = (size),
        CVET_TAGS(X)
#undef X
    };
    return sizes[tag];
}

uint16_t cvet_append_constant(cvet_model *model, uint8_t tag, cvet_bytes bytes)
{
    size_t index = model->pool.count;
    size_t width = tag == CVET_TAG_Long || tag == CVET_TAG_Double ? 2 : 1;
    if (index + width > UINT16_MAX) {
        model->overflowed = true;
        return 0;
    }
    bytes.data = cvet_copy(model->arena, bytes.data, bytes.size, 1);
    if (!bytes.data || !CVET_RESERVE(model->arena, &model->pool, 2))
        return 0;
    model->pool.items[index] = (cvet_model_constant){tag, bytes};
    model->pool.items[index + 1] = (cvet_model_constant){0};
    model->pool.count += width;
    return (uint16_t)index;
}

/* The slot that holds this constant, or the empty one where it belongs. */
static uint16_t *slot_of(const cvet_model *model, uint8_t tag, cvet_bytes bytes)
{
    for (size_t at = cvet_hash(bytes) + tag;; at++) {
        uint16_t *slot = &model->slots[at & (model->slot_count - 1)];
        const cvet_model_constant *held = &model->pool.items[*slot];
        if (*slot == 0 || (held->tag == tag && cvet_equal(held->bytes, bytes)))
            return slot;
    }
}

static bool index_pool(cvet_model *model)
{
    if (model->slot_count < 2 * model->pool.count) {
        size_t size = cvet_table_size_for(model->pool.count + 64);
        uint16_t *slots = CVET_NEW_ZEROED(model->arena, uint16_t, size);
        if (!slots)
            return false;
        model->slots = slots;
        model->slot_count = size;
        model->indexed = 1;
    }
    for (; model->indexed < model->pool.count; model->indexed++) {
        const cvet_model_constant *constant = &model->pool.items[model->indexed];
        uint16_t *slot = slot_of(model, constant->tag, constant->bytes);
        if (*slot == 0)
            *slot = (uint16_t)model->indexed;
    }
    return model->slots != NULL;
}

uint16_t cvet_pool_constant(cvet_model *model, uint8_t tag, cvet_bytes bytes)
{
    if (!index_pool(model))
        return 0;
    uint16_t index = *slot_of(model, tag, bytes);
    return index ? index : cvet_append_constant(model, tag, bytes);
}

uint16_t cvet_pool_utf8(cvet_model *model, cvet_bytes text)
{
    return cvet_pool_constant(model, CVET_TAG_Utf8, text);
}

uint16_t cvet_pool_number(cvet_model *model, cvet_tag tag, uint64_t bits)
{
    uint8_t bytes[sizeof bits];
    cvet_buffer buffer = {.items = bytes, .count = cvet_size_after_tag((uint8_t)tag)};
    cvet_patch(&buffer, 0, buffer.count, bits);
    return cvet_pool_constant(model, (uint8_t)tag, cvet_buffer_bytes(&buffer));
}

uint16_t cvet_pool_named(cvet_model *model, cvet_tag tag, cvet_bytes text)
{
    return cvet_pool_number(model, tag, cvet_pool_utf8(model, text));
}

uint16_t cvet_pool_class(cvet_model *model, cvet_bytes name)
{
    return cvet_pool_named(model, CVET_TAG_Class, name);
}

uint16_t cvet_pool_name_and_type(cvet_model *model, cvet_bytes name, cvet_bytes descriptor)
{
    uint64_t first = cvet_pool_utf8(model, name);
    return cvet_pool_number(model, CVET_TAG_NameAndType,
                            first << 16 | cvet_pool_utf8(model, descriptor));
}

uint16_t cvet_pool_reference(cvet_model *model, cvet_tag tag, cvet_reference reference)
{
    uint64_t first = cvet_pool_class(model, reference.class_name);
    uint16_t second = cvet_pool_name_and_type(model, reference.name, reference.descriptor);
    return cvet_pool_number(model, tag, first << 16 | second);
}

cvet_constant cvet_model_constant_at(const cvet_model *model, size_t index)
{
    if (index >= model->pool.count)
        return (cvet_constant){0};
    cvet_model_constant held = model->pool.items[index];
    cvet_constant constant = {.tag = held.tag, .bytes = held.bytes};
    if (held.tag < CVET_TAG_Class || held.bytes.size < 2)
        return constant;
    constant.first = held.bytes.size == 3 ? held.bytes.data[0] : cvet_u2(held.bytes.data);
    if (held.bytes.size > 2)
        constant.second = cvet_u2(held.bytes.data + held.bytes.size - 2);
    return constant;
}

cvet_bytes cvet_model_utf8_at(const cvet_model *model, size_t index)
{
    cvet_constant constant = cvet_model_constant_at(model, index);
    return constant.tag == CVET_TAG_Utf8 ? constant.bytes : (cvet_bytes){0};
}

cvet_bytes cvet_model_class_name_at(const cvet_model *model, size_t index)
{
    cvet_constant constant = cvet_model_constant_at(model, index);
    return cvet_model_utf8_at(model, constant.tag == CVET_TAG_Class ? constant.first : 0);
}

cvet_model_member *cvet_add_member(cvet_model *model, cvet_model_members *members,
                                   uint16_t access_flags, cvet_bytes name, cvet_bytes descriptor)
{
    cvet_model_member member = {.access_flags = access_flags};
    member.name_index = cvet_pool_utf8(model, name);
    member.descriptor_index = cvet_pool_utf8(model, descriptor);
    return CVET_APPEND(model->arena, members, member) ? &members->items[members->count - 1] : NULL;
}

cvet_model_attribute *cvet_add_attribute(cvet_model *model, cvet_model_attributes *attributes,
                                         cvet_bytes name, cvet_bytes body)
{
    cvet_model_attribute attribute = {.name_index = cvet_pool_utf8(model, name), .body = body};
    if (!CVET_APPEND(model->arena, attributes, attribute))
        return NULL;
    return &attributes->items[attributes->count - 1];
}

cvet_model_code *cvet_add_code(cvet_model *model, cvet_model_member *method)
{
    cvet_model_attribute *attribute =
        cvet_add_attribute(model, &method->attributes, CVET_LITERAL("Code"), (cvet_bytes){0});
    if (!attribute)
        return NULL;
    attribute->code = CVET_NEW_ZEROED(model->arena, cvet_model_code, 1);
    return attribute->code;
}

cvet_model_attribute *cvet_attribute_named(const cvet_model *model,
                                           const cvet_model_attributes *attributes, cvet_bytes name)
{
    for (size_t i = 0; i < attributes->count; i++)
        if (cvet_equal(cvet_model_utf8_at(model, attributes->items[i].name_index), name))
            return &attributes->items[i];
    return NULL;
}

cvet_model_code *cvet_code_of(const cvet_model_member *method)
{
    for (size_t i = 0; i < method->attributes.count; i++)
        if (method->attributes.items[i].code)
            return method->attributes.items[i].code;
    return NULL;
}
