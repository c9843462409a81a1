/* Choices, drawn from a fuzzer's bytes while they last and then from a seed. C leaves the order of
 * arguments and operands open, so an expression draws at most once. */
#ifndef CVET_FORGE_CHOICE_H
#define CVET_FORGE_CHOICE_H

#include "parser/reader.h"

typedef struct {
    uint64_t state;
    cvet_reader bytes;
} cvet_choices;

/* SplitMix64, which gives unrelated streams for neighbouring seeds. */
static inline uint64_t cvet_random_bits(cvet_choices *choices)
{
    uint64_t bits = choices->state += 0x9e3779b97f4a7c15U;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9U;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111ebU;
    return bits ^ bits >> 31;
}

/* 0 for a bound of 0. */
static inline uint32_t cvet_below(cvet_choices *choices, size_t bound)
{
    uint8_t byte;
    if (bound <= 1)
        return 0;
    if (bound <= 256 && cvet_read_u1(&choices->bytes, &byte))
        return (uint32_t)(byte % bound);
    return (uint32_t)(cvet_random_bits(choices) % bound);
}

/* Both ends included. */
static inline int32_t cvet_between(cvet_choices *choices, int32_t low, int32_t high)
{
    return low + (int32_t)cvet_below(choices, (size_t)(high - low) + 1);
}

static inline bool cvet_chance(cvet_choices *choices, unsigned percent)
{
    return cvet_below(choices, 100) < percent;
}

#define CVET_PICK(choices, array) ((array)[cvet_below(choices, CVET_COUNT_OF(array))])

#endif
