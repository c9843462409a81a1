#include "parser/decode.h"

#include "parser/place.h"
#include "parser/pool.h"
#include "parser/reader.h"

enum {
    FETCHED_AHEAD = 2048 /* bytes, for a class that is not in the processor's cache */
};

typedef struct {
    cvet_arena *arena;
    cvet_class *view;
    cvet_pool_entry *entries;
} decoder;

static const struct {
    const char *name;
    uint8_t first_version;
} attribute_kinds[CVET_ATTRIBUTE_COUNT] = {{"unknown", 0},
#define X(name, first_version, places) {#name, first_version},
                                           CVET_ATTRIBUTES(X)
#undef X
};

const char *cvet_attribute_name(cvet_attribute_kind kind)
{
    return attribute_kinds[kind].name;
}

/* Comparing with constants of known size takes no call and no loop. */
static cvet_attribute_kind kind_spelled(cvet_bytes text)
{
#define X(name, ...)                                                                               \
    if (cvet_equal(text, CVET_LITERAL(#name)))                                                     \
        return CVET_ATTRIBUTE_##name;
    CVET_ATTRIBUTES(X)
#undef X
    return CVET_ATTRIBUTE_Unknown;
}

CVET_NOT_INLINE static cvet_attribute_kind kind_named(const cvet_class *view, uint32_t name_index)
{
    cvet_attribute_kind kind = kind_spelled(cvet_utf8_at(view, name_index));
    unsigned first_version = attribute_kinds[kind].first_version;
    /* HotSpot reads these in classes older than the JVMS says. */
    if (kind == CVET_ATTRIBUTE_SourceDebugExtension || kind == CVET_ATTRIBUTE_MethodParameters)
        first_version = 0;
    if (kind == CVET_ATTRIBUTE_RuntimeVisibleTypeAnnotations
        || kind == CVET_ATTRIBUTE_RuntimeInvisibleTypeAnnotations)
        first_version = 49;
    return view->major_version >= first_version ? kind : CVET_ATTRIBUTE_Unknown;
}

CVET_INLINE cvet_attribute_kind kind_of(const decoder *d, size_t name_index, unsigned place)
{
#define X(name, first_version, places) | (uint32_t)(((places)&place) != 0) << CVET_ATTRIBUTE_##name
    uint32_t in_place = 0 CVET_ATTRIBUTES(X);
#undef X
    if (CVET_UNLIKELY(name_index >= d->view->pool_count))
        return CVET_ATTRIBUTE_Unknown;
    cvet_pool_entry *name = &d->entries[name_index];
    if (CVET_UNLIKELY(name->attribute_kind == 0))
        name->attribute_kind = (uint8_t)(kind_named(d->view, (uint32_t)name_index) + 1);
    unsigned kind = name->attribute_kind - 1U;
    return (cvet_attribute_kind)(kind & -(in_place >> kind & 1));
}

/* A count that the remaining bytes cannot hold must not size an allocation. */
static size_t room_for(size_t count, const cvet_reader *reader, size_t smallest_item)
{
    return CVET_LIKELY(count * smallest_item <= reader->left) ? count
                                                              : reader->left / smallest_item;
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
        items[done] = (cvet_attribute){body, name_index, kind_of(d, name_index, place)};
        *reader = ahead;
    }
    *attributes = (cvet_attributes){items, done};
    return done == count;
}

CVET_INLINE const cvet_code *decode_code(const decoder *d, cvet_bytes body)
{
    cvet_reader reader = cvet_reader_of(body);
    cvet_code *code = (cvet_code *)CVET_NEW(d->arena, cvet_checked_code, 1);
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

CVET_INLINE bool decode_member(const decoder *d, cvet_reader *reader, unsigned place,
                               cvet_member *member)
{
    bool has_flags = place != CVET_IN_COMPONENT;
    cvet_bytes header;
    if (!cvet_read_bytes(reader, has_flags ? 6 : 4, &header)
        || !decode_attributes(d, reader, place, &member->attributes))
        return false;
    member->offset = (uint32_t)(header.data - d->view->bytes.data);
    member->access_flags = has_flags ? cvet_u2(header.data) : 0;
    member->name_index = cvet_u2(header.data + header.size - 4);
    member->descriptor_index = cvet_u2(header.data + header.size - 2);
    const cvet_attribute *code =
        place == CVET_IN_METHOD ? cvet_attribute_of(member->attributes, CVET_ATTRIBUTE_Code) : NULL;
    member->code = code ? decode_code(d, code->body) : NULL;
    return true;
}

/* On failure the reader is at the member that does not fit. */
CVET_INLINE bool decode_members(const decoder *d, cvet_reader *outer, unsigned place,
                                cvet_members *members)
{
    uint16_t count;
    if (!cvet_read_u2(outer, &count))
        return false;
    cvet_reader reader = *outer;
    cvet_member *items = CVET_NEW(d->arena, cvet_member, room_for(count, &reader, 6) + 1);
    size_t done = 0;
    for (cvet_reader ahead = reader; items && done < count; done++, reader = ahead)
        if (!decode_member(d, &ahead, place, &items[done]))
            break;
    *members = (cvet_members){items, done};
    *outer = reader;
    return done == count;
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

/* How many of these four bytes are zero or not ASCII, of those whose top bit is in `counted`. */
CVET_INLINE uint32_t count_unusual(uint32_t bytes, uint32_t counted)
{
    uint32_t unusual = (bytes | ~((bytes & 0x7f7f7f7f) + 0x7f7f7f7f)) & counted;
    return (unusual >> 7) * 0x01010101 >> 24;
}

/* Gives the first index that it did not fill: that of a constant that is cut short or has an
 * unknown tag. It does not branch on the tag, so it looks at five bytes of even the shortest; in a
 * whole class more always follow. */
CVET_NOT_INLINE static size_t decode_constants(cvet_class *view, cvet_reader *outer, size_t count)
{
    static const uint32_t body_bits[] = {
#define X(name, tag, size, ...) [tag] = 0x80808080U << ((size) < 4 ? 32 - 8 * (size) : 0),
        CVET_TAGS(X)
#undef X
    };
    struct cvet_pool *pool = view->pool;
    cvet_pool_entry *entry = &pool->entries[1];
    const uint8_t *file = view->bytes.data;
    uint16_t *list_end[CVET_COUNT_OF(pool->with_tag)];
    memcpy(list_end, pool->with_tag, sizeof list_end);
    const uint8_t *at = outer->next;
    const uint8_t *end = at + outer->left;
    size_t unusual = 0;
    size_t index = 1;
    for (; index < count && at <= end - 5; index++, entry++) {
        cvet_prefetch((uintptr_t)at + FETCHED_AHEAD);
        size_t tag = at[0];
        uint32_t body = cvet_u4(at + 1);
        size_t is_text = -(size_t)(tag <= CVET_TAG_Utf8);
        size_t text_size = body >> 16 & is_text;
        size_t fixed_size = constant_sizes[tag];
        if (CVET_UNLIKELY(text_size + fixed_size >= (size_t)(end - at)))
            break;
        const uint8_t *next = at + 1;
        CVET_COMPUTE_NOW(next);
        next += text_size;
        CVET_COMPUTE_NOW(next);
        next += fixed_size;
        *entry = (cvet_pool_entry){.offset = (uint32_t)((size_t)(at - file) + 1 - 2 * is_text),
                                   .second = (uint16_t)body,
                                   .first = (uint16_t)(body >> 16),
                                   .tag = (uint8_t)tag,
                                   .lead = (uint8_t)(body >> 8)};
        if (CVET_UNLIKELY(fixed_size % 8 == 0)) {
            if (fixed_size == 0 || index + 1 == count)
                break;
            unusual += count_unusual(cvet_u4(at + 5), body_bits[tag]);
            *list_end[tag]++ = (uint16_t)index++;
            *++entry = (cvet_pool_entry){0};
        } else {
            *list_end[tag]++ = (uint16_t)index;
        }
        unusual += count_unusual(body, body_bits[tag]);
        at = next;
    }
#define X(name, tag, ...) *list_end[tag] = 0;
    CVET_TAGS(X)
#undef X
    pool->unusual_outside_text = unusual;
    *outer = (cvet_reader){at, (size_t)(end - at)};
    return index;
}

static bool decode_pool(decoder *d, cvet_reader *reader)
{
    cvet_class *view = d->view;
    uint16_t count;
    cvet_reader rest = *reader;
    if (!cvet_read_u2(&rest, &count) || count == 0)
        return false;
    size_t room = room_for(count, &rest, 3) + 2;
    uint16_t *lists = CVET_NEW(d->arena, uint16_t, room * CVET_COUNT_OF(view->pool->with_tag));
    if (!lists || !(view->pool->entries = CVET_NEW(d->arena, cvet_pool_entry, room)))
        return false;
    d->entries = view->pool->entries;
    d->entries[0] = (cvet_pool_entry){0};
    for (size_t tag = 0; tag < CVET_COUNT_OF(view->pool->with_tag); tag++)
        view->pool->with_tag[tag] = lists + tag * room;
    view->pool_count = (uint16_t)decode_constants(view, &rest, count);
    view->pool->header = view->bytes.size - rest.left;
    *reader = rest;
    return view->pool_count == count;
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

static bool decode_part(decoder *d, cvet_reader *reader, cvet_class_part part)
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
    else if (in_pool && constant_sizes[*at] == 8 && rest.left > 8)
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
        cvet_report_fixed_limit(report, "the class", INT32_MAX, "bytes");
        return view;
    }

    decoder d = {report->arena, view, NULL};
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
