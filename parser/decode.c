#include "parser/decode.h"

#include "parser/byte_search.h"
#include "parser/place.h"
#include "parser/pool.h"
#include "parser/reader.h"

typedef struct {
    cvet_arena *arena;
    cvet_class *view;
} decoder;

static const struct {
    const char *name;
    uint8_t size, first_version, places;
} attribute_kinds[CVET_ATTRIBUTE_COUNT] = {{"unknown", 0, 0, 0},
#define X(name, first_version, places) {#name, sizeof #name - 1, first_version, places},
                                           CVET_ATTRIBUTES(X)
#undef X
};

const char *cvet_attribute_name(cvet_attribute_kind kind)
{
    return attribute_kinds[kind].name;
}

static cvet_attribute_kind kind_named(cvet_bytes name, unsigned version)
{
    for (cvet_attribute_kind kind = 1; kind < CVET_ATTRIBUTE_COUNT; kind++) {
        if (name.size != attribute_kinds[kind].size
            || memcmp(name.data, attribute_kinds[kind].name, name.size) != 0)
            continue;
        /* HotSpot reads these in classes older than the JVMS says. */
        if (kind == CVET_ATTRIBUTE_SourceDebugExtension || kind == CVET_ATTRIBUTE_MethodParameters)
            return kind;
        if (kind == CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations
            || kind == CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations)
            return version >= 49 ? kind : CVET_ATTRIBUTE_Unknown;
        return version >= attribute_kinds[kind].first_version ? kind : CVET_ATTRIBUTE_Unknown;
    }
    return CVET_ATTRIBUTE_Unknown;
}

static inline cvet_attribute_kind kind_of(cvet_class *view, uint16_t name_index, unsigned place)
{
    if (cvet_tag_at(view, name_index) != CVET_TAG_Utf8)
        return CVET_ATTRIBUTE_Unknown;
    uint8_t *known = &view->pool->entries[name_index].attribute_kind;
    if (*known == 0)
        *known = (uint8_t)(kind_named(cvet_text(view, name_index), view->major_version) + 1);
    cvet_attribute_kind kind = (cvet_attribute_kind)(*known - 1);
    return attribute_kinds[kind].places & place ? kind : CVET_ATTRIBUTE_Unknown;
}

/* A count that the remaining bytes cannot hold must not size an allocation. */
static size_t room_for(size_t count, const cvet_reader *reader, size_t smallest_item)
{
    return count * smallest_item <= reader->left ? count : reader->left / smallest_item;
}

/* On failure the reader is at the attribute that does not fit. */
CVET_INLINE bool decode_attributes(const decoder *d, cvet_reader *reader, unsigned place,
                                   cvet_attributes *attributes)
{
    uint16_t count;
    if (!cvet_read_u2(reader, &count))
        return false;
    cvet_attribute *items = CVET_NEW(d->arena, cvet_attribute, room_for(count, reader, 6));
    size_t done = 0;
    for (; items && done < count; done++) {
        cvet_reader ahead = *reader;
        cvet_bytes header;
        cvet_bytes body;
        if (!cvet_read_bytes(&ahead, 6, &header)
            || !cvet_read_bytes(&ahead, cvet_u4(header.data + 2), &body))
            break;
        uint16_t name_index = cvet_u2(header.data);
        items[done] = (cvet_attribute){body, name_index, kind_of(d->view, name_index, place)};
        *reader = ahead;
    }
    *attributes = (cvet_attributes){items, done};
    return done == count;
}

static const cvet_code *decode_code(const decoder *d, cvet_bytes body)
{
    cvet_reader reader = cvet_reader_of(body);
    cvet_code *code = CVET_NEW(d->arena, cvet_code, 1);
    cvet_bytes header;
    if (!code || !cvet_read_bytes(&reader, 8, &header)
        || !cvet_read_bytes(&reader, cvet_u4(header.data + 4), &code->bytes)
        || !cvet_read_table(&reader, 8, &code->exception_table)
        || !decode_attributes(d, &reader, CVET_IN_CODE, &code->attributes) || reader.left > 0)
        return NULL;
    code->max_stack = cvet_u2(header.data);
    code->max_locals = cvet_u2(header.data + 2);
    code->handler_count = (uint16_t)(code->exception_table.size / 8);
    return code;
}

static bool decode_member(const decoder *d, cvet_reader *reader, unsigned place,
                          cvet_member *member)
{
    *member = (cvet_member){.offset = (uint32_t)(reader->next - d->view->bytes.data)};
    if ((place != CVET_IN_COMPONENT && !cvet_read_u2(reader, &member->access_flags))
        || !cvet_read_u2(reader, &member->name_index)
        || !cvet_read_u2(reader, &member->descriptor_index)
        || !decode_attributes(d, reader, place, &member->attributes))
        return false;
    const cvet_attribute *code = cvet_find_attribute(member->attributes, CVET_ATTRIBUTE_Code);
    if (code)
        member->code = decode_code(d, code->body);
    return true;
}

