/* Where the faults are, and which of them are errors. */
#include "linker/link/model.h"

static void collect_class(cvet_model *model, cvet_link_class *subject)
{
    const cvet_summary *summary = subject->summary;
    for (const cvet_fault *fault = subject->own_faults; fault; fault = fault->next) {
        cvet_position place = cvet_position_of(model, subject, CVET_WHOLE_CLASS, (cvet_use){0},
                                               fault->resolution.error);
        if (place.open || subject->is_input)
            cvet_add_site(model, fault, place, CVET_EXCUSE_NONE);
    }
    for (uint32_t routine = 0; subject->faults && routine < summary->routine_count; routine++) {
        for (uint32_t i = summary->routines[routine].first_use;
             i < summary->routines[routine + 1].first_use; i++) {
            const cvet_fault *fault = subject->faults[summary->uses[i].reference];
            if (!fault)
                continue;
            cvet_position place = cvet_position_of(model, subject, routine, summary->uses[i],
                                                   fault->resolution.error);
            if (place.open || subject->is_input)
                cvet_add_site(model, fault, place, CVET_EXCUSE_NONE);
        }
    }
}

static bool is_caught(const cvet_site *site)
{
    return !(site->place.open & cvet_error_bit(site->fault->resolution.error));
}

static bool is_probed(cvet_model *model, const cvet_symbol *missing)
{
    cvet_bytes package = cvet_package_of(cvet_symbol_text(missing));
    while (package.size > 0 && cvet_spend(model, package.size / 32)
           && !cvet_name_map_find(&model->probed_packages, package))
        package = cvet_package_of(package);
    return package.size > 0;
}

/* A JVM checks a constraint only once both loaders have loaded the class. */
static bool are_both_used(cvet_model *model, const cvet_fault *fault)
{
    const cvet_link_class *one = cvet_link_class_of(model, fault->pair[0]);
    const cvet_link_class *other = cvet_link_class_of(model, fault->pair[1]);
    return one && other && (one->is_used || !one->loaded->loader->domain)
           && (other->is_used || !other->loaded->loader->domain);
}

static bool is_input(cvet_model *model, const cvet_loaded_class *loaded)
{
    const cvet_link_class *subject =
        loaded ? cvet_link_class_of(model, (cvet_loaded_class *)loaded) : NULL;
    return subject && subject->is_input;
}

/* A host's launcher also chooses what the JDK exports to it. */
static bool is_library_concern(cvet_model *model, const cvet_site *site)
{
    const cvet_resolution *r = &site->fault->resolution;
    if (site->place.in->is_input || is_input(model, r->named))
        return false;
    return r->rule == CVET_RULE_MISSING_CLASS
           || (r->rule == CVET_RULE_CONCEALED_PACKAGE
               && cvet_is_in_host(model, site->place.in->loaded));
}

static cvet_excuse excuse_of(cvet_model *model, const cvet_site *site)
{
    const cvet_resolution *r = &site->fault->resolution;
    if (r->rule == CVET_RULE_LIMIT_EXCEEDED)
        return CVET_EXCUSE_NONE;
    if (!site->place.open)
        return CVET_EXCUSE_UNREACHABLE;
    if (is_caught(site))
        return CVET_EXCUSE_CAUGHT;
    if (r->missing && !(site->place.open & CVET_UNCONDITIONAL) && is_probed(model, r->missing))
        return CVET_EXCUSE_OPTIONAL;
    if (is_library_concern(model, site))
        return CVET_EXCUSE_LIBRARY;
    if (r->rule == CVET_RULE_LOADER_CONSTRAINT && !are_both_used(model, site->fault))
        return CVET_EXCUSE_UNCERTAIN;
    return site->excuse;
}

void cvet_collect_sites(cvet_model *model)
{
    for (size_t i = 0; i < model->inputs.count; i++)
        collect_class(model, model->inputs.items[i]);
    for (size_t i = 0; i < model->visited.count; i++)
        if (!model->visited.items[i]->is_input)
            collect_class(model, model->visited.items[i]);
    /* Catching a class's absence is another way to test for it. */
    for (size_t i = 0; i < model->sites.count; i++) {
        const cvet_site *site = &model->sites.items[i];
        cvet_symbol *missing = site->fault->resolution.missing;
        void **slot = missing && site->place.open && is_caught(site)
                          ? cvet_name_map_insert(model->arena, &model->probed_packages,
                                                 cvet_package_of(cvet_symbol_text(missing)))
                          : NULL;
        if (slot)
            *slot = missing;
    }
    for (size_t i = 0; i < model->sites.count && !cvet_is_stopped(model); i++)
        model->sites.items[i].excuse = excuse_of(model, &model->sites.items[i]);
}
