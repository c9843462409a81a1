#include "loader/signatures.h"

#include "loader/resolve_lookup.h"

enum {
    WORK_PER_METHOD = 128, /* with a search of the superclasses for it */
};

/* A set of interfaces is known only by its index. */
typedef struct {
    const cvet_loaded_class *last_added;
    uint32_t with_last_added;
} holder_set;

typedef struct {
    cvet_arena *arena;
    cvet_signatures *signatures;
    cvet_index_set index;
    CVET_VECTOR(holder_set) holder_sets; /* the first is empty */
    const cvet_declared_member *method;  /* at hand */
    const cvet_loaded_class *bringer;
    uint64_t work_left;
} lister;

static bool is_at_hand(const void *key, uint32_t item)
{
    const lister *l = key;
    return cvet_have_same_signature(l->signatures->list.items[item].method, l->method);
}

static void add_method(lister *l, const cvet_loaded_class *interface)
{
    uint32_t next = (uint32_t)l->signatures->list.count;
    uint32_t at = cvet_index_set_add(&l->index, l->method->hash, is_at_hand, l, next);
    cvet_inherited_signature *signature = &l->signatures->list.items[at];
    if (at == next) {
        *signature = (cvet_inherited_signature){l->method, .bringer = l->bringer};
        l->signatures->list.count++;
    }
    holder_set *set = &l->holder_sets.items[signature->holders];
    if (set->last_added != interface) {
        *set = (holder_set){interface, (uint32_t)l->holder_sets.count};
        l->holder_sets.items[l->holder_sets.count++] = (holder_set){0};
    }
    signature->has_many_holders = at != next;
    signature->holders = set->with_last_added;
}

static cvet_status add_interface(lister *l, cvet_worker *worker, const cvet_loaded_class *interface)
{
    const cvet_member_table *table;
    cvet_status status = cvet_members_of(worker, interface->outline, &table);
    if (status != CVET_OK)
        return status;
    size_t most = table->count - table->field_count;
    if (!CVET_RESERVE(l->arena, &l->signatures->list, most)
        || !CVET_RESERVE(l->arena, &l->holder_sets, most)
        || !cvet_index_set_reserve(l->arena, &l->index, most))
        return CVET_NO_MEMORY;
    for (size_t i = table->field_count; i < table->count; i++) {
        const cvet_declared_member *method = l->method = &table->items[i];
        uint64_t work = WORK_PER_METHOD + cvet_work_to_compare(method);
        if (work > l->work_left)
            return CVET_REFUSED;
        l->work_left -= work;
        if (cvet_takes_part_in_overriding(method->name, method->access_flags))
            add_method(l, interface);
    }
    return CVET_OK;
}

cvet_status cvet_list_signatures(cvet_worker *worker, cvet_arena *arena, cvet_loaded_class *derived,
                                 uint64_t *work_left, cvet_signatures *signatures)
{
    *signatures = (cvet_signatures){0};
    lister l = {arena, signatures, .work_left = *work_left};
    cvet_status status =
        CVET_APPEND(arena, &l.holder_sets, (holder_set){0}) ? CVET_OK : CVET_NO_MEMORY;
    cvet_supertype_walk walk = cvet_walk_supertypes(worker, derived);
    for (cvet_loaded_class *each; status == CVET_OK && (each = cvet_next_supertype(&walk));) {
        if (!cvet_is_interface(each) || each == derived)
            l.bringer = each;
        else
            status = add_interface(&l, worker, each);
    }
    signatures->steps = walk.steps;
    *work_left = l.work_left;
    return walk.arena->exhausted ? CVET_NO_MEMORY : status;
}
