/* Annotations (JVMS 4.7.16 and 4.7.20), each on one line: @Lfoo/Bar;(sizes={1, 2}) */
#include "cli/dump/parts.h"

enum {
    DEEPEST_SHOWN = 256 /* what lies deeper is left to be shown as bytes */
};

/* The annotations and arrays that are open. */
typedef struct {
    size_t depth;
    struct {
        uint16_t done, count;
        bool is_annotation;
    } levels[DEEPEST_SHOWN];
} nesting;

static bool put_constant(const cvet_dump *dump, cvet_reader *reader, const char *before,
                         const char *after)
{
    uint16_t index;
    if (!cvet_read_u2(reader, &index))
        return false;
    cvet_put(dump->out, before);
    cvet_dump_constant(dump, index);
    cvet_put(dump->out, after);
    return true;
}

static bool enter(nesting *open, cvet_reader *reader, bool is_annotation)
{
    if (open->depth == DEEPEST_SHOWN || !cvet_read_u2(reader, &open->levels[open->depth].count))
        return false;
    open->levels[open->depth].done = 0;
    open->levels[open->depth++].is_annotation = is_annotation;
    return true;
}

static bool begin_value(const cvet_dump *dump, cvet_reader *reader, nesting *open, uint8_t tag)
{
    switch (tag) {
    case 'D':
    case 'F':
    case 'I':
    case 'J':
        return put_constant(dump, reader, "", "");
    case 'B':
        return put_constant(dump, reader, "(byte) ", "");
    case 'C':
        return put_constant(dump, reader, "(char) ", "");
    case 'S':
        return put_constant(dump, reader, "(short) ", "");
    case 'Z':
        return put_constant(dump, reader, "(boolean) ", "");
    case 's':
        return put_constant(dump, reader, "\"", "\"");
    case 'e':
        return put_constant(dump, reader, "", ".") && put_constant(dump, reader, "", "");
    case 'c':
        return put_constant(dump, reader, "", ".class");
    case '@':
        return put_constant(dump, reader, "@", "(") && enter(open, reader, true);
    case '[':
        cvet_put(dump->out, "{");
        return enter(open, reader, false);
    default:
        return false;
    }
}

static bool put_value(const cvet_dump *dump, cvet_reader *reader, uint8_t tag)
{
    nesting open;
    open.depth = 0;
    if (!begin_value(dump, reader, &open, tag))
        return false;
    while (open.depth > 0) {
        size_t top = open.depth - 1;
        if (open.levels[top].done == open.levels[top].count) {
            cvet_put(dump->out, open.levels[top].is_annotation ? ")" : "}");
            open.depth--;
            continue;
        }
        cvet_put(dump->out, open.levels[top].done++ > 0 ? ", " : "");
        if ((open.levels[top].is_annotation && !put_constant(dump, reader, "", "="))
            || !cvet_read_u1(reader, &tag) || !begin_value(dump, reader, &open, tag))
            return false;
    }
    return true;
}

bool cvet_dump_annotation(const cvet_dump *dump, cvet_reader *reader)
{
    return put_value(dump, reader, '@');
}

bool cvet_dump_element_value(const cvet_dump *dump, cvet_reader *reader)
{
    uint8_t tag;
    return cvet_read_u1(reader, &tag) && put_value(dump, reader, tag);
}

/* Writes `pattern`, with a u1 from the reader for each '1' and a u2 for each '2'. */
static bool put_pattern(const cvet_dump *dump, cvet_reader *reader, const char *pattern)
{
    for (; *pattern; pattern++) {
        cvet_bytes number;
        if (*pattern != '1' && *pattern != '2')
            cvet_put_raw(dump->out, (cvet_bytes){(const uint8_t *)pattern, 1});
        else if (cvet_read_bytes(reader, (size_t)(*pattern - '0'), &number))
            cvet_put_number(dump->out, number.size == 1 ? *number.data : cvet_u2(number.data), 0);
        else
            return false;
    }
    return true;
}

static bool put_target(const cvet_dump *dump, cvet_reader *reader)
{
    enum {
        LOCAL_VARIABLE = 0x40,
        RESOURCE_VARIABLE = 0x41
    };
    static const char *const targets[] = {
        [0x00] = "class type parameter 1",
        [0x01] = "method type parameter 1",
        [0x10] = "supertype 2",
        [0x11] = "class type parameter 1, bound 1",
        [0x12] = "method type parameter 1, bound 1",
        [0x13] = "field type",
        [0x14] = "result type",
        [0x15] = "receiver type",
        [0x16] = "parameter 1",
        [0x17] = "thrown type 2",
        [LOCAL_VARIABLE] = "local variable",
        [RESOURCE_VARIABLE] = "resource variable",
        [0x42] = "exception handler 2",
        [0x43] = "instanceof at pc 2",
        [0x44] = "new at pc 2",
        [0x45] = "constructor reference at pc 2",
        [0x46] = "method reference at pc 2",
        [0x47] = "cast at pc 2, type 1",
        [0x48] = "constructor call at pc 2, type argument 1",
        [0x49] = "method call at pc 2, type argument 1",
        [0x4a] = "constructor reference at pc 2, type argument 1",
        [0x4b] = "method reference at pc 2, type argument 1",
    };
    uint8_t type;
    uint16_t ranges = 0;
    if (!cvet_read_u1(reader, &type) || type >= CVET_COUNT_OF(targets) || !targets[type]
        || !put_pattern(dump, reader, targets[type])
        || ((type == LOCAL_VARIABLE || type == RESOURCE_VARIABLE)
            && !cvet_read_u2(reader, &ranges)))
        return false;
    for (; ranges > 0; ranges--)
        if (!put_pattern(dump, reader, " (start_pc 2, length 2, slot 2)"))
            return false;
    return true;
}

static bool put_type_path(const cvet_dump *dump, cvet_reader *reader)
{
    static const char *const kinds[] = {"array element", "nested type", "wildcard bound",
                                        "type argument"};
    uint8_t length;
    if (!cvet_read_u1(reader, &length))
        return false;
    for (; length > 0; length--) {
        cvet_bytes step;
        if (!cvet_read_bytes(reader, 2, &step) || step.data[0] >= CVET_COUNT_OF(kinds))
            return false;
        cvet_print(dump->out, " > %s", kinds[step.data[0]]);
        if (step.data[0] == CVET_COUNT_OF(kinds) - 1 || step.data[1] != 0)
            cvet_print(dump->out, " %u", step.data[1]);
    }
    cvet_put(dump->out, ": ");
    return true;
}

bool cvet_dump_type_annotation(const cvet_dump *dump, cvet_reader *reader)
{
    return put_target(dump, reader) && put_type_path(dump, reader)
           && cvet_dump_annotation(dump, reader);
}
