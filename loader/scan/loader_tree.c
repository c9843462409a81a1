#include "loader/scan/loader_tree.h"

#include "loader/layout/walk.h"
#include "parser/bytes.h"

/* The loader lives in its heap, which is a new one unless it is given. */
static cvet_path_loader *create(cvet_deployment *d, cvet_path_loader draft, cvet_heap *given)
{
    cvet_heap *heap = given ? given : cvet_heap_create(d->settings.allocator, 0);
    draft.base.fetch = cvet_fetch_from_paths;
    draft.base.heap = heap;
    draft.base.jdk = d->jdk;
    draft.deployment = d;
    draft.scope = draft.scope ? draft.scope : &cvet_application_scope;
    draft.release = draft.release ? draft.release : d->release;
    draft.next = draft.next_release = NULL;
    cvet_path_loader *loader = heap ? cvet_heap_copy(heap, &draft, sizeof draft) : NULL;
    if (!loader && !given)
        cvet_heap_destroy(heap);
    if (!loader)
        d->lacks_memory = true;
    return loader;
}

static void destroy(cvet_path_loader *loader)
{
    if (loader && loader->base.heap != loader->deployment->heap)
        cvet_heap_destroy(loader->base.heap);
}

/* Each loader of a tree has run-time packages of its own. */
static cvet_path_loader *add_to_tree(cvet_deployment *d, cvet_loader_tree *tree,
                                     cvet_path_loader draft, cvet_heap *heap)
{
    draft.base.parent = tree->host ? &tree->host->base : NULL;
    draft.base.is_built_in = !tree->host;
    cvet_path_loader *loader = create(d, draft, heap);
    if (!loader)
        return NULL;
    loader->base.domain = loader;
    cvet_path_loader **last = &tree->first;
    while (*last)
        last = &(*last)->next;
    return *last = loader;
}

static const char *name_of_application(const cvet_deployment *d)
{
    if (d->host.is_flink)
        return d->host.delegation.order == CVET_PLUGIN ? "plugin" : "job";
    return d->is_web ? "web application" : "application";
}

static bool build_tree(cvet_deployment *d, const cvet_variant *variant, cvet_loader_tree *tree,
                       cvet_heap *heap)
{
    *tree = (cvet_loader_tree){0};
    const cvet_container *jar = variant->move == CVET_MOVE_NOTHING ? NULL : variant->jar;
    if (d->host.class_path) {
        cvet_path_loader host = {
            .base.name = d->host.is_flink ? "Flink" : "host",
            .paths = {cvet_search_path_of(d->host.class_path)},
            .first = variant->move == CVET_MOVE_TO_HOST ? jar : NULL,
            .dropped = jar,
        };
        if (!(tree->host = add_to_tree(d, tree, host, NULL)))
            return false;
    }
    cvet_path_loader application = {
        .base = {.name = name_of_application(d), .delegation = variant->delegation},
        .paths = {cvet_search_path_of_layout(d->layout), cvet_search_path_of(d->class_path)},
        .is_web = d->is_web,
        .first = variant->move == CVET_MOVE_TO_APPLICATION ? jar : NULL,
        .dropped = jar,
    };
    return (tree->application = add_to_tree(d, tree, application, heap));
}

bool cvet_vary(cvet_deployment *d, const cvet_variant *variant, cvet_loader_tree *tree)
{
    return build_tree(d, variant, tree, NULL);
}

void cvet_loader_tree_end(cvet_loader_tree *tree)
{
    for (cvet_path_loader *loader = tree->first, *next; loader; loader = next) {
        next = loader->next;
        destroy(loader);
    }
    *tree = (cvet_loader_tree){0};
}

bool cvet_deploy_plugins(cvet_deployment *d)
{
    for (size_t i = 0; i < d->host.plugins.count; i++) {
        cvet_plugin *plugin = &d->host.plugins.items[i];
        if (!cvet_open_plugin(plugin, d->options, d->jobs, d->arena)) {
            d->lacks_memory = true;
            return false;
        }
        cvet_path_loader draft = {
            .base = {.name = plugin->name, .delegation = d->host.plugin_delegation},
            .paths = {cvet_search_path_of(plugin->class_path)},
        };
        if (!add_to_tree(d, &d->tree, draft, NULL))
            return false;
    }
    return true;
}

cvet_delegation cvet_delegation_for(const cvet_deployment *d, cvet_order_choice order)
{
    cvet_delegation delegation = d->is_web ? d->host.web_delegation : d->host.delegation;
    if (order == CVET_ORDER_PARENT_FIRST)
        delegation.order = CVET_PARENT_FIRST;
    else if (order == CVET_ORDER_CHILD_FIRST && delegation.order == CVET_PARENT_FIRST)
        delegation.order = CVET_CHILD_FIRST;
    return delegation;
}

