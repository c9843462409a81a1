/* Hashing of untrusted names. No result may depend on a hash's value. */
#ifndef CVET_PARSER_HASH_H
#define CVET_PARSER_HASH_H

#include "classvet/base.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* Where the library was loaded: the same throughout a process and, with address space
 * randomisation, unknown to the input. It needs no state and no I/O. */
static inline uint64_t cvet_hash_seed(void)
{
    return (uint64_t)(uintptr_t)&cvet_status_name * 0x9e3779b97f4a7c15U;
}

static inline uint32_t cvet_hash(cvet_bytes bytes)
{
    return (uint32_t)XXH3_64bits_withSeed(bytes.data, bytes.size, cvet_hash_seed());
}

static inline uint32_t cvet_hash_number(uint64_t number)
{
    uint64_t mixed = (number ^ cvet_hash_seed()) * 0x9e3779b97f4a7c15U;
    return (uint32_t)((mixed ^ mixed >> 32) * (cvet_hash_seed() | 1) >> 32);
}

/* The slots of an open-addressed table that stays at most half full: a power of two. */
static inline size_t cvet_table_size_for(size_t count)
{
    return count <= 4 ? 8 : (size_t)2 << (63 - __builtin_clzll(2 * count - 1));
}

#endif
