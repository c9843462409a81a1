#include "loader/scan/path_loader.h"

#include "loader/delegation.h"
#include "loader/layout/text.h"
#include "loader/layout/walk.h"
#include "loader/scan/deployment.h"

static bool is_loaded_by_tomcat(const cvet_container *container)
{
    cvet_bytes directory = cvet_package_of(cvet_bytes_of(container->path));
    return !cvet_ends_with(directory, CVET_LITERAL("/WEB-INF/lib-provided"));
}

/* A jar goes with what is nested in it. */
static bool is_in(const cvet_container *container, const cvet_container *jar)
{
    return jar
           && (container == jar
               || (container->role == CVET_ROLE_NESTED && container->parent == jar));
}

static bool is_in_place(const cvet_path_loader *loader, const cvet_container *container)
{
    return !is_in(container, loader->dropped) && !is_in(container, loader->first)
           && (!loader->is_web || is_loaded_by_tomcat(container));
}

/* Of a WAR's own files, only WEB-INF/classes/ is on its class path. */
static bool is_web_content(const cvet_path_loader *loader, const cvet_resource *copy)
{
    const cvet_source *source = copy->source;
    if (!loader->is_web || copy->container != loader->paths[0]->gathering.roots.items[0])
        return false;
    return source == copy->container->archive
               ? !cvet_starts_with(source->kind->entry_name(source, copy->entry, NULL),
                                   CVET_LITERAL("WEB-INF/classes/"))
               : !strstr(source->path, "WEB-INF/classes/");
}

/* A file that is an INPUT and on the class path too is searched once. */
static bool is_repeated(const cvet_path_loader *loader, const cvet_container *container)
{
    return container->owner == loader->paths[1] && container->has_file
           && cvet_find_identity(&loader->paths[0]->gathering.by_identity,
                                 container->file.identity);
}

static bool append_copies(const cvet_path_loader *loader, cvet_search_path *path, cvet_bytes name,
                          bool is_resource, bool is_first, cvet_arena *arena,
                          cvet_resource_list *out)
{
    size_t kept = out->count;
    if (!(is_resource
              ? cvet_find_resources(path, name, loader->release, arena, out)
              : cvet_find_class_copies(path, loader->scope, name, loader->release, arena, out)))
        return false;
    for (size_t i = kept; i < out->count; i++) {
        const cvet_resource *copy = &out->items[i];
        if (is_first ? is_in(copy->container, loader->first)
                     : is_in_place(loader, copy->container) && !is_web_content(loader, copy)
                           && !is_repeated(loader, copy->container))
            out->items[kept++] = *copy;
    }
    out->count = kept;
    return true;
}

bool cvet_own_copies(const cvet_path_loader *loader, cvet_bytes name, bool is_resource,
                     cvet_arena *arena, cvet_resource_list *out)
{
    if (loader->first
        && !append_copies(loader, loader->first->owner, name, is_resource, true, arena, out))
        return false;
    for (size_t i = 0; i < CVET_COUNT_OF(loader->paths); i++)
        if (loader->paths[i]
            && !append_copies(loader, loader->paths[i], name, is_resource, false, arena, out))
            return false;
    return true;
}

typedef struct {
    cvet_bytes name;
    cvet_arena *arena;
    cvet_resource_list *out;
} resource_search;

static bool collect_resources(void *context, cvet_delegation_step step)
{
    const resource_search *search = context;
    return step.kind == CVET_STEP_JDK
           || cvet_own_copies((const cvet_path_loader *)step.loader, search->name, true,
                              search->arena, search->out);
}

bool cvet_visible_resources(cvet_path_loader *loader, cvet_bytes name, cvet_arena *arena,
                            cvet_resource_list *out)
{
    return cvet_walk_delegation(&loader->base, loader->deployment->settings.platform, name, true,
                                collect_resources, &(resource_search){name, arena, out});
}

bool cvet_list_containers(const cvet_path_loader *loader, cvet_arena *arena,
                          cvet_container_list *out)
{
    if (loader->first && !CVET_APPEND(arena, out, (cvet_container *)loader->first))
        return false;
    for (size_t i = 0; i < CVET_COUNT_OF(loader->paths); i++) {
        const cvet_search_path *path = loader->paths[i];
        for (size_t k = 0; path && k < path->gathering.roots.count; k++) {
            cvet_container *root = path->gathering.roots.items[k];
            bool is_searched = root->archive || root->image || root->is_directory
                               || (root->loose && !root->parent);
            if (is_searched && root->scope == loader->scope && is_in_place(loader, root)
                && !is_repeated(loader, root) && !CVET_APPEND(arena, out, root))
                return false;
        }
    }
    return true;
}

cvet_outline *cvet_outline_of_entry(const cvet_deployment *deployment, cvet_worker *worker,
                                    cvet_class_entry *entry)
{
    cvet_outline *outline = entry->outline;
    if (outline)
        return outline;
    /* The class path outlives the application, as the platform does. */
    outline =
        cvet_read_outline(worker, entry->is_shared ? deployment->jdk->heap : deployment->heap,
                          cvet_origin_of(entry), (cvet_bytes){0}, deployment->consulted_depth);
    return outline ? CVET_PUBLISH(&entry->outline, outline) : NULL;
}

static bool find_entry(const cvet_path_loader *loader, cvet_worker *worker, cvet_bytes name,
                       cvet_class_entry **entry)
{
    *entry = NULL;
    if (loader->first || loader->dropped || loader->is_web) {
        cvet_resource_list copies = {0};
        cvet_arena_reset(worker->loading);
        if (!cvet_own_copies(loader, name, false, worker->loading, &copies))
            return false;
        *entry = copies.count > 0 ? copies.items[0].class_entry : NULL;
        return true;
    }
    for (size_t i = 0; !*entry && i < CVET_COUNT_OF(loader->paths); i++)
        if (loader->paths[i]
            && !cvet_search(loader->paths[i], loader->scope, name, loader->release, entry))
            return false;
    return true;
}

bool cvet_fetch_from_paths(cvet_loader *base, cvet_worker *worker, cvet_symbol *name,
                           cvet_outline **outline)
{
    const cvet_path_loader *loader = (const cvet_path_loader *)base;
    cvet_class_entry *entry;
    *outline = NULL;
    if (!find_entry(loader, worker, cvet_symbol_text(name), &entry))
        return false;
    if (!entry || entry->is_module || (!base->domain && !entry->is_platform))
        return true;
    return (*outline = cvet_outline_of_entry(loader->deployment, worker, entry));
}
