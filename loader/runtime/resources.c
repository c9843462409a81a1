/* getResource and getResources. */
#include "loader/delegation.h"
#include "loader/runtime/sources.h"

typedef struct {
    cvet_call *call;
    const char *path;
    size_t most;
    cvet_arena *arena;
    bool sees_all_tiers, has_failed;
    cvet_own_files files;
    const cvet_resource_copy *first, **end;
} resource_search;

static bool add_copy(resource_search *s, cvet_loader *loader, const cvet_own_file *file)
{
    if (file->status != CVET_OK)
        return cvet_fail_for_path(s->call, file->status, file->source, file->findings->message);
    const cvet_package *package = file->origin.package;
    if (package
        && (!package->module->is_resolved
            || (!s->sees_all_tiers && package->module->tier != CVET_TIER_BOOTSTRAP))) {
        s->files.count--;
        return true;
    }
    cvet_resource_copy *copy = CVET_NEW(s->arena, cvet_resource_copy, 1);
    if (!copy)
        return false;
    *copy = (cvet_resource_copy){NULL,
                                 package ? s->call->runtime->tiers[package->module->tier] : loader,
                                 cvet_format(s->arena, "%s", file->source), file->content};
    *s->end = copy;
    s->end = &copy->next;
    return !s->arena->exhausted;
}

static bool look_for_resource(void *context, cvet_delegation_step step)
{
    resource_search *s = context;
    size_t next = s->files.count;
    s->has_failed = !cvet_read_own_resources(s->call, cvet_state_of(step.loader), s->path, s->most,
                                             s->arena, &s->files);
    for (; next < s->files.count && !s->has_failed; next++)
        s->has_failed = !add_copy(s, step.loader, &s->files.items[next]);
    return !s->has_failed && s->files.count < s->most;
}

static bool sees_all_tiers(const cvet_loader *loader)
{
    while (loader->parent && loader->delegation.order <= CVET_CHILD_FIRST)
        loader = loader->parent;
    return loader->is_built_in || loader->delegation.order > CVET_CHILD_FIRST;
}

static const cvet_resource_copy *find_copies(cvet_loader *loader, const char *path, size_t most,
                                             cvet_arena *arena, const cvet_error **error)
{
    cvet_runtime *runtime = cvet_state_of(loader)->runtime;
    resource_search s = {cvet_begin_call(runtime), path,           most, arena,
                         sees_all_tiers(loader),   .end = &s.first};
    if (s.call)
        cvet_walk_delegation(loader, runtime->settings.platform, cvet_bytes_of(path), true,
                             look_for_resource, &s);
    return cvet_end_call(s.call, s.call && !s.has_failed, error) ? s.first : NULL;
}

const cvet_resource_copy *cvet_loader_resource(cvet_loader *loader, const char *path,
                                               cvet_arena *arena, const cvet_error **error)
{
    return find_copies(loader, path, 1, arena, error);
}

const cvet_resource_copy *cvet_loader_resources(cvet_loader *loader, const char *path,
                                                cvet_arena *arena, const cvet_error **error)
{
    return find_copies(loader, path, SIZE_MAX, arena, error);
}
