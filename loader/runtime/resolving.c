/* The resolver's answers, remembered for each constant and bound by loader constraints. */
#include "loader/runtime/classes.h"
#include "loader/runtime/constraints.h"
#include "loader/runtime/errors.h"
#include "loader/runtime/loading.h"
#include "parser/pool.h"

typedef struct {
    cvet_class_member result; /* for a class, only `named` */
    const cvet_error *failure;
} outcome;

typedef struct cvet_resolved_pool {
    size_t count;
    _Atomic(const outcome *) outcomes[];
} resolved_pool;

static const outcome *known_outcome(const cvet_loaded_class *from, uint16_t index)
{
    resolved_pool *pool = cvet_record_of(from)->resolved;
    return pool && index < pool->count ? pool->outcomes[index] : NULL;
}

static resolved_pool *pool_of(cvet_loaded_class *from)
{
    cvet_class_record *record = cvet_record_of(from);
    resolved_pool *pool = record->resolved;
    const cvet_class *view = record->view;
    size_t size = sizeof *pool + view->pool_count * sizeof pool->outcomes[0];
    if (pool || !(pool = cvet_heap_allocate(from->loader->heap, size)))
        return pool;
    memset(pool, 0, size);
    pool->count = view->pool_count;
    return CVET_PUBLISH(&record->resolved, pool);
}

static bool replay(cvet_call *call, const outcome *known, cvet_class_member *result)
{
    call->error = known->failure;
    *result = known->result;
    return !known->failure;
}

/* Of threads that race, all take the first one's outcome. */
static bool remember(cvet_call *call, cvet_loaded_class *from, uint16_t index, bool has_resolved,
                     cvet_class_member *result)
{
    outcome draft = {.result = *result};
    if (!has_resolved
        && !(call->error && call->error->status == CVET_INVALID
             && (draft.failure = call->error = cvet_remember_error(from, call->error))))
        return false;
    resolved_pool *pool = pool_of(from);
    const outcome *kept = pool ? cvet_heap_copy(from->loader->heap, &draft, sizeof draft) : NULL;
    call->error = NULL;
    return kept && replay(call, CVET_PUBLISH(&pool->outcomes[index], kept), result);
}

/* Whether a step of the resolver went well; throws what it found otherwise. */
static bool check_step(cvet_call *call, cvet_status status, cvet_loaded_class *actor,
                       cvet_reference reference, const cvet_resolution *r)
{
    if (status != CVET_OK || !r->error)
        return status == CVET_OK;
    if (r->named && cvet_has_failed(r->named->loading))
        return cvet_throw_load_failure(call, r->named);
    return cvet_throw(call, r->error, actor, "%s",
                      cvet_explain_resolution(call->arena, actor, reference, r));
}

static bool check_tag(cvet_call *call, cvet_loaded_class *from, uint16_t index, cvet_tag first,
                      cvet_tag last)
{
    const cvet_class *view = cvet_view_of(call, from);
    cvet_tag tag = view ? cvet_tag_at(view, index) : CVET_TAG_None;
    return view
           && ((tag >= first && tag <= last)
               || cvet_give_up(call, CVET_BAD_ARGUMENT, "constant %u of %s is no %s", index,
                               cvet_describe_class(call, from),
                               first == CVET_TAG_Class ? "class" : "field or method"));
}

static bool resolve_class(cvet_call *call, cvet_loaded_class *from, uint16_t index,
                          cvet_class_member *result)
{
    if (!check_tag(call, from, index, CVET_TAG_Class, CVET_TAG_Class))
        return false;
    const outcome *known = known_outcome(from, index);
    if (known)
        return replay(call, known, result);
    cvet_bytes name = cvet_class_name_at(cvet_record_of(from)->view, index);
    cvet_resolution r;
    cvet_status status = cvet_resolve_class(&call->worker, from, name, &r);
    bool has_resolved =
        check_step(call, status, from, (cvet_reference){.class_name = name}, &r)
        && (result->named = cvet_array_class(call, r.named, name.data[r.dimensions], r.dimensions));
    return remember(call, from, index, has_resolved, result);
}

/* To the resolver an array is a count of dimensions, and its members are Object's. */
static cvet_resolution resolution_in(cvet_loaded_class *named)
{
    bool is_array = cvet_is_array(named);
    return (cvet_resolution){.named = is_array ? cvet_superclass_of(named) : named,
                             .dimensions = is_array};
}

