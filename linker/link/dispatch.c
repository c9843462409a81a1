/* Virtual calls, each of which may run on any instantiated subtype of the class that it names. */
#include "linker/link/model.h"
#include "parser/hash.h"

typedef struct cvet_call {
    cvet_target target;
    uint8_t opcode;
    cvet_error_set open;
} cvet_call;

static const cvet_declared_member *member_of(const cvet_target *target)
{
    return &target->holder->loaded->outline->members->items[target->member];
}

static void dispatch(cvet_model *model, uint32_t number, cvet_link_class *receiver)
{
    cvet_step step = model->steps.items[number];
    const cvet_target *target = &step.call->target;
    const cvet_declared_member *method = member_of(target);
    cvet_fault fault = {
        .resolution = {.named = target->named->loaded,
                       .holder = target->holder->loaded,
                       .member = method},
        .reference = {target->named->loaded->info.name, method->name, method->descriptor},
        .actor = receiver->loaded,
        .is_of_lambda = cvet_is_interface(receiver->loaded),
    };
    cvet_position from = {step.in, step.routine, step.caller, step.caller_pc, step.gained};
    if (!cvet_spend_on_lookups(model, model->worker, receiver, 1)
        || !cvet_holds(model, cvet_select_method(model->worker, receiver->loaded, step.call->opcode,
                                                 &fault.resolution)))
        return;
    if (!fault.resolution.error)
        cvet_enter_member(model, &fault.resolution, from);
    else if (cvet_fails_on(model, model->worker, receiver, &fault.resolution)
             && from.open & (CVET_REACHED | cvet_error_bit(fault.resolution.error))) {
        from.open |= CVET_REACHED;
        cvet_spend(model, sizeof fault * CVET_WORK_PER_BYTE);
        cvet_add_site(model, cvet_keep_fault(model, fault), from, CVET_EXCUSE_NONE);
    }
}

void cvet_dispatch_call(cvet_model *model, uint32_t step)
{
    cvet_link_class *named = model->steps.items[step].call->target.named;
    (void)CVET_APPEND(model->arena, &named->calls, step);
    for (size_t i = 0; i < named->instances.count && !cvet_is_stopped(model); i++)
        dispatch(model, step, named->instances.items[i]);
}

typedef struct {
    const cvet_model *model;
    const cvet_target *target;
} call_key;

static bool is_same_call(const void *key, uint32_t item)
{
    const call_key *k = key;
    const cvet_target *known = &k->model->calls.items[item]->target;
    return known->named == k->target->named && known->holder == k->target->holder
           && known->member == k->target->member;
}

void cvet_call_virtual(cvet_model *model, const cvet_target *target, uint8_t opcode,
                       cvet_position from)
{
    cvet_link_class *named = target->named;
    cvet_open_calls(model, named, from.open);
    /* There, every instance is known before the first call, and every method is entered anyway. */
    if (model->is_self_contained && named->instances.count == 0)
        return;
    if (!cvet_index_set_reserve(model->arena, &model->call_index, 1)
        || !CVET_RESERVE(model->arena, &model->calls, 1))
        return;
    uint32_t hash = cvet_hash_number((uintptr_t)named * 31 + (uintptr_t)member_of(target));
    cvet_index_slot *slot =
        cvet_index_set_probe(&model->call_index, hash, is_same_call, &(call_key){model, target});
    if (!slot->item) {
        cvet_call *added =
            cvet_copy(model->arena, &(cvet_call){*target, opcode, 0}, 1, sizeof *added);
        if (!added)
            return;
        model->calls.items[model->calls.count++] = added;
        *slot = (cvet_index_slot){hash, (uint32_t)++model->call_index.count};
    }
    cvet_call *call = model->calls.items[slot->item - 1];
    cvet_error_set gained = from.open & ~call->open;
    call->open |= gained;
    if (gained)
        cvet_add_step(model, (cvet_step){from.in, call, from.routine, .gained = gained}, from);
}

void cvet_add_instance(cvet_model *model, cvet_link_class *type, cvet_link_class *instance)
{
    cvet_spend(model, sizeof(void *) * CVET_WORK_PER_BYTE);
    (void)CVET_APPEND(model->arena, &type->instances, instance);
    for (size_t i = 0; i < type->calls.count && !cvet_is_stopped(model); i++)
        dispatch(model, type->calls.items[i], instance);
}

void cvet_instantiate(cvet_model *model, cvet_link_class *subject, cvet_position from)
{
    bool is_first = !subject->instance_open;
    if (!(from.open &= ~subject->instance_open))
        return;
    subject->instance_open |= from.open;
    bool is_lambda = cvet_is_interface(subject->loaded);
    if (!subject->loaded->loader->domain || (model->is_self_contained && subject->is_complete))
        return;
    if (!is_lambda && !model->is_self_contained) {
        cvet_enter(model, subject, CVET_WHOLE_CLASS, from);
        (void)CVET_APPEND(model->arena, &model->callbacks,
                          (cvet_deferred){from, .subject = subject});
    }
    if (!is_first)
        return;
    cvet_arena_reset(model->scratch);
    cvet_link_class_list types =
        cvet_list_supertypes(model, model->worker, model->scratch, subject->loaded);
    for (size_t i = 0; i < types.count; i++)
        cvet_add_instance(model, types.items[i], subject);
}

static void call_back_through(cvet_model *model, cvet_link_class *instance,
                              const cvet_link_class *type, cvet_position from)
{
    const cvet_member_table *table = type->loaded->outline->members;
    cvet_loaded_class *receiver = instance->loaded;
    if (!cvet_spend_on_lookups(model, model->worker, instance, table->count - table->field_count))
        return;
    if (type->call_open)
        from.open &= type->call_open;
    from.open &= CVET_ALL_ERRORS ^ CVET_UNCONDITIONAL;
    for (size_t i = table->field_count; i < table->count; i++) {
        const cvet_declared_member *method = &table->items[i];
        cvet_resolution r = {.named = type->loaded, .holder = type->loaded, .member = method};
        if (cvet_can_override(method)
            && cvet_holds(model,
                          cvet_select_method(model->worker, receiver, CVET_OP_invokevirtual, &r))
            && !r.error && r.holder->loader == receiver->loader)
            cvet_enter_member(model, &r, from);
    }
}

/* The JDK's code is not followed, and a host drives its application through reflection. So either
 * is taken to call whatever overrides one of its methods. */
void cvet_call_back(cvet_model *model, cvet_deferred instance)
{
    cvet_loaded_class *receiver = instance.subject->loaded;
    cvet_arena_reset(model->scratch);
    cvet_link_class_list types =
        cvet_list_supertypes(model, model->worker, model->scratch, receiver);
    for (size_t i = 1; i < types.count; i++) {
        const cvet_link_class *type = types.items[i];
        if (type->loaded->loader != receiver->loader
            || (instance.subject->is_input && !type->is_input
                && cvet_is_in_host(model, type->loaded)))
            call_back_through(model, instance.subject, type, instance.place);
    }
}
