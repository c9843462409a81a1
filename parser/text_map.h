/* Where the bytes that matter to names are, as one bit for each byte of the constant pool. The
 * pool is classified once, a vector at a time, and from then on finding the end of a name is a load
 * and a count of zeros. */
#ifndef CVET_PARSER_TEXT_MAP_H
#define CVET_PARSER_TEXT_MAP_H

#include "parser/arena.h"
#include "parser/bytes.h"

typedef enum {
    CVET_STOP_CLASS_NAME,  /* . ; [ and a / before another */
    CVET_STOP_METHOD_NAME, /* . ; [ / < > */
    CVET_STOP_SIGNATURE,   /* . ; [ < > : and a / before another */
    CVET_STOP_SET_COUNT
} cvet_stop_set;

typedef struct {
    const uint8_t *start;
    uint8_t *bits[CVET_STOP_SET_COUNT];
    size_t unusual_count; /* of bytes that are zero or not ASCII */
} cvet_text_map;

/* The instructions to classify with. Each gives the same map. */
typedef enum {
    CVET_VECTORS_PORTABLE,
    CVET_VECTORS_SSE2,
    CVET_VECTORS_AVX2,
    CVET_VECTORS_AVX512,
} cvet_vectors;

/* The widest that this processor has. It has all the narrower ones too. */
cvet_vectors cvet_widest_vectors(void);

CVET_MUST_USE bool cvet_map_text(cvet_arena *arena, cvet_bytes text, cvet_vectors vectors,
                                 cvet_text_map *map);

enum {
    CVET_STOP_WINDOW = 56
};

/* A bit for each of at least the next CVET_STOP_WINDOW bytes, the lowest first. */
CVET_INLINE uint64_t cvet_bits_at(const uint8_t *stops, size_t offset)
{
    uint64_t bits;
    memcpy(&bits, stops + offset / 8, sizeof bits);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    bits = __builtin_bswap64(bits);
#endif
    return bits >> offset % 8;
}

/* The offset of the first stop in `text`, which lies in what was mapped; or text.size. */
CVET_INLINE size_t cvet_find_stop(const cvet_text_map *map, cvet_bytes text, cvet_stop_set set)
{
    size_t offset = (size_t)(text.data - map->start);
    size_t at = 0;
    size_t run;
    do {
        uint64_t stops = cvet_bits_at(map->bits[set], offset + at);
        at += run = (unsigned)__builtin_ctzll(stops | UINT64_C(1) << CVET_STOP_WINDOW);
    } while (CVET_UNLIKELY((run == CVET_STOP_WINDOW) & (at < text.size)));
    return at < text.size ? at : text.size;
}

#endif
