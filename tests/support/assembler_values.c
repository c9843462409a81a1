/* Constants, and the data that attributes and raw bytes are written in. */
#include "tests/support/assembler_state.h"

#include <ctype.h>
#include <stdlib.h>

enum {
    DEEPEST_BLOCK = 8
};

static cvet_tag next_tag(const cvet_assembler *a)
{
    static const char *const names[] = {
#define X(name, tag, ...) [tag] = #name,
        CVET_TAGS(X)
#undef X
    };
    for (size_t tag = 0; tag < sizeof names / sizeof *names; tag++)
        if (names[tag] && strcmp(cvet_asm_peek(a), names[tag]) == 0)
            return (cvet_tag)tag;
    return CVET_TAG_None;
}

static cvet_tag take_tag(cvet_assembler *a, cvet_tag usual)
{
    cvet_tag tag = next_tag(a);
    a->next_word += tag != CVET_TAG_None;
    if (!tag && !usual)
        cvet_asm_fail(a, "expected a constant, not '%s'", cvet_asm_take(a).text);
    return tag ? tag : usual;
}

static bool index_is_next(const cvet_assembler *a)
{
    return *cvet_asm_peek(a) == '#';
}

static uint16_t take_index(cvet_assembler *a)
{
    const char *text = cvet_asm_take(a).text;
    if (isdigit((uint8_t)text[1]))
        return (uint16_t)cvet_asm_evaluate(a, text + 1);
    return (uint16_t)cvet_asm_look_up(a, text, strlen(text), a->current.scope);
}

static uint64_t take_utf8(cvet_assembler *a)
{
    return index_is_next(a) ? take_index(a)
                            : cvet_pool_utf8(&a->current.model, cvet_asm_take_bytes(a));
}

static uint64_t take_name_and_descriptor(cvet_assembler *a)
{
    uint64_t name = take_utf8(a);
    return name << 16 | take_utf8(a);
}

/* A part of another constant: a raw index, or what `take` reads. */
static uint64_t take_part(cvet_assembler *a, cvet_tag tag, uint64_t (*take)(cvet_assembler *))
{
    return index_is_next(a) ? take_index(a) : cvet_pool_number(&a->current.model, tag, take(a));
}

static uint64_t take_member(cvet_assembler *a)
{
    uint64_t owner = take_part(a, CVET_TAG_Class, take_utf8);
    return owner << 16 | take_part(a, CVET_TAG_NameAndType, take_name_and_descriptor);
}

static uint64_t take_real(cvet_assembler *a, cvet_tag tag)
{
    union {
        double value;
        uint64_t bits;
    } wide = {strtod(cvet_asm_take(a).text, NULL)};
    union {
        float value;
        uint32_t bits;
    } narrow = {(float)wide.value};
    return tag == CVET_TAG_Double ? wide.bits : narrow.bits;
}

/* What follows the tag of any constant but a Utf8, as one number. */
static uint64_t take_bits(cvet_assembler *a, cvet_tag tag)
{
    uint64_t first;
    switch (tag) {
    case CVET_TAG_Integer:
    case CVET_TAG_Long:
        return (uint64_t)cvet_asm_take_number(a);
    case CVET_TAG_Float:
    case CVET_TAG_Double:
        return take_real(a, tag);
    case CVET_TAG_Fieldref:
    case CVET_TAG_Methodref:
    case CVET_TAG_InterfaceMethodref:
        return take_member(a);
    case CVET_TAG_NameAndType:
        return take_name_and_descriptor(a);
    case CVET_TAG_MethodHandle:
        first = (uint64_t)cvet_asm_take_number(a);
        return first << 16 | take_part(a, take_tag(a, CVET_TAG_Methodref), take_member);
    case CVET_TAG_Dynamic:
    case CVET_TAG_InvokeDynamic:
        first = (uint64_t)cvet_asm_take_number(a);
        return first << 16 | take_part(a, CVET_TAG_NameAndType, take_name_and_descriptor);
    default:
        return take_utf8(a);
    }
}

static cvet_bytes take_contents(cvet_assembler *a, cvet_tag tag)
{
    if (tag == CVET_TAG_Utf8)
        return cvet_asm_take_bytes(a);
    cvet_buffer contents = {.arena = a->arena};
    cvet_put_number(&contents, cvet_size_after_tag((uint8_t)tag), take_bits(a, tag));
    return cvet_buffer_bytes(&contents);
}

uint16_t cvet_asm_take_constant(cvet_assembler *a, cvet_tag usual)
{
    if (index_is_next(a))
        return take_index(a);
    cvet_tag tag = take_tag(a, usual);
    return cvet_pool_constant(&a->current.model, (uint8_t)tag, take_contents(a, tag));
}

uint16_t cvet_asm_append_constant(cvet_assembler *a)
{
    if (cvet_asm_accept(a, "raw")) {
        uint8_t tag = (uint8_t)cvet_asm_take_number(a);
        return cvet_append_constant(&a->current.model, tag, cvet_asm_take_values(a));
    }
    cvet_tag tag = take_tag(a, CVET_TAG_None);
    return cvet_append_constant(&a->current.model, (uint8_t)tag, take_contents(a, tag));
}

static void put_hex(cvet_assembler *a, cvet_buffer *out, const char *digits)
{
    for (; isxdigit((uint8_t)digits[0]) && isxdigit((uint8_t)digits[1]); digits += 2)
        CVET_PUT_U1(out, strtoul((char[]){digits[0], digits[1], 0}, NULL, 16));
    if (*digits)
        cvet_asm_fail(a, "expected pairs of hexadecimal digits, not '%s'", digits);
}

static void put_value(cvet_assembler *a, cvet_buffer *out)
{
    if (index_is_next(a) || next_tag(a) || a->words.items[a->next_word].is_quoted) {
        CVET_PUT_U2(out, cvet_asm_take_constant(a, CVET_TAG_Utf8));
        return;
    }
    const char *text = cvet_asm_take(a).text;
    if (strncmp(text, "x:", 2) == 0)
        put_hex(a, out, text + 2);
    else if (strncmp(text, "c:", 2) == 0)
        cvet_put_bytes(out, cvet_bytes_of(text + 2));
    else if (strncmp(text, "u1:", 3) == 0)
        CVET_PUT_U1(out, cvet_asm_evaluate(a, text + 3));
    else if (strncmp(text, "u4:", 3) == 0)
        CVET_PUT_U4(out, cvet_asm_evaluate(a, text + 3));
    else
        CVET_PUT_U2(out, cvet_asm_evaluate(a, text));
}

cvet_bytes cvet_asm_take_values(cvet_assembler *a)
{
    cvet_buffer out = {.arena = a->arena};
    size_t starts[DEEPEST_BLOCK];
    size_t depth = 0;
    while (cvet_asm_more(a)) {
        if (depth < DEEPEST_BLOCK && cvet_asm_accept(a, "[")) {
            CVET_PUT_U4(&out, 0);
            starts[depth++] = out.count;
        } else if (depth > 0 && cvet_asm_accept(a, "]")) {
            size_t start = starts[--depth];
            cvet_patch(&out, start - 4, 4, out.count - start);
        } else {
            put_value(a, &out);
        }
    }
    if (depth > 0)
        cvet_asm_fail(a, "a '[' is not closed");
    return cvet_buffer_bytes(&out);
}
