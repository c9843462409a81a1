#include "loader/platform_loader.h"

#include "parser/bytes.h"

static const cvet_package *package_of(const cvet_worker *worker, const cvet_symbol *name)
{
    return cvet_platform_package(worker->settings->platform,
                                 cvet_package_of(cvet_symbol_text(name)));
}

static bool fetch(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                  cvet_outline **outline)
{
    cvet_origin origin = {.package = package_of(worker, name)};
    *outline = NULL;
    if (!origin.package)
        return true;
    cvet_outline *read = cvet_read_outline(worker, loader->heap, origin, cvet_symbol_text(name),
                                           CVET_OUTLINE_TRUSTED);
    if (read && read->status != CVET_INCOMPLETE)
        *outline = read;
    return read;
}

cvet_loader *cvet_platform_loader_create(const cvet_allocator *allocator)
{
    static const cvet_loader_kind kind = {fetch, cvet_look_in};
    cvet_heap *heap = cvet_heap_create(allocator, 0);
    cvet_loader *loader =
        heap ? cvet_heap_copy(heap, &(cvet_loader){&kind, heap, NULL}, sizeof *loader) : NULL;
    if (!loader)
        cvet_heap_destroy(heap);
    return loader;
}

bool cvet_look_in_platform(cvet_loader *platform, cvet_worker *worker, cvet_symbol *name,
                           cvet_location *location, bool *is_final)
{
    const cvet_package *package = package_of(worker, name);
    *is_final = false;
    if (!package || !package->module->is_resolved)
        return true;
    if (!cvet_look_in(platform, worker, name, location))
        return false;
    *is_final = location->loader || package->is_exclusive;
    return true;
}
