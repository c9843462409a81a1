/* A set of hashes, of members or of names. It only ever rules a match out; the members themselves
 * confirm one. Zero is empty. */
#ifndef CVET_LOADER_MEMBER_FILTER_H
#define CVET_LOADER_MEMBER_FILTER_H

#include "classvet/base.h"

typedef struct {
    uint32_t *slots; /* 0 is free */
    uint32_t size;
    uint32_t sketch; /* two bits for each hash, which mostly spares a look at the slots */
} cvet_member_filter;

/* The slots for `count` hashes, with a third of them to spare. */
static inline uint32_t cvet_filter_size_for(size_t count)
{
    uint32_t size = count ? 2 : 0;
    while (size < count + count / 2 + (count > 0))
        size *= 2;
    return size;
}

static inline uint32_t *cvet_filter_slot(cvet_member_filter filter, uint32_t hash)
{
    for (uint32_t i = hash >> 1;; i++) {
        uint32_t *slot = &filter.slots[i & (filter.size - 1)];
        if (*slot == 0 || *slot == (hash | 1))
            return slot;
    }
}

static inline uint32_t cvet_sketch_of(uint32_t hash)
{
    return 1U << (hash >> 27) | 1U << (hash >> 22 & 31);
}

static inline void cvet_filter_add(cvet_member_filter *filter, uint32_t hash)
{
    filter->sketch |= cvet_sketch_of(hash);
    *cvet_filter_slot(*filter, hash) = hash | 1;
}

static inline bool cvet_filter_may_hold(cvet_member_filter filter, uint32_t hash)
{
    return (cvet_sketch_of(hash) & ~filter.sketch) == 0 && *cvet_filter_slot(filter, hash) != 0;
}

#endif
