/* A skip list over a tree. Each deep class draws a rank, and its span runs up to the next class of
 * at least that rank. A class with more members is more likely to rank high, so whatever the shape
 * of the tree, the filters of all spans are expected to hold each member once for each rank. */
#include "loader/ancestry.h"

#include "loader/members.h"
#include "parser/bytes.h"
#include "parser/hash.h"

enum {
    BITS_PER_RANK = 2,
    HAS_SUPERINTERFACE = 1, /* stands among the hashes of members */
};

typedef struct {
    size_t count; /* of hashes, at most */
    cvet_member_filter filter;
} summary;

typedef struct cvet_short_cut {
    cvet_loaded_class *end; /* the first class past the span */
    unsigned rank;
    /* Each is built when it is first needed. */
    _Atomic(const summary *) of_class[CVET_TRAIT_COUNT], of_span[CVET_TRAIT_COUNT];
} short_cut;

/* For classes that cannot be read again, which is for the search to report. */
static const summary anything;

cvet_trait cvet_being_named(cvet_bytes name)
{
    uint32_t hash = cvet_hash(name);
    return (cvet_trait){CVET_TRAIT_NAME, {hash, hash}};
}

cvet_trait cvet_declaring(uint32_t member_hash)
{
    return (cvet_trait){CVET_TRAIT_MEMBER, {member_hash, member_hash}};
}

cvet_trait cvet_protecting(uint32_t member_hash)
{
    return (cvet_trait){CVET_TRAIT_PROTECTED_MEMBER, {member_hash, member_hash}};
}

cvet_trait cvet_supplying_field(uint32_t member_hash)
{
    return (cvet_trait){CVET_TRAIT_MEMBER, {member_hash, HAS_SUPERINTERFACE}};
}

cvet_trait cvet_finalizing(uint32_t member_hash, uint32_t package_hash)
{
    return (cvet_trait){CVET_TRAIT_FINAL_METHOD, {member_hash, member_hash + package_hash}};
}

static unsigned draw_rank(const cvet_loaded_class *loaded)
{
    uint64_t weight = loaded->outline->member_count + UINT64_C(1);
    uint64_t score = (weight << 32) / (cvet_hash_number((uintptr_t)loaded) + UINT64_C(1));
    return (unsigned)(63 - __builtin_clzll(score)) / BITS_PER_RANK;
}

bool cvet_add_short_cut(cvet_loaded_class *loaded)
{
    cvet_loaded_class *end = cvet_superclass_of(loaded);
    if (!end || end->depth < CVET_SHALLOW_DEPTH)
        return true;
    unsigned rank = draw_rank(loaded);
    while (end->short_cut && end->short_cut->rank < rank)
        end = end->short_cut->end;
    short_cut cut = {.end = end, .rank = rank};
    return (loaded->short_cut = cvet_heap_copy(loaded->loader->heap, &cut, sizeof cut));
}

static summary *new_summary(const cvet_loaded_class *owner, size_t count)
{
    uint32_t size = count < INT32_MAX / 8 ? cvet_filter_size_for(count) : 0;
    size_t bytes = size * sizeof(uint32_t);
    summary *made =
        size >= count ? cvet_heap_allocate(owner->loader->heap, sizeof *made + bytes) : NULL;
    if (made)
        *made = (summary){count, {memset(made + 1, 0, bytes), size, 0}};
    return made;
}

static const summary *summarise_name(const cvet_loaded_class *loaded)
{
    summary *made = new_summary(loaded, 1);
    if (made)
        cvet_filter_add(&made->filter, cvet_hash(loaded->info.name));
    return made;
}

static const summary *summarise_members(const cvet_loaded_class *loaded,
                                        const cvet_member_table *table)
{
    summary *made = new_summary(loaded, table->count + 1);
    for (size_t i = 0; made && i < table->count; i++)
        cvet_filter_add(&made->filter, table->items[i].hash);
    if (made && loaded->outline->interface_count > 0)
        cvet_filter_add(&made->filter, HAS_SUPERINTERFACE);
    return made;
}

