/* Faults that come of where classes are defined: loader constraints, casts between classes of one
 * name, and sealed packages. */
#include "linker/link/model.h"
#include "loader/layout/jar_facts.h"

bool cvet_find_twins(cvet_model *model, cvet_worker *worker, const cvet_loaded_class *a,
                     const cvet_loaded_class *b, cvet_bytes descriptor, cvet_loaded_class *twins[2])
{
    if (a->loader == b->loader || !model->tree.host)
        return false;
    cvet_take_byte(&descriptor, '(');
    cvet_field_type type;
    while (cvet_take_byte(&descriptor, ')'), cvet_take_type(&descriptor, &type)) {
        if (type.letter != 'L' || cvet_starts_with(type.class_name, CVET_LITERAL("java/")))
            continue;
        cvet_loaded_class *one = cvet_model_load(model, worker, a->loader, type.class_name);
        cvet_loaded_class *other = cvet_model_load(model, worker, b->loader, type.class_name);
        if (one && other && one != other) {
            twins[0] = one;
            twins[1] = other;
            return true;
        }
    }
    return false;
}

static void check_overrides_of(cvet_model *model, cvet_worker *worker, cvet_link_class *subject,
                               cvet_loaded_class *supertype)
{
    const cvet_member_table *table = supertype->outline->members;
    if (!cvet_spend_on_lookups(model, worker, subject, table->count - table->field_count))
        return;
    for (size_t i = table->field_count; i < table->count; i++) {
        const cvet_declared_member *method = &table->items[i];
        cvet_fault fault = {.reference = {supertype->info.name, method->name, method->descriptor},
                            .actor = subject->loaded,
                            .next = subject->own_faults};
        cvet_resolution *r = &fault.resolution;
        if (!cvet_can_override(method)
            || !(method->access_flags & (CVET_ACC_PUBLIC | CVET_ACC_PROTECTED))
            || !cvet_holds(model, cvet_look_up_inherited(worker, subject->loaded, method,
                                                         CVET_NEVER_OVERRIDES, r))
            || !r->member
            || !cvet_find_twins(model, worker, r->holder, supertype, method->descriptor,
                                fault.pair))
            continue;
        r->holder = supertype;
        cvet_fail_resolution(r, CVET_RULE_LOADER_CONSTRAINT);
        subject->own_faults = cvet_keep_fault(model, fault);
    }
}

void cvet_check_override_constraints(cvet_model *model, cvet_worker *worker,
                                     cvet_link_class *subject)
{
    if (cvet_is_interface(subject->loaded))
        return;
    cvet_arena_reset(worker->linking);
    cvet_link_class_list types =
        cvet_list_supertypes(model, worker, worker->linking, subject->loaded);
    for (size_t i = 1; i < types.count; i++)
        if (types.items[i]->loaded->loader != subject->loaded->loader)
            check_overrides_of(model, worker, subject, types.items[i]->loaded);
}

/* A lambda's class belongs to the loader of its creator. */
void cvet_check_lambda_constraints(cvet_model *model, cvet_link_class *interface,
                                   cvet_position from)
{
    const cvet_loaded_class *creator = from.in->loaded;
    cvet_arena_reset(model->scratch);
    cvet_link_class_list types =
        cvet_list_supertypes(model, model->worker, model->scratch, interface->loaded);
    for (size_t i = 0; i < types.count; i++) {
        cvet_loaded_class *type = types.items[i]->loaded;
        const cvet_member_table *table = type->outline->members;
        cvet_spend(model, table->count * CVET_WORK_PER_STEP);
        for (size_t k = table->field_count; k < table->count; k++) {
            const cvet_declared_member *method = &table->items[k];
            cvet_fault fault = {{.holder = type},
                                {type->info.name, method->name, method->descriptor},
                                .actor = creator};
            if (!(method->access_flags & CVET_ACC_ABSTRACT)
                || !cvet_equal(method->name, interface->lambda_method)
                || !cvet_find_twins(model, model->worker, creator, type, method->descriptor,
                                    fault.pair))
                continue;
            cvet_fail_resolution(&fault.resolution, CVET_RULE_LOADER_CONSTRAINT);
            cvet_add_site(model, cvet_keep_fault(model, fault), from, CVET_EXCUSE_NONE);
            return;
        }
    }
}

/* The class of the field or call whose value the cast takes at once, or NULL. */
static const cvet_target *source_of(const cvet_deferred *cast)
{
    const cvet_summary *summary = cast->place.in->summary;
    if (cast->number == summary->routines[cast->place.routine].first_use)
        return NULL;
    cvet_use use = summary->uses[cast->number - 1];
    const cvet_target *target = &cast->place.in->targets[use.reference];
    unsigned length = cvet_describe_opcode(summary->references[use.reference].opcode)->length;
    return target->holder && use.pc + length == cast->place.pc ? target : NULL;
}

static bool creates(cvet_model *model, const cvet_target *method, const cvet_link_class *type)
{
    const cvet_link_class *holder = method->holder;
    size_t fields = holder->loaded->outline->members->field_count;
    if (!holder->targets || method->member < fields || holder->summary->routine_count == 0)
        return false;
    const cvet_routine *routine = &holder->summary->routines[method->member - fields];
    cvet_spend(model, routine[1].first_use - routine->first_use);
    for (uint32_t i = routine->first_use; i < routine[1].first_use; i++) {
        uint32_t reference = holder->summary->uses[i].reference;
        const cvet_link_class *named = holder->targets[reference].named;
        if (named && holder->summary->references[reference].opcode == CVET_OP_new
            && cvet_is_subclass(named->loaded, type->loaded))
            return true;
    }
    return false;
}