static bool take_member(cvet_call *call, const cvet_resolution *r, cvet_class_member *result)
{
    const cvet_class *view = cvet_view_of(call, r->holder);
    if (!view)
        return false;
    const cvet_member_table *table = r->holder->outline->members;
    size_t index = (size_t)(r->member - table->items);
    result->holder = r->holder;
    result->declaration = index < table->field_count
                              ? &view->fields.items[index]
                              : &view->methods.items[index - table->field_count];
    return true;
}

static cvet_resolution resolution_of(cvet_class_member member)
{
    const cvet_class *view = cvet_record_of(member.holder)->view;
    const cvet_member_table *table = member.holder->outline->members;
    cvet_resolution r = resolution_in(member.named);
    cvet_declared_member sought =
        cvet_member_named(cvet_utf8_at(view, member.declaration->name_index),
                          cvet_utf8_at(view, member.declaration->descriptor_index));
    r.holder = member.holder;
    r.member = cvet_find_member(table, &sought);
    return r;
}

static cvet_reference reference_to(const cvet_resolution *r)
{
    return (cvet_reference){r->named->info.name, r->member->name, r->member->descriptor};
}

/* The outline omits most members of the JDK's classes, so a search that may have passed through one
 * proves nothing. Object has no fields, and is searched after every other class. */
static bool check_certain(cvet_call *call, cvet_loaded_class *start, bool is_field,
                          const cvet_resolution *r)
{
    if (!cvet_platform_is_outline(call->runtime->settings.platform)
        || r->rule == CVET_RULE_CLASS_KIND || (r->holder == start && !start->package))
        return true;
    cvet_supertype_walk walk = cvet_walk_supertypes(&call->worker, start);
    bool is_certain = is_field || (r->holder && !r->holder->package);
    for (const cvet_loaded_class *each; is_certain && (each = cvet_next_supertype(&walk));)
        is_certain = !each->package || !each->info.superclass;
    if (walk.arena->exhausted)
        return false;
    return is_certain
           || cvet_give_up(call, CVET_INCOMPLETE, "finding a member of %s " CVET_NEEDS_JDK,
                           cvet_spell_class(call->arena, start->info.name, CVET_QUALIFIED));
}

static bool look_up(cvet_call *call, cvet_loaded_class *from, cvet_tag tag,
                    cvet_reference reference, cvet_resolution *r)
{
    cvet_declared_member sought = cvet_member_named(reference.name, reference.descriptor);
    return cvet_resolve_member(&call->worker, from, tag, &sought, r) == CVET_OK
           && check_certain(call, r->named, tag == CVET_TAG_Fieldref, r);
}

static bool resolve_member(cvet_call *call, cvet_loaded_class *from, uint16_t index,
                           cvet_class_member *result)
{
    if (!check_tag(call, from, index, CVET_TAG_Fieldref, CVET_TAG_InterfaceMethodref))
        return false;
    const outcome *known = known_outcome(from, index);
    if (known)
        return replay(call, known, result);
    const cvet_class *view = cvet_record_of(from)->view;
    if (!resolve_class(call, from, cvet_entry(view, index)->first, result))
        return false;
    cvet_reference reference = cvet_reference_at(view, index);
    cvet_resolution r = resolution_in(result->named);
    bool has_resolved = look_up(call, from, cvet_tag_at(view, index), reference, &r)
                        && check_step(call, CVET_OK, from, reference, &r)
                        && cvet_constrain(call, from, "uses", r.holder, r.member)
                        && take_member(call, &r, result);
    return remember(call, from, index, has_resolved, result);
}

static cvet_class_member finish(cvet_call *call, bool has_succeeded,
                                const cvet_class_member *result, const cvet_error **error)
{
    return cvet_end_call(call, has_succeeded, error) ? *result : (cvet_class_member){0};
}

cvet_loaded_class *cvet_class_resolve_class(cvet_loaded_class *from, uint16_t index,
                                            const cvet_error **error)
{
    const outcome *known = known_outcome(from, index);
    if (known && !known->failure && !known->result.holder && cvet_succeed(error))
        return known->result.named;
    cvet_call *call = cvet_begin_call(cvet_runtime_of(from));
    cvet_class_member result = {0};
    return finish(call, call && resolve_class(call, from, index, &result), &result, error).named;
}

cvet_class_member cvet_class_resolve_member(cvet_loaded_class *from, uint16_t index,
                                            const cvet_error **error)
{
    const outcome *known = known_outcome(from, index);
    if (known && !known->failure && known->result.holder && cvet_succeed(error))
        return known->result;
    cvet_call *call = cvet_begin_call(cvet_runtime_of(from));
    cvet_class_member result = {0};
    return finish(call, call && resolve_member(call, from, index, &result), &result, error);
}

