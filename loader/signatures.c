#include "loader/signatures.h"

#include "loader/resolve_lookup.h"

/* A set of interfaces is known only by its index. */
typedef struct {
    const cvet_loaded_class *last_added;
    uint32_t with_last_added;
} holder_set;

typedef struct {
    cvet_method_search *search;
    bool (*is_wanted)(const cvet_declared_member *);
    cvet_signatures signatures;
    cvet_index_set index;
    CVET_VECTOR(holder_set) holder_sets; /* the first is empty */
    const cvet_loaded_class *bringer;
} lister;

static bool is_sought(const void *key, uint32_t item)
{
    const lister *l = key;
    return cvet_have_same_signature(l->signatures.items[item].method, l->search->method);
}

static void add_method(lister *l, const cvet_loaded_class *interface)
{
    const cvet_declared_member *method = l->search->method;
    uint32_t next = (uint32_t)l->signatures.count;
    uint32_t at = cvet_index_set_add(&l->index, method->hash, is_sought, l, next);
    cvet_inherited_signature *signature = &l->signatures.items[at];
    if (at == next) {
        *signature = (cvet_inherited_signature){method, .bringer = l->bringer};
        l->signatures.count++;
    }
    holder_set *set = &l->holder_sets.items[signature->holders];
    if (set->last_added != interface) {
        *set = (holder_set){interface, (uint32_t)l->holder_sets.count};
        l->holder_sets.items[l->holder_sets.count++] = (holder_set){0};
    }
    signature->has_many_holders = at != next;
    signature->holders = set->with_last_added;
}

static void add_interface(lister *l, const cvet_loaded_class *interface)
{
    cvet_method_search *s = l->search;
    const cvet_member_table *table;
    if ((s->status = cvet_members_of(&s->worker, interface->outline, &table)) != CVET_OK)
        return;
    size_t most = table->count - table->field_count;
    if (!CVET_RESERVE(s->arena, &l->signatures, most)
        || !CVET_RESERVE(s->arena, &l->holder_sets, most)
        || !cvet_index_set_reserve(s->arena, &l->index, most))
        s->status = CVET_NO_MEMORY;
    for (size_t i = table->field_count; s->status == CVET_OK && i < table->count; i++) {
        s->method = &table->items[i];
        if (cvet_spend_on_method(s, 1) && l->is_wanted(s->method))
            add_method(l, interface);
    }
}

cvet_signatures cvet_list_signatures(cvet_method_search *s, cvet_loaded_class *derived,
                                     bool (*is_wanted)(const cvet_declared_member *))
{
    lister l = {.search = s, .is_wanted = is_wanted};
    if (s->status != CVET_OK || !CVET_APPEND(s->arena, &l.holder_sets, (holder_set){0}))
        return l.signatures;
    cvet_supertype_walk walk = cvet_walk_supertypes(&s->worker, derived);
    for (cvet_loaded_class *each; s->status == CVET_OK && (each = cvet_next_supertype(&walk));) {
        if (!cvet_is_interface(each) || each == derived)
            l.bringer = each;
        else
            add_interface(&l, each);
    }
    s->arena->exhausted |= walk.arena->exhausted;
    s->steps = walk.steps > s->steps ? walk.steps : s->steps;
    s->method = NULL;
    cvet_spend_on_method(s, walk.steps);
    return l.signatures;
}
