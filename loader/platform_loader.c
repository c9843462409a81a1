#include "loader/platform_loader.h"

#include "parser/bytes.h"

static bool fetch(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                  cvet_outline **outline)
{
    cvet_origin origin = {.package = cvet_platform_package(
                              worker->settings->platform, cvet_package_of(cvet_symbol_text(name)))};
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
    cvet_heap *heap = cvet_heap_create(allocator, 0);
    cvet_loader *loader =
        heap ? cvet_heap_copy(heap, &(cvet_loader){.fetch = fetch, .heap = heap, .name = "JDK"},
                              sizeof *loader)
             : NULL;
    if (!loader)
        cvet_heap_destroy(heap);
    return loader;
}