static bool resolve_operand(cvet_call *call, cvet_loaded_class *from, const cvet_member *method,
                            cvet_opcode opcode, uint16_t index, cvet_class_member *result)
{
    bool is_new = opcode == CVET_OP_new;
    if (!is_new && (opcode < CVET_OP_getstatic || opcode > CVET_OP_invokeinterface))
        return cvet_give_up(call, CVET_BAD_ARGUMENT, "the instruction uses no field or method");
    if (!(is_new ? resolve_class : resolve_member)(call, from, index, result))
        return false;
    cvet_resolution r = is_new ? resolution_in(result->named) : resolution_of(*result);
    cvet_reference reference =
        is_new ? (cvet_reference){.class_name = r.named->info.name} : reference_to(&r);
    cvet_bytes method_name = cvet_utf8_at(cvet_record_of(from)->view, method->name_index);
    cvet_status status = cvet_resolve_use(&call->worker, from, method_name, opcode, &r);
    return check_step(call, status, from, reference, &r)
           && (is_new || take_member(call, &r, result));
}

cvet_class_member cvet_class_resolve_operand(cvet_loaded_class *from, const cvet_member *method,
                                             cvet_opcode opcode, uint16_t index,
                                             const cvet_error **error)
{
    cvet_call *call = cvet_begin_call(cvet_runtime_of(from));
    cvet_class_member result = {0};
    return finish(call, call && resolve_operand(call, from, method, opcode, index, &result),
                  &result, error);
}

static bool select_method(cvet_call *call, cvet_loaded_class *receiver, cvet_class_member *method)
{
    cvet_resolution r = method->holder ? resolution_of(*method) : (cvet_resolution){0};
    if (!r.member || !cvet_starts_with(r.member->descriptor, CVET_LITERAL("("))
        || !cvet_takes_part_in_overriding(r.member->name, r.member->access_flags & CVET_ACC_STATIC))
        return cvet_give_up(call, CVET_BAD_ARGUMENT, "only an instance method can be selected");
    cvet_reference reference = reference_to(&r);
    /* Cloneable and Serializable, which an array implements, have only the methods of Object. */
    if (cvet_is_array(receiver) && !r.holder->info.superclass)
        return true;
    receiver = resolution_in(receiver).named;
    bool is_interface_call = cvet_is_interface(r.named);
    if (!is_interface_call && !cvet_is_subclass(receiver, r.named))
        return cvet_give_up(call, CVET_BAD_ARGUMENT, "%s is no subclass of %s",
                            cvet_describe_class(call, receiver),
                            cvet_describe_class(call, r.named));
    cvet_opcode opcode = is_interface_call ? CVET_OP_invokeinterface : CVET_OP_invokevirtual;
    return cvet_select_method(&call->worker, receiver, opcode, &r) == CVET_OK
           && check_certain(call, receiver, false, &r)
           && check_step(call, CVET_OK, receiver, reference, &r) && take_member(call, &r, method);
}

cvet_class_member cvet_class_select_method(cvet_loaded_class *receiver, cvet_class_member resolved,
                                           const cvet_error **error)
{
    cvet_call *call = cvet_begin_call(cvet_runtime_of(receiver));
    return finish(call, call && select_method(call, receiver, &resolved), &resolved, error);
}

static bool find_member(cvet_call *call, const char *name, const char *descriptor,
                        cvet_class_member *result)
{
    cvet_resolution r = resolution_in(result->named);
    cvet_reference reference = {result->named->info.name, cvet_class_file_text(call, name),
                                cvet_class_file_text(call, descriptor)};
    if (call->arena->exhausted)
        return false;
    if (descriptor[0] == 0)
        return cvet_give_up(call, CVET_BAD_ARGUMENT, "the descriptor is empty");
    cvet_tag tag = descriptor[0] != '('         ? CVET_TAG_Fieldref
                   : cvet_is_interface(r.named) ? CVET_TAG_InterfaceMethodref
                                                : CVET_TAG_Methodref;
    return look_up(call, r.named, tag, reference, &r)
           && (r.member ? take_member(call, &r, result)
                        : check_step(call, CVET_OK, result->named, reference, &r));
}

cvet_class_member cvet_class_find_member(cvet_loaded_class *loaded, const char *name,
                                         const char *descriptor, const cvet_error **error)
{
    cvet_call *call = cvet_begin_call(cvet_runtime_of(loaded));
    cvet_class_member result = {.named = loaded};
    return finish(call, call && find_member(call, name, descriptor, &result), &result, error);
}
