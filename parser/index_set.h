/* Finding equal items in near-linear time. The items stay with the caller; the set holds their
 * indexes, in an arena. Zero is empty. */
#ifndef CVET_PARSER_INDEX_SET_H
#define CVET_PARSER_INDEX_SET_H

#include "parser/arena.h"

typedef struct {
    uint32_t hash;
    uint32_t item; /* the index plus one; 0 in a free slot */
} cvet_index_slot;

typedef struct {
    cvet_index_slot *slots;
    size_t count, capacity;
} cvet_index_set;

typedef bool cvet_item_test(const void *key, uint32_t item);

CVET_MUST_USE bool cvet_index_set_grow(cvet_arena *arena, cvet_index_set *set, size_t more);

CVET_MUST_USE static inline bool cvet_index_set_reserve(cvet_arena *arena, cvet_index_set *set,
                                                        size_t more)
{
    return set->count + more < set->capacity / 2 || cvet_index_set_grow(arena, set, more);
}

/* The slot of the item that `matches` the key, or the free one where it belongs. Reserve first. */
CVET_INLINE cvet_index_slot *cvet_index_set_probe(const cvet_index_set *set, uint32_t hash,
                                                  cvet_item_test *matches, const void *key)
{
    for (size_t i = hash;; i++) {
        cvet_index_slot *slot = &set->slots[i & (set->capacity - 1)];
        if (slot->item == 0 || (slot->hash == hash && matches(key, slot->item - 1)))
            return slot;
    }
}

/* Returns the item that matches the key, after adding `item` if none did. Reserve first. */
CVET_INLINE uint32_t cvet_index_set_add(cvet_index_set *set, uint32_t hash, cvet_item_test *matches,
                                        const void *key, uint32_t item)
{
    cvet_index_slot *slot = cvet_index_set_probe(set, hash, matches, key);
    if (slot->item == 0) {
        *slot = (cvet_index_slot){hash, item + 1};
        set->count++;
    }
    return slot->item - 1;
}

#endif
