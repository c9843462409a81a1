/* JVMS 5.5. All that can fail for lack of memory is done before a class is claimed, since a class
 * that has been claimed must end up initialised or erroneous. */
#include "loader/runtime/classes.h"
#include "loader/runtime/errors.h"
#include "parser/names.h"

/* A class to initialise. Its interfaces with default methods go just before it. */
typedef struct {
    cvet_loaded_class *loaded;
    cvet_class_list in_order; /* those interfaces, then the class */
} level;

typedef struct {
    cvet_call *call;
    CVET_VECTOR(level) levels; /* the class, then its superclasses */
    const cvet_error *thrown;  /* by the host, and ours to release */
} initialization;

static bool is_initialized(const cvet_loaded_class *loaded)
{
    return cvet_class_state(loaded) == CVET_STATE_INITIALIZED;
}

static bool has_default_method(const cvet_class *view)
{
    for (size_t i = 0; i < view->methods.count; i++)
        if (!(cvet_effective_flags(view, &view->methods.items[i])
              & (CVET_ACC_ABSTRACT | CVET_ACC_STATIC)))
            return true;
    return false;
}

static bool is_wanted_interface(const cvet_loaded_class *supertype)
{
    return cvet_is_interface(supertype);
}

static bool is_never_wanted(const cvet_loaded_class *supertype)
{
    return !supertype;
}

static bool add_level(initialization *work, cvet_loaded_class *loaded)
{
    cvet_call *call = work->call;
    cvet_class_list list;
    if (!cvet_list_from_top(
            call, loaded, cvet_is_interface(loaded) ? is_never_wanted : is_wanted_interface, &list))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < list.count; i++) {
        const cvet_class *view = cvet_view_of(call, list.items[i]);
        if (!view)
            return false;
        if (list.items[i] == loaded || has_default_method(view))
            list.items[kept++] = list.items[i];
    }
    list.count = kept;
    return CVET_APPEND(call->arena, &work->levels, (level){loaded, list});
}

static bool plan(initialization *work, cvet_loaded_class *loaded)
{
    for (; loaded && !is_initialized(loaded);
         loaded = cvet_is_interface(loaded) ? NULL : cvet_superclass_of(loaded))
        if (!add_level(work, loaded))
            return false;
    return true;
}

/* Steps 1 to 6. Fails if the class is erroneous, or else says whether it is ours to initialise. */
static bool claim(cvet_call *call, cvet_loaded_class *loaded, bool *is_claimed)
{
    cvet_runtime *runtime = call->runtime;
    cvet_class_record *record = cvet_record_of(loaded);
    pthread_mutex_lock(&runtime->lock);
    while (record->state == CVET_STATE_INITIALIZING
           && !pthread_equal(record->initializer, pthread_self()))
        pthread_cond_wait(&runtime->changed, &runtime->lock);
    cvet_state state = record->state;
    if ((*is_claimed = state == CVET_STATE_LINKED)) {
        record->initializer = pthread_self();
        record->state = CVET_STATE_INITIALIZING;
    }
    pthread_mutex_unlock(&runtime->lock);
    if (state != CVET_STATE_ERRONEOUS)
        return true;
    call->error = record->failure;
    return cvet_throw(call, CVET_JVM_NoClassDefFoundError, loaded, "Could not initialize class %s",
                      cvet_describe_class(call, loaded));
}

static bool wrap_failure(cvet_call *call, cvet_loaded_class *loaded)
{
    return cvet_throw(call, CVET_JVM_ExceptionInInitializerError, loaded,
                      "%s was thrown in initializing %s", call->error->name,
                      cvet_describe_class(call, loaded));
}

/* Later errors are caused by an ExceptionInInitializerError, even if the first was not one. */
static const cvet_error *remember_failure(cvet_call *call, cvet_loaded_class *loaded)
{
    const cvet_error *first = call->error;
    if (first && first->kind != CVET_JVM_ExceptionInInitializerError)
        wrap_failure(call, loaded);
    const cvet_error *kept = call->error ? cvet_remember_error(loaded, call->error) : NULL;
    call->error = first;
    return kept ? kept : &cvet_out_of_memory;
}

static bool conclude(cvet_call *call, cvet_loaded_class *loaded, bool has_succeeded)
{
    cvet_class_record *record = cvet_record_of(loaded);
    record->failure = has_succeeded ? NULL : remember_failure(call, loaded);
    pthread_mutex_lock(&call->runtime->lock);
    record->state = has_succeeded ? CVET_STATE_INITIALIZED : CVET_STATE_ERRONEOUS;
    pthread_cond_broadcast(&call->runtime->changed);
    pthread_mutex_unlock(&call->runtime->lock);
    return has_succeeded;
}

static const cvet_member *find_clinit(const cvet_class *view)
{
    for (size_t i = 0; i < view->methods.count; i++) {
        const cvet_member *method = &view->methods.items[i];
        if (method->code && cvet_is_initializer_name(cvet_utf8_at(view, method->name_index))
            && cvet_equal(cvet_utf8_at(view, method->descriptor_index), CVET_LITERAL("()V")))
            return method;
    }
    return NULL;
}

static bool run_initializer(initialization *work, cvet_loaded_class *loaded)
{
    cvet_call *call = work->call;
    const cvet_engine *engine = &call->runtime->engine;
    if (engine->initialize)
        call->error = work->thrown =
            engine->initialize(engine->context, loaded, find_clinit(cvet_record_of(loaded)->view));
    return !work->thrown || (work->thrown->is_exception && wrap_failure(call, loaded));
}

static bool run_level(initialization *work, const level *current)
{
    for (size_t i = 0; i + 1 < current->in_order.count; i++) {
        cvet_loaded_class *interface = current->in_order.items[i];
        bool is_claimed;
        if (!claim(work->call, interface, &is_claimed)
            || (is_claimed && !conclude(work->call, interface, run_initializer(work, interface))))
            return false;
    }
    return run_initializer(work, current->loaded);
}

static bool run_levels(initialization *work)
{
    size_t claimed = 0;
    bool is_well = true;
    for (bool is_claimed = true; is_claimed && claimed < work->levels.count; claimed += is_claimed)
        is_well = claim(work->call, work->levels.items[claimed].loaded, &is_claimed);
    while (claimed-- > 0) {
        const level *current = &work->levels.items[claimed];
        is_well = conclude(work->call, current->loaded, is_well && run_level(work, current));
    }
    return is_well;
}

bool cvet_class_initialize(cvet_loaded_class *loaded, const cvet_error **error)
{
    if (is_initialized(loaded))
        return cvet_succeed(error);
    initialization work = {.call = cvet_begin_call(cvet_runtime_of(loaded))};
    bool is_done = work.call && cvet_ensure_linked(work.call, loaded) && plan(&work, loaded)
                   && run_levels(&work);
    cvet_end_call(work.call, is_done, error);
    cvet_error_release(work.thrown);
    return is_done;
}
