/* A class file made from the outline, so that the loader reads every platform in one way. */
#include "loader/platform/parts.h"
#include "parser/bytes.h"

#include <stdlib.h>

/* A u2 count and what it counts. Running out of memory is seen in the arena, at the end. */
typedef struct {
    size_t count;
    CVET_VECTOR(uint8_t) bytes;
} table;

typedef struct {
    cvet_arena *arena;
    cvet_bytes package;
    table pool, interfaces, fields, methods, permitted, file;
} stub;

static void put(stub *s, table *to, cvet_bytes bytes)
{
    if (bytes.size > 0 && CVET_RESERVE(s->arena, &to->bytes, bytes.size)) {
        memcpy(to->bytes.items + to->bytes.count, bytes.data, bytes.size);
        to->bytes.count += bytes.size;
    }
}

static void put_u2(stub *s, table *to, size_t value)
{
    put(s, to, (cvet_bytes){(const uint8_t[]){(uint8_t)(value >> 8), (uint8_t)value}, 2});
}

static void put_table(stub *s, const table *from)
{
    put_u2(s, &s->file, from->count);
    put(s, &s->file, (cvet_bytes){from->bytes.items, from->bytes.count});
}

static size_t add_constant(stub *s, uint8_t tag, size_t value)
{
    put(s, &s->pool, (cvet_bytes){&tag, 1});
    put_u2(s, &s->pool, value);
    return s->pool.count++;
}

static size_t add_utf8(stub *s, cvet_bytes prefix, cvet_bytes text)
{
    size_t index = add_constant(s, CVET_TAG_Utf8, prefix.size + text.size);
    put(s, &s->pool, prefix);
    put(s, &s->pool, text);
    return index;
}

static size_t add_word(stub *s, cvet_bytes *line)
{
    return add_utf8(s, CVET_LITERAL(""), cvet_take_piece(line, ' '));
}

/* 0 at the end of the line. */
static size_t add_class(stub *s, cvet_bytes *line)
{
    cvet_bytes name = cvet_take_piece(line, ' ');
    if (name.size == 0)
        return 0;
    if (cvet_equal(name, CVET_LITERAL("-")))
        name = CVET_LITERAL("java/lang/Object");
    cvet_bytes prefix = cvet_package_of(name).size ? CVET_LITERAL("") : s->package;
    return add_constant(s, CVET_TAG_Class, add_utf8(s, prefix, name));
}

static void add_classes(stub *s, table *to, cvet_bytes line)
{
    for (; line.size > 0; to->count++)
        put_u2(s, to, add_class(s, &line));
}

static size_t take_flags(cvet_bytes *line)
{
    return strtoul((const char *)cvet_take_piece(line, ' ').data, NULL, 16);
}

static void add_member(stub *s, cvet_bytes line)
{
    size_t flags = take_flags(&line);
    size_t name_index = add_word(s, &line);
    table *to = cvet_starts_with(line, CVET_LITERAL("(")) ? &s->methods : &s->fields;
    put_u2(s, to, flags);
    put_u2(s, to, name_index);
    put_u2(s, to, add_word(s, &line));
    put_u2(s, to, 0);
    to->count++;
}

static void put_attributes(stub *s, size_t permitted_name_index)
{
    put_u2(s, &s->file, permitted_name_index != 0);
    if (permitted_name_index) {
        put_u2(s, &s->file, permitted_name_index);
        put_u2(s, &s->file, 0);
        put_u2(s, &s->file, 2 + s->permitted.bytes.count);
        put_table(s, &s->permitted);
    }
}

cvet_bytes cvet_write_stub(cvet_arena *arena, cvet_bytes lines, unsigned release)
{
    stub s = {.arena = arena, .pool.count = 1};
    cvet_bytes header = cvet_take_piece(&lines, '\n');
    cvet_bytes ahead = header;
    s.package = cvet_slice(header, 0, cvet_package_of(cvet_take_piece(&ahead, ' ')).size + 1);
    size_t this_class = add_class(&s, &header);
    size_t flags = take_flags(&header);
    size_t super_class = add_class(&s, &header);
    add_classes(&s, &s.interfaces, header);

    size_t permitted_name_index = 0;
    while (cvet_take_byte(&lines, ' ')) {
        cvet_bytes line = cvet_take_piece(&lines, '\n');
        if (cvet_starts_with(line, CVET_LITERAL("permits"))) {
            cvet_take_piece(&line, ' ');
            add_classes(&s, &s.permitted, line);
            permitted_name_index =
                add_utf8(&s, CVET_LITERAL(""), CVET_LITERAL("PermittedSubclasses"));
        } else {
            add_member(&s, line);
        }
    }

    put(&s, &s.file, CVET_LITERAL("\xca\xfe\xba\xbe\0\0"));
    put_u2(&s, &s.file, CVET_VERSION_OF_RELEASE_0 + release);
    put_table(&s, &s.pool);
    put_u2(&s, &s.file, flags);
    put_u2(&s, &s.file, this_class);
    put_u2(&s, &s.file, super_class);
    put_table(&s, &s.interfaces);
    put_table(&s, &s.fields);
    put_table(&s, &s.methods);
    put_attributes(&s, permitted_name_index);
    return (cvet_bytes){arena->exhausted ? NULL : s.file.bytes.items, s.file.bytes.count};
}
