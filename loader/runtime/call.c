#include "loader/runtime/call.h"

#include "loader/layout/filing.h"
#include "loader/runtime/errors.h"

static void free_call(cvet_call *call)
{
    cvet_allocator allocator = *call->worker.settings->allocator;
    cvet_worker_end(&call->worker);
    cvet_arena_destroy(call->arena);
    allocator.release(allocator.context, call);
}

cvet_call *cvet_begin_call(cvet_runtime *runtime)
{
    pthread_mutex_lock(&runtime->pool_lock);
    cvet_call *call = runtime->idle_calls;
    if (call)
        runtime->idle_calls = call->next;
    pthread_mutex_unlock(&runtime->pool_lock);
    const cvet_allocator *allocator = runtime->settings.allocator;
    if (call || !(call = allocator->allocate(allocator->context, sizeof *call)))
        return call;
    *call = (cvet_call){.runtime = runtime, .arena = cvet_arena_create(allocator)};
    if (cvet_worker_start(&call->worker, &runtime->settings) && call->arena)
        return call;
    free_call(call);
    return NULL;
}

bool cvet_end_call(cvet_call *call, bool has_succeeded, const cvet_error **error)
{
    if (error && has_succeeded)
        *error = NULL;
    else if (error)
        *error = call && call->error && !call->arena->exhausted
                     ? cvet_export_error(call->worker.settings->allocator, call->error)
                     : &cvet_out_of_memory;
    if (!call)
        return false;
    cvet_runtime *runtime = call->runtime;
    cvet_arena_reset(call->arena);
    call->error = NULL;
    call->missing = (cvet_bytes){0};
    pthread_mutex_lock(&runtime->pool_lock);
    call->next = runtime->idle_calls;
    runtime->idle_calls = call;
    pthread_mutex_unlock(&runtime->pool_lock);
    return has_succeeded;
}

void cvet_free_idle_calls(cvet_runtime *runtime)
{
    for (cvet_call *call; (call = runtime->idle_calls); free_call(call))
        runtime->idle_calls = call->next;
}

static bool fail_with(cvet_call *call, cvet_error error)
{
    const cvet_error *copy = cvet_copy(call->arena, &error, 1, sizeof error);
    call->error = call->arena->exhausted ? NULL : copy;
    return false;
}

bool cvet_throw(cvet_call *call, cvet_jvm_error kind, cvet_loaded_class *subject,
                const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = cvet_format_list(call->arena, format, arguments);
    va_end(arguments);
    const char *name = cvet_format(call->arena, "java.lang.%s", cvet_jvm_error_name(kind));
    bool is_exception = cvet_ends_with(cvet_bytes_of(name), CVET_LITERAL("Exception"));
    return fail_with(call, (cvet_error){CVET_INVALID, kind, name, message, call->error,
                                        is_exception, subject, NULL});
}

bool cvet_give_up(cvet_call *call, cvet_status status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = cvet_format_list(call->arena, format, arguments);
    va_end(arguments);
    call->error = NULL;
    return status != CVET_NO_MEMORY
           && fail_with(call,
                        (cvet_error){status, .name = cvet_status_name(status), .message = message});
}

bool cvet_fail_for_path(cvet_call *call, cvet_status status, const char *path, const char *why)
{
    return cvet_give_up(call, status == CVET_INVALID ? CVET_UNREADABLE : status, "%s: %s",
                        cvet_to_utf8(call->arena, cvet_bytes_of(path)), why);
}

bool cvet_throw_finding(cvet_call *call, cvet_status status, const char *about,
                        const cvet_finding *finding, cvet_loaded_class *subject)
{
    cvet_arena *arena = call->arena;
    if (finding->method)
        about = cvet_format(arena, "%s, in %s", about,
                            cvet_spell(arena, cvet_bytes_of(finding->method)));
    if (finding->pc >= 0)
        about = cvet_format(arena, "%s at pc %d", about, finding->pc);
    if (status != CVET_INVALID || !finding->error)
        return cvet_give_up(call, status == CVET_INVALID ? CVET_UNREADABLE : status, "%s: %s",
                            about, finding->message);
    return cvet_throw(call, finding->error, subject, "%s: %s", about, finding->message);
}

const char *cvet_describe_class(cvet_call *call, const cvet_loaded_class *loaded)
{
    return cvet_format(call->arena, "%s (loader '%s', from %s)",
                       cvet_spell_class(call->arena, loaded->info.name, CVET_QUALIFIED),
                       cvet_class_loader(loaded)->name,
                       cvet_to_utf8(call->arena, cvet_bytes_of(cvet_class_source(loaded))));
}

cvet_bytes cvet_class_file_text(cvet_call *call, const char *text)
{
    return cvet_to_modified_utf8(call->arena, cvet_bytes_of(text));
}
