/* What is reachable, breadth first, and which errors get out from there. A routine is visited again
 * only when a path opens it to another kind of error. The steps are both the queue and the record
 * from which call paths are read. */
#include "linker/link/model.h"
#include "parser/names.h"

enum {
    CLASSES_PER_TASK = 256
};

static cvet_progress_mark *mark_of(const cvet_link_class *subject, uint32_t routine)
{
    return &subject->marks[routine == CVET_WHOLE_CLASS ? subject->summary->routine_count : routine];
}

uint32_t cvet_add_step(cvet_model *model, cvet_step step, cvet_position from)
{
    step.caller = from.step;
    step.caller_pc = from.pc;
    return CVET_APPEND(model->arena, &model->steps, step) ? (uint32_t)model->steps.count - 1 : 0;
}

void cvet_enter(cvet_model *model, cvet_link_class *subject, uint32_t routine, cvet_position from)
{
    if (!subject || subject->is_entry || !subject->loaded->loader->domain)
        return;
    if (!subject->marks
        && !((subject->marks = CVET_NEW_ZEROED(model->arena, cvet_progress_mark,
                                               subject->summary->routine_count + 1))
             && CVET_APPEND(model->arena, &model->visited, subject)))
        return;
    cvet_progress_mark *mark = mark_of(subject, routine);
    cvet_error_set gained = from.open & ~mark->open;
    if (!gained)
        return;
    mark->open |= gained;
    mark->last_step = cvet_add_step(
        model,
        (cvet_step){subject, .routine = routine, .earlier = mark->last_step, .gained = gained},
        from);
}

void cvet_enter_member(cvet_model *model, const cvet_resolution *method, cvet_position from)
{
    const cvet_member_table *table = method->holder->outline->members;
    cvet_enter(model, cvet_link_class_of(model, method->holder),
               (uint32_t)((size_t)(method->member - table->items) - table->field_count), from);
}

cvet_position cvet_position_of(const cvet_model *model, cvet_link_class *subject, uint32_t routine,
                               cvet_use use, cvet_jvm_error error)
{
    cvet_position place = {subject, routine, .pc = use.pc};
    if (subject->is_entry) {
        place.open = routine == CVET_WHOLE_CLASS ? CVET_ALL_ERRORS
                                                 : ~subject->summary->routines[routine].guard;
    } else if (subject->marks) {
        place.open = mark_of(subject, routine)->open;
        cvet_error_set wanted =
            place.open & cvet_error_bit(error) ? cvet_error_bit(error) : CVET_REACHED;
        place.step = mark_of(subject, routine)->last_step;
        while (place.step && !(model->steps.items[place.step].gained & wanted))
            place.step = model->steps.items[place.step].earlier;
    }
    place.open &= ~use.guard;
    return place;
}

void cvet_mark_used(cvet_model *model, cvet_link_class *subject, cvet_position from)
{
    if (!subject || subject->is_used)
        return;
    size_t next = model->used.count;
    subject->is_used = CVET_APPEND(model->arena, &model->used, subject);
    for (; next < model->used.count; next++) {
        const cvet_loaded_class *loaded = model->used.items[next]->loaded;
        model->used.items[next]->first_use = from;
        for (size_t i = 0; cvet_can_run(loaded) && i <= loaded->outline->interface_count; i++) {
            cvet_loaded_class *parent = i ? loaded->interfaces[i - 1] : cvet_superclass_of(loaded);
            cvet_link_class *supertype = parent ? cvet_link_class_of(model, parent) : NULL;
            if (supertype && !supertype->is_used)
                supertype->is_used = CVET_APPEND(model->arena, &model->used, supertype);
        }
    }
}

static bool is_reflective(const cvet_target *target)
{
    static const char *const reflective[][2] = {
        {"java/lang/Class", "forName"},
        {"java/lang/Class", "newInstance"},
        {"java/lang/ClassLoader", "loadClass"},
        {"java/lang/reflect/Method", "invoke"},
        {"java/lang/reflect/Constructor", "newInstance"},
        {"java/io/ObjectInputStream", "readObject"},
    };
    const cvet_loaded_class *holder = target->holder->loaded;
    cvet_bytes name = holder->outline->members->items[target->member].name;
    for (size_t i = 0; i < CVET_COUNT_OF(reflective); i++)
        if (name.data[0] == (uint8_t)reflective[i][1][0]
            && cvet_equal(name, cvet_bytes_of(reflective[i][1]))
            && cvet_equal(holder->info.name, cvet_bytes_of(reflective[i][0])))
            return true;
    return false;
}

