/* What the format checks share. A check that finds a fault reports it and returns false; so does
 * one that runs out of memory, without a report. Callers only pass that on. */
#ifndef CVET_PARSER_CHECKER_H
#define CVET_PARSER_CHECKER_H

#include "parser/names.h"
#include "parser/place.h"
#include "parser/reader.h"

typedef struct {
    cvet_class *view;
    cvet_report *report;
    cvet_arena *arena;   /* the report's, for messages */
    cvet_arena *scratch; /* rewound when the parse ends */
    cvet_name_syntax syntax;
    uint16_t highest_dynamic; /* the index of the one with the highest bootstrap method, or 0 */
} cvet_checker;

#define CVET_MALFORMED(c, at, rule, ...)                                                           \
    (cvet_report_at((c)->report, (c)->view, at, CVET_RULE_##rule, __VA_ARGS__), false)

CVET_COLD void cvet_report_wrong_constant(cvet_checker *c, const uint8_t *at, const char *item,
                                          const char *expected);

/* The u2 at `at`, which the JVMS calls `item`, is the index of a constant of this kind. */
CVET_INLINE bool cvet_check_index(cvet_checker *c, const uint8_t *at, cvet_tag tag,
                                  const char *item)
{
    if (CVET_LIKELY(cvet_tag_at(c->view, cvet_u2(at)) == tag))
        return true;
    cvet_report_wrong_constant(c, at, item, cvet_tag_name(tag));
    return false;
}

static inline bool cvet_check_optional_index(cvet_checker *c, const uint8_t *at, cvet_tag tag,
                                             const char *item)
{
    return cvet_u2(at) == 0 || cvet_check_index(c, at, tag, item);
}

bool cvet_check_text_anew(cvet_checker *c, const uint8_t *at, cvet_text_role role);

/* Nearly every member's name is short and plain, and it is quicker to see that than to ask whether
 * the name has been seen before. */
CVET_INLINE bool cvet_is_plain_name(const cvet_checker *c, const cvet_pool_entry *entry)
{
    uint64_t stops =
        cvet_stops_at(c->syntax.map, c->view->bytes.data + entry->offset, CVET_STOP_METHOD_NAME);
    uint64_t within = (UINT64_C(1) << (entry->first & 63)) - 1;
    return (entry->tag == CVET_TAG_Utf8) & (entry->first - 1U < CVET_STOP_WINDOW)
           & !(stops & within) & !c->syntax.as_identifiers;
}

/* The u2 at `at` is the index of a Utf8 that is legal in this role. */
CVET_INLINE bool cvet_check_text(cvet_checker *c, const uint8_t *at, cvet_text_role role)
{
    uint16_t index = cvet_u2(at);
    const cvet_pool_entry *entry = cvet_entry(c->view, index < c->view->pool_count ? index : 0);
    bool is_name = role == CVET_AS_FIELD_NAME || role == CVET_AS_METHOD_NAME;
    return ((is_name && cvet_is_plain_name(c, entry)) | ((entry->roles & role) != 0))
           || cvet_check_text_anew(c, at, role);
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
    return view->pool->first_with_tag[CVET_TAG_Module]
           || view->pool->first_with_tag[CVET_TAG_Package];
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

/* `member` is all zero for the class's own attributes. */
bool cvet_check_attributes(cvet_checker *c, cvet_attributes attributes, const cvet_member *member);
bool cvet_check_class_attributes(cvet_checker *c);
bool cvet_check_code(cvet_checker *c, const cvet_attribute *attribute, const cvet_member *method);
bool cvet_check_inner_classes(cvet_checker *c, const cvet_attribute *attribute);

/* Reports an attribute whose kind is in `seen`, a bit for each, and adds it. */
bool cvet_check_first_of_kind(cvet_checker *c, const cvet_attribute *attribute, uint32_t *seen);

#endif
