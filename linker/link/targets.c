/* Resolving each class's references once, and finding its own faults. */
#include "linker/link/model.h"
#include "loader/link.h"

enum {
    ENTRIES_PER_TASK = 64
};

static void *allocate_zeroed(cvet_model *model, size_t size)
{
    void *block = cvet_heap_allocate(model->heap, size);
    cvet_holds(model, block ? CVET_OK : CVET_NO_MEMORY);
    return block ? memset(block, 0, size) : NULL;
}

static void add_own_fault(cvet_model *model, cvet_link_class *subject, cvet_fault fault)
{
    fault.actor = subject->loaded;
    fault.next = subject->own_faults;
    subject->own_faults = cvet_keep_fault(model, fault);
}

static void add_verdict(cvet_model *model, cvet_link_class *subject, const cvet_verdict *verdict)
{
    cvet_fault fault = {.reference.class_name = subject->loaded->info.name};
    if (cvet_has_failed(verdict)) {
        fault.finding = verdict->fault;
        fault.resolution = (cvet_resolution){fault.finding->error, fault.finding->rule,
                                             .named = (cvet_loaded_class *)verdict->culprit};
        add_own_fault(model, subject, fault);
    }
    for (size_t i = verdict->missing_count; i-- > 0;) {
        fault.resolution.named = cvet_can_run(subject->loaded) ? NULL : subject->loaded;
        fault.resolution.missing = verdict->missing[i];
        cvet_fail_resolution(&fault.resolution, CVET_RULE_MISSING_CLASS);
        add_own_fault(model, subject, fault);
    }
}

bool cvet_prepare_class(cvet_model *model, cvet_worker *worker, cvet_link_class *subject)
{
    static const cvet_finding too_much_work = {
        .rule = CVET_RULE_LIMIT_EXCEEDED,
        .message = "listing its references is past the limit on work, which --limit work=N raises"};
    cvet_loaded_class *loaded = subject->loaded;
    if (subject->targets)
        return true;
    subject->targets =
        allocate_zeroed(model, subject->summary->reference_count * sizeof(cvet_target));
    if (!cvet_can_run(loaded)) {
        add_verdict(model, subject, loaded->loading);
        return subject->targets;
    }
    const cvet_verdict *verdict = cvet_link(worker, loaded, NULL);
    if (!verdict)
        return cvet_holds(model, CVET_NO_MEMORY);
    add_verdict(model, subject, verdict);
    if (subject->summary->is_refused)
        add_verdict(model, subject,
                    &(cvet_verdict){CVET_REFUSED, &too_much_work, .culprit = loaded});
    if (model->tree.host)
        cvet_check_override_constraints(model, worker, subject);
    return subject->targets;
}

static cvet_status resolve(cvet_worker *worker, cvet_loaded_class *from,
                           const cvet_link_reference *reference, cvet_reference names,
                           cvet_resolution *r)
{
    cvet_status status = CVET_OK;
    if (reference->kind == CVET_REFERS_TO_OWN_MEMBER)
        *r = (cvet_resolution){.named = from,
                               .holder = from,
                               .member = &from->outline->members->items[reference->name_at]};
    else if (reference->owner)
        status = cvet_resolve_symbol(worker, from, reference->owner, r);
    r->dimensions = reference->dimensions;
    if (status == CVET_OK && !r->member && names.name.size > 0) {
        cvet_declared_member sought = cvet_member_named(names.name, names.descriptor);
        status = cvet_resolve_member(worker, from, reference->kind, &sought, r);
    }
    cvet_bytes method = !reference->is_in_initializer           ? CVET_LITERAL("")
                        : reference->opcode == CVET_OP_putfield ? CVET_LITERAL("<init>")
                                                                : CVET_LITERAL("<clinit>");
    return status == CVET_OK ? cvet_resolve_use(worker, from, method, reference->opcode, r)
                             : status;
}