static const summary *summarise_finals(const cvet_loaded_class *loaded,
                                       const cvet_member_table *table)
{
    size_t count = 0;
    for (size_t i = table->field_count; i < table->count; i++)
        count += cvet_is_final_method(&table->items[i]);
    summary *made = new_summary(loaded, count);
    uint32_t package = cvet_hash(cvet_package_of(loaded->info.name));
    for (size_t i = table->field_count; made && i < table->count; i++) {
        const cvet_declared_member *method = &table->items[i];
        bool is_local = !(method->access_flags & (CVET_ACC_PUBLIC | CVET_ACC_PROTECTED));
        if (cvet_is_final_method(method))
            cvet_filter_add(&made->filter, cvet_finalizing(method->hash, package).hashes[is_local]);
    }
    return made;
}

static const summary *summarise_class(cvet_worker *worker, const cvet_loaded_class *loaded,
                                      cvet_trait_kind kind)
{
    static const summary nothing;
    if (kind == CVET_TRAIT_NAME)
        return summarise_name(loaded);
    if (kind == CVET_TRAIT_PROTECTED_MEMBER) {
        cvet_member_filter filter = loaded->outline->protected_members;
        return cvet_heap_copy(loaded->loader->heap, &(summary){filter.size, filter},
                              sizeof(summary));
    }
    if (kind == CVET_TRAIT_FINAL_METHOD && loaded->outline->final_methods.size == 0)
        return &nothing;
    const cvet_member_table *table;
    cvet_status status = cvet_members_of(worker, loaded->outline, &table);
    if (status != CVET_OK)
        return status == CVET_NO_MEMORY ? NULL : &anything;
    return kind == CVET_TRAIT_MEMBER ? summarise_members(loaded, table)
                                     : summarise_finals(loaded, table);
}

static const summary *publish(cvet_climber *climber, _Atomic(const summary *) *slot,
                              const summary *made)
{
    climber->lacks_memory |= !made;
    return climber->lacks_memory ? &anything : CVET_PUBLISH(slot, made);
}

static const summary *of_class(cvet_climber *climber, const cvet_loaded_class *loaded,
                               cvet_trait_kind kind)
{
    _Atomic(const summary *) *slot = &loaded->short_cut->of_class[kind];
    const summary *known = *slot;
    return known ? known : publish(climber, slot, summarise_class(climber->worker, loaded, kind));
}

static const summary *summarise_span(cvet_climber *climber, const cvet_loaded_class *first,
                                     cvet_trait_kind kind)
{
    const cvet_loaded_class *end = first->short_cut->end;
    if (cvet_superclass_of(first) == end)
        return of_class(climber, first, kind);
    size_t count = 0;
    for (const cvet_loaded_class *at = first; at != end; at = cvet_superclass_of(at)) {
        const summary *part = of_class(climber, at, kind);
        if (part == &anything)
            return part;
        count += part->count;
    }
    summary *made = new_summary(first, count);
    for (const cvet_loaded_class *at = first; made && at != end; at = cvet_superclass_of(at)) {
        cvet_member_filter part = of_class(climber, at, kind)->filter;
        for (size_t i = 0; i < part.size; i++)
            if (part.slots[i])
                cvet_filter_add(&made->filter, part.slots[i]);
    }
    return made;
}

static const summary *of_span(cvet_climber *climber, const cvet_loaded_class *first,
                              cvet_trait_kind kind)
{
    _Atomic(const summary *) *slot = &first->short_cut->of_span[kind];
    const summary *known = *slot;
    return known ? known : publish(climber, slot, summarise_span(climber, first, kind));
}

static bool may_have(const summary *classes, cvet_trait trait)
{
    return classes == &anything || cvet_filter_may_hold(classes->filter, trait.hashes[0])
           || cvet_filter_may_hold(classes->filter, trait.hashes[1]);
}

cvet_loaded_class *cvet_skip_to(cvet_climber *climber, cvet_loaded_class *start, cvet_trait trait)
{
    while (start && start->short_cut && !climber->lacks_memory) {
        if (!may_have(of_span(climber, start, trait.kind), trait))
            start = start->short_cut->end;
        else if (!may_have(of_class(climber, start, trait.kind), trait))
            start = cvet_superclass_of(start);
        else
            break;
    }
    return start;
}

bool cvet_is_subclass(const cvet_loaded_class *loaded, const cvet_loaded_class *ancestor)
{
    while (loaded && loaded->depth > ancestor->depth) {
        const short_cut *cut = loaded->short_cut;
        loaded = cut && cut->end->depth >= ancestor->depth ? cut->end : cvet_superclass_of(loaded);
    }
    return loaded == ancestor;
}
