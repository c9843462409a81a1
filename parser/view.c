/* The public accessors, which check every index that they follow. */
#include "parser/pool.h"
#include "parser/reader.h"

static const struct {
    const char *name;
    uint8_t size, first_version;
} tags[] = {
#define X(name, tag, size, first_version) [tag] = {#name, size, first_version},
    CVET_TAGS(X)
#undef X
};

unsigned cvet_first_version_of(uint8_t tag)
{
    return tag < CVET_COUNT_OF(tags) ? tags[tag].first_version : 0;
}

const char *cvet_tag_name(cvet_tag tag)
{
    return (size_t)tag < CVET_COUNT_OF(tags) && tags[tag].name ? tags[tag].name : "None";
}

cvet_constant cvet_constant_at(const cvet_class *view, uint32_t index)
{
    cvet_constant constant = {.tag = cvet_tag_at(view, index)};
    if (constant.tag == CVET_TAG_None)
        return constant;
    const cvet_pool_entry *entry = cvet_entry(view, index);
    size_t size = constant.tag == CVET_TAG_Utf8 ? entry->first : tags[constant.tag].size;
    constant.bytes = cvet_slice(view->bytes, entry->offset, entry->offset + size);
    if (constant.tag <= CVET_TAG_Double)
        return constant;
    const uint8_t *body = constant.bytes.data;
    constant.first = constant.tag == CVET_TAG_MethodHandle ? body[0] : cvet_u2(body);
    constant.second = size > 2 ? cvet_u2(body + size - 2) : 0;
    return constant;
}

cvet_bytes cvet_utf8_at(const cvet_class *view, uint32_t index)
{
    return cvet_tag_at(view, index) == CVET_TAG_Utf8 ? cvet_text(view, index) : (cvet_bytes){0};
}

cvet_bytes cvet_class_name_at(const cvet_class *view, uint32_t index)
{
    if (cvet_tag_at(view, index) != CVET_TAG_Class)
        return (cvet_bytes){0};
    return cvet_utf8_at(view, cvet_entry(view, index)->first);
}

cvet_reference cvet_reference_at(const cvet_class *view, uint32_t index)
{
    cvet_reference reference = {0};
    cvet_tag tag = cvet_tag_at(view, index);
    bool has_class = tag >= CVET_TAG_Fieldref && tag <= CVET_TAG_InterfaceMethodref;
    if (has_class)
        reference.class_name = cvet_class_name_at(view, cvet_entry(view, index)->first);
    if (has_class || tag == CVET_TAG_Dynamic || tag == CVET_TAG_InvokeDynamic)
        index = cvet_entry(view, index)->second;
    if (cvet_tag_at(view, index) == CVET_TAG_NameAndType) {
        reference.name = cvet_utf8_at(view, cvet_entry(view, index)->first);
        reference.descriptor = cvet_utf8_at(view, cvet_entry(view, index)->second);
    }
    return reference;
}

const cvet_attribute *cvet_find_attribute(cvet_attributes attributes, cvet_attribute_kind kind)
{
    return cvet_attribute_of(attributes, kind);
}

cvet_handler cvet_handler_at(const cvet_code *code, size_t index)
{
    if (index >= code->handler_count)
        return (cvet_handler){0};
    const uint8_t *row = code->exception_table.data + 8 * index;
    return (cvet_handler){cvet_u2(row), cvet_u2(row + 2), cvet_u2(row + 4), cvet_u2(row + 6)};
}

/* Empty unless the attribute is a well-formed table of that kind. */
static cvet_bytes rows_of(const cvet_attribute *attribute, cvet_attribute_kind kind,
                          size_t row_size)
{
    cvet_reader reader = cvet_reader_of(attribute->body);
    cvet_bytes rows;
    return attribute->kind == kind && cvet_read_table(&reader, row_size, &rows) ? rows
                                                                                : (cvet_bytes){0};
}

int32_t cvet_line_at(const cvet_code *code, uint32_t pc)
{
    int32_t line = -1;
    uint32_t nearest = 0;
    for (size_t i = 0; i < code->attributes.count; i++) {
        cvet_bytes rows = rows_of(&code->attributes.items[i], CVET_ATTRIBUTE_LineNumberTable, 4);
        for (size_t at = 0; at < rows.size; at += 4) {
            uint32_t start_pc = cvet_u2(rows.data + at);
            if (start_pc <= pc && start_pc >= nearest) {
                nearest = start_pc;
                line = cvet_u2(rows.data + at + 2);
            }
        }
    }
    return line;
}

cvet_bytes cvet_local_name_at(const cvet_class *view, const cvet_code *code, uint32_t slot,
                              uint32_t pc)
{
    for (size_t i = 0; i < code->attributes.count; i++) {
        cvet_bytes rows =
            rows_of(&code->attributes.items[i], CVET_ATTRIBUTE_LocalVariableTable, 10);
        for (size_t at = 0; at < rows.size; at += 10) {
            const uint8_t *row = rows.data + at;
            if (cvet_u2(row + 8) == slot && pc - cvet_u2(row) < cvet_u2(row + 2))
                return cvet_utf8_at(view, cvet_u2(row + 4));
        }
    }
    return (cvet_bytes){0};
}
