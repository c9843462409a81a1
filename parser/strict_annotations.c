/* JVMS 4.7.16 to 4.7.22: annotations, type annotations and AnnotationDefault. */
#include "parser/strict_checker.h"

typedef struct {
    cvet_strict_checker *s;
    cvet_checker *c;
    const cvet_attribute *attribute;
    cvet_reader reader;
} walk;

/* Sets `at` to the next `size` bytes. */
CVET_INLINE bool take(walk *w, size_t size, const uint8_t **at)
{
    *at = w->reader.next;
    if (cvet_skip(&w->reader, size))
        return true;
    cvet_reject_contents(w->c, w->attribute);
    return false;
}

static bool finish(walk *w)
{
    return cvet_check_length(w->c, w->attribute, w->attribute->body.size - w->reader.left);
}

static cvet_tag constant_tag_for(uint8_t value_tag)
{
    static const uint8_t tags[UINT8_MAX + 1] = {
        ['B'] = CVET_TAG_Integer, ['C'] = CVET_TAG_Integer, ['I'] = CVET_TAG_Integer,
        ['S'] = CVET_TAG_Integer, ['Z'] = CVET_TAG_Integer, ['D'] = CVET_TAG_Double,
        ['F'] = CVET_TAG_Float,   ['J'] = CVET_TAG_Long,    ['s'] = CVET_TAG_Utf8,
    };
    return (cvet_tag)tags[value_tag];
}

static bool check_annotation_header(walk *w, cvet_value_list *values)
{
    const uint8_t *at;
    if (!take(w, 4, &at))
        return false;
    *values = (cvet_value_list){cvet_u2(at + 2), true};
    return cvet_check_text(w->c, at, CVET_AS_FIELD_DESCRIPTOR);
}

/* One element_value, but for the values nested in it, which it counts in `inner`. */
static bool check_value(walk *w, cvet_value_list *inner)
{
    const uint8_t *tag;
    const uint8_t *at;
    if (!take(w, 1, &tag))
        return false;
    switch (*tag) {
    case '@':
        return check_annotation_header(w, inner);
    case '[':
        if (!take(w, 2, &at))
            return false;
        inner->count = cvet_u2(at);
        return true;
    case 'e':
        return take(w, 4, &at) && cvet_check_text(w->c, at, CVET_AS_FIELD_DESCRIPTOR)
               && cvet_check_index(w->c, at + 2, CVET_TAG_Utf8, "const_name_index");
    case 'c':
        return take(w, 2, &at)
               && (cvet_equal(cvet_utf8_at(w->c->view, cvet_u2(at)), CVET_LITERAL("V"))
                   || cvet_check_text(w->c, at, CVET_AS_FIELD_DESCRIPTOR));
    default:
        if (constant_tag_for(*tag) == CVET_TAG_None)
            return CVET_MALFORMED(w->c, tag, MALFORMED_ANNOTATION,
                                  "an annotation's value has the unknown tag 0x%02x", *tag);
        return take(w, 2, &at)
               && cvet_check_index(w->c, at, constant_tag_for(*tag), "const_value_index");
    }
}

/* A class past the limit is refused, not passed, since the readers of annotations recurse. */
CVET_COLD static bool refuse_depth(const walk *w)
{
    cvet_place_finding(w->c->arena, w->c->view, cvet_attribute_start(w->attribute),
                       cvet_report_limit(w->c->report, "an annotation", CVET_LIMIT_annotation_depth,
                                         w->s->limits->annotation_depth));
    return false;
}

static bool check_values(walk *w, cvet_value_list values)
{
    cvet_strict_checker *s = w->s;
    s->outer_values.count = 0;
    while (values.count > 0 || s->outer_values.count > 0) {
        if (values.count == 0) {
            values = s->outer_values.items[--s->outer_values.count];
            continue;
        }
        values.count--;
        const uint8_t *name;
        if (values.are_named
            && !(take(w, 2, &name)
                 && cvet_check_index(w->c, name, CVET_TAG_Utf8, "element_name_index")))
            return false;
        cvet_value_list inner = {0};
        if (!check_value(w, &inner))
            return false;
        if (inner.count == 0)
            continue;
        if (s->outer_values.count + 1 >= s->limits->annotation_depth)
            return refuse_depth(w);
        if (!CVET_APPEND(w->c->scratch, &s->outer_values, values))
            return false;
        values = inner;
    }
    return true;
}

