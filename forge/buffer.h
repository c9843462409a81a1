/* A growing string of big-endian bytes. Running out of memory drops the append and sticks to the
 * arena, so a writer checks `exhausted` once, at its end. */
#ifndef CVET_FORGE_BUFFER_H
#define CVET_FORGE_BUFFER_H

#include "parser/arena.h"
#include "parser/bytes.h"

/* Starts as {.arena = arena}. */
typedef struct {
    cvet_arena *arena;
    uint8_t *items;
    size_t count, capacity;
} cvet_buffer;

static inline cvet_bytes cvet_buffer_bytes(const cvet_buffer *buffer)
{
    return (cvet_bytes){buffer->items ? buffer->items : (const uint8_t *)"", buffer->count};
}

static inline void cvet_put_bytes(cvet_buffer *buffer, cvet_bytes bytes)
{
    if (bytes.size == 0 || !CVET_RESERVE(buffer->arena, buffer, bytes.size))
        return;
    memcpy(buffer->items + buffer->count, bytes.data, bytes.size);
    buffer->count += bytes.size;
}

/* Overwrites `width` bytes at `at` with the low bytes of `value`, if they are there. */
static inline void cvet_patch(cvet_buffer *buffer, size_t at, size_t width, uint64_t value)
{
    if (at > buffer->count || width > buffer->count - at)
        return;
    for (; width > 0; value >>= 8)
        buffer->items[at + --width] = (uint8_t)value;
}

static inline void cvet_put_number(cvet_buffer *buffer, size_t width, uint64_t value)
{
    if (!CVET_RESERVE(buffer->arena, buffer, width))
        return;
    buffer->count += width;
    cvet_patch(buffer, buffer->count - width, width, value);
}

/* Each takes the low bytes of any integer, signed or not. */
#define CVET_PUT_U1(buffer, value) cvet_put_number(buffer, 1, (uint64_t)(value))
#define CVET_PUT_U2(buffer, value) cvet_put_number(buffer, 2, (uint64_t)(value))
#define CVET_PUT_U4(buffer, value) cvet_put_number(buffer, 4, (uint64_t)(value))

#endif
