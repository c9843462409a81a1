#include "loader/resolve_lookup.h"

#include "loader/ancestry.h"
#include "parser/hash.h"

typedef struct {
    const cvet_class_list *list;
    const cvet_loaded_class *sought;
} class_key;

static bool is_same_class(const void *key, uint32_t item)
{
    const class_key *k = key;
    return k->list->items[item] == k->sought;
}

bool cvet_class_set_has(const cvet_class_set *set, const cvet_loaded_class *loaded)
{
    return set->index.count > 0
           && cvet_index_set_probe(&set->index, cvet_hash_number((uintptr_t)loaded), is_same_class,
                                   &(class_key){&set->list, loaded})
                  ->item;
}

bool cvet_class_set_add(cvet_arena *arena, cvet_class_set *set, cvet_loaded_class *loaded)
{
    uint32_t next = (uint32_t)set->list.count;
    return cvet_index_set_reserve(arena, &set->index, 1) && CVET_RESERVE(arena, &set->list, 1)
           && cvet_index_set_add(&set->index, cvet_hash_number((uintptr_t)loaded), is_same_class,
                                 &(class_key){&set->list, loaded}, next)
                  == next
           && CVET_APPEND(arena, &set->list, loaded);
}

static bool push_supertypes(cvet_supertype_walk *walk, const cvet_loaded_class *loaded)
{
    size_t count = loaded->outline->interface_count;
    if (!CVET_RESERVE(walk->arena, &walk->pending, count + 1))
        return false;
    if (loaded->info.superclass && !cvet_is_interface(loaded))
        walk->pending.items[walk->pending.count++] = cvet_superclass_of(loaded);
    for (size_t i = count; i-- > 0;)
        if (loaded->interfaces[i])
            walk->pending.items[walk->pending.count++] = loaded->interfaces[i];
    walk->steps += count + 1;
    return true;
}

cvet_supertype_walk cvet_walk_supertypes_in(cvet_arena *arena, cvet_loaded_class *start)
{
    cvet_supertype_walk walk = {.arena = arena};
    (void)CVET_APPEND(arena, &walk.pending, start);
    return walk;
}

cvet_supertype_walk cvet_walk_supertypes(cvet_worker *worker, cvet_loaded_class *start)
{
    cvet_arena_reset(worker->defining);
    return cvet_walk_supertypes_in(worker->defining, start);
}

cvet_loaded_class *cvet_next_supertype(cvet_supertype_walk *walk)
{
    while (walk->pending.count > 0 && !walk->arena->exhausted) {
        cvet_loaded_class *next = walk->pending.items[--walk->pending.count];
        if (!cvet_is_interface(next)
            || cvet_class_set_add(walk->arena, &walk->interfaces_seen, next))
            return push_supertypes(walk, next) ? next : NULL;
    }
    return NULL;
}

static cvet_status end_walk(const cvet_supertype_walk *walk, cvet_status status)
{
    return walk->arena->exhausted ? CVET_NO_MEMORY : status;
}

cvet_status cvet_is_subtype(cvet_worker *worker, cvet_loaded_class *loaded,
                            const cvet_loaded_class *supertype, bool *answer)
{
    *answer = cvet_is_subclass(loaded, supertype);
    if (*answer || !cvet_is_interface(supertype))
        return CVET_OK;
    cvet_supertype_walk walk = cvet_walk_supertypes(worker, loaded);
    while (!*answer && (loaded = cvet_next_supertype(&walk)))
        *answer = loaded == supertype;
    return end_walk(&walk, CVET_OK);
}

cvet_status cvet_look_up_declared(cvet_worker *worker, cvet_loaded_class *loaded,
                                  const cvet_declared_member *sought, unsigned unwanted,
                                  cvet_resolution *found)
{
    const cvet_member_table *table;
    cvet_status status = cvet_members_of(worker, loaded->outline, &table);
    const cvet_declared_member *member = status == CVET_OK ? cvet_find_member(table, sought) : NULL;
    if (member && !(member->access_flags & unwanted)) {
        found->holder = loaded;
        found->member = member;
    }
    return status;
}

cvet_status cvet_look_up_inherited(cvet_worker *worker, cvet_loaded_class *loaded,
                                   const cvet_declared_member *sought, unsigned unwanted,
                                   cvet_resolution *found)
{
    cvet_status status = CVET_OK;
    cvet_climber climber = {worker, false};
    while (status == CVET_OK && !found->member
           && (loaded = cvet_skip_to(&climber, loaded, cvet_declaring(sought->hash)))) {
        status = cvet_look_up_declared(worker, loaded, sought, unwanted, found);
        loaded = cvet_superclass_of(loaded);
    }
    return climber.lacks_memory ? CVET_NO_MEMORY : status;
}

cvet_status cvet_look_up_field(cvet_worker *worker, cvet_loaded_class *loaded,
                               const cvet_declared_member *sought, cvet_resolution *found,
                               uint64_t *steps)
{
    cvet_status status = cvet_look_up_declared(worker, loaded, sought, 0, found);
    if (status != CVET_OK || found->member)
        return status;
    cvet_supertype_walk walk = cvet_walk_supertypes(worker, loaded);
    cvet_climber climber = {worker, false};
    while (status == CVET_OK && !found->member && (loaded = cvet_next_supertype(&walk))) {
        status = cvet_look_up_declared(worker, loaded, sought, 0, found);
        /* A class's superclass waits under its superinterfaces. */
        if (!found->member && !cvet_is_interface(loaded) && loaded->info.superclass)
            walk.pending.items[0] =
                cvet_skip_to(&climber, walk.pending.items[0], cvet_supplying_field(sought->hash));
    }
    *steps += walk.steps;
    return end_walk(&walk, climber.lacks_memory ? CVET_NO_MEMORY : status);
}

cvet_status cvet_look_up_default(cvet_worker *worker, cvet_loaded_class *loaded,
                                 const cvet_declared_member *sought, cvet_resolution *found,
                                 size_t *default_count)
{
    cvet_supertype_walk walk = cvet_walk_supertypes(worker, loaded);
    cvet_supertype_walk overridden = {.arena = walk.arena};
    CVET_VECTOR(cvet_resolution) candidates = {0};
    cvet_status status = CVET_OK;
    while (status == CVET_OK && (loaded = cvet_next_supertype(&walk))) {
        cvet_resolution candidate = {0};
        if (cvet_is_interface(loaded))
            status =
                cvet_look_up_declared(worker, loaded, sought, CVET_NEVER_OVERRIDES, &candidate);
        if (candidate.member && CVET_APPEND(walk.arena, &candidates, candidate))
            push_supertypes(&overridden, loaded);
    }
    while (candidates.count > 1 && cvet_next_supertype(&overridden))
        continue;
    *default_count = 0;
    for (size_t i = 0; i < candidates.count; i++) {
        const cvet_resolution *candidate = &candidates.items[i];
        if (cvet_class_set_has(&overridden.interfaces_seen, candidate->holder))
            continue;
        bool has_code = !(candidate->member->access_flags & CVET_ACC_ABSTRACT);
        if ((has_code && ++*default_count == 1) || !found->member) {
            found->holder = candidate->holder;
            found->member = candidate->member;
        }
    }
    return end_walk(&walk, status);
}
