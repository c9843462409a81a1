/* What the format checks share. A check that finds a fault reports it and returns false; so does
 * one that runs out of memory, without a report. Callers only pass that on. */
#ifndef CVET_PARSER_CHECKER_H
#define CVET_PARSER_CHECKER_H

#include "parser/names.h"
#include "parser/place.h"
#include "parser/reader.h"

/* An attribute that the strict checks have more to say about. */
typedef struct {
    const cvet_attribute *attribute;
    const cvet_member *member; /* all zero for the class's own */
    unsigned place;            /* one of CVET_IN_* */
} cvet_lax_attribute;

typedef CVET_VECTOR(cvet_lax_attribute) cvet_lax_attributes;

typedef struct {
    cvet_class *view;
    cvet_report *report;
    cvet_arena *arena;   /* the report's, for messages */
    cvet_arena *scratch; /* rewound when the parse ends */
    cvet_name_syntax syntax;
    uint16_t highest_dynamic; /* the index of the one with the highest bootstrap method, or 0 */
    cvet_lax_attributes *lax; /* where they are collected, or NULL */

    /* Copies of what every check needs, to spare it a chain of loads. */
    const uint8_t *file;
    cvet_pool_entry *entries;
    size_t pool_count;
    const uint8_t *name_stops;
    uint64_t plain_name_limit; /* a stop past the longest name that needs no closer look */
} cvet_checker;

/* For a checker with a syntax, and a view whose pool is mapped. */
static inline void cvet_start_checker(cvet_checker *c)
{
    c->file = c->view->bytes.data;
    c->entries = c->view->pool->entries;
    c->pool_count = c->view->pool_count;
    c->name_stops = c->syntax.map->bits[CVET_STOP_METHOD_NAME];
    c->plain_name_limit = UINT64_C(1) << (c->syntax.as_identifiers ? 0 : CVET_STOP_WINDOW);
}

static inline cvet_bytes cvet_checked_text(const cvet_checker *c, size_t utf8)
{
    return (cvet_bytes){c->file + c->entries[utf8].offset, c->entries[utf8].first};
}

