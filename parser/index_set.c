#include "parser/index_set.h"

#include "parser/hash.h"

static bool matches_nothing(const void *key, uint32_t item)
{
    (void)key;
    (void)item;
    return false;
}

bool cvet_index_set_grow(cvet_arena *arena, cvet_index_set *set, size_t more)
{
    cvet_index_set larger = {.count = set->count,
                             .capacity = cvet_table_size_for(set->count + more + 1)};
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