void cvet_resolve_target(cvet_model *model, cvet_worker *worker, cvet_link_class *subject,
                         uint32_t reference)
{
    const cvet_link_reference *used = &subject->summary->references[reference];
    cvet_target *target = &subject->targets[reference];
    cvet_loaded_class *from = subject->loaded;
    target->is_resolved = true;
    if (used->kind == CVET_REFERS_TO_BOOTSTRAP || used->kind == CVET_TAG_String)
        return;
    cvet_fault fault = {.reference = cvet_spell_reference(from->outline, used), .actor = from};
    cvet_resolution *r = &fault.resolution;
    if (!cvet_holds(model, resolve(worker, from, used, fault.reference, r)))
        return;
    bool has_looked_up = fault.reference.name.size > 0 && r->named && cvet_can_run(r->named);
    cvet_link_class *named = r->named == from ? subject
                             : r->named       ? cvet_link_class_of(model, r->named)
                                              : NULL;
    if (named && has_looked_up && r->holder != r->named)
        cvet_spend_on_lookups(model, worker, named, 1);
    if (!r->error && !(r->dimensions && r->member))
        target->named = named;
    if (target->named && r->holder && r->member) {
        target->holder =
            r->holder == r->named ? target->named : cvet_link_class_of(model, r->holder);
        target->member = (uint32_t)(r->member - r->holder->outline->members->items);
        target->is_bound =
            (used->opcode != CVET_OP_invokevirtual && used->opcode != CVET_OP_invokeinterface)
            || r->member->access_flags & (CVET_ACC_PRIVATE | CVET_ACC_FINAL);
        if (cvet_find_twins(model, worker, from, r->holder, r->member->descriptor, fault.pair))
            cvet_fail_resolution(r, CVET_RULE_LOADER_CONSTRAINT);
    }
    if (r->error && !subject->faults)
        subject->faults = (const cvet_fault **)allocate_zeroed(
            model, subject->summary->reference_count * sizeof(void *));
    if (r->error && subject->faults)
        subject->faults[reference] = cvet_keep_fault(model, fault);
}

bool cvet_find_misfits(cvet_model *model, cvet_worker *worker, cvet_link_class *subject,
                       cvet_deferred_list *misfits)
{
    const cvet_outline *outline = subject->loaded->outline;
    bool has_any = false;
    for (size_t i = 0; i < outline->assumption_count && model->status == CVET_OK; i++) {
        cvet_class_assumption assumed = outline->assumptions[i];
        cvet_loader *loader = subject->loaded->loader;
        cvet_loaded_class *to = assumed.from ? cvet_load(loader, worker, assumed.to) : NULL;
        if (!to || !cvet_is_interface(to) || !cvet_can_run(to))
            continue;
        cvet_loaded_class *from = cvet_load(loader, worker, assumed.from);
        bool fits = true;
        /* Compilers merge unrelated classes to Object or an abstract class, and rely on this. */
        cvet_link_class *given =
            from && from->info.superclass && cvet_can_run(from) && !cvet_is_abstract(from)
                ? cvet_link_class_of(model, from)
                : NULL;
        if (given && cvet_spend_on_lookups(model, worker, given, 1))
            cvet_holds(model, cvet_is_subtype(worker, from, to, &fits));
        has_any |= !fits;
        if (!fits && misfits)
            (void)CVET_APPEND(
                model->arena, misfits,
                (cvet_deferred){.subject = given, .other = cvet_link_class_of(model, to)});
    }
    return has_any;
}

static bool selects_all_of(cvet_model *model, cvet_worker *worker, cvet_link_class *receiver,
                           cvet_loaded_class *type)
{
    const cvet_member_table *table = type->outline->members;
    bool is_interface = cvet_is_interface(type);
    if (!cvet_spend_on_lookups(model, worker, receiver, table->count - table->field_count))
        return false;
    for (size_t i = table->field_count; i < table->count; i++) {
        const cvet_declared_member *method = &table->items[i];
        if (is_interface ? method->access_flags & (CVET_ACC_STATIC | CVET_ACC_PRIVATE)
                         : !(method->access_flags & CVET_ACC_ABSTRACT))
            continue;
        cvet_resolution r = {.named = type, .holder = type, .member = method};
        if (!cvet_holds(model,
                        cvet_select_method(worker, receiver->loaded, CVET_OP_invokevirtual, &r))
            || cvet_fails_on(model, worker, receiver, &r)
            || (is_interface && !(r.member->access_flags & CVET_ACC_PUBLIC)))
            return false;
    }
    return true;
}