/* On failure the reader is at the member that does not fit. */
static bool decode_members(const decoder *d, cvet_reader *reader, unsigned place,
                           cvet_members *members)
{
    uint16_t count;
    if (!cvet_read_u2(reader, &count))
        return false;
    cvet_member *items = CVET_NEW(d->arena, cvet_member, room_for(count, reader, 6) + 1);
    *members = (cvet_members){items, 0};
    for (; items && members->count < count; members->count++) {
        cvet_reader ahead = *reader;
        if (!decode_member(d, &ahead, place, &items[members->count]))
            break;
        *reader = ahead;
    }
    return members->count == count;
}

/* Leaves no components unless they fill the attribute exactly. */
static void decode_record(const decoder *d)
{
    const cvet_attribute *record = cvet_find_attribute(d->view->attributes, CVET_ATTRIBUTE_Record);
    if (!record)
        return;
    cvet_reader reader = cvet_reader_of(record->body);
    if (!decode_members(d, &reader, CVET_IN_COMPONENT, &d->view->components) || reader.left > 0)
        d->view->components.count = 0;
}

static const uint8_t constant_sizes[256] = {
#define X(name, tag, size, first_version) [tag] = (size),
    CVET_TAGS(X)
#undef X
};

/* Takes one constant, or nothing if it is cut short or has an unknown tag. */
CVET_INLINE bool decode_constant(cvet_class *view, cvet_reader *reader, cvet_pool_entry *entry)
{
    cvet_reader ahead = *reader;
    uint8_t tag;
    cvet_bytes body;
    if (!cvet_read_u1(&ahead, &tag))
        return false;
    if (tag == CVET_TAG_Utf8) {
        if (!cvet_read_table(&ahead, 1, &body))
            return false;
        *entry = (cvet_pool_entry){.first = (uint16_t)body.size};
        view->pool->has_unusual_text |=
            cvet_find_stop(body, ahead.next + ahead.left, CVET_STOP_UNUSUAL) < body.size;
    } else {
        if (constant_sizes[tag] == 0 || !cvet_read_bytes(&ahead, constant_sizes[tag], &body))
            return false;
        /* The last two bytes are the second index, or a MethodHandle's only one. */
        *entry = (cvet_pool_entry){.first = cvet_u2(body.data),
                                   .second = cvet_u2(body.data + body.size - 2)};
        view->pool->has_module_constant |= tag >= CVET_TAG_Module;
    }
    entry->tag = tag;
    entry->offset = (uint32_t)(body.data - view->bytes.data);
    *reader = ahead;
    return true;
}

static bool takes_two_slots(uint8_t tag)
{
    return tag == CVET_TAG_Long || tag == CVET_TAG_Double;
}

static bool decode_pool(const decoder *d, cvet_reader *outer)
{
    uint16_t count;
    cvet_reader reader = *outer;
    if (!cvet_read_u2(&reader, &count) || count == 0)
        return false;
    cvet_pool_entry *entries = CVET_NEW(d->arena, cvet_pool_entry, room_for(count, &reader, 3) + 2);
    if (!entries)
        return false;
    entries[0] = (cvet_pool_entry){0};
    uint32_t index = 1;
    for (cvet_reader ahead = reader; index < count; index++, reader = ahead) {
        if (!decode_constant(d->view, &ahead, &entries[index]))
            break;
        if (CVET_UNLIKELY(takes_two_slots(entries[index].tag))) {
            if (index + 1 == count)
                break;
            entries[++index] = (cvet_pool_entry){0};
        }
    }
    d->view->pool->entries = entries;
    d->view->pool_count = (uint16_t)index;
    d->view->pool->header = d->view->bytes.size - reader.left;
    *outer = reader;
    return index == count;
}

static bool decode_version(cvet_class *view, cvet_reader *reader)
{
    cvet_bytes header;
    if (!cvet_starts_with(view->bytes, CVET_LITERAL("\xca\xfe\xba\xbe"))
        || !cvet_read_bytes(reader, 8, &header))
        return false;
    view->minor_version = cvet_u2(header.data + 4);
    view->major_version = cvet_u2(header.data + 6);
    return true;
}

static bool decode_header(cvet_class *view, cvet_reader *reader)
{
    cvet_bytes header;
    if (!cvet_read_bytes(reader, 6, &header))
        return false;
    view->access_flags = cvet_u2(header.data);
    view->this_class = cvet_u2(header.data + 2);
    view->super_class = cvet_u2(header.data + 4);
    return true;
}

