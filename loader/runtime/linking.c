/* Linking in a JVM's order: each supertype is verified, and then bound by what it overrides, before
 * the next. */
#include "loader/link.h"
#include "loader/runtime/classes.h"
#include "loader/runtime/constraints.h"

typedef struct {
    cvet_loaded_class *loaded;
    size_t next_supertype; /* the superclass, then the superinterfaces */
} visit;

bool cvet_list_from_top(cvet_call *call, cvet_loaded_class *start,
                        bool (*wanted)(const cvet_loaded_class *supertype), cvet_class_list *list)
{
    CVET_VECTOR(visit) stack = {0};
    cvet_class_set listed = {0};
    for (visit top = {start, 0};;) {
        size_t index = top.next_supertype++;
        if (index <= top.loaded->outline->interface_count) {
            cvet_loaded_class *next =
                index == 0 ? cvet_superclass_of(top.loaded) : top.loaded->interfaces[index - 1];
            if (!next || !wanted(next) || cvet_class_set_has(&listed, next))
                continue;
            if (!CVET_APPEND(call->arena, &stack, top))
                return false;
            top = (visit){next, 0};
        } else if (!cvet_class_set_add(call->arena, &listed, top.loaded)) {
            return false;
        } else if (stack.count > 0) {
            top = stack.items[--stack.count];
        } else {
            *list = listed.list;
            return true;
        }
    }
}

static bool constrain_override(cvet_call *call, cvet_loaded_class *loaded,
                               const cvet_loaded_class *ancestor,
                               const cvet_declared_member *method)
{
    cvet_resolution own = {0};
    return cvet_look_up_declared(&call->worker, loaded, method, CVET_NEVER_OVERRIDES, &own)
               == CVET_OK
           && (!own.member || cvet_constrain(call, loaded, "overrides", ancestor, method));
}

/* Both the interface and the method that implements it may be inherited. */
static bool constrain_implementations(cvet_call *call, cvet_loaded_class *loaded,
                                      const cvet_class_list *supertypes,
                                      const cvet_declared_member *method)
{
    for (size_t i = 0; i < supertypes->count; i++) {
        cvet_loaded_class *interface = supertypes->items[i];
        cvet_resolution r = {.named = interface};
        if (cvet_is_interface(interface)
            && cvet_look_up_declared(&call->worker, interface, method, CVET_NEVER_OVERRIDES, &r))
            return false;
        if (r.member
            && (cvet_select_method(&call->worker, loaded, CVET_OP_invokeinterface, &r) != CVET_OK
                || !(r.error || cvet_constrain(call, r.holder, "implements", interface, method))))
            return false;
    }
    return true;
}

/* Of two methods that bind their loaders, at least one is in a supertype of another loader. */
static bool constrain_against(cvet_call *call, cvet_loaded_class *loaded,
                              const cvet_class_list *supertypes, cvet_loaded_class *foreign)
{
    const cvet_member_table *members;
    if (cvet_members_of(&call->worker, foreign->outline, &members) != CVET_OK)
        return false;
    for (size_t i = members->field_count; i < members->count; i++) {
        const cvet_declared_member *method = &members->items[i];
        if (!(method->access_flags & (CVET_ACC_PUBLIC | CVET_ACC_PROTECTED))
            || !cvet_can_override(method) || !cvet_is_constraining(method->descriptor))
            continue;
        if (!(cvet_is_interface(foreign) || constrain_override(call, loaded, foreign, method))
            || !constrain_implementations(call, loaded, supertypes, method))
            return false;
    }
    return true;
}

static bool is_any(const cvet_loaded_class *supertype)
{
    return supertype;
}

static bool constrain_overrides(cvet_call *call, cvet_loaded_class *loaded)
{
    if (!loaded->loader->domain || cvet_is_interface(loaded))
        return true;
    cvet_arena_mark mark = cvet_mark(call->arena);
    cvet_class_list supertypes;
    if (!cvet_list_from_top(call, loaded, is_any, &supertypes))
        return false;
    for (size_t i = 0; i < supertypes.count; i++)
        if (supertypes.items[i]->loader != loaded->loader
            && !constrain_against(call, loaded, &supertypes, supertypes.items[i]))
            return false;
    cvet_rewind(call->arena, mark);
    return true;
}

static bool verify(cvet_call *call, cvet_loaded_class *loaded)
{
    const cvet_verdict *verdict = cvet_link(&call->worker, loaded, NULL);
    if (!verdict || !cvet_has_failed(verdict))
        return verdict;
    cvet_throw_finding(call, verdict->status, cvet_describe_class(call, loaded), verdict->fault,
                       loaded);
    return call->error && call->error->kind == CVET_JVM_ClassNotFoundException
           && cvet_throw(call, CVET_JVM_NoClassDefFoundError, loaded, "%s", call->error->message);
}

static bool is_unlinked(const cvet_loaded_class *loaded)
{
    return cvet_class_state(loaded) == CVET_STATE_LOADED;
}

bool cvet_ensure_linked(cvet_call *call, cvet_loaded_class *loaded)
{
    cvet_class_list pending = {0};
    if (is_unlinked(loaded) && !cvet_list_from_top(call, loaded, is_unlinked, &pending))
        return false;
    for (size_t i = 0; i < pending.count; i++) {
        if (!verify(call, pending.items[i]) || !constrain_overrides(call, pending.items[i]))
            return false;
        cvet_state before = CVET_STATE_LOADED;
        atomic_compare_exchange_strong(&cvet_record_of(pending.items[i])->state, &before,
                                       CVET_STATE_LINKED);
    }
    return true;
}

bool cvet_class_link(cvet_loaded_class *loaded, const cvet_error **error)
{
    if (!is_unlinked(loaded))
        return cvet_succeed(error);
    cvet_call *call = cvet_begin_call(cvet_runtime_of(loaded));
    return cvet_end_call(call, call && cvet_ensure_linked(call, loaded), error);
}
