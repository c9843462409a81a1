#include "loader/source/jimage_pool.h"

#include "classvet/classfile.h"
#include "parser/reader.h"

enum {
    TAG_SHARED_STRING = 23,
    TAG_SHARED_DESCRIPTOR = 25,
    BYTES_BEFORE_POOL_COUNT = 8,
};

typedef struct {
    cvet_bytes strings;
    cvet_reader in;
    uint8_t *out;
    size_t room;
} expansion;

bool cvet_jimage_string(cvet_bytes strings, uint64_t offset, cvet_bytes *string)
{
    if (offset >= strings.size)
        return false;
    const uint8_t *start = strings.data + offset;
    size_t left = strings.size - (size_t)offset;
    const uint8_t *end = memchr(start, 0, left > UINT16_MAX ? UINT16_MAX + 1 : left);
    *string = (cvet_bytes){start, end ? (size_t)(end - start) : 0};
    return end != NULL;
}

static bool put(expansion *e, cvet_bytes bytes)
{
    if (bytes.size > e->room)
        return false;
    memcpy(e->out, bytes.data, bytes.size);
    e->out += bytes.size;
    e->room -= bytes.size;
    return true;
}

static bool copy(expansion *e, size_t size)
{
    cvet_bytes bytes;
    return cvet_read_bytes(&e->in, size, &bytes) && put(e, bytes);
}

/* With the top bit set, the next two give the size in bytes. Otherwise it is four. */
static bool read_number(cvet_reader *reader, uint32_t *number)
{
    uint8_t first;
    if (!cvet_read_u1(reader, &first))
        return false;
    size_t size = first & 0x80 ? first >> 5 & 3U : 4;
    cvet_bytes rest;
    if (size == 0 || !cvet_read_bytes(reader, size - 1, &rest))
        return false;
    *number = first & 0x80 ? first & 0x1fU : first;
    for (size_t i = 0; i < rest.size; i++)
        *number = *number << 8 | rest.data[i];
    return true;
}

static bool read_string(const expansion *e, cvet_reader *reader, cvet_bytes *string)
{
    uint32_t offset;
    return read_number(reader, &offset) && cvet_jimage_string(e->strings, offset, string);
}

static bool put_class_name(expansion *e, cvet_reader *names)
{
    cvet_bytes package;
    cvet_bytes simple_name;
    return read_string(e, names, &package) && read_string(e, names, &simple_name) && put(e, package)
           && (package.size == 0 || put(e, CVET_LITERAL("/"))) && put(e, simple_name);
}

/* A descriptor is shared without its class names, each of which follows an L. */
static bool put_descriptor(expansion *e, cvet_bytes shape)
{
    uint32_t size;
    cvet_bytes name_bytes;
    if (!read_number(&e->in, &size) || !cvet_read_bytes(&e->in, size, &name_bytes))
        return false;
    cvet_reader names = cvet_reader_of(name_bytes);
    for (size_t i = 0; i < shape.size; i++)
        if (!put(e, cvet_slice(shape, i, i + 1))
            || (size > 0 && shape.data[i] == 'L' && !put_class_name(e, &names)))
            return false;
    return true;
}

static bool expand_to_utf8(expansion *e, uint8_t tag)
{
    uint8_t *header = e->out;
    cvet_bytes text;
    if (!put(e, (cvet_bytes){(const uint8_t[]){CVET_TAG_Utf8, 0, 0}, 3})
        || !read_string(e, &e->in, &text)
        || !(tag == TAG_SHARED_STRING ? put(e, text) : put_descriptor(e, text)))
        return false;
    size_t size = (size_t)(e->out - header) - 3;
    header[1] = (uint8_t)(size >> 8);
    header[2] = (uint8_t)size;
    return size <= UINT16_MAX;
}

static bool copy_constant(expansion *e, uint8_t tag)
{
    static const uint8_t sizes[UINT8_MAX + 1] = {
#define X(name, tag, size, ...) [tag] = (size),
        CVET_TAGS(X)
#undef X
    };
    return sizes[tag] && put(e, (cvet_bytes){&tag, 1}) && copy(e, sizes[tag])
           && (tag != CVET_TAG_Utf8 || copy(e, cvet_u2(e->out - 2)));
}

bool cvet_jimage_expand_pool(cvet_bytes strings, cvet_bytes compact, uint8_t *out, size_t size)
{
    expansion e = {.strings = strings, .in = cvet_reader_of(compact), .room = size};
    e.out = out;
    if (!copy(&e, BYTES_BEFORE_POOL_COUNT + 2))
        return false;
    uint32_t count = cvet_u2(out + BYTES_BEFORE_POOL_COUNT);
    for (uint32_t index = 1; index < count; index++) {
        uint8_t tag;
        if (!cvet_read_u1(&e.in, &tag))
            return false;
        bool is_shared = tag == TAG_SHARED_STRING || tag == TAG_SHARED_DESCRIPTOR;
        if (!(is_shared ? expand_to_utf8(&e, tag) : copy_constant(&e, tag)))
            return false;
        index += tag == CVET_TAG_Long || tag == CVET_TAG_Double;
    }
    return copy(&e, e.in.left) && e.room == 0;
}
