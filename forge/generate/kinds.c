/* The small world of types that generated code uses. */
#include "forge/generate/builder.h"

static const struct {
    const char *name;
    cvet_kind parent, component;
} kinds[CVET_KIND_COUNT] = {[CVET_KIND_NULL] = {.component = CVET_KIND_NULL},
#define X(kind, name, parent, component)                                                           \
    [CVET_KIND_##kind] = {name, CVET_KIND_##parent, CVET_KIND_##component},
                            CVET_REFERENCE_KINDS(X)
#undef X
};

cvet_bytes cvet_kind_name(const cvet_subject *subject, cvet_kind kind)
{
    return kinds[kind].name ? cvet_bytes_of(kinds[kind].name) : subject->name;
}

uint16_t cvet_kind_index(const cvet_subject *subject, cvet_kind kind)
{
    return cvet_pool_class(subject->model, cvet_kind_name(subject, kind));
}

cvet_kind cvet_kind_parent(const cvet_subject *subject, cvet_kind kind)
{
    return kind == CVET_KIND_SELF ? subject->superclass : kinds[kind].parent;
}

cvet_kind cvet_kind_component(cvet_kind kind)
{
    return kinds[kind].component;
}

cvet_kind cvet_kind_of_letter(char letter)
{
    static const uint8_t by_letter[UINT8_MAX + 1] = {
        ['I'] = CVET_KIND_INT,     ['J'] = CVET_KIND_LONG,    ['F'] = CVET_KIND_FLOAT,
        ['D'] = CVET_KIND_DOUBLE,  ['A'] = CVET_KIND_OBJECT,  ['N'] = CVET_KIND_NULL,
        ['i'] = CVET_KIND_INTS,    ['j'] = CVET_KIND_LONGS,   ['f'] = CVET_KIND_FLOATS,
        ['d'] = CVET_KIND_DOUBLES, ['a'] = CVET_KIND_OBJECTS, ['b'] = CVET_KIND_BYTES,
        ['c'] = CVET_KIND_CHARS,   ['s'] = CVET_KIND_SHORTS,
    };
    return by_letter[(uint8_t)letter];
}

bool cvet_kind_fits(const cvet_subject *subject, cvet_kind from, cvet_kind to)
{
    if (from == CVET_KIND_NULL && to >= CVET_KIND_OBJECT)
        return true;
    while (from != to && from != CVET_KIND_TOP)
        from = cvet_kind_parent(subject, from);
    return from == to;
}

cvet_kind cvet_some_subkind(const cvet_subject *subject, cvet_kind reference)
{
    cvet_kind found[CVET_KIND_COUNT] = {reference};
    size_t count = 1;
    cvet_kind end = subject->is_tricky ? CVET_KIND_COUNT : CVET_KIND_FACES;
    for (cvet_kind kind = CVET_KIND_OBJECT; kind < end; kind++)
        if (cvet_kind_fits(subject, kind, reference))
            found[count++] = kind;
    return found[cvet_below(subject->choices, count)];
}

cvet_kind cvet_some_class(const cvet_subject *subject)
{
    if (subject->is_tricky && cvet_chance(subject->choices, 50))
        return (cvet_kind)cvet_between(subject->choices, CVET_KIND_FACE, CVET_KIND_SIBLING);
    return (cvet_kind)cvet_between(subject->choices, CVET_KIND_OBJECT, CVET_KIND_EXCEPTION);
}

cvet_kind cvet_some_kind(const cvet_subject *subject)
{
    if (cvet_chance(subject->choices, subject->is_tricky ? 30 : 50))
        return (cvet_kind)cvet_between(subject->choices, CVET_KIND_INT, CVET_KIND_LONG);
    return cvet_some_subkind(subject, CVET_KIND_OBJECT);
}

static void put_descriptor(cvet_buffer *out, const cvet_subject *subject, cvet_kind kind)
{
    if (kind == CVET_KIND_INT) {
        CVET_PUT_U1(out, "IZBCS"[cvet_below(subject->choices, 5)]);
    } else if (kind <= CVET_KIND_LONG) {
        CVET_PUT_U1(out, "VIFDJ"[kind]);
    } else if (cvet_kind_component(kind) != CVET_KIND_TOP) {
        cvet_put_bytes(out, cvet_kind_name(subject, kind));
    } else {
        CVET_PUT_U1(out, 'L');
        cvet_put_bytes(out, cvet_kind_name(subject, kind));
        CVET_PUT_U1(out, ';');
    }
}

cvet_bytes cvet_kind_descriptor(const cvet_subject *subject, cvet_kind kind)
{
    cvet_buffer out = {.arena = subject->model->arena};
    put_descriptor(&out, subject, kind);
    return cvet_buffer_bytes(&out);
}

cvet_signature cvet_some_signature(const cvet_subject *subject, bool is_void)
{
    cvet_signature signature = {.count = cvet_below(subject->choices, CVET_BUILDER_ARGUMENTS + 1)};
    cvet_buffer out = {.arena = subject->model->arena};
    CVET_PUT_U1(&out, '(');
    for (size_t i = 0; i < signature.count; i++) {
        signature.arguments[i] = cvet_some_kind(subject);
        put_descriptor(&out, subject, signature.arguments[i]);
    }
    CVET_PUT_U1(&out, ')');
    if (!is_void && cvet_chance(subject->choices, 70))
        signature.result = cvet_some_kind(subject);
    put_descriptor(&out, subject, signature.result);
    signature.descriptor = cvet_buffer_bytes(&out);
    return signature;
}
