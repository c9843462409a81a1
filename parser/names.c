#include "parser/names.h"

#include "parser/utf8.h"

enum {
    NOT_IN_IDENTIFIER,
    IDENTIFIER_PART,
    IDENTIFIER_START,
};

static unsigned identifier_class_of(uint32_t character)
{
    /* Each run's first character times four, plus its class. */
    static const uint32_t runs[] = {
#include "parser/identifiers.def"
    };
    size_t low = 0;
    size_t high = CVET_COUNT_OF(runs);
    while (high - low > 1) {
        size_t middle = (low + high) / 2;
        if (runs[middle] >> 2 <= character)
            low = middle;
        else
            high = middle;
    }
    return runs[low] & 3;
}

/* Unlike Java, HotSpot takes no ASCII control character as part of an identifier. */
static bool is_plain_part(uint8_t byte)
{
    return ((uint8_t)((byte | 0x20) - 'a') < 26) | ((uint8_t)(byte - '0') < 10) | (byte == '_')
           | (byte == '$');
}

/* The size of the identifier at the front. With `is_path`, single slashes count as letters. */
static size_t identifier_size(cvet_bytes text, bool is_path)
{
    size_t size = 0;
    if (text.size == 0 || (uint8_t)(text.data[0] - '0') < 10)
        return 0;
    for (uint8_t last = 0; size < text.size; last = text.data[size - 1]) {
        uint8_t byte = text.data[size];
        if (is_plain_part(byte) | (is_path & (byte == '/') & (last != '/'))) {
            size++;
            continue;
        }
        cvet_bytes rest = cvet_slice(text, size, text.size);
        unsigned needed = size == 0 ? IDENTIFIER_START : IDENTIFIER_PART;
        if (byte < 0x80 || identifier_class_of(cvet_take_character(&rest)) < needed)
            break;
        size = text.size - rest.size;
    }
    return size;
}

/* The size of the class name at the front, or 0 if none is there. */
CVET_INLINE size_t class_name_size(cvet_bytes text, cvet_name_syntax syntax)
{
    if (CVET_UNLIKELY(syntax.as_identifiers))
        return identifier_size(text, true);
    size_t size = cvet_find_stop(syntax.map, text, CVET_STOP_CLASS_NAME);
    return CVET_UNLIKELY(size == 0 || text.data[0] == '/' || text.data[size - 1] == '/') ? 0 : size;
}

/* Moves `at`, which is before `end`, past one field type and returns its slots; or returns 0. */
CVET_INLINE unsigned take_field_type(const uint8_t **at, const uint8_t *end,
                                     cvet_name_syntax syntax, cvet_descriptor_part *part)
{
    static const uint8_t primitive_slots[256] = {
        ['B'] = 1, ['C'] = 1, ['D'] = 2, ['F'] = 1, ['I'] = 1, ['J'] = 2, ['S'] = 1, ['Z'] = 1,
    };
    const uint8_t *start = *at;
    const uint8_t *letter = start;
    while (CVET_UNLIKELY(*letter == '['))
        if (++letter == end || letter - start > CVET_MOST_DIMENSIONS)
            return 0;
    const uint8_t *next = *at = letter + 1;
    uint8_t element = *letter;
    if (element != 'L') {
        *part = (cvet_descriptor_part){.dimensions = (uint8_t)(letter - start), .letter = element};
        return letter == start ? primitive_slots[element] : primitive_slots[element] > 0;
    }
    size_t size = class_name_size((cvet_bytes){next, (size_t)(end - next)}, syntax);
    if (CVET_UNLIKELY(size == 0 || next + size == end || next[size] != ';'))
        return 0;
    *part = (cvet_descriptor_part){(uint32_t)(next - syntax.map->start), (uint16_t)size,
                                   (uint8_t)(letter - start), 'L'};
    *at = next + size + 1;
    return 1;
}

CVET_INLINE bool is_field_type(const uint8_t *at, const uint8_t *end, cvet_name_syntax syntax,
                               cvet_descriptor_part *part)
{
    return at < end && take_field_type(&at, end, syntax, part) > 0 && at == end;
}

bool cvet_is_field_descriptor(cvet_bytes text, cvet_name_syntax syntax)
{
    cvet_descriptor_part part;
    return text.size > 0 && is_field_type(text.data, text.data + text.size, syntax, &part);
}

bool cvet_is_method_descriptor(cvet_bytes text, cvet_name_syntax syntax, cvet_arena *arena,
                               cvet_descriptor_parts *parts, cvet_parameters *parameters)
{
    if (text.size < 3 || text.data[0] != '(' || !CVET_RESERVE(arena, parts, 2 * text.size))
        return false;
    const cvet_text_map map = *syntax.map; /* a copy, which writing the parts cannot change */
    syntax.map = &map;
    const uint8_t *at = text.data + 1;
    const uint8_t *end = text.data + text.size;
    cvet_descriptor_part *first = parts->items + parts->count;
    cvet_descriptor_part *part = first;
    uint32_t count = 0;
    for (; *at != ')'; count++) {
        unsigned slots = take_field_type(&at, end, syntax, part);
        if (CVET_UNLIKELY(slots == 0 || at == end))
            return false;
        part[1] = (cvet_descriptor_part){.letter = (uint8_t)(part->letter + 1)};
        part += slots;
    }
    *parameters = (cvet_parameters){count, (uint32_t)(part - first)};
    *part = (cvet_descriptor_part){.letter = 'V'};
    return (end - at == 2 && at[1] == 'V') || is_field_type(at + 1, end, syntax, part);
}

bool cvet_is_class_name(cvet_bytes text, cvet_name_syntax syntax)
{
    if (text.size == 0)
        return false;
    if (CVET_UNLIKELY(text.data[0] == '['))
        return cvet_is_field_descriptor(text, syntax);
    return class_name_size(text, syntax) == text.size && text.data[text.size - 1] != '/';
}

bool cvet_is_field_name(cvet_bytes text, cvet_name_syntax syntax)
{
    if (CVET_UNLIKELY(syntax.as_identifiers))
        return text.size > 0 && identifier_size(text, false) == text.size;
    for (cvet_bytes rest = text;;) {
        size_t stop = cvet_find_stop(syntax.map, rest, CVET_STOP_METHOD_NAME);
        if (stop == rest.size)
            return text.size > 0;
        if (rest.data[stop] != '<' && rest.data[stop] != '>')
            return false;
        rest = cvet_slice(rest, stop + 1, rest.size);
    }
}

bool cvet_is_method_name(cvet_bytes text, cvet_name_syntax syntax)
{
    size_t size = CVET_UNLIKELY(syntax.as_identifiers)
                      ? identifier_size(text, false)
                      : cvet_find_stop(syntax.map, text, CVET_STOP_METHOD_NAME);
    return (size > 0 && size == text.size) || cvet_is_constructor_name(text)
           || cvet_is_initializer_name(text);
}
