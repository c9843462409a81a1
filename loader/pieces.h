/* Splitting and joining byte strings. */
#ifndef CVET_LOADER_PIECES_H
#define CVET_LOADER_PIECES_H

#include "parser/arena.h"
#include "parser/descriptor.h"

/* Takes all up to `separator`, or to the end, off the front, and drops the separator. */
static inline cvet_bytes cvet_take_piece(cvet_bytes *text, uint8_t separator)
{
    const uint8_t *end = text->size ? memchr(text->data, separator, text->size) : NULL;
    cvet_bytes piece = cvet_slice(*text, 0, end ? (size_t)(end - text->data) : text->size);
    *text = cvet_slice(*text, piece.size, text->size);
    cvet_take_byte(text, separator);
    return piece;
}

/* NULL data when memory runs out. */
static inline cvet_bytes cvet_join(cvet_arena *arena, const cvet_bytes *pieces, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += pieces[i].size;
    uint8_t *joined = CVET_NEW(arena, uint8_t, size);
    if (!joined)
        return (cvet_bytes){0};
    for (size_t i = 0, at = 0; i < count; at += pieces[i++].size)
        if (pieces[i].size > 0)
            memcpy(joined + at, pieces[i].data, pieces[i].size);
    return (cvet_bytes){joined, size};
}

#endif
