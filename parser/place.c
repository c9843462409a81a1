#include "parser/place.h"

#include "parser/pool.h"

const uint8_t *cvet_constant_start(const cvet_class *view, uint32_t index)
{
    const cvet_pool_entry *entry = cvet_entry(view, index);
    return view->bytes.data + entry->offset - (entry->tag == CVET_TAG_Utf8 ? 3 : 1);
}

static bool holds(cvet_bytes bytes, const uint8_t *at)
{
    return at >= bytes.data && at < bytes.data + bytes.size;
}

static const cvet_attribute *attribute_at(cvet_attributes attributes, const uint8_t *at)
{
    size_t low = 0;
    size_t high = attributes.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        const cvet_attribute *attribute = &attributes.items[middle];
        if (at < cvet_attribute_start(attribute))
            high = middle;
        else if (at >= attribute->body.data + attribute->body.size)
            low = middle + 1;
        else
            return attribute;
    }
    return NULL;
}

/* The last member that starts at or before the offset, or NULL. */
static const cvet_member *member_from(cvet_members members, size_t offset)
{
    size_t low = 0;
    size_t high = members.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (members.items[middle].offset <= offset)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? &members.items[low - 1] : NULL;
}

static const char *name_of(cvet_arena *arena, const cvet_class *view,
                           const cvet_attribute *attribute)
{
    cvet_bytes name = cvet_utf8_at(view, attribute->name_index);
    return name.size ? cvet_spell(arena, name) : "attribute";
}

static const char *path_in_member(cvet_arena *arena, const cvet_class *view, const char *list,
                                  cvet_members members, const cvet_member *member,
                                  const uint8_t *at)
{
    const char *path = cvet_format(arena, "%s[%td]", list, member - members.items);
    const cvet_attribute *attribute = attribute_at(member->attributes, at);
    if (!attribute)
        return path;
    path = cvet_format(arena, "%s.%s", path, name_of(arena, view, attribute));
    const cvet_code *code = member->code;
    if (!code)
        return path;
    if (holds(code->exception_table, at))
        return cvet_format(arena, "%s.exception_table[%td]", path,
                           (at - code->exception_table.data) / 8);
    attribute = attribute_at(code->attributes, at);
    return attribute ? cvet_format(arena, "%s.%s", path, name_of(arena, view, attribute)) : path;
}

static const char *path_in_pool(cvet_arena *arena, const cvet_class *view, const uint8_t *at)
{
    uint32_t index = view->pool_count - 1U;
    while (cvet_tag_at(view, index) == CVET_TAG_None || cvet_constant_start(view, index) > at)
        index--;
    return cvet_format(arena, "constant_pool[%u]", index);
}

static size_t end_of_member(const cvet_class *view, const cvet_member *member)
{
    if (member->attributes.count == 0)
        return member->offset + 8;
    cvet_bytes last = member->attributes.items[member->attributes.count - 1].body;
    return (size_t)(last.data - view->bytes.data) + last.size;
}

static const char *path_to_undecoded(cvet_arena *arena, const cvet_class *view)
{
    switch (view->decoded) {
    case CVET_PART_NOTHING:
        return "magic";
    case CVET_PART_VERSION:
        return view->pool_count ? cvet_format(arena, "constant_pool[%u]", view->pool_count)
                                : "constant_pool_count";
    case CVET_PART_POOL:
        return "access_flags";
    case CVET_PART_HEADER:
        return "interfaces";
    case CVET_PART_INTERFACES:
        return cvet_format(arena, "fields[%zu]", view->fields.count);
    case CVET_PART_FIELDS:
        return cvet_format(arena, "methods[%zu]", view->methods.count);
    case CVET_PART_METHODS:
        return cvet_format(arena, "attributes[%zu]", view->attributes.count);
    default:
        return "end of file";
    }
}

static const char *path_to(cvet_arena *arena, const cvet_class *view, const uint8_t *at,
                           const cvet_member **method)
{
    size_t offset = (size_t)(at - view->bytes.data);
    if (offset >= view->pool->end)
        return path_to_undecoded(arena, view);
    const cvet_attribute *attribute = attribute_at(view->attributes, at);
    const cvet_member *member = member_from(view->components, offset);
    if (attribute && member && offset < end_of_member(view, member))
        return path_in_member(arena, view, "Record.components", view->components, member, at);
    if (attribute)
        return name_of(arena, view, attribute);
    if ((*method = member_from(view->methods, offset)))
        return path_in_member(arena, view, "methods", view->methods, *method, at);
    if ((member = member_from(view->fields, offset)))
        return path_in_member(arena, view, "fields", view->fields, member, at);
    if (offset < 10)
        return offset < 6 ? "minor_version" : offset < 8 ? "major_version" : "constant_pool_count";
    size_t header = view->pool->header;
    if (offset < header)
        return path_in_pool(arena, view, at);
    static const char *const items[] = {"access_flags", "this_class", "super_class", "interfaces"};
    size_t item = (offset - header) / 2;
    return item < 4 ? items[item] : cvet_format(arena, "interfaces[%zu]", item - 4);
}

void cvet_place_finding(cvet_arena *arena, const cvet_class *view, const uint8_t *at,
                        cvet_finding *finding)
{
    const cvet_member *method = NULL;
    finding->offset = at - view->bytes.data;
    finding->path = path_to(arena, view, at, &method);
    if (method)
        finding->method = cvet_identify_method(arena, cvet_utf8_at(view, method->name_index),
                                               cvet_utf8_at(view, method->descriptor_index));
}

void cvet_report_at(cvet_report *report, const cvet_class *view, const uint8_t *at, cvet_rule rule,
                    const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = cvet_format_list(report->arena, format, arguments);
    va_end(arguments);
    cvet_place_finding(report->arena, view, at, cvet_report_message(report, rule, message));
}
