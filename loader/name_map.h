/* A hash map from untrusted names to pointers, in an arena. Zero is empty. Any number of threads
 * may search it while none changes it. */
#ifndef CVET_LOADER_NAME_MAP_H
#define CVET_LOADER_NAME_MAP_H

#include "parser/arena.h"

typedef struct {
    struct cvet_name_slot *slots;
    size_t count, capacity;
} cvet_name_map;

/* Makes room for `more` names at once, which saves the tables that growing would leave behind. */
CVET_MUST_USE bool cvet_name_map_reserve(cvet_arena *arena, cvet_name_map *map, size_t more);

/* Where the name's value is kept, until the next insertion; it is NULL for a new name. Borrows
 * `name`, whose data must not be NULL. Returns NULL when memory runs out. */
CVET_MUST_USE void **cvet_name_map_insert(cvet_arena *arena, cvet_name_map *map, cvet_bytes name);

/* The same, given the name's cvet_hash. */
CVET_MUST_USE void **cvet_name_map_insert_hashed(cvet_arena *arena, cvet_name_map *map,
                                                 cvet_bytes name, uint32_t hash);

/* NULL if absent. */
void *cvet_name_map_find(const cvet_name_map *map, cvet_bytes name);

/* Starts fetching what a search for a name with this cvet_hash will need. */
void cvet_name_map_prefetch(const cvet_name_map *map, uint32_t hash);

/* For going through a map in no set order: `slot` is below its capacity. NULL if it is free. */
void *cvet_name_map_value_at(const cvet_name_map *map, size_t slot);

#endif
