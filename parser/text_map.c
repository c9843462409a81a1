#include "parser/text_map.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    BLOCK = 64
};

/* Classifies whole blocks, reading one byte past them, and stores their bits from `first_block` on.
 * GNU C's vectors let every width share this one text. */
#define DEFINE_CLASSIFIER(name, attributes, width, bits_type, top_bits)                            \
    attributes static void name(const uint8_t *text, size_t blocks, cvet_text_map map,             \
                                size_t first_block)                                                \
    {                                                                                              \
        typedef int8_t bytes __attribute__((vector_size(width), aligned(1), may_alias));           \
        for (size_t at = 0; at < blocks * BLOCK; at += (width)) {                                  \
            bytes here = *(const bytes *)(text + at);                                              \
            bytes slash = here == '/';                                                             \
            bytes two_slashes = slash & (*(const bytes *)(text + at + 1) == '/');                  \
            bytes never = (here == '.') | (here == ';') | (here == '[');                           \
            bytes angle = (here | 2) == '>';                                                       \
            bits_type bits[CVET_STOP_SET_COUNT] = {                                                \
                [CVET_STOP_UNUSUAL] = (bits_type)top_bits(here < 1),                               \
                [CVET_STOP_CLASS_NAME] = (bits_type)top_bits(never | two_slashes),                 \
                [CVET_STOP_METHOD_NAME] = (bits_type)top_bits(never | slash | angle),              \
                [CVET_STOP_SIGNATURE] =                                                            \
                    (bits_type)top_bits(never | two_slashes | angle | (here == ':')),              \
            };                                                                                     \
            _Pragma("GCC unroll 4") for (size_t set = 0; set < CVET_STOP_SET_COUNT; set++)         \
                memcpy(map.bits[set] + (first_block * BLOCK + at) / 8, &bits[set], (width) / 8);   \
        }                                                                                          \
    }

/* The multiplication gathers one bit of each byte, in the order of memory. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define GATHER(mask) (((uint64_t)(mask)&0x0101010101010101U) * 0x8040201008040201U >> 56)
#else
#define GATHER(mask) (((uint64_t)(mask)&0x0101010101010101U) * 0x0102040810204080U >> 56)
#endif
DEFINE_CLASSIFIER(classify_portably, , 8, uint8_t, GATHER)

#ifdef __x86_64__
#define SSE2_BITS(mask) _mm_movemask_epi8((__m128i)(mask))
#define AVX2_BITS(mask) _mm256_movemask_epi8((__m256i)(mask))
#define AVX512_BITS(mask) _mm512_movepi8_mask((__m512i)(mask))
DEFINE_CLASSIFIER(classify_with_sse2, , 16, uint16_t, SSE2_BITS)
DEFINE_CLASSIFIER(classify_with_avx2, __attribute__((target("avx2"))), 32, uint32_t, AVX2_BITS)
DEFINE_CLASSIFIER(classify_with_avx512, __attribute__((target("avx512bw"))), 64, uint64_t,
                  AVX512_BITS)
#endif

static void (*const classifiers[])(const uint8_t *, size_t, cvet_text_map, size_t) = {
    classify_portably,
#ifdef __x86_64__
    classify_with_sse2,
    classify_with_avx2,
    classify_with_avx512,
#endif
};

cvet_vectors cvet_widest_vectors(void)
{
#ifdef __x86_64__
    /* Processors older than VBMI2 slow their clocks for 512-bit instructions. */
    return __builtin_cpu_supports("avx512vbmi2") ? CVET_VECTORS_AVX512
           : __builtin_cpu_supports("avx2")      ? CVET_VECTORS_AVX2
                                                 : CVET_VECTORS_SSE2;
#else
    return CVET_VECTORS_PORTABLE;
#endif
}

bool cvet_map_text(cvet_arena *arena, cvet_bytes text, cvet_vectors vectors, cvet_text_map *map)
{
    /* The last bytes are classified in a padded copy, with a block to spare for wide loads. */
    size_t whole_blocks = text.size ? (text.size - 1) / BLOCK : 0;
    size_t size = (whole_blocks + 2) * BLOCK / 8;
    uint8_t *bits = cvet_allocate(arena, CVET_STOP_SET_COUNT, size);
    if (!bits)
        return false;
    map->start = text.data;
    for (size_t set = 0; set < CVET_STOP_SET_COUNT; set++)
        map->bits[set] = bits + set * size;
    uint8_t tail[2 * BLOCK + 1] = {0};
    memcpy(tail, text.data + whole_blocks * BLOCK, text.size - whole_blocks * BLOCK);
    classifiers[vectors](text.data, whole_blocks, *map, 0);
    classifiers[vectors](tail, 2, *map, whole_blocks);
    return true;
}