bool cvet_is_complete(cvet_model *model, cvet_worker *worker, cvet_link_class *subject)
{
    cvet_loaded_class *loaded = subject->loaded;
    if ((cvet_is_abstract(loaded) && !subject->lambda_method.size)
        || !cvet_ancestry_of(model, worker, subject).has_abstract_type)
        return true;
    cvet_arena_reset(worker->linking);
    cvet_link_class_list types = cvet_list_supertypes(model, worker, worker->linking, loaded);
    for (size_t i = 0; i < types.count; i++) {
        cvet_loaded_class *type = types.items[i]->loaded;
        if (cvet_is_abstract(type) && !selects_all_of(model, worker, subject, type))
            return false;
    }
    return true;
}

/* NULL for a hidden copy. Under YARN, the copy that wins may be the same jar's in the host. */
static cvet_link_class *claim(cvet_model *model, cvet_worker *worker, const cvet_class_entry *entry)
{
    const cvet_outline *outline = entry->outline;
    cvet_bytes name = entry->filed_name;
    if (entry->is_module || entry->is_platform || !name.data || entry->scope->outer
        || (outline->name && !cvet_equal(cvet_symbol_text(outline->name), name)))
        return NULL;
    cvet_loaded_class *loaded =
        cvet_model_load(model, worker, &model->tree.application->base, name);
    const cvet_origin *origin = loaded ? &loaded->outline->origin : NULL;
    bool is_it = origin && origin->source && origin->entry == entry->entry
                 && (loaded->outline == outline
                     || (cvet_is_in_host(model, loaded)
                         && strcmp(origin->source->path, entry->source->path) == 0));
    cvet_link_class *subject = is_it ? cvet_link_class_of(model, loaded) : NULL;
    return subject && !atomic_exchange(&subject->is_input, true) ? subject : NULL;
}

static void resolve_input(cvet_model *model, cvet_worker *worker, cvet_link_class *subject)
{
    subject->is_entry = model->main_classes.count == 0;
    if ((model->is_trial && !subject->is_entry) || !cvet_prepare_class(model, worker, subject)
        || !cvet_can_run(subject->loaded))
        return;
    for (uint32_t i = 0; i < subject->summary->reference_count && model->status == CVET_OK; i++)
        cvet_resolve_target(model, worker, subject, i);
    subject->is_complete = model->is_self_contained && cvet_is_complete(model, worker, subject);
    subject->has_misfit = subject->is_entry && cvet_find_misfits(model, worker, subject, NULL);
}

static bool resolve_batch(void *context, cvet_worker *worker, unsigned thread, size_t batch)
{
    (void)thread;
    cvet_model *model = context;
    const cvet_layout *layout = model->deployment->layout;
    for (size_t i = batch * ENTRIES_PER_TASK;
         i < layout->entry_count && i / ENTRIES_PER_TASK == batch; i++)
        if ((model->inputs.items[i] = claim(model, worker, &layout->entries[i]))
            && model->status == CVET_OK)
            resolve_input(model, worker, model->inputs.items[i]);
    return model->status != CVET_NO_MEMORY;
}

void cvet_resolve_inputs(cvet_model *model)
{
    size_t count = model->deployment->layout->entry_count;
    if (!CVET_RESERVE(model->arena, &model->inputs, count)
        || !cvet_run_tasks(model->deployment, (count + ENTRIES_PER_TASK - 1) / ENTRIES_PER_TASK,
                           resolve_batch, model)) {
        cvet_holds(model, CVET_NO_MEMORY);
        return;
    }
    for (size_t i = 0; i < count; i++)
        if (model->inputs.items[i])
            model->inputs.items[model->inputs.count++] = model->inputs.items[i];
}