#define CVET_MALFORMED(c, at, rule, ...)                                                           \
    (cvet_report_at((c)->report, (c)->view, at, CVET_RULE_##rule, __VA_ARGS__), false)

CVET_COLD void cvet_report_wrong_constant(cvet_checker *c, const uint8_t *at, const char *item,
                                          const char *expected);

/* An index in the file. Where its value has been decoded already, that is quicker to use. */
typedef struct {
    const uint8_t *at;
    size_t value;
} cvet_index;

CVET_INLINE bool cvet_check_decoded_index(cvet_checker *c, cvet_index index, cvet_tag tag,
                                          const char *item)
{
    if (CVET_LIKELY(index.value < c->pool_count && c->entries[index.value].tag == tag))
        return true;
    cvet_report_wrong_constant(c, index.at, item, cvet_tag_name(tag));
    return false;
}

/* The u2 at `at`, which the JVMS calls `item`, is the index of a constant of this kind. */
CVET_INLINE bool cvet_check_index(cvet_checker *c, const uint8_t *at, cvet_tag tag,
                                  const char *item)
{
    return cvet_check_decoded_index(c, (cvet_index){at, cvet_u2(at)}, tag, item);
}

static inline bool cvet_check_optional_index(cvet_checker *c, const uint8_t *at, cvet_tag tag,
                                             const char *item)
{
    return cvet_u2(at) == 0 || cvet_check_index(c, at, tag, item);
}

CVET_COLD bool cvet_reject_text(cvet_checker *c, const uint8_t *at, cvet_text_role role);

/* Each takes a Utf8, and notes the role if it fits. */
bool cvet_fits_as_class_name(const cvet_checker *c, cvet_pool_entry *entry);
bool cvet_fits_as_name(const cvet_checker *c, cvet_pool_entry *entry, cvet_text_role role);
bool cvet_fits_as_field_descriptor(const cvet_checker *c, cvet_pool_entry *entry);
bool cvet_fits_as_method_descriptor(const cvet_checker *c, cvet_pool_entry *entry);

/* Nearly every member's name is short and plain, and it is quicker to see that than to ask whether
 * the name has been seen before. */
CVET_INLINE bool cvet_is_plain_name(const cvet_checker *c, const cvet_pool_entry *utf8)
{
    uint64_t stops = cvet_bits_at(c->name_stops, utf8->offset - (size_t)CVET_FIRST_CONSTANT_AT);
    return utf8->first - 1U < (unsigned)__builtin_ctzll(stops | c->plain_name_limit);
}

CVET_INLINE bool cvet_fits(const cvet_checker *c, cvet_pool_entry *utf8, cvet_text_role role)
{
    if (role == CVET_AS_FIELD_NAME || role == CVET_AS_METHOD_NAME)
        return CVET_LIKELY(cvet_is_plain_name(c, utf8) + (utf8->roles & role) > 0)
               || cvet_fits_as_name(c, utf8, role);
    return utf8->roles & role
           || (role == CVET_AS_CLASS_NAME         ? cvet_fits_as_class_name(c, utf8)
               : role == CVET_AS_FIELD_DESCRIPTOR ? cvet_fits_as_field_descriptor(c, utf8)
                                                  : cvet_fits_as_method_descriptor(c, utf8));
}

CVET_INLINE bool cvet_check_decoded_text(cvet_checker *c, cvet_index index, cvet_text_role role)
{
    if (CVET_LIKELY(index.value < c->pool_count && c->entries[index.value].tag == CVET_TAG_Utf8
                    && cvet_fits(c, &c->entries[index.value], role)))
        return true;
    cvet_reject_text(c, index.at, role);
    return false;
}

/* The u2 at `at` is the index of a Utf8 that is legal in this role. */
CVET_INLINE bool cvet_check_text(cvet_checker *c, const uint8_t *at, cvet_text_role role)
{
    return cvet_check_decoded_text(c, (cvet_index){at, cvet_u2(at)}, role);
}

CVET_COLD void cvet_report_attribute_length(cvet_checker *c, const cvet_attribute *attribute,
                                            size_t expected);

/* Reports that the contents do not fill the attribute exactly. */
CVET_COLD bool cvet_reject_contents(cvet_checker *c, const cvet_attribute *attribute);

static inline bool cvet_check_length(cvet_checker *c, const cvet_attribute *attribute,
                                     size_t expected)
{
    if (CVET_LIKELY(attribute->body.size == expected))
        return true;
    cvet_report_attribute_length(c, attribute, expected);
    return false;
}

/* The attribute is exactly a u2 count and that many rows. */
static inline bool cvet_check_table(cvet_checker *c, const cvet_attribute *attribute,
                                    size_t row_size, cvet_bytes *rows)
{
    cvet_bytes body = attribute->body;
    if (!cvet_check_length(c, attribute, 2 + (body.size < 2 ? 0 : cvet_u2(body.data) * row_size)))
        return false;
    *rows = cvet_slice(body, 2, body.size);
    return true;
}

static inline bool cvet_has_module_constant(const cvet_class *view)
{
    return *view->pool->with_tag[CVET_TAG_Module] || *view->pool->with_tag[CVET_TAG_Package];
}

/* Maps the pool's text, which every other check needs. */
bool cvet_map_pool(cvet_checker *c);
bool cvet_check_pool(cvet_checker *c);

/* Each takes the flags at `at`. */
bool cvet_check_class_flags(cvet_checker *c, const uint8_t *at);
bool cvet_check_field_flags(cvet_checker *c, const uint8_t *at);
bool cvet_check_method_flags(cvet_checker *c, const uint8_t *at, cvet_bytes name);

bool cvet_check_fields(cvet_checker *c);
bool cvet_check_methods(cvet_checker *c);

/* `place` is one of CVET_IN_*. */
bool cvet_check_member_attributes(cvet_checker *c, const cvet_member *member, unsigned place);
bool cvet_check_class_attributes(cvet_checker *c);
bool cvet_check_code(cvet_checker *c, const cvet_attribute *attribute, const cvet_member *method);
bool cvet_check_inner_classes(cvet_checker *c, const cvet_attribute *attribute);

static inline bool cvet_note_lax(cvet_checker *c, cvet_lax_attribute lax)
{
    return !c->lax || CVET_APPEND(c->arena, c->lax, lax);
}

/* Reports an attribute whose kind is in `seen`, a bit for each, and adds it. */
bool cvet_check_first_of_kind(cvet_checker *c, const cvet_attribute *attribute, uint32_t *seen);

#endif
