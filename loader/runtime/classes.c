/* What a class tells of itself. */
#include "loader/runtime/classes.h"

#include "loader/resolve.h"

const char *cvet_class_name(const cvet_loaded_class *loaded)
{
    return cvet_record_of(loaded)->name;
}

cvet_loader *cvet_class_loader(const cvet_loaded_class *loaded)
{
    return loaded->package ? cvet_runtime_of(loaded)->tiers[loaded->package->module->tier]
                           : loaded->loader;
}

const char *cvet_class_source(const cvet_loaded_class *loaded)
{
    return cvet_record_of(loaded)->source.path;
}

uint16_t cvet_class_flags(const cvet_loaded_class *loaded)
{
    return loaded->info.access_flags;
}

cvet_loaded_class *cvet_class_superclass(const cvet_loaded_class *loaded)
{
    return cvet_superclass_of(loaded);
}

cvet_loaded_class *cvet_class_interface(const cvet_loaded_class *loaded, size_t index)
{
    return index < loaded->outline->interface_count ? loaded->interfaces[index] : NULL;
}

cvet_loaded_class *cvet_class_component(const cvet_loaded_class *loaded)
{
    return cvet_record_of(loaded)->component;
}

void **cvet_class_data(cvet_loaded_class *loaded)
{
    return &cvet_record_of(loaded)->data;
}

cvet_state cvet_class_state(const cvet_loaded_class *loaded)
{
    return cvet_record_of(loaded)->state;
}

const cvet_class *cvet_view_of(cvet_call *call, cvet_loaded_class *loaded)
{
    cvet_class_record *record = cvet_record_of(loaded);
    if (record->view)
        return record->view;
    if (cvet_is_array(loaded)) {
        cvet_give_up(call, CVET_BAD_ARGUMENT, "an array class has no class file");
        return NULL;
    }
    cvet_loader_state *loader = cvet_state_of(loaded->loader);
    pthread_mutex_lock(&loader->views_lock);
    cvet_arena *arena = loader->views;
    cvet_arena_mark mark = cvet_mark(arena);
    cvet_parse_result parsed;
    if (!record->view && cvet_read_again(&call->worker, arena, loaded->outline, &parsed) == CVET_OK)
        record->view = parsed.view;
    else
        cvet_rewind(arena, mark);
    arena->exhausted = false;
    cvet_arena_reset(arena->scratch);
    pthread_mutex_unlock(&loader->views_lock);
    return record->view;
}

const cvet_class *cvet_class_view(cvet_loaded_class *loaded, const cvet_error **error)
{
    const cvet_class *view = cvet_record_of(loaded)->view;
    if (view && cvet_succeed(error))
        return view;
    cvet_call *call = cvet_begin_call(cvet_runtime_of(loaded));
    view = call ? cvet_view_of(call, loaded) : NULL;
    return cvet_end_call(call, view, error) ? view : NULL;
}

static bool check_cast(cvet_call *call, cvet_loaded_class *from, cvet_loaded_class *to)
{
    cvet_loaded_class *source = from;
    cvet_loaded_class *target = to;
    while (cvet_class_component(source) && cvet_class_component(target)) {
        source = cvet_class_component(source);
        target = cvet_class_component(target);
    }
    bool fits;
    if (cvet_is_subtype(&call->worker, source, target, &fits) != CVET_OK)
        return false;
    return fits
           || cvet_throw(call, CVET_JVM_ClassCastException, from, "%s cannot be cast to %s",
                         cvet_describe_class(call, from), cvet_describe_class(call, to));
}

bool cvet_class_check_cast(cvet_loaded_class *from, cvet_loaded_class *to, const cvet_error **error)
{
    if (cvet_is_subclass(from, to))
        return cvet_succeed(error);
    cvet_call *call = cvet_begin_call(cvet_runtime_of(from));
    return cvet_end_call(call, call && check_cast(call, from, to), error);
}
