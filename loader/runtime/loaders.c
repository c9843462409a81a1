/* Making and freeing runtimes and their loaders. */
#include "loader/platform/find_jdk.h"
#include "loader/runtime/constraints.h"
#include "loader/runtime/errors.h"
#include "loader/runtime/loading.h"
#include "loader/runtime/sources.h"

/* With no parent and no sources yet. */
static cvet_loader_state *new_loader(cvet_runtime *runtime, const char *name)
{
    const cvet_allocator *allocator = runtime->settings.allocator;
    cvet_arena *arena = cvet_arena_create(allocator);
    cvet_arena *views = cvet_arena_create(allocator);
    cvet_heap *heap = cvet_heap_create(allocator, 0);
    cvet_loader_state *loader = arena ? CVET_NEW(arena, cvet_loader_state, 1) : NULL;
    if (loader)
        name = cvet_to_utf8(arena, cvet_bytes_of(name));
    if (!loader || !views || !heap || arena->exhausted) {
        cvet_heap_destroy(heap);
        cvet_arena_destroy(views);
        cvet_arena_destroy(arena);
        return NULL;
    }
    *loader = (cvet_loader_state){
        {cvet_fetch_and_keep, heap, loader, name, .jdk = runtime->jdk,
         .hooks = &cvet_runtime_hooks},
        runtime,
        .views_lock = PTHREAD_MUTEX_INITIALIZER,
        .views = views,
        .arena = arena,
        .link = &runtime->loaders,
    };
    pthread_mutex_lock(&runtime->lock);
    if ((loader->next = runtime->loaders))
        loader->next->link = &loader->next;
    runtime->loaders = loader;
    pthread_mutex_unlock(&runtime->lock);
    return loader;
}

/* Gives its parent if that was waiting only for this. */
static cvet_loader_state *free_one(cvet_loader_state *loader)
{
    cvet_runtime *runtime = loader->runtime;
    pthread_mutex_lock(&runtime->lock);
    if ((*loader->link = loader->next))
        loader->next->link = loader->link;
    cvet_drop_constraints(loader);
    for (cvet_pin *pin = loader->pins; pin; pin = pin->next) {
        pin->loader = NULL;
        *pin->held = NULL;
    }
    pthread_mutex_unlock(&runtime->lock);
    const cvet_engine *engine = &runtime->engine;
    for (cvet_class_record *each = loader->classes; each && engine->unloading; each = each->next)
        engine->unloading(engine->context, each->loaded);
    if (loader->paths)
        cvet_search_path_end(loader->paths);
    cvet_heap_destroy(loader->base.heap);
    cvet_arena_destroy(loader->views);
    pthread_mutex_destroy(&loader->views_lock);
    if (loader->freed)
        loader->freed(loader->context);
    cvet_loader_state *parent = cvet_unlink_pin(&loader->parent_pin);
    cvet_arena_destroy(loader->arena);
    return parent;
}

void cvet_free_loader(cvet_loader_state *loader)
{
    while (loader)
        loader = free_one(loader);
}

static cvet_strings copy_strings(cvet_arena *arena, cvet_strings strings)
{
    const char **items = CVET_NEW(arena, const char *, strings.count);
    for (size_t i = 0; items && i < strings.count; i++)
        items[i] = cvet_format(arena, "%s", strings.items[i]);
    return (cvet_strings){items, strings.count};
}

static bool check_options(cvet_call *call, const cvet_loader *parent,
                          const cvet_loader_options *options)
{
    if ((unsigned)options->delegation.order > CVET_PLUGIN)
        return cvet_give_up(call, CVET_BAD_ARGUMENT, "the delegation has no such order");
    unsigned depth = 0;
    for (; !cvet_state_of(parent)->is_permanent; parent = parent->parent)
        depth++;
    return depth < CVET_MOST_NESTED_LOADERS
           || cvet_give_up(call, CVET_REFUSED, "loaders are nested more than %d deep",
                           CVET_MOST_NESTED_LOADERS);
}

static bool set_up(cvet_call *call, cvet_loader_state *loader, cvet_loader *parent,
                   const cvet_loader_options *options)
{
    cvet_arena *arena = loader->arena;
    const cvet_delegation *delegation = &options->delegation;
    loader->base.parent = parent;
    loader->base.delegation =
        (cvet_delegation){delegation->order, copy_strings(arena, delegation->parent_first_patterns),
                          copy_strings(arena, delegation->pattern_exceptions)};
    cvet_loader_options own = *options;
    own.paths = copy_strings(arena, options->paths);
    if (!cvet_keep_files(call, loader, options->files, options->file_count)
        || !cvet_open_paths(call, loader, &own, (cvet_strings){0}))
        return false;
    loader->find = options->find;
    loader->freed = options->freed;
    loader->context = options->context;
    loader->parent_pin = (cvet_pin){.kind = CVET_PINNED_BY_CHILD, .text = loader->base.name};
    cvet_attach_pin(&loader->parent_pin, parent);
    return true;
}

