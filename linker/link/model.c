#include "linker/link/model.h"

bool cvet_holds(cvet_model *model, cvet_status status)
{
    cvet_status none = CVET_OK;
    if (status != CVET_OK)
        atomic_compare_exchange_strong(&model->status, &none, status);
    return status == CVET_OK;
}

bool cvet_is_stopped(const cvet_model *model)
{
    return model->status != CVET_OK || model->arena->exhausted || model->scratch->exhausted;
}

static void *unless_null(cvet_model *model, void *block)
{
    cvet_holds(model, block ? CVET_OK : CVET_NO_MEMORY);
    return block;
}

cvet_link_class *cvet_link_class_of(cvet_model *model, cvet_loaded_class *loaded)
{
    cvet_summary *summary = loaded->outline->summary;
    cvet_link_class *first = summary->linked;
    cvet_link_class *added = NULL;
    do {
        for (cvet_link_class *known = first; known; known = known->twin_of_outline)
            if (known->loaded == loaded)
                return known;
        if (!added && !(added = unless_null(model, cvet_heap_allocate(model->heap, sizeof *added))))
            return NULL;
        *added = (cvet_link_class){loaded, summary, .twin_of_outline = first};
    } while (!atomic_compare_exchange_strong(&summary->linked, &first, added));
    added->next_created = atomic_exchange(&model->created, added);
    return added;
}

cvet_loaded_class *cvet_model_load(cvet_model *model, cvet_worker *worker, cvet_loader *loader,
                                   cvet_bytes name)
{
    if (name.size > UINT16_MAX)
        return NULL;
    cvet_symbol *symbol = cvet_intern(loader->heap, name);
    cvet_loaded_class *loaded =
        unless_null(model, symbol ? cvet_load(loader, worker, symbol) : NULL);
    return loaded == &cvet_missing_class ? NULL : loaded;
}

const cvet_fault *cvet_keep_fault(cvet_model *model, cvet_fault fault)
{
    return unless_null(model, cvet_heap_copy(model->heap, &fault, sizeof fault));
}

void cvet_add_site(cvet_model *model, const cvet_fault *fault, cvet_position place,
                   cvet_excuse excuse)
{
    if (fault)
        (void)CVET_APPEND(model->arena, &model->sites, (cvet_site){fault, place, excuse});
}

cvet_link_class_list cvet_list_supertypes(cvet_model *model, cvet_worker *worker, cvet_arena *arena,
                                          cvet_loaded_class *loaded)
{
    cvet_link_class_list list = {0};
    cvet_supertype_walk walk = cvet_walk_supertypes(worker, loaded);
    while ((loaded = cvet_next_supertype(&walk))) {
        cvet_link_class *subject = cvet_link_class_of(model, loaded);
        if (!subject || !CVET_APPEND(arena, &list, subject))
            break;
    }
    cvet_holds(model, arena->exhausted || walk.arena->exhausted ? CVET_NO_MEMORY : CVET_OK);
    cvet_spend(model, walk.steps * CVET_WORK_PER_STEP);
    return list;
}

static bool has_libraries(const cvet_model *model)
{
    const cvet_deployment *d = model->deployment;
    cvet_container_list containers = {0};
    if (model->tree.host
        || !cvet_list_containers(model->tree.application, model->arena, &containers))
        return true;
    for (size_t i = 0; i < containers.count; i++)
        if (containers.items[i]->role == CVET_ROLE_CONSULTED)
            return true;
    return d->host.user_jars.count > 0;
}

cvet_status cvet_analyse(cvet_model *model)
{
    const cvet_allocator *allocator = model->deployment->settings.allocator;
    model->worker = cvet_worker_of(model->deployment, 0);
    model->arena = cvet_arena_create(allocator);
    model->scratch = cvet_arena_create(allocator);
    model->heap = cvet_heap_create(allocator, 0);
    if (!model->worker || !model->arena || !model->scratch || !model->heap)
        return CVET_NO_MEMORY;
    model->most_work = cvet_work_allowed(model->deployment);
    model->is_self_contained = model->main_classes.count == 0 && !has_libraries(model);
    void (*const stages[])(cvet_model *) = {cvet_resolve_inputs, cvet_reach, cvet_check_casts,
                                            cvet_check_sealing, cvet_collect_sites};
    for (size_t i = 0; i < CVET_COUNT_OF(stages) && !cvet_is_stopped(model); i++)
        stages[i](model);
    return model->arena->exhausted || model->scratch->exhausted ? CVET_NO_MEMORY : model->status;
}

void cvet_end_model(cvet_model *model)
{
    for (const cvet_link_class *subject = model->created; subject; subject = subject->next_created)
        atomic_store_explicit(&((cvet_summary *)subject->summary)->linked, NULL,
                              memory_order_relaxed);
    cvet_heap_destroy(model->heap);
    cvet_arena_destroy(model->arena);
    cvet_arena_destroy(model->scratch);
}