static bool check_annotation(walk *w)
{
    cvet_value_list values;
    return check_annotation_header(w, &values) && check_values(w, values);
}

static bool check_annotation_lists(walk *w, unsigned list_count)
{
    for (; list_count > 0; list_count--) {
        const uint8_t *at;
        if (!take(w, 2, &at))
            return false;
        for (unsigned count = cvet_u2(at); count > 0; count--)
            if (!check_annotation(w))
                return false;
    }
    return true;
}

bool cvet_check_annotations(cvet_strict_checker *s, const cvet_attribute *attribute)
{
    walk w = {s, &s->c, attribute, cvet_reader_of(attribute->body)};
    const uint8_t *parameter_count;
    switch (attribute->kind) {
    case CVET_ATTRIBUTE_AnnotationDefault:
        return check_values(&w, (cvet_value_list){.count = 1}) && finish(&w);
    case CVET_ATTRIBUTE_RuntimeVisibleParameterAnnotations:
    case CVET_ATTRIBUTE_RuntimeInvisibleParameterAnnotations:
        return take(&w, 1, &parameter_count) && check_annotation_lists(&w, *parameter_count)
               && finish(&w);
    default:
        return check_annotation_lists(&w, 1) && finish(&w);
    }
}

/* What the first u2 of a target_info indexes. */
typedef enum {
    NOTHING,
    INTERFACES,
    THROWN_CLASSES,
    HANDLERS,
    CODE,
    VARIABLE_RANGES, /* it counts them */
} target_table;

typedef struct {
    const char *name;
    uint8_t places, size;
    target_table table;
} target_kind;

/* JVMS tables 4.7.20-A to C. */
static const target_kind targets[] = {
    [0x00] = {"a class's type parameter", CVET_IN_CLASS, 1, NOTHING},
    [0x01] = {"a method's type parameter", CVET_IN_METHOD, 1, NOTHING},
    [0x10] = {"a supertype", CVET_IN_CLASS, 2, INTERFACES},
    [0x11] = {"the bound of a class's type parameter", CVET_IN_CLASS, 2, NOTHING},
    [0x12] = {"the bound of a method's type parameter", CVET_IN_METHOD, 2, NOTHING},
    [0x13] = {"a field's type", CVET_IN_FIELD | CVET_IN_COMPONENT, 0, NOTHING},
    [0x14] = {"a return type", CVET_IN_METHOD, 0, NOTHING},
    [0x15] = {"a receiver", CVET_IN_METHOD, 0, NOTHING},
    [0x16] = {"a parameter", CVET_IN_METHOD, 1, NOTHING},
    [0x17] = {"a thrown class", CVET_IN_METHOD, 2, THROWN_CLASSES},
    [0x40] = {"a local variable", CVET_IN_CODE, 2, VARIABLE_RANGES},
    [0x41] = {"a resource variable", CVET_IN_CODE, 2, VARIABLE_RANGES},
    [0x42] = {"an exception handler", CVET_IN_CODE, 2, HANDLERS},
    [0x43] = {"an instanceof", CVET_IN_CODE, 2, CODE},
    [0x44] = {"a new", CVET_IN_CODE, 2, CODE},
    [0x45] = {"a constructor reference", CVET_IN_CODE, 2, CODE},
    [0x46] = {"a method reference", CVET_IN_CODE, 2, CODE},
    [0x47] = {"a cast", CVET_IN_CODE, 3, CODE},
    [0x48] = {"a constructor call's type argument", CVET_IN_CODE, 3, CODE},
    [0x49] = {"a method call's type argument", CVET_IN_CODE, 3, CODE},
    [0x4a] = {"a constructor reference's type argument", CVET_IN_CODE, 3, CODE},
    [0x4b] = {"a method reference's type argument", CVET_IN_CODE, 3, CODE},
};

