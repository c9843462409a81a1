#include "loader/name_map.h"

#include "parser/bytes.h"
#include "parser/hash.h"

typedef struct cvet_name_slot {
    const uint8_t *name; /* NULL: free */
    uint32_t size, hash;
    void *value;
} name_slot;

static name_slot *slot_for(const cvet_name_map *map, cvet_bytes name, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        name_slot *slot = &map->slots[i & (map->capacity - 1)];
        if (!slot->name
            || (slot->hash == hash && cvet_equal((cvet_bytes){slot->name, slot->size}, name)))
            return slot;
    }
}

bool cvet_name_map_reserve(cvet_arena *arena, cvet_name_map *map, size_t more)
{
    if (map->count + more <= map->capacity / 4 * 3)
        return true;
    size_t capacity = cvet_table_size_for((map->count + more) / 3 * 2 + 2);
    cvet_name_map larger = {CVET_NEW_ZEROED(arena, name_slot, capacity), map->count, capacity};
    if (!larger.slots)
        return false;
    for (size_t i = 0; i < map->capacity; i++) {
        name_slot slot = map->slots[i];
        if (slot.name)
            *slot_for(&larger, (cvet_bytes){slot.name, slot.size}, slot.hash) = slot;
    }
    *map = larger;
    return true;
}

void **cvet_name_map_insert(cvet_arena *arena, cvet_name_map *map, cvet_bytes name)
{
    return cvet_name_map_insert_hashed(arena, map, name, cvet_hash(name));
}

void **cvet_name_map_insert_hashed(cvet_arena *arena, cvet_name_map *map, cvet_bytes name,
                                   uint32_t hash)
{
    if (!cvet_name_map_reserve(arena, map, 1))
        return NULL;
    name_slot *slot = slot_for(map, name, hash);
    if (!slot->name) {
        *slot = (name_slot){name.data, (uint32_t)name.size, hash, NULL};
        map->count++;
    }
    return &slot->value;
}

void *cvet_name_map_find(const cvet_name_map *map, cvet_bytes name)
{
    return map->count ? slot_for(map, name, cvet_hash(name))->value : NULL;
}

void cvet_name_map_prefetch(const cvet_name_map *map, uint32_t hash)
{
    uintptr_t first = (uintptr_t)map->slots + (hash & (map->capacity - 1)) * sizeof(name_slot);
    cvet_prefetch_lines(first, 2);
}

void *cvet_name_map_value_at(const cvet_name_map *map, size_t slot)
{
    return map->slots[slot].value;
}
