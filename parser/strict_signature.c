/* JVMS 4.7.9.1: the grammar of generic signatures. Each function takes what it names off the front,
 * or stops at the fault and returns false. */
#include "parser/strict_checker.h"

typedef struct {
    const uint8_t *next, *end;
    const cvet_text_map *map;
} scanner;

/* 0 at the end, since no text holds that byte. */
CVET_INLINE uint8_t peek(const scanner *in)
{
    return in->next < in->end ? *in->next : 0;
}

CVET_INLINE bool take(scanner *in, uint8_t byte)
{
    if (peek(in) != byte)
        return false;
    in->next++;
    return true;
}

/* Takes letters and single slashes. */
CVET_INLINE cvet_bytes take_name(scanner *in)
{
    cvet_bytes name = {in->next, (size_t)(in->end - in->next)};
    name.size = cvet_find_stop(in->map, name, CVET_STOP_SIGNATURE);
    in->next += name.size;
    return name;
}

CVET_INLINE bool take_identifier(scanner *in)
{
    cvet_bytes name = take_name(in);
    name.size = cvet_find_stop(in->map, name, CVET_STOP_METHOD_NAME);
    in->next = name.data + name.size;
    return name.size > 0;
}

CVET_INLINE bool take_qualified_name(scanner *in)
{
    if (peek(in) == '/')
        return false;
    return take_name(in).size > 0 && in->next[-1] != '/' && !take(in, '/');
}

/* A type that is not a class's; or only the "L" and first name of one that is. */
CVET_INLINE bool take_start_of_type(scanner *in, bool may_be_primitive, bool *is_class)
{
    while (take(in, '['))
        may_be_primitive = true;
    *is_class = take(in, 'L');
    if (*is_class)
        return take_qualified_name(in);
    if (take(in, 'T'))
        return take_identifier(in) && take(in, ';');
    uint8_t letter = peek(in);
    return may_be_primitive && letter != 'V' && cvet_primitive_name(letter) && take(in, letter);
}

CVET_INLINE bool take_start_of_argument(scanner *in, bool *is_class)
{
    *is_class = false;
    if (take(in, '*'))
        return true;
    if (!take(in, '+'))
        take(in, '-');
    return take_start_of_type(in, false, is_class);
}

/* Only class types nest, so a count of the open lists of type arguments does for a stack. */
CVET_INLINE bool take_nested_type(scanner *in, bool may_be_primitive)
{
    size_t depth = 0;
    bool in_class;
    bool ok = take_start_of_type(in, may_be_primitive, &in_class);
    while (ok && (in_class || depth > 0)) {
        if (in_class && take(in, ';')) {
            in_class = false;
        } else if (in_class && take(in, '.')) {
            ok = take_identifier(in);
        } else if (in_class) {
            depth++;
            ok = in->next[-1] != '>' && take(in, '<') && take_start_of_argument(in, &in_class);
        } else if (take(in, '>')) {
            depth--;
            in_class = true;
        } else {
            ok = take_start_of_argument(in, &in_class);
        }
    }
    return ok;
}

/* Works on a copy, which stays in registers. */
static bool take_type(scanner *in, bool may_be_primitive)
{
    scanner copy = *in;
    bool ok = take_nested_type(&copy, may_be_primitive);
    in->next = copy.next;
    return ok;
}

/* A class bound may be empty, and then the next parameter's name can look like a type. */
static bool has_class_bound(scanner ahead)
{
    if (peek(&ahead) == ':' || peek(&ahead) == '>')
        return false;
    return !take_identifier(&ahead) || peek(&ahead) != ':';
}

static bool take_type_parameters(scanner *in)
{
    if (!take(in, '<'))
        return true;
    do {
        if (!take_identifier(in) || !take(in, ':')
            || (has_class_bound(*in) && !take_type(in, false)))
            return false;
        while (take(in, ':'))
            if (!take_type(in, false))
                return false;
    } while (!take(in, '>'));
    return true;
}

static bool take_class_signature(scanner *in)
{
    if (!take_type_parameters(in))
        return false;
    do
        if (peek(in) != 'L' || !take_type(in, false))
            return false;
    while (in->next < in->end);
    return true;
}

static bool take_method_signature(scanner *in)
{
    if (!take_type_parameters(in) || !take(in, '('))
        return false;
    while (!take(in, ')'))
        if (!take_type(in, true))
            return false;
    if (!take(in, 'V') && !take_type(in, true))
        return false;
    while (take(in, '^'))
        if (peek(in) == '[' || !take_type(in, false))
            return false;
    return true;
}

CVET_COLD static bool reject(cvet_checker *c, const uint8_t *at, cvet_signature_kind kind,
                             scanner stop)
{
    static const char *const nouns[] = {"class", "method", "field or variable"};
    cvet_bytes text = cvet_text(c->view, cvet_u2(at));
    cvet_bytes rest = cvet_slice(text, (size_t)(stop.next - text.data), text.size);
    const char *fault = "it ends too soon";
    if (rest.size == 1 && text.size == 1 && kind == CVET_FIELD_SIGNATURE)
        fault = "it is not a reference type";
    else if (rest.size > 0)
        fault = cvet_format(c->arena, "it goes wrong at \"%s\"", cvet_spell(c->arena, rest));
    return CVET_MALFORMED(c, at, MALFORMED_SIGNATURE, "\"%s\" (#%u) is not a %s signature: %s",
                          cvet_spell(c->arena, text), cvet_u2(at), nouns[kind], fault);
}

bool cvet_check_signature(cvet_strict_checker *s, const uint8_t *at, cvet_signature_kind kind)
{
    cvet_constant_notes *notes = &s->notes[cvet_u2(at)];
    if (notes->signature_kinds & 1U << kind)
        return true;
    notes->signature_kinds |= 1U << kind & 7;
    cvet_bytes text = cvet_text(s->c.view, cvet_u2(at));
    scanner in = {text.data, text.data + text.size, s->c.syntax.map};
    bool ok = kind == CVET_CLASS_SIGNATURE    ? take_class_signature(&in)
              : kind == CVET_METHOD_SIGNATURE ? take_method_signature(&in)
                                              : take_type(&in, false);
    return (ok && in.next == in.end) || reject(&s->c, at, kind, in);
}