static bool is_service_loader(const cvet_target *target)
{
    return cvet_equal(target->holder->loaded->info.name, CVET_LITERAL("java/util/ServiceLoader"));
}

static void follow_member(cvet_model *model, const cvet_target *target, uint8_t opcode,
                          cvet_position from)
{
    cvet_link_class *holder = target->holder;
    bool is_call = opcode >= CVET_OP_invokevirtual;
    if (is_call && !target->is_bound)
        cvet_call_virtual(model, target, opcode, from);
    if (holder->is_entry)
        return;
    if (holder->summary->routine_count == 0 && is_call) {
        model->loads_services |= is_service_loader(target);
        model->reflective_calls += from.open & CVET_REACHED && is_reflective(target);
        return;
    }
    if (opcode == CVET_OP_invokestatic || opcode == CVET_OP_getstatic
        || opcode == CVET_OP_putstatic)
        cvet_enter(model, holder, CVET_WHOLE_CLASS, from);
    if (is_call && target->is_bound)
        cvet_enter(model, holder,
                   target->member - (uint32_t)holder->loaded->outline->members->field_count, from);
}

static void follow_class(cvet_model *model, cvet_link_class *named,
                         const cvet_link_reference *reference, uint32_t use, cvet_position from)
{
    uint8_t opcode = reference->dimensions ? CVET_OP_nop : reference->opcode;
    cvet_deferred deferred = {from, named, .number = use};
    if (opcode == CVET_OP_new) {
        cvet_instantiate(model, named, from);
    } else if (opcode == CVET_OP_invokedynamic && cvet_is_interface(named->loaded)) {
        cvet_create_lambda(model, named, from.in->summary, use, from);
    } else if (opcode == CVET_OP_ldc && from.open & ~named->service_open) {
        named->service_open |= from.open;
        (void)CVET_APPEND(model->arena, &model->services, deferred);
    } else if (opcode == CVET_OP_checkcast && model->tree.host && from.open & CVET_REACHED
               && named->loaded->loader->domain) {
        (void)CVET_APPEND(model->arena, &model->casts, deferred);
    }
}

static void note_probe(cvet_model *model, const cvet_link_class *subject, cvet_symbol *name)
{
    if (cvet_model_load(model, model->worker, subject->loaded->loader, cvet_symbol_text(name)))
        return;
    void **slot = cvet_name_map_insert(model->arena, &model->probed_packages,
                                       cvet_package_of(cvet_symbol_text(name)));
    if (slot)
        *slot = name;
}

static void visit_routine(cvet_model *model, cvet_position here)
{
    cvet_link_class *subject = here.in;
    const cvet_summary *summary = subject->summary;
    const cvet_routine *routine = &summary->routines[here.routine];
    cvet_link_class *yielded = NULL;
    for (uint32_t i = routine->first_use; i < routine[1].first_use && !cvet_is_stopped(model);
         i++) {
        cvet_use use = summary->uses[i];
        const cvet_link_reference *reference = &summary->references[use.reference];
        const cvet_target *target = &subject->targets[use.reference];
        cvet_position from = {subject, here.routine, here.step, use.pc, here.open & ~use.guard};
        if (target->is_dead_end)
            continue;
        if (!target->is_resolved)
            cvet_resolve_target(model, model->worker, subject, use.reference);
        if (target->named && !target->named->is_used)
            cvet_mark_used(model, target->named, from);
        if (target->holder)
            follow_member(model, target, reference->opcode, from);
        else if (target->named)
            follow_class(model, target->named, reference, i, from);
        else if (reference->kind == CVET_TAG_String)
            note_probe(model, subject, reference->owner);
        else if (reference->kind == CVET_REFERS_TO_BOOTSTRAP && !subject->is_entry)
            (void)CVET_APPEND(model->arena, &model->lambdas,
                              (cvet_deferred){from, subject, yielded, reference->name_at});
        yielded = reference->opcode == CVET_OP_invokedynamic ? target->named : NULL;
    }
}

static bool has_default_method(cvet_model *model, const cvet_loaded_class *interface)
{
    const cvet_member_table *table = interface->outline->members;
    cvet_spend(model, table->count);
    for (size_t i = table->field_count; i < table->count; i++)
        if (!(table->items[i].access_flags & (CVET_ACC_ABSTRACT | CVET_ACC_STATIC))
            && !cvet_is_initializer_name(table->items[i].name))
            return true;
    return false;
}

