#include "loader/scan/application.h"

#include <string.h>

typedef struct scope_loader {
    cvet_loader base;
    cvet_application *application;
    const cvet_scope *scope;
    unsigned release;
    struct scope_loader *next_release; /* of the same scope */
} scope_loader;

struct cvet_application {
    const cvet_settings *settings;
    cvet_layout *layout;
    cvet_loader *platform;
    unsigned release;
    /* Holds the inputs' outlines. It is also the heap of the loader that most of them belong to, so
     * their names need no second look-up. */
    cvet_heap *heap;
    bool is_heap_taken;
    scope_loader **loaders_of; /* by the number of the scope */
    scope_loader *jdk_loader;  /* for inputs that are the JDK's own files */
};

static cvet_origin origin_of(const cvet_class_entry *entry)
{
    return (cvet_origin){.source = entry->source, .entry = entry->entry, .release = entry->release};
}

static bool fetch(cvet_loader *base, cvet_worker *worker, cvet_symbol *name, cvet_outline **outline)
{
    scope_loader *loader = (scope_loader *)base;
    cvet_application *application = loader->application;
    cvet_class_entry *entry;
    *outline = NULL;
    if (!cvet_layout_find(application->layout, loader->scope, cvet_symbol_text(name),
                          loader->release, &entry))
        return false;
    if (!entry || entry->is_module || (!base->domain && !entry->is_platform))
        return true;
    if ((*outline = entry->outline))
        return true;
    /* The class path outlives the application, as the platform does. */
    cvet_heap *heap = entry->is_shared ? application->platform->heap : application->heap;
    cvet_outline *read =
        cvet_read_outline(worker, heap, origin_of(entry), (cvet_bytes){0}, CVET_OUTLINE_FORMAT);
    return read && (*outline = CVET_PUBLISH(&entry->outline, read));
}

cvet_application *cvet_application_create(const cvet_settings *settings, cvet_layout *layout,
                                          cvet_loader *platform, unsigned release)
{
    cvet_heap *heap = cvet_heap_create(settings->allocator, layout->entry_count * 9 / 8);
    size_t size = layout->scope_count * sizeof(scope_loader *);
    scope_loader **loaders = heap ? cvet_heap_allocate(heap, size) : NULL;
    cvet_application draft = {settings, layout, platform, release, heap, .loaders_of = loaders};
    cvet_application *application = loaders ? cvet_heap_copy(heap, &draft, sizeof draft) : NULL;
    if (application)
        memset(loaders, 0, size);
    else
        cvet_heap_destroy(heap);
    return application;
}

static void destroy_loaders(const cvet_application *application, const scope_loader *loader)
{
    for (; loader; loader = loader->next_release)
        if (loader->base.heap != application->heap)
            cvet_heap_destroy(loader->base.heap);
}

void cvet_application_destroy(cvet_application *application)
{
    if (!application)
        return;
    for (size_t i = 0; i < application->layout->scope_count; i++)
        destroy_loaders(application, application->loaders_of[i]);
    destroy_loaders(application, application->jdk_loader);
    cvet_heap_destroy(application->heap);
}

bool cvet_read_entry(cvet_application *application, cvet_worker *worker, cvet_class_entry *entry)
{
    cvet_outline *outline =
        cvet_read_outline(worker, application->heap, origin_of(entry), (cvet_bytes){0},
                          entry->is_module ? CVET_OUTLINE_MODULE : CVET_OUTLINE_CODE);
    atomic_store_explicit(&entry->outline, outline, memory_order_relaxed);
    return outline;
}

static unsigned release_of(const cvet_application *application, const cvet_class_entry *entry)
{
    return entry->release ? entry->release : application->release;
}

static scope_loader *find_loader(const cvet_application *application, const cvet_scope *scope,
                                 unsigned release)
{
    scope_loader *loader = application->loaders_of[scope->number];
    while (loader && loader->release != release)
        loader = loader->next_release;
    return loader;
}

/* All the application's classes share their run-time packages, wherever they are nested. */
static scope_loader *add_loader(cvet_application *application, const cvet_scope *scope,
                                unsigned release, scope_loader **list)
{
    bool is_jdk = list == &application->jdk_loader;
    bool takes_heap = !application->is_heap_taken && release == application->release;
    scope_loader *loader = cvet_heap_allocate(application->heap, sizeof *loader);
    if (!loader)
        return NULL;
    cvet_heap *heap =
        takes_heap ? application->heap : cvet_heap_create(application->settings->allocator, 0);
    if (!heap)
        return NULL;
    application->is_heap_taken |= takes_heap;
    cvet_loader base = {fetch, heap, .name = "application", .jdk = application->platform};
    if (is_jdk) {
        base.delegation.order = CVET_CHILD_FIRST;
        base.parent = application->platform;
    } else {
        base.domain = application;
        base.delegation.order = scope->outer ? CVET_JDK_THEN_CHILD : CVET_PARENT_FIRST;
        base.is_built_in = !scope->outer;
    }
    *loader = (scope_loader){base, application, scope, release, *list};
    return *list = loader;
}

static bool add_loaders_for(cvet_application *application, const cvet_class_entry *entry)
{
    if (entry->is_platform)
        return application->jdk_loader
               || add_loader(application, entry->scope, application->release,
                             &application->jdk_loader);
    unsigned release = release_of(application, entry);
    scope_loader *inner = NULL;
    for (const cvet_scope *scope = entry->scope; scope; scope = scope->outer) {
        scope_loader *known = find_loader(application, scope, release);
        scope_loader *loader = known ? known
                                     : add_loader(application, scope, release,
                                                  &application->loaders_of[scope->number]);
        if (inner && loader)
            inner->base.parent = &loader->base;
        if (known || !loader)
            return loader;
        inner = loader;
    }
    return true;
}

bool cvet_start_loading(cvet_application *application)
{
    cvet_layout *layout = application->layout;
    for (size_t i = 0; i < layout->entry_count; i++) {
        cvet_class_entry *entry = &layout->entries[i];
        if (!add_loaders_for(application, entry))
            return false;
        const cvet_symbol *name = entry->is_loose ? entry->outline->name : NULL;
        if (name && !cvet_layout_name_loose_class(layout, entry, cvet_symbol_text(name)))
            return false;
    }
    return true;
}

cvet_loader *cvet_loader_of(cvet_application *application, const cvet_class_entry *entry)
{
    return entry->is_platform
               ? &application->jdk_loader->base
               : &find_loader(application, entry->scope, release_of(application, entry))->base;
}