typedef struct {
    unsigned place;
    const cvet_code *code;
    unsigned thrown_count;
} annotated;

static bool check_variable_ranges(walk *w, const cvet_code *code, unsigned count)
{
    for (const uint8_t *range; count > 0; count--)
        if (!take(w, 6, &range) || !cvet_check_variable_range(w->s, code, range))
            return false;
    return true;
}

static bool has_target(walk *w, annotated owner, target_table table, unsigned index)
{
    switch (table) {
    case INTERFACES:
        return index == UINT16_MAX || index < w->c->view->interface_count;
    case THROWN_CLASSES:
        return index < owner.thrown_count;
    case HANDLERS:
        return index < owner.code->handler_count;
    default:
        return index < owner.code->bytes.size && cvet_is_boundary(w->s, owner.code, index);
    }
}

static const char *name_of_place(unsigned place)
{
    return place == CVET_IN_CLASS    ? "a class"
           : place == CVET_IN_FIELD  ? "a field"
           : place == CVET_IN_METHOD ? "a method"
           : place == CVET_IN_CODE   ? "code"
                                     : "a record component";
}

static bool check_target(walk *w, annotated owner)
{
    const uint8_t *type;
    const uint8_t *info;
    if (!take(w, 1, &type))
        return false;
    if (*type >= CVET_COUNT_OF(targets) || !targets[*type].name)
        return CVET_MALFORMED(w->c, type, MALFORMED_TYPE_ANNOTATION,
                              "a type annotation has the unknown target_type 0x%02x", *type);
    const target_kind *target = &targets[*type];
    if (!(target->places & owner.place))
        return CVET_MALFORMED(w->c, type, MALFORMED_TYPE_ANNOTATION,
                              "an annotation of %s (target_type 0x%02x) does not belong on %s",
                              target->name, *type, name_of_place(owner.place));
    if (!take(w, target->size, &info))
        return false;
    if (target->table == VARIABLE_RANGES)
        return check_variable_ranges(w, owner.code, cvet_u2(info));
    return target->table == NOTHING || has_target(w, owner, target->table, cvet_u2(info))
           || CVET_MALFORMED(w->c, info, MALFORMED_TYPE_ANNOTATION,
                             "an annotation is for %s at %s %u, but there is none", target->name,
                             target->table == CODE ? "pc" : "index", cvet_u2(info));
}

static bool check_type_path(walk *w)
{
    enum {
        INTO_TYPE_ARGUMENT = 3
    };
    const uint8_t *length;
    if (!take(w, 1, &length))
        return false;
    for (unsigned i = 0; i < *length; i++) {
        const uint8_t *step;
        if (!take(w, 2, &step))
            return false;
        if (step[0] > INTO_TYPE_ARGUMENT || (step[0] < INTO_TYPE_ARGUMENT && step[1] != 0))
            return CVET_MALFORMED(w->c, step, MALFORMED_TYPE_ANNOTATION,
                                  "a type_path cannot have a step of kind %u with the index %u",
                                  step[0], step[1]);
    }
    return true;
}

bool cvet_check_type_annotations(cvet_strict_checker *s, const cvet_attribute *attribute,
                                 unsigned place, const cvet_member *member)
{
    const cvet_attribute *thrown =
        cvet_find_attribute(member->attributes, CVET_ATTRIBUTE_Exceptions);
    annotated owner = {place, member->code, thrown ? cvet_u2(thrown->body.data) : 0};
    walk w = {s, &s->c, attribute, cvet_reader_of(attribute->body)};
    const uint8_t *at;
    if (!take(&w, 2, &at))
        return false;
    for (unsigned count = cvet_u2(at); count > 0; count--)
        if (!check_target(&w, owner) || !check_type_path(&w) || !check_annotation(&w))
            return false;
    return finish(&w);
}
