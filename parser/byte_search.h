/* Searching text a vector at a time. Nearly all of a class file's bytes pass through here. */
#ifndef CVET_PARSER_BYTE_SEARCH_H
#define CVET_PARSER_BYTE_SEARCH_H

#include "parser/bytes.h"

typedef enum {
    CVET_STOP_UNUSUAL, /* zero, or not ASCII */
    CVET_STOP_SEMICOLON,
    CVET_STOP_CLASS_NAME,  /* . ; [ and a / before another */
    CVET_STOP_FIELD_NAME,  /* . ; [ / */
    CVET_STOP_METHOD_NAME, /* . ; [ / < > */
} cvet_stop_set;

/* Written once for both a byte and a vector of them, which compare alike in GNU C. */
#define CVET_IS_STOP(set, byte, next)                                                              \
    ((set) == CVET_STOP_UNUSUAL ? (byte) < 1                                                       \
     : (set) == CVET_STOP_SEMICOLON                                                                \
         ? (byte) == ';'                                                                           \
         : ((byte) == '.') | ((byte) == ';') | ((byte) == '[')                                     \
               | ((set) == CVET_STOP_CLASS_NAME   ? ((byte) == '/') & ((next) == '/')              \
                  : (set) == CVET_STOP_FIELD_NAME ? (byte) == '/'                                  \
                                                  : ((byte) == '/') | (((byte) | 2) == '>')))

/* The offset of the first stop in `text`, or text.size. Bytes may be read up to `limit`, the end of
 * the buffer that holds the text, and a slash at its very end is judged by the byte after it. */
CVET_INLINE size_t cvet_find_stop_portably(cvet_bytes text, const uint8_t *limit, cvet_stop_set set)
{
    size_t at = 0;
    for (; at < text.size; at++) {
        const uint8_t *byte = text.data + at;
        if (CVET_IS_STOP(set, (int8_t)byte[0], byte + 1 < limit ? byte[1] : 0))
            break;
    }
    return at;
}

#ifdef __SSE2__
#include <emmintrin.h>

typedef int8_t cvet_byte_vector __attribute__((vector_size(16), aligned(1), may_alias));

CVET_INLINE uint64_t cvet_stops_in_vector(const uint8_t *at, cvet_stop_set set)
{
    cvet_byte_vector bytes = *(const cvet_byte_vector *)at;
    cvet_byte_vector next = *(const cvet_byte_vector *)(at + 1);
    return (uint32_t)_mm_movemask_epi8((__m128i)CVET_IS_STOP(set, bytes, next));
}

/* Most text fits one block, so the loop's exit is predictable. */
CVET_INLINE size_t cvet_find_stop(cvet_bytes text, const uint8_t *limit, cvet_stop_set set)
{
    size_t block = set <= CVET_STOP_CLASS_NAME ? 64 : 32;
    for (size_t at = 0;; at += block) {
        const uint8_t *start = text.data + at;
        if (CVET_UNLIKELY((size_t)(limit - start) <= block))
            return at + cvet_find_stop_portably(cvet_slice(text, at, text.size), limit, set);
        uint64_t stops =
            cvet_stops_in_vector(start, set) | cvet_stops_in_vector(start + 16, set) << 16;
        if (block == 64)
            stops |= cvet_stops_in_vector(start + 32, set) << 32
                     | cvet_stops_in_vector(start + 48, set) << 48;
        size_t left = text.size - at;
        stops |= (uint64_t)(left < block) << (left & 63);
        if (stops)
            return at + (size_t)__builtin_ctzll(stops);
    }
}
#else
#define cvet_find_stop cvet_find_stop_portably
#endif

#endif