cvet_loader *cvet_loader_create(cvet_loader *parent, const cvet_loader_options *options,
                                const cvet_error **error)
{
    static const cvet_loader_options defaults = {0};
    options = options ? options : &defaults;
    cvet_runtime *runtime = cvet_state_of(parent)->runtime;
    cvet_call *call = cvet_begin_call(runtime);
    cvet_loader_state *loader = call && check_options(call, parent, options)
                                    ? new_loader(runtime, options->name ? options->name : "unnamed")
                                    : NULL;
    if (cvet_end_call(call, loader && set_up(call, loader, parent, options), error))
        return &loader->base;
    cvet_free_loader(loader);
    return NULL;
}

const char *cvet_loader_name(const cvet_loader *loader)
{
    return loader->name;
}

/* To the walk, the platform loader is a root that sees every module. */
cvet_loader *cvet_loader_parent(const cvet_loader *loader)
{
    cvet_loader *const *tiers = cvet_state_of(loader)->runtime->tiers;
    return loader == tiers[CVET_TIER_PLATFORM] ? tiers[CVET_TIER_BOOTSTRAP] : loader->parent;
}

static bool open_platform(cvet_call *call, const cvet_runtime_options *options)
{
    cvet_runtime *runtime = call->runtime;
    cvet_scan_options wanted = {.platform = options->platform,
                                .enable_preview = options->enable_preview,
                                .allocator = runtime->settings.allocator};
    const char *jdk = options->platform.jdk;
    if (!jdk && !options->use_outline)
        jdk = cvet_find_jdk(call->arena);
    wanted.platform.jdk = jdk ? cvet_format(runtime->arena, "%s", jdk) : NULL;
    if (call->arena->exhausted || runtime->arena->exhausted)
        return false;
    cvet_reading reading = {.report = &(cvet_report){.arena = call->arena}};
    cvet_status status = cvet_platform_open(&wanted, &reading, &runtime->settings.platform);
    cvet_reading_end(&reading);
    if (status != CVET_OK)
        return status != CVET_NO_MEMORY && cvet_give_up(call, status, "%s", reading.failure);
    runtime->release = runtime->settings.parsing.release =
        options->release ? options->release : cvet_platform_release(runtime->settings.platform);
    return true;
}

static bool add_built_in(cvet_runtime *runtime, const char *name, cvet_loader **slot)
{
    cvet_loader_state *loader = new_loader(runtime, name);
    if (loader) {
        loader->is_permanent = true;
        *slot = &loader->base;
    }
    return loader;
}

static bool add_tiers(cvet_call *call, cvet_strings class_path)
{
    cvet_runtime *runtime = call->runtime;
    cvet_loader **tiers = runtime->tiers;
    if (!add_built_in(runtime, "JDK", &runtime->jdk)
        || !add_built_in(runtime, "bootstrap", &tiers[CVET_TIER_BOOTSTRAP])
        || !add_built_in(runtime, "platform", &tiers[CVET_TIER_PLATFORM])
        || !add_built_in(runtime, "app", &tiers[CVET_TIER_APPLICATION]))
        return false;
    runtime->jdk->domain = NULL;
    cvet_loader *application = tiers[CVET_TIER_APPLICATION];
    application->parent = tiers[CVET_TIER_PLATFORM];
    application->is_built_in = application->parent->is_built_in = true;
    return cvet_open_paths(call, cvet_state_of(application), &(cvet_loader_options){0}, class_path);
}

cvet_runtime *cvet_runtime_create(const cvet_runtime_options *options, const cvet_error **error)
{
    static const cvet_runtime_options defaults = {0};
    options = options ? options : &defaults;
    cvet_arena *arena = cvet_arena_create(options->allocator);
    cvet_runtime *runtime = arena ? CVET_NEW(arena, cvet_runtime, 1) : NULL;
    if (!runtime) {
        cvet_arena_destroy(arena);
        cvet_end_call(NULL, false, error);
        return NULL;
    }
    *runtime = (cvet_runtime){
        arena,
        {.parsing = {.enable_preview = options->enable_preview,
                     .limits = cvet_limits_or_default(&options->limits)},
         .allocator = &arena->allocator},
        options->engine,
        .pool_lock = PTHREAD_MUTEX_INITIALIZER,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .changed = PTHREAD_COND_INITIALIZER,
    };
    cvet_call *call = cvet_begin_call(runtime);
    bool is_open = call && open_platform(call, options) && add_tiers(call, options->class_path);
    if (cvet_end_call(call, is_open, error))
        return runtime;
    cvet_runtime_destroy(runtime);
    return NULL;
}

void cvet_runtime_destroy(cvet_runtime *runtime)
{
    if (!runtime)
        return;
    while (runtime->loaders)
        cvet_free_loader(runtime->loaders);
    cvet_free_idle_calls(runtime);
    cvet_platform_close(runtime->settings.platform);
    pthread_cond_destroy(&runtime->changed);
    pthread_mutex_destroy(&runtime->lock);
    pthread_mutex_destroy(&runtime->pool_lock);
    cvet_arena_destroy(runtime->arena);
}

cvet_loader *cvet_runtime_loader(cvet_runtime *runtime, cvet_tier tier)
{
    return (unsigned)tier <= CVET_TIER_APPLICATION ? runtime->tiers[tier] : NULL;
}
