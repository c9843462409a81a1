#include "parser/index_set.h"

#include "parser/hash.h"

enum {
    SPARE_ROOM = 12,
    SMALL_COUNT = 512,
};

static bool matches_nothing(const void *key, uint32_t item)
{
    (void)key;
    (void)item;
    return false;
}

bool cvet_index_set_grow(cvet_arena *arena, cvet_index_set *set, size_t more)
{
    /* Spare room costs a small set less than collisions do, or growing again. */
    size_t count = set->count + more + 1;
    cvet_index_set larger = {
        .count = set->count,
        .capacity = cvet_table_size_for(count < SMALL_COUNT ? 2 * count + SPARE_ROOM : count),
    };
    larger.slots = CVET_NEW_ZEROED(arena, cvet_index_slot, larger.capacity);
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < set->capacity; i++)
        if (set->slots[i].item)
            *cvet_index_set_probe(&larger, set->slots[i].hash, matches_nothing, NULL) =
                set->slots[i];
    *set = larger;
    return true;
}