/* The verifier loads the classes that it compares, which can be what breaks a loader constraint. */
static void note_verification(cvet_model *model, cvet_position here)
{
    const cvet_loaded_class *loaded = here.in->loaded;
    for (size_t i = 0; model->tree.host && i < loaded->outline->assumption_count; i++) {
        cvet_class_assumption assumed = loaded->outline->assumptions[i];
        cvet_symbol *const names[] = {assumed.to, assumed.from};
        for (size_t k = 0; k < CVET_COUNT_OF(names) && names[k]; k++) {
            cvet_loaded_class *compared =
                cvet_model_load(model, model->worker, loaded->loader, cvet_symbol_text(names[k]));
            if (compared)
                cvet_mark_used(model, cvet_link_class_of(model, compared), here);
            if (!compared || cvet_is_interface(compared))
                break;
        }
    }
}

/* JVMS 5.5 */
static void initialise(cvet_model *model, cvet_position here)
{
    cvet_loaded_class *loaded = here.in->loaded;
    cvet_mark_used(model, here.in, here);
    if (!cvet_can_run(loaded))
        return;
    if (here.open & CVET_REACHED) {
        note_verification(model, here);
        if (!here.in->is_entry || here.in->has_misfit)
            cvet_find_misfits(model, model->worker, here.in, &model->misfits);
    }
    if (model->is_self_contained)
        return;
    cvet_arena_reset(model->scratch);
    cvet_link_class_list types = cvet_list_supertypes(model, model->worker, model->scratch, loaded);
    for (size_t i = 1; i < types.count && !cvet_is_interface(loaded); i++)
        if (!cvet_is_interface(types.items[i]->loaded)
            || has_default_method(model, types.items[i]->loaded))
            cvet_enter(model, types.items[i], CVET_WHOLE_CLASS, here);
    cvet_declared_member sought = cvet_member_named(CVET_LITERAL("<clinit>"), CVET_LITERAL("()V"));
    cvet_resolution found = {0};
    if (cvet_holds(model, cvet_look_up_declared(model->worker, loaded, &sought, 0, &found))
        && found.member)
        cvet_enter_member(model, &found, here);
}

static void take_step(cvet_model *model, uint32_t number)
{
    cvet_step step = model->steps.items[number];
    cvet_position here = {step.in, step.routine, number, 0, step.gained};
    if (step.call)
        cvet_dispatch_call(model, number);
    else if (!cvet_prepare_class(model, model->worker, step.in))
        return;
    else if (step.routine == CVET_WHOLE_CLASS)
        initialise(model, here);
    else if (cvet_can_run(step.in->loaded))
        visit_routine(model, here);
}

/* Most entry points lead to no other step and no site, so those leave no step behind. */
static void visit_entry(cvet_model *model, cvet_link_class *subject, uint32_t routine)
{
    cvet_position here = cvet_position_of(model, subject, routine, (cvet_use){0}, CVET_JVM_Nothing);
    if (!model->is_self_contained)
        here.step = cvet_add_step(model, (cvet_step){subject, .routine = routine}, here);
    if (routine == CVET_WHOLE_CLASS)
        initialise(model, here);
    else if (here.open)
        visit_routine(model, here);
}

static void add_misfit(cvet_model *model, cvet_deferred misfit)
{
    if (misfit.subject && misfit.other && misfit.subject->instance_open)
        cvet_add_instance(model, misfit.other, misfit.subject);
}

static bool drain(cvet_model *model, cvet_deferred_list *list,
                  void (*take)(cvet_model *, cvet_deferred))
{
    size_t count = 0;
    for (; count < list->count && !cvet_is_stopped(model); count++)
        take(model, list->items[count]);
    list->count = 0;
    return count > 0;
}

/* Where all code is an entry point, most references lead to nothing new. */
static bool leads_anywhere(const cvet_link_reference *reference, const cvet_target *target)
{
    if (!target->holder)
        return reference->kind == CVET_TAG_String || reference->opcode == CVET_OP_ldc;
    return (!target->is_bound && target->named->instances.count > 0)
           || (!target->holder->is_entry && (is_service_loader(target) || is_reflective(target)));
}

