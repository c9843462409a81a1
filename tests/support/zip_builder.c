#include "tests/support/zip_builder.h"

#include "loader/source/zip_format.h"

#include <libdeflate.h>
#include <stdlib.h>

enum {
    FLAG_STREAMED = 1 << 3,
    DESCRIPTOR_SIGNATURE = 0x08074b50,
    ZIP64_VERSION = 45,
    FIRST_DOS_DATE = 1 << 5 | 1,
};

typedef struct {
    cvet_arena *arena;
    CVET_VECTOR(uint8_t) bytes;
} output;

/* An item as it was written. */
typedef struct {
    uint64_t offset, size, packed_size;
    uint32_t crc;
} placement;

static uint8_t *make_room(output *out, size_t size)
{
    if (!CVET_RESERVE(out->arena, &out->bytes, size + 1))
        abort();
    out->bytes.count += size;
    return out->bytes.items + out->bytes.count - size;
}

static void put(output *out, size_t size, uint64_t value)
{
    cvet_store_le(make_room(out, size), size, value);
}

static void put_bytes(output *out, cvet_bytes bytes)
{
    if (bytes.size > 0)
        memcpy(make_room(out, bytes.size), bytes.data, bytes.size);
}

static cvet_bytes pack(cvet_arena *arena, struct libdeflate_compressor *deflater,
                       const cvet_zip_item *item)
{
    if (item->is_stored)
        return item->data;
    size_t room = libdeflate_deflate_compress_bound(deflater, item->data.size);
    uint8_t *packed = CVET_NEW(arena, uint8_t, room);
    if (!packed)
        abort();
    const void *data = item->data.size ? item->data.data : packed;
    size_t size = libdeflate_deflate_compress(deflater, data, item->data.size, packed, room);
    if (item->has_bad_data)
        packed[0] = 0xff; /* a block of the reserved type */
    return (cvet_bytes){packed, size};
}

/* The fields that both headers have, up to the sizes. */
static void put_method(output *out, const cvet_zip_item *item)
{
    uint16_t method = item->is_stored ? ZIP_METHOD_STORED : ZIP_METHOD_DEFLATED;
    put(out, 2, ZIP64_VERSION);
    put(out, 2, item->flags | (item->is_streamed ? FLAG_STREAMED : 0U));
    put(out, 2, item->declared_method ? item->declared_method : method);
    put(out, 4, (uint64_t)FIRST_DOS_DATE << 16);
}

static void put_sizes(output *out, placement placed)
{
    put(out, 4, placed.crc);
    put(out, 4, placed.packed_size);
    put(out, 4, placed.size);
}

static placement put_local(output *out, const cvet_zip_item *item, cvet_bytes packed, uint64_t base)
{
    placement placed = {out->bytes.count - base, item->data.size, packed.size,
                        libdeflate_crc32(0, item->data.data, item->data.size) ^ item->has_bad_crc};
    put(out, 4, item->has_bad_header ? 0 : ZIP_LOCAL_SIGNATURE);
    put_method(out, item);
    put_sizes(out, item->is_streamed ? (placement){0} : placed);
    put(out, 4, item->name.size);
    put_bytes(out, item->name);
    put_bytes(out, packed);
    if (item->is_streamed) {
        put(out, 4, DESCRIPTOR_SIGNATURE);
        put_sizes(out, placed);
    }
    return placed;
}

static void put_central(output *out, const cvet_zip_item *item, placement placed, bool is_zip64)
{
    placed.size += (uint64_t)item->size_error;
    placed.packed_size += (uint64_t)item->packed_size_error;
    placement narrow =
        is_zip64 ? (placement){UINT32_MAX, UINT32_MAX, UINT32_MAX, placed.crc} : placed;
    size_t wide_size = 3 * sizeof(uint64_t);
    put(out, 4, ZIP_CENTRAL_SIGNATURE);
    put(out, 2, ZIP64_VERSION);
    put_method(out, item);
    put_sizes(out, narrow);
    put(out, 2, item->name.size);
    put(out, 2, item->extra.size + (is_zip64 ? 4 + wide_size : 0));
    put(out, 2, item->comment.size);
    put(out, 8, 0); /* disk and attributes */
    put(out, 4, narrow.offset);
    put_bytes(out, item->name);
    if (is_zip64) {
        put(out, 2, ZIP_EXTRA_ZIP64);
        put(out, 2, wide_size);
        put(out, 8, placed.size);
        put(out, 8, placed.packed_size);
        put(out, 8, placed.offset);
    }
    put_bytes(out, item->extra);
    put_bytes(out, item->comment);
}

static void put_end(output *out, const cvet_zip_shape *shape, uint64_t count, placement directory,
                    uint64_t base)
{
    if (shape->is_zip64) {
        uint64_t end64 = out->bytes.count - base;
        put(out, 4, ZIP_END64_SIGNATURE);
        put(out, 8, ZIP_END64_BYTES - 12);
        put(out, 4, ZIP64_VERSION << 16 | ZIP64_VERSION);
        put(out, 8, 0);
        put(out, 8, count);
        put(out, 8, count);
        put(out, 8, directory.size);
        put(out, 8, directory.offset);
        put(out, 8, ZIP_LOCATOR_SIGNATURE);
        put(out, 8, end64);
        put(out, 4, 1);
        count = directory.size = directory.offset = UINT32_MAX;
    }
    put(out, 4, ZIP_END_SIGNATURE);
    put(out, 4, shape->disk);
    put(out, 2, count);
    put(out, 2, count);
    put(out, 4, directory.size);
    put(out, 4, directory.offset);
    put(out, 2, shape->comment.size);
    put_bytes(out, shape->comment);
    put_bytes(out, shape->trailer);
}

cvet_bytes cvet_build_zip(cvet_arena *arena, cvet_zip_shape shape, const cvet_zip_item *items,
                          size_t count)
{
    output out = {.arena = arena};
    placement *placed = CVET_NEW(arena, placement, count);
    struct libdeflate_compressor *deflater = libdeflate_alloc_compressor(1);
    if (!placed || !deflater)
        abort();
    put_bytes(&out, shape.prefix);
    uint64_t base = shape.adjusts_offsets ? 0 : shape.prefix.size;
    for (size_t i = 0; i < count; i++)
        placed[i] = i > 0 && items[i].shares_data
                        ? placed[i - 1]
                        : put_local(&out, &items[i], pack(arena, deflater, &items[i]), base);
    libdeflate_free_compressor(deflater);

    placement directory = {.offset = out.bytes.count - base};
    for (size_t i = 0; i < count; i++)
        put_central(&out, &items[i], placed[i], shape.is_zip64);
    directory.size = out.bytes.count - base - directory.offset;
    put_bytes(&out, shape.gap);
    put_end(&out, &shape, count + (size_t)shape.count_error, directory, base);
    return (cvet_bytes){out.bytes.items, out.bytes.count};
}