/* As when the twin is handed over in a list. */
static bool is_created_earlier(cvet_model *model, const cvet_deferred *cast,
                               const cvet_link_class *twin)
{
    const cvet_link_class *caster = cast->place.in;
    for (uint32_t i = caster->summary->routines[cast->place.routine].first_use;
         i < cast->number && cvet_spend(model, 1); i++) {
        const cvet_target *target = &caster->targets[caster->summary->uses[i].reference];
        if (target->holder && creates(model, target, twin))
            return true;
    }
    return false;
}

/* Values are not tracked. A cast is an error if the twin has instances, the value comes from the
 * twin's side, and the cast's own class has no instance that it could be instead. */
static void check_cast(cvet_model *model, const cvet_deferred *cast)
{
    cvet_link_class *caster = cast->place.in;
    bool is_in_host = cvet_is_in_host(model, caster->loaded);
    cvet_loader *other = is_in_host ? &model->tree.application->base : &model->tree.host->base;
    cvet_loaded_class *own = cast->subject->loaded;
    cvet_loaded_class *loaded = cvet_model_load(model, model->worker, other, own->info.name);
    cvet_link_class *twin = loaded && loaded != own ? cvet_link_class_of(model, loaded) : NULL;
    if (!twin || twin->instances.count == 0)
        return;
    const cvet_target *source = source_of(cast);
    const cvet_link_class *caller =
        model->steps.items[model->steps.items[cast->place.step].caller].in;
    bool is_handed_over = source && source->holder->loaded->loader == other;
    bool is_within_reach =
        (caller && caller->loaded->loader == other) || is_created_earlier(model, cast, twin);
    bool is_certain =
        (is_handed_over && creates(model, source, twin))
        || (cast->subject->instances.count == 0 && (is_handed_over || is_within_reach));
    if (!is_handed_over && !is_within_reach)
        return;
    cvet_fault fault = {
        .reference.class_name = own->info.name, .actor = caster->loaded, .pair = {own, loaded}};
    cvet_fail_resolution(&fault.resolution, CVET_RULE_TWIN_CAST);
    cvet_add_site(model, cvet_keep_fault(model, fault),
                  cvet_position_of(model, caster, cast->place.routine,
                                   caster->summary->uses[cast->number], fault.resolution.error),
                  is_certain ? CVET_EXCUSE_NONE : CVET_EXCUSE_UNCERTAIN);
}

void cvet_check_casts(cvet_model *model)
{
    for (size_t i = 0; i < model->casts.count && !cvet_is_stopped(model); i++)
        check_cast(model, &model->casts.items[i]);
}

const cvet_container *cvet_container_of(cvet_arena *arena, const cvet_loaded_class *loaded)
{
    cvet_resource_list copies = {0};
    if (!loaded->loader->domain
        || !cvet_own_copies((const cvet_path_loader *)loaded->loader, loaded->info.name, false,
                            arena, &copies))
        return NULL;
    return copies.count > 0 ? copies.items[0].container : NULL;
}

typedef struct {
    cvet_link_class *first; /* the class that was used first, which defines the package */
    const cvet_source *checked;
} package_use;

static bool is_sealed_in(cvet_model *model, cvet_name_map *facts_by_path, const cvet_container *jar,
                         cvet_bytes package)
{
    void **slot = cvet_name_map_insert(model->arena, facts_by_path, cvet_bytes_of(jar->path));
    if (slot && !*slot) {
        cvet_jar_facts facts = cvet_read_jar_facts(jar, model->arena, &model->worker->reading);
        *slot = cvet_copy(model->arena, &facts, 1, sizeof facts);
    }
    return slot && *slot && cvet_is_sealed(*slot, package);
}

static void check_package(cvet_model *model, cvet_name_map *facts, cvet_link_class *first,
                          cvet_link_class *later)
{
    cvet_arena_reset(model->scratch);
    cvet_bytes package = cvet_package_of(later->loaded->info.name);
    const cvet_container *a = cvet_container_of(model->scratch, first->loaded);
    const cvet_container *b = cvet_container_of(model->scratch, later->loaded);
    if (!a || !b || a == b)
        return;
    bool is_first_sealed = is_sealed_in(model, facts, a, package);
    if (!is_first_sealed && !is_sealed_in(model, facts, b, package))
        return;
    cvet_fault fault = {.reference.class_name = later->loaded->info.name, .actor = later->loaded};
    fault.pair[!is_first_sealed] = first->loaded;
    fault.pair[is_first_sealed] = later->loaded;
    cvet_fail_resolution(&fault.resolution, CVET_RULE_SEALED_PACKAGE);
    cvet_add_site(model, cvet_keep_fault(model, fault), later->first_use, CVET_EXCUSE_NONE);
}

void cvet_check_sealing(cvet_model *model)
{
    cvet_name_map packages[2] = {0}; /* the application's, and the host's */
    cvet_name_map facts = {0};
    for (size_t i = 0; i < model->used.count; i++) {
        cvet_link_class *subject = model->used.items[i];
        const cvet_source *source = subject->loaded->outline->origin.source;
        cvet_bytes name = cvet_package_of(subject->loaded->info.name);
        if (!source || name.size == 0)
            continue;
        void **slot = cvet_name_map_insert(
            model->arena, &packages[cvet_is_in_host(model, subject->loaded)], name);
        if (slot && !*slot)
            *slot =
                cvet_copy(model->arena, &(package_use){subject, source}, 1, sizeof(package_use));
        package_use *package = slot ? *slot : NULL;
        if (package && source != package->checked
            && source != package->first->loaded->outline->origin.source) {
            package->checked = source;
            check_package(model, &facts, package->first, subject);
        }
    }
}
