/* Walking descriptors (JVMS 4.3). Safe on any text, but names.h is what judges it. */
#ifndef CVET_PARSER_DESCRIPTOR_H
#define CVET_PARSER_DESCRIPTOR_H

#include "parser/bytes.h"

typedef struct {
    uint32_t dimensions;
    uint8_t letter;        /* of the element: one of BCDFIJSZ, L or V */
    cvet_bytes class_name; /* for L */
} cvet_field_type;

/* "int" for I and so on, "void" for V, and NULL for any other letter. */
static inline const char *cvet_primitive_name(uint8_t letter)
{
    static const char *const names['Z' + 1] = {
        ['B'] = "byte", ['C'] = "char",  ['D'] = "double", ['F'] = "float",   ['I'] = "int",
        ['J'] = "long", ['S'] = "short", ['V'] = "void",   ['Z'] = "boolean",
    };
    return letter <= 'Z' ? names[letter] : NULL;
}

/* Takes one type off the front. False, changing nothing, at ')' or the end or on nonsense. */
CVET_MUST_USE static inline bool cvet_take_type(cvet_bytes *text, cvet_field_type *type)
{
    size_t at = 0;
    while (at < text->size && text->data[at] == '[')
        at++;
    if (at == text->size)
        return false;
    *type = (cvet_field_type){.dimensions = (uint32_t)at, .letter = text->data[at]};
    at++;
    if (type->letter == 'L') {
        const uint8_t *end = memchr(text->data + at, ';', text->size - at);
        if (!end)
            return false;
        type->class_name = cvet_slice(*text, at, (size_t)(end - text->data));
        at += type->class_name.size + 1;
    } else if (!cvet_primitive_name(type->letter)) {
        return false;
    }
    *text = cvet_slice(*text, at, text->size);
    return true;
}

/* Takes `byte` off the front, if it is there. */
static inline bool cvet_take_byte(cvet_bytes *text, uint8_t byte)
{
    if (text->size == 0 || text->data[0] != byte)
        return false;
    *text = cvet_slice(*text, 1, text->size);
    return true;
}

#endif
