/* The providers that ServiceLoader would create for a class whose literal is reachable. */
#include "linker/link/model.h"
#include "loader/layout/text.h"

static bool calls_service_loader(cvet_position place)
{
    const cvet_summary *summary = place.in->summary;
    const cvet_routine *routine = &summary->routines[place.routine];
    for (uint32_t i = routine->first_use; i < routine[1].first_use; i++) {
        const cvet_symbol *owner = summary->references[summary->uses[i].reference].owner;
        if (owner && cvet_equal(cvet_symbol_text(owner), CVET_LITERAL("java/util/ServiceLoader")))
            return true;
    }
    return false;
}

/* Sets the resolution's member to the constructor, if the provider is sound. */
static cvet_status examine(cvet_model *model, const cvet_loaded_class *service, cvet_fault *fault)
{
    cvet_resolution *r = &fault->resolution;
    cvet_declared_member sought = cvet_member_named(CVET_LITERAL("<init>"), CVET_LITERAL("()V"));
    bool fits = false;
    cvet_status status =
        r->named ? cvet_is_subtype(model->worker, r->named, service, &fits) : CVET_OK;
    if (status == CVET_OK && fits)
        status = cvet_look_up_declared(model->worker, r->named, &sought, 0, r);
    if (r->named && !fits) {
        fault->pair[0] = (cvet_loaded_class *)service;
        fault->pair[1] =
            cvet_model_load(model, model->worker, r->named->loader, service->info.name);
    }
    if (!r->named || !r->member || !(r->member->access_flags & CVET_ACC_PUBLIC)
        || !(r->named->info.access_flags & CVET_ACC_PUBLIC) || cvet_is_abstract(r->named))
        cvet_fail_resolution(r, CVET_RULE_BAD_PROVIDER);
    return status;
}

static void load_provider(cvet_model *model, cvet_deferred service, const cvet_resource *listing,
                          cvet_bytes dotted)
{
    uint8_t *text = cvet_copy(model->arena, dotted.data, dotted.size, 1);
    for (size_t i = 0; text && i < dotted.size; i++)
        text[i] = text[i] == '.' ? '/' : text[i];
    if (!text)
        return;
    cvet_fault fault = {.reference.class_name = {text, dotted.size},
                        .actor = service.subject->loaded,
                        .listing = listing};
    cvet_resolution *r = &fault.resolution;
    r->named = cvet_model_load(model, model->worker, &model->tree.application->base,
                               fault.reference.class_name);
    cvet_link_class *provider = r->named ? cvet_link_class_of(model, r->named) : NULL;
    if (provider && !cvet_can_run(r->named)) {
        cvet_enter(model, provider, CVET_WHOLE_CLASS, service.place);
    } else if (!cvet_holds(model, examine(model, service.subject->loaded, &fault))) {
        return;
    } else if (r->error && !calls_service_loader(service.place)) {
        /* Frameworks read these files too, and ask less of a constructor. */
        if (!r->named || fault.pair[0])
            cvet_add_site(model, cvet_keep_fault(model, fault), service.place,
                          CVET_EXCUSE_UNCERTAIN);
    } else if (r->error) {
        bool is_listed_by_library = listing->container->role == CVET_ROLE_CONSULTED && !r->named;
        cvet_add_site(model, cvet_keep_fault(model, fault), service.place,
                      is_listed_by_library ? CVET_EXCUSE_LIBRARY : CVET_EXCUSE_NONE);
    } else if (provider) {
        cvet_instantiate(model, provider, service.place);
        cvet_enter_member(model, r, service.place);
    }
}

/* Providers are created as the loader is iterated, which is often under a handler that the literal
 * is not. And ServiceLoader wraps what they throw. */
static cvet_error_set open_to_providers(cvet_position place)
{
    const cvet_summary *summary = place.in->summary;
    const cvet_routine *routine = &summary->routines[place.routine];
    cvet_error_set open = place.open;
    for (uint32_t i = routine->first_use; i < routine[1].first_use; i++)
        if (summary->uses[i].pc > place.pc)
            open &= ~summary->uses[i].guard;
    return open & cvet_error_bit(CVET_JVM_ServiceConfigurationError) ? open : open & CVET_REACHED;
}

void cvet_load_service(cvet_model *model, cvet_deferred service)
{
    cvet_arena *arena = model->arena;
    cvet_arena_reset(model->scratch);
    const char *name =
        cvet_format(model->scratch, "META-INF/services/%s",
                    cvet_to_dotted(model->scratch, service.subject->loaded->info.name));
    cvet_resource_list listings = {0};
    if (!cvet_visible_resources(model->tree.application, cvet_bytes_of(name), arena, &listings))
        cvet_holds(model, CVET_NO_MEMORY);
    if (listings.count > 0)
        service.place.open = open_to_providers(service.place);
    for (size_t i = 0; i < listings.count; i++) {
        cvet_bytes text = cvet_read_resource(&listings.items[i], arena, &model->worker->reading);
        while (text.size > 0 && !cvet_is_stopped(model)) {
            cvet_bytes line = cvet_take_until(&text, "\r\n");
            line = cvet_trim(cvet_take_until(&line, "#"));
            if (line.size > 0)
                load_provider(model, service, &listings.items[i], line);
        }
    }
}
