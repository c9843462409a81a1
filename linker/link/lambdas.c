/* Call sites and their bootstrap methods. A lambda has no class, so its interface stands for it. */
#include "linker/link/model.h"

static bool is_metafactory(const cvet_summary *summary, uint32_t bootstrap)
{
    const cvet_routine *routine = &summary->routines[bootstrap];
    const cvet_symbol *owner =
        routine->first_use < routine[1].first_use
            ? summary->references[summary->uses[routine->first_use].reference].owner
            : NULL;
    return owner
           && cvet_equal(cvet_symbol_text(owner),
                         CVET_LITERAL("java/lang/invoke/LambdaMetafactory"));
}

void cvet_create_lambda(cvet_model *model, cvet_link_class *interface, const cvet_summary *creator,
                        uint32_t use, cvet_position from)
{
    const cvet_link_reference *site =
        creator->is_refused ? NULL : &creator->references[creator->uses[use + 1].reference];
    if (site && !interface->lambda_method.size && is_metafactory(creator, site->name_at)) {
        interface->lambda_method =
            (cvet_bytes){creator->text + site->descriptor_at, site->descriptor_size};
        interface->is_complete =
            model->is_self_contained && cvet_is_complete(model, model->worker, interface);
    }
    if (model->tree.host && from.open & CVET_REACHED)
        cvet_check_lambda_constraints(model, interface, from);
    cvet_instantiate(model, interface, from);
}

void cvet_create_lambdas_of(cvet_model *model, const cvet_link_class *subject)
{
    const cvet_summary *summary = subject->summary;
    if (summary->routine_count == summary->method_count)
        return;
    for (uint32_t i = 0; i < summary->routines[summary->method_count].first_use; i++) {
        uint32_t reference = summary->uses[i].reference;
        if (summary->references[reference].opcode != CVET_OP_invokedynamic)
            continue;
        cvet_link_class *named = subject->targets[reference].named;
        if (named && cvet_is_interface(named->loaded))
            cvet_create_lambda(model, named, summary, i, (cvet_position){.open = CVET_ALL_ERRORS});
    }
}

bool cvet_fails_on(cvet_model *model, cvet_worker *worker, const cvet_link_class *receiver,
                   const cvet_resolution *selection)
{
    if (!selection->error || !cvet_is_interface(receiver->loaded))
        return selection->error;
    if (selection->rule != CVET_RULE_ABSTRACT_METHOD || !receiver->lambda_method.size
        || cvet_equal(selection->member->name, receiver->lambda_method))
        return false;
    cvet_resolution in_object = {0};
    cvet_holds(model, cvet_look_up_inherited(worker, cvet_superclass_of(receiver->loaded),
                                             selection->member, CVET_ACC_PROTECTED, &in_object));
    return !in_object.member;
}

static bool can_link(cvet_model *model, cvet_link_class *subject, uint32_t bootstrap)
{
    const cvet_routine *routine = &subject->summary->routines[bootstrap];
    cvet_spend(model, (uint64_t)(routine[1].first_use - routine->first_use) * CVET_WORK_PER_STEP);
    for (uint32_t i = routine->first_use; i < routine[1].first_use; i++) {
        uint32_t reference = subject->summary->uses[i].reference;
        if (!subject->targets[reference].is_resolved)
            cvet_resolve_target(model, model->worker, subject, reference);
        if (subject->faults && subject->faults[reference])
            return false;
    }
    return true;
}

/* A lambda is linked where it is created, and runs where its interface is called. While the
 * application calls that only under a handler, it is given the benefit of the doubt. */
void cvet_enter_lambda(cvet_model *model, cvet_deferred lambda)
{
    cvet_link_class *interface = lambda.other;
    if (interface && interface->call_open && lambda.place.open & ~interface->call_open
        && can_link(model, lambda.subject, lambda.number)) {
        (void)CVET_APPEND(model->arena, &interface->guarded_lambdas, lambda);
        lambda.place.open &= interface->call_open;
    }
    cvet_enter(model, lambda.subject, lambda.number, lambda.place);
}

void cvet_open_calls(cvet_model *model, cvet_link_class *type, cvet_error_set open)
{
    if (!(open & ~type->call_open))
        return;
    type->call_open |= open;
    for (size_t i = 0; i < type->guarded_lambdas.count; i++)
        (void)CVET_APPEND(model->arena, &model->lambdas, type->guarded_lambdas.items[i]);
    type->guarded_lambdas.count = 0;
}