static bool sift_references(void *context, cvet_worker *worker, unsigned thread, size_t batch)
{
    (void)worker;
    (void)thread;
    const cvet_model *model = context;
    for (size_t i = batch * CLASSES_PER_TASK;
         i < model->inputs.count && i / CLASSES_PER_TASK == batch; i++) {
        cvet_link_class *subject = model->inputs.items[i];
        const cvet_summary *summary = subject->summary;
        bool leads = !model->is_self_contained;
        for (size_t k = 0; cvet_can_run(subject->loaded) && k < summary->reference_count; k++) {
            cvet_target *target = &subject->targets[k];
            target->is_dead_end =
                model->is_self_contained && !leads_anywhere(&summary->references[k], target);
            leads |= !target->is_dead_end;
        }
        subject->is_dead_end = !leads || !cvet_can_run(subject->loaded);
    }
    return true;
}

static void enter_inputs(cvet_model *model)
{
    size_t count = model->inputs.count;
    for (size_t i = 0; i < count && !cvet_is_stopped(model); i++) {
        cvet_link_class *subject = model->inputs.items[i];
        visit_entry(model, subject, CVET_WHOLE_CLASS);
        if (cvet_can_run(subject->loaded)
            && !(subject->loaded->info.access_flags & CVET_ACC_ABSTRACT))
            cvet_instantiate(model, subject, (cvet_position){.open = CVET_ALL_ERRORS});
        if (model->is_self_contained && cvet_can_run(subject->loaded))
            cvet_create_lambdas_of(model, subject);
    }
    if (model->is_self_contained)
        drain(model, &model->misfits, add_misfit);
    if (!cvet_run_tasks(model->deployment, (count + CLASSES_PER_TASK - 1) / CLASSES_PER_TASK,
                        sift_references, model))
        cvet_holds(model, CVET_NO_MEMORY);
    for (size_t i = 0; i < count && !cvet_is_stopped(model); i++) {
        cvet_link_class *subject = model->inputs.items[i];
        for (uint32_t k = 0; !subject->is_dead_end && k < subject->summary->routine_count; k++)
            visit_entry(model, subject, k);
    }
}

/* A class without a main method is taken to be one that a framework drives. */
static void enter_main(cvet_model *model, cvet_bytes name)
{
    cvet_loaded_class *loaded =
        cvet_model_load(model, model->worker, &model->tree.application->base, name);
    cvet_link_class *subject = loaded ? cvet_link_class_of(model, loaded) : NULL;
    cvet_position start = {.open = CVET_ALL_ERRORS};
    model->lacks_main |= !loaded;
    cvet_enter(model, subject, CVET_WHOLE_CLASS, start);
    if (!loaded || !subject || !cvet_can_run(loaded))
        return;
    const cvet_bytes descriptors[] = {CVET_LITERAL("([Ljava/lang/String;)V"), CVET_LITERAL("()V")};
    cvet_resolution found = {0};
    for (size_t i = 0; i < CVET_COUNT_OF(descriptors); i++) {
        cvet_declared_member sought = cvet_member_named(CVET_LITERAL("main"), descriptors[i]);
        cvet_holds(model, cvet_look_up_inherited(model->worker, loaded, &sought, CVET_ACC_PRIVATE,
                                                 &found));
    }
    if (found.member)
        cvet_enter_member(model, &found, start);
    if (found.member && found.member->access_flags & CVET_ACC_STATIC)
        return;
    const cvet_member_table *table = loaded->outline->members;
    for (uint32_t i = 0; i < subject->summary->method_count; i++)
        if (!found.member || cvet_is_constructor_name(table->items[table->field_count + i].name))
            cvet_enter(model, subject, i, start);
    if (!(loaded->info.access_flags & CVET_ACC_ABSTRACT))
        cvet_instantiate(model, subject, start);
}

void cvet_reach(cvet_model *model)
{
    cvet_add_step(model, (cvet_step){0}, (cvet_position){0});
    if (model->main_classes.count == 0)
        enter_inputs(model);
    for (size_t i = 0; i < model->main_classes.count; i++)
        enter_main(model, cvet_bytes_of(model->main_classes.items[i]));
    uint32_t next = 1;
    do {
        for (; next < model->steps.count && !cvet_is_stopped(model); next++)
            if (model->steps.items[next].gained)
                take_step(model, next);
    } while (!cvet_is_stopped(model)
             && (drain(model, &model->lambdas, cvet_enter_lambda)
                 || drain(model, &model->callbacks, cvet_call_back)
                 || (model->loads_services && drain(model, &model->services, cvet_load_service))
                 || drain(model, &model->misfits, add_misfit)));
}
