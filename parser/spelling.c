#include "parser/spelling.h"

#include "parser/descriptor.h"
#include "parser/utf8.h"

#include <stdio.h>

enum {
    LONGEST_NAME = 300,
    LONGEST_METHOD_PART = 8192,
    MOST_PARAMETERS = 24,
    LONGEST_PARAMETER_LIST = 600,
    MOST_BRACKETS = 8,
};

const char *cvet_format_list(cvet_arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(NULL, 0, format, again);
    va_end(again);
    char *text = length < 0 ? NULL : CVET_NEW(arena, char, (size_t)length + 1);
    return text && vsnprintf(text, (size_t)length + 1, format, arguments) >= 0 ? text : "";
}

const char *cvet_format(cvet_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *text = cvet_format_list(arena, format, arguments);
    va_end(arguments);
    return text;
}

CVET_INLINE void copy_run(uint8_t *restrict out, const uint8_t *text, size_t size, uint8_t slash)
{
    for (size_t i = 0; i < size; i++)
        out[i] = text[i] == '/' ? slash : text[i];
}

/* Runs of one size become vector instructions. The last overlaps the one before. */
static void copy_with_slash(uint8_t *restrict out, const uint8_t *text, size_t size, uint8_t slash)
{
    enum {
        RUN = 16
    };
    if (size < RUN) {
        copy_run(out, text, size, slash);
        return;
    }
    for (size_t at = 0; at < size - RUN; at += RUN)
        copy_run(out + at, text + at, RUN, slash);
    copy_run(out + size - RUN, text + size - RUN, RUN, slash);
}

static const char *convert(cvet_arena *arena, cvet_bytes text, uint8_t slash, size_t longest)
{
    size_t kept = text.size < longest ? text.size : longest;
    bool unusual = !cvet_is_all_usual(cvet_slice(text, 0, kept));
    /* A malformed byte becomes three. */
    uint8_t *out = cvet_allocate(arena, kept + sizeof "...", unusual ? 3 : 1);
    if (!out)
        return "";
    size_t size = unusual ? 0 : kept;
    copy_with_slash(out, text.data, size, slash);
    size_t dropped = text.size - kept;
    text = cvet_slice(text, size, text.size);
    while (text.size > dropped) {
        uint32_t character = cvet_take_character(&text);
        if (character == 0 || character == CVET_MALFORMED_CHARACTER || character >> 11 == 0x1b)
            character = 0xfffd;
        size += cvet_encode_utf8(character == '/' ? slash : character, out + size);
    }
    const char *ending = text.size > 0 ? "..." : "";
    memcpy(out + size, ending, strlen(ending) + 1);
    return (const char *)out;
}

const char *cvet_to_utf8(cvet_arena *arena, cvet_bytes text)
{
    return convert(arena, text, '/', SIZE_MAX);
}

const char *cvet_to_dotted(cvet_arena *arena, cvet_bytes class_name)
{
    return convert(arena, class_name, '.', SIZE_MAX);
}

const char *cvet_spell(cvet_arena *arena, cvet_bytes text)
{
    return convert(arena, text, '/', LONGEST_NAME);
}

const char *cvet_identify_method(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor)
{
    return cvet_format(arena, "%s%s", convert(arena, name, '/', LONGEST_METHOD_PART),
                       convert(arena, descriptor, '/', LONGEST_METHOD_PART));
}

static const char *spell_plain_class(cvet_arena *arena, cvet_bytes name, cvet_name_style style)
{
    /* A simple name that is too long to show whole keeps its package, which saves finding it. */
    size_t start = name.size > LONGEST_NAME + 2 ? name.size - LONGEST_NAME - 2 : 0;
    cvet_bytes tail = cvet_slice(name, start, name.size);
    size_t package_size = style == CVET_SIMPLE ? cvet_package_of(tail).size : 0;
    if (package_size > 0)
        name = cvet_slice(tail, package_size + 1, tail.size);
    return convert(arena, name, '.', LONGEST_NAME);
}

const char *cvet_spell_type(cvet_arena *arena, cvet_field_type type, cvet_name_style style)
{
    const char *element = type.letter == 'L' ? spell_plain_class(arena, type.class_name, style)
                                             : cvet_primitive_name(type.letter);
    if (type.dimensions == 0)
        return element;
    if (type.dimensions > MOST_BRACKETS)
        return cvet_format(arena, "%s[] (%u dimensions)", element, type.dimensions);
    return cvet_format(arena, "%s%.*s", element, (int)type.dimensions * 2, "[][][][][][][][]");
}

const char *cvet_spell_descriptor(cvet_arena *arena, cvet_bytes descriptor, cvet_name_style style)
{
    cvet_bytes rest = descriptor;
    cvet_field_type type;
    return cvet_take_type(&rest, &type) && rest.size == 0 ? cvet_spell_type(arena, type, style)
                                                          : cvet_spell(arena, descriptor);
}

const char *cvet_spell_class(cvet_arena *arena, cvet_bytes name, cvet_name_style style)
{
    return cvet_starts_with(name, CVET_LITERAL("[")) ? cvet_spell_descriptor(arena, name, style)
                                                     : spell_plain_class(arena, name, style);
}

/* NULL if those that it reads are malformed. */
static const char *spell_parameters(cvet_arena *arena, cvet_bytes descriptor, cvet_name_style style)
{
    const char *parameters = "";
    cvet_field_type type;
    for (int count = 0; cvet_take_type(&descriptor, &type); count++) {
        if (count == MOST_PARAMETERS || strlen(parameters) > LONGEST_PARAMETER_LIST)
            return cvet_format(arena, "%s, ...", parameters);
        parameters = cvet_format(arena, "%s%s%s", parameters, count ? ", " : "",
                                 cvet_spell_type(arena, type, style));
    }
    return cvet_starts_with(descriptor, CVET_LITERAL(")")) ? parameters : NULL;
}

const char *cvet_spell_call(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor,
                            cvet_name_style style)
{
    cvet_bytes rest = descriptor;
    const char *parameters =
        cvet_take_byte(&rest, '(') ? spell_parameters(arena, rest, style) : NULL;
    return parameters
               ? cvet_format(arena, "%s(%s)", cvet_spell(arena, name), parameters)
               : cvet_format(arena, "%s%s", cvet_spell(arena, name), cvet_spell(arena, descriptor));
}

const char *cvet_spell_method(cvet_arena *arena, cvet_bytes name, cvet_bytes descriptor,
                              cvet_name_style style)
{
    const char *call = cvet_spell_call(arena, name, descriptor, style);
    bool opens = cvet_take_byte(&descriptor, '(');
    for (cvet_field_type type; opens && cvet_take_type(&descriptor, &type);)
        continue;
    if (!opens || !cvet_take_byte(&descriptor, ')') || descriptor.size == 0)
        return call;
    return cvet_format(arena, "%s %s", cvet_spell_descriptor(arena, descriptor, style), call);
}
