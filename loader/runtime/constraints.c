/* The loaders that must agree on a name form a ring. Each owns its link, and the ring's class is
 * whatever one of them has loaded, so a loader that leaves takes all that is its own with it. */
#include "loader/runtime/constraints.h"

typedef struct cvet_constraint {
    struct cvet_constraint *next, *previous;
    struct cvet_constraint *next_of_loader;
    const cvet_symbol *name;
} ring_link;

static const cvet_loaded_class *loaded_by(const cvet_symbol *name)
{
    const cvet_loaded_class *loaded = name->loaded;
    return loaded && !cvet_has_failed(loaded->loading) ? loaded : NULL;
}

static const cvet_loaded_class *class_of_ring(const ring_link *start)
{
    const ring_link *link = start;
    while (!loaded_by(link->name) && link->next != start)
        link = link->next;
    return loaded_by(link->name);
}

static ring_link *link_for(cvet_loader_state *loader, const cvet_symbol *name)
{
    loader->arena->exhausted = false;
    void **slot =
        cvet_name_map_insert(loader->arena, &loader->constraints_by_name, cvet_symbol_text(name));
    if (!slot || *slot)
        return slot ? *slot : NULL;
    ring_link *link = CVET_NEW(loader->arena, ring_link, 1);
    if (!link)
        return NULL;
    *link = (ring_link){link, link, loader->constraints, name};
    return *slot = loader->constraints = link;
}

static void join(ring_link *a, ring_link *b)
{
    for (const ring_link *link = a->next; link != a; link = link->next)
        if (link == b)
            return;
    ring_link *after_a = a->next;
    a->next = b->next;
    a->next->previous = a;
    b->next = after_a;
    after_a->previous = b;
}

/* Sets `*conflict` if the loaders already disagree. */
static bool bind(cvet_call *call, cvet_loader *a, cvet_loader *b, cvet_bytes name,
                 const char **conflict)
{
    const cvet_symbol *a_name = cvet_intern(a->heap, name);
    const cvet_symbol *b_name = cvet_intern(b->heap, name);
    if (!a_name || !b_name)
        return false;
    const cvet_loaded_class *ours = loaded_by(a_name);
    if (ours && ours == loaded_by(b_name))
        return true;
    pthread_mutex_lock(&call->runtime->lock);
    ring_link *a_link = link_for(cvet_state_of(a), a_name);
    ring_link *b_link = a_link ? link_for(cvet_state_of(b), b_name) : NULL;
    if (b_link) {
        ours = class_of_ring(a_link);
        const cvet_loaded_class *theirs = class_of_ring(b_link);
        if (ours && theirs && ours != theirs)
            *conflict =
                cvet_format(call->arena, "one means %s and the other %s",
                            cvet_describe_class(call, ours), cvet_describe_class(call, theirs));
        else
            join(a_link, b_link);
    }
    pthread_mutex_unlock(&call->runtime->lock);
    return b_link;
}

/* Only the JDK defines classes in java.*, so no two loaders can disagree on those. */
static bool take_constrained_name(cvet_bytes *descriptor, cvet_bytes *name)
{
    for (cvet_field_type type;;) {
        (void)(cvet_take_byte(descriptor, '('), cvet_take_byte(descriptor, ')'));
        if (!cvet_take_type(descriptor, &type))
            return false;
        *name = type.class_name;
        if (type.letter == 'L' && !cvet_starts_with(*name, CVET_LITERAL("java/")))
            return true;
    }
}

bool cvet_is_constraining(cvet_bytes descriptor)
{
    return take_constrained_name(&descriptor, &(cvet_bytes){0});
}

bool cvet_constrain(cvet_call *call, cvet_loaded_class *user, const char *relation,
                    const cvet_loaded_class *holder, const cvet_declared_member *member)
{
    const char *conflict = NULL;
    cvet_bytes rest = member->descriptor;
    cvet_bytes name;
    while (user->loader != holder->loader && !conflict && take_constrained_name(&rest, &name))
        if (!bind(call, user->loader, holder->loader, name, &conflict))
            return false;
    return !conflict
           || cvet_throw(
               call, CVET_JVM_LinkageError, user,
               "loader constraint violation: %s %s %s of %s, but by a name in its type %s",
               cvet_describe_class(call, user), relation, cvet_spell(call->arena, member->name),
               cvet_describe_class(call, holder), conflict);
}

bool cvet_check_constraints(cvet_call *call, cvet_loader_state *loader, const cvet_symbol *name,
                            const cvet_loaded_class *found)
{
    const ring_link *link =
        cvet_name_map_find(&loader->constraints_by_name, cvet_symbol_text(name));
    const cvet_loaded_class *agreed = link ? class_of_ring(link) : NULL;
    return !agreed || agreed == found
           || cvet_throw(
               call, CVET_JVM_LinkageError, NULL,
               "loader constraint violation: loader '%s' would load %s, but is bound to %s",
               loader->base.name, cvet_describe_class(call, found),
               cvet_describe_class(call, agreed));
}

void cvet_drop_constraints(cvet_loader_state *loader)
{
    for (ring_link *link = loader->constraints; link; link = link->next_of_loader) {
        link->previous->next = link->next;
        link->next->previous = link->previous;
    }
}
