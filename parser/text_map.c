#include "parser/text_map.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

enum {
    BLOCK = 64
};

/* Classifies whole blocks, reading one byte past them, and stores their bits from `first_block` on.
 * Gives the number of bytes from 1 to 127. GNU C's vectors let every width share this one text. */
#define DEFINE_CLASSIFIER(name, attributes, width, bits_type, equal, positive)                     \
    attributes static size_t name(const uint8_t *text, size_t blocks, cvet_text_map map,           \
                                  size_t first_block)                                              \
    {                                                                                              \
        typedef int8_t bytes __attribute__((vector_size(width), aligned(1), may_alias));           \
        size_t usual = 0;                                                                          \
        for (size_t at = 0; at < blocks * BLOCK; at += (width)) {                                  \
            bytes here = *(const bytes *)(text + at);                                              \
            bytes next = *(const bytes *)(text + at + 1);                                          \
            uint64_t slash = equal(here, '/');                                                     \
            uint64_t never = equal(here, '.') | equal(here, ';') | equal(here, '[');               \
            uint64_t angle = equal(here | 2, '>');                                                 \
            uint64_t in_path = never | (slash & equal(next, '/'));                                 \
            bits_type bits[CVET_STOP_SET_COUNT] = {                                                \
                [CVET_STOP_CLASS_NAME] = (bits_type)in_path,                                       \
                [CVET_STOP_METHOD_NAME] = (bits_type)(never | slash | angle),                      \
                [CVET_STOP_SIGNATURE] = (bits_type)(in_path | angle | equal(here, ':')),           \
            };                                                                                     \
            _Pragma("GCC unroll 4") for (size_t set = 0; set < CVET_STOP_SET_COUNT; set++) memcpy( \
                map.bits[set] + first_block * (BLOCK / 8) + at / 8, &bits[set], (width) / 8);      \
            usual += (size_t)__builtin_popcountll(positive(here));                                 \
        }                                                                                          \
        return usual;                                                                              \
    }

/* The multiplication gathers one bit of each byte, in the order of memory. */
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
#define GATHER(mask) (((uint64_t)(mask)&0x0101010101010101U) * 0x8040201008040201U >> 56)
#else
#define GATHER(mask) (((uint64_t)(mask)&0x0101010101010101U) * 0x0102040810204080U >> 56)
#endif
#define PORTABLE_EQUAL(vector, byte) GATHER((vector) == (byte))
#define PORTABLE_POSITIVE(vector) GATHER((vector) > 0)
DEFINE_CLASSIFIER(classify_portably, , 8, uint8_t, PORTABLE_EQUAL, PORTABLE_POSITIVE)

#ifdef __x86_64__
#define SSE2_EQUAL(vector, byte) (uint32_t) _mm_movemask_epi8((__m128i)((vector) == (byte)))
#define SSE2_POSITIVE(vector) (uint32_t) _mm_movemask_epi8((__m128i)((vector) > 0))
DEFINE_CLASSIFIER(classify_with_sse2, , 16, uint16_t, SSE2_EQUAL, SSE2_POSITIVE)

#define AVX2_EQUAL(vector, byte) (uint32_t) _mm256_movemask_epi8((__m256i)((vector) == (byte)))
#define AVX2_POSITIVE(vector) (uint32_t) _mm256_movemask_epi8((__m256i)((vector) > 0))
DEFINE_CLASSIFIER(classify_with_avx2, __attribute__((target("avx2"))), 32, uint32_t, AVX2_EQUAL,
                  AVX2_POSITIVE)

#define AVX512_EQUAL(vector, byte) _mm512_cmpeq_epi8_mask((__m512i)(vector), _mm512_set1_epi8(byte))
#define AVX512_POSITIVE(vector) _mm512_cmpgt_epi8_mask((__m512i)(vector), _mm512_setzero_si512())
DEFINE_CLASSIFIER(classify_with_avx512, __attribute__((target("avx512bw"))), 64, uint64_t,
                  AVX512_EQUAL, AVX512_POSITIVE)
#endif

static size_t (*const classifiers[])(const uint8_t *, size_t, cvet_text_map, size_t) = {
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
    *map = (cvet_text_map){.start = text.data};
    for (size_t set = 0; set < CVET_STOP_SET_COUNT; set++)
        map->bits[set] = bits + set * size;
    uint8_t tail[2 * BLOCK + 1] = {0};
    memcpy(tail, text.data + whole_blocks * BLOCK, text.size - whole_blocks * BLOCK);
    size_t usual = classifiers[vectors](text.data, whole_blocks, *map, 0);
    map->unusual_count = text.size - usual - classifiers[vectors](tail, 2, *map, whole_blocks);
    return true;
}