static bool decode_interfaces(const decoder *d, cvet_reader *reader)
{
    cvet_bytes table;
    if (!cvet_read_table(reader, 2, &table))
        return false;
    uint16_t *interfaces = CVET_NEW(d->arena, uint16_t, table.size / 2);
    if (!interfaces)
        return false;
    for (size_t i = 0; i < table.size / 2; i++)
        interfaces[i] = cvet_u2(table.data + 2 * i);
    d->view->interfaces = interfaces;
    d->view->interface_count = table.size / 2;
    return true;
}

static bool decode_part(const decoder *d, cvet_reader *reader, cvet_class_part part)
{
    switch (part) {
    case CVET_PART_VERSION:
        return decode_version(d->view, reader);
    case CVET_PART_POOL:
        return decode_pool(d, reader);
    case CVET_PART_HEADER:
        return decode_header(d->view, reader);
    case CVET_PART_INTERFACES:
        return decode_interfaces(d, reader);
    case CVET_PART_FIELDS:
        return decode_members(d, reader, CVET_IN_FIELD, &d->view->fields);
    case CVET_PART_METHODS:
        return decode_members(d, reader, CVET_IN_METHOD, &d->view->methods);
    default:
        return decode_attributes(d, reader, CVET_IN_CLASS, &d->view->attributes);
    }
}

CVET_COLD static void report_stop(cvet_report *report, const cvet_class *view, cvet_reader rest)
{
    const uint8_t *at = rest.next;
    bool in_pool = view->decoded == CVET_PART_VERSION && view->pool_count > 0 && rest.left > 0;
    if (view->decoded == CVET_PART_ATTRIBUTES)
        cvet_report_at(report, view, at, CVET_RULE_TRAILING_BYTES,
                       "the class ends after %zu bytes, but the file has %zu more", view->pool->end,
                       rest.left);
    else if (view->decoded == CVET_PART_NOTHING && rest.left >= 4 && cvet_u4(at) != 0xcafebabe)
        cvet_report_at(report, view, at, CVET_RULE_BAD_MAGIC,
                       "not a class file: it starts with %08X, not CAFEBABE", cvet_u4(at));
    else if (view->decoded == CVET_PART_VERSION && view->pool_count == 0 && rest.left >= 2)
        cvet_report_at(report, view, at, CVET_RULE_POOL_COUNT,
                       "constant_pool_count is 0, but even an empty pool counts 1");
    else if (in_pool && constant_sizes[*at] == 0)
        cvet_report_at(report, view, at, CVET_RULE_POOL_TAG, "constant #%u has the unknown tag %u",
                       view->pool_count, *at);
    else if (in_pool && takes_two_slots(*at) && rest.left > 8)
        cvet_report_at(report, view, at, CVET_RULE_POOL_COUNT,
                       "constant #%u is a %s, which takes two slots, but the pool has one left",
                       view->pool_count, cvet_tag_name(*at));
    else if (view->bytes.size == 0)
        cvet_report_at(report, view, at, CVET_RULE_TRUNCATED, "the file is empty");
    else
        cvet_report_at(report, view, at, CVET_RULE_TRUNCATED,
                       "the file ends after %zu bytes, inside the structure at offset %zu",
                       view->bytes.size, view->pool->end);
}

cvet_class *cvet_decode_class(cvet_bytes bytes, cvet_report *report)
{
    cvet_class *view = CVET_NEW(report->arena, cvet_class, 1);
    struct cvet_pool *pool = CVET_NEW(report->arena, struct cvet_pool, 1);
    if (!view || !pool)
        return NULL;
    *pool = (struct cvet_pool){0};
    *view = (cvet_class){.bytes = bytes.size ? bytes : CVET_LITERAL(""), .pool = pool};
    if (bytes.size > INT32_MAX) {
        cvet_report_limit(report, "the class", CVET_LIMIT_class_bytes, INT32_MAX);
        return view;
    }

    decoder d = {report->arena, view};
    cvet_reader reader = cvet_reader_of(view->bytes);
    while (view->decoded < CVET_PART_ATTRIBUTES && decode_part(&d, &reader, view->decoded + 1))
        view->decoded++;
    pool->end = bytes.size - reader.left;

    decode_record(&d);
    if (view->decoded < CVET_PART_ATTRIBUTES || reader.left > 0)
        report_stop(report, view, reader);
    return d.arena->exhausted ? NULL : view;
}

cvet_status cvet_decode(cvet_arena *arena, cvet_bytes bytes, cvet_parse_result *result)
{
    cvet_report report = {.arena = arena};
    result->view = cvet_decode_class(bytes, &report);
    cvet_status status = cvet_report_finish(&report, false);
    result->findings = report.first;
    return status;
}