static bool is_web_application(const cvet_deployment *d)
{
    const cvet_container_list *roots = &cvet_search_path_of_layout(d->layout)->gathering.roots;
    if (!d->host.class_path || d->host.is_flink || roots->count == 0)
        return false;
    const cvet_container *first = roots->items[0];
    struct stat facts;
    if (first->is_directory)
        return stat(cvet_join_path(d->arena, first->path, "WEB-INF/"), &facts) == 0;
    const cvet_source *archive = first->archive;
    for (size_t i = 0; archive && i < archive->entry_count; i++)
        if (cvet_starts_with(archive->kind->entry_name(archive, i, NULL), CVET_LITERAL("WEB-INF/")))
            return true;
    return false;
}

static cvet_path_loader *find_loader(const cvet_deployment *d, const cvet_scope *scope,
                                     unsigned release)
{
    cvet_path_loader *loader = d->loaders_of[scope->number];
    while (loader && loader->release != (release ? release : d->release))
        loader = loader->next_release;
    return loader;
}

/* All the application's classes share their run-time packages, wherever they are nested. */
static cvet_path_loader *add_scope_loader(cvet_deployment *d, const cvet_scope *scope,
                                          unsigned release)
{
    cvet_path_loader draft = *d->tree.application;
    draft.scope = scope;
    draft.release = release;
    draft.is_web = false;
    if (scope->outer) {
        draft.paths[1] = NULL;
        draft.base.delegation = (cvet_delegation){.order = CVET_JDK_THEN_CHILD};
        draft.base.is_built_in = false;
    }
    cvet_path_loader *loader = create(d, draft, NULL);
    if (loader) {
        loader->next_release = d->loaders_of[scope->number];
        d->loaders_of[scope->number] = loader;
    }
    return loader;
}

static bool add_loaders_for(cvet_deployment *d, const cvet_class_entry *entry)
{
    cvet_path_loader *inner = NULL;
    for (const cvet_scope *scope = entry->scope; scope; scope = scope->outer) {
        cvet_path_loader *known = find_loader(d, scope, entry->release);
        cvet_path_loader *loader = known ? known : add_scope_loader(d, scope, entry->release);
        if (inner && loader)
            inner->base.parent = &loader->base;
        if (known || !loader)
            return loader;
        inner = loader;
    }
    return true;
}

static bool add_jdk_files_loader(cvet_deployment *d, cvet_heap *heap)
{
    cvet_path_loader draft = {
        .base = {.name = "JDK", .delegation.order = CVET_CHILD_FIRST, .parent = d->jdk},
        .paths = {cvet_search_path_of_layout(d->layout)},
    };
    return d->jdk_files || (d->jdk_files = create(d, draft, heap));
}

/* The heap of the outlines is also that of the loader that most of them belong to, so their names
 * need no second look-up. */
bool cvet_build_loaders(cvet_deployment *d)
{
    const cvet_layout *layout = d->layout;
    size_t size = layout->scope_count * sizeof(void *);
    if (!(d->loaders_of = cvet_heap_allocate(d->heap, size)))
        return false;
    memset((void *)d->loaders_of, 0, size);
    d->is_web = is_web_application(d);
    bool is_jdk = layout->entry_count > 0 && layout->entries[0].is_platform;
    cvet_variant as_given = {.delegation = cvet_delegation_for(d, d->options->host.order)};
    if (!build_tree(d, &as_given, &d->tree, is_jdk ? NULL : d->heap))
        return false;
    d->loaders_of[0] = d->tree.application;
    for (size_t i = 0; i < layout->entry_count; i++)
        if (!(layout->entries[i].is_platform ? add_jdk_files_loader(d, is_jdk ? d->heap : NULL)
                                             : add_loaders_for(d, &layout->entries[i])))
            return false;
    return true;
}

void cvet_destroy_loaders(cvet_deployment *d)
{
    for (size_t i = 0; d->loaders_of && i < d->layout->scope_count; i++) {
        for (cvet_path_loader *loader = d->loaders_of[i], *next; loader; loader = next) {
            next = loader->next_release;
            if (loader != d->tree.application)
                destroy(loader);
        }
    }
    destroy(d->jdk_files);
    cvet_loader_tree_end(&d->tree);
    d->loaders_of = NULL;
    d->jdk_files = NULL;
}

cvet_loader *cvet_loader_of(const cvet_deployment *d, const cvet_class_entry *entry)
{
    return &(entry->is_platform ? d->jdk_files : find_loader(d, entry->scope, entry->release))
                ->base;
}
