#include "loader/layout/layout.h"

#include "loader/dense_arena.h"
#include "loader/layout/search_path.h"
#include "loader/source/loose.h"
#include "parser/bytes.h"

#include <stdatomic.h>

struct cvet_class_path {
    cvet_search_path path;
    atomic_bool is_reported; /* its notes go to the first application only */
};

typedef struct {
    cvet_layout layout;
    cvet_search_path path;
    cvet_class_path *class_path; /* or NULL */
} application;

/* A zeroed block that lives in a new arena, or NULL. */
static void *start_in_arena(const cvet_scan_options *options, size_t size, cvet_arena **arena)
{
    *arena = cvet_dense_arena_create(options->allocator);
    void *block = *arena ? cvet_allocate_zeroed(*arena, 1, size) : NULL;
    if (!block)
        cvet_arena_destroy(*arena);
    return block;
}

cvet_class_path *cvet_class_path_open(const cvet_scan_options *options, unsigned jobs)
{
    return cvet_class_path_of(options, (cvet_strings){0}, options->class_path, jobs);
}

cvet_class_path *cvet_class_path_of(const cvet_scan_options *options, cvet_strings files,
                                    cvet_strings elements, unsigned jobs)
{
    cvet_arena *arena;
    cvet_class_path *class_path = start_in_arena(options, sizeof *class_path, &arena);
    if (!class_path)
        return NULL;
    cvet_search_path_start(&class_path->path, arena, options, jobs);
    class_path->path.is_shared = class_path->path.directories.is_shared = true;
    bool has_memory = true;
    for (size_t i = 0; has_memory && i < files.count; i++)
        has_memory = cvet_gather_file(&class_path->path.gathering, files.items[i]);
    for (size_t i = 0; has_memory && i < elements.count; i++)
        has_memory = cvet_gather_class_path(&class_path->path.gathering, elements.items[i]);
    if (has_memory && cvet_build_search_path(&class_path->path, NULL))
        return class_path;
    cvet_class_path_close(class_path);
    return NULL;
}

void cvet_class_path_close(cvet_class_path *class_path)
{
    if (class_path)
        cvet_search_path_end(&class_path->path);
}

static bool take_notes(cvet_search_path *path, cvet_class_path *class_path)
{
    if (!class_path || atomic_exchange(&class_path->is_reported, true))
        return true;
    for (size_t i = 0; i < class_path->path.notes.count; i++) {
        if (!CVET_APPEND(path->arena, &path->notes, class_path->path.notes.items[i]))
            return false;
    }
    return true;
}

cvet_layout *cvet_layout_open(const cvet_scan_options *options, const cvet_input *inputs,
                              size_t input_count, cvet_class_path *class_path,
                              const cvet_platform *platform, unsigned jobs)
{
    cvet_arena *arena;
    application *opened = start_in_arena(options, sizeof *opened, &arena);
    if (!opened)
        return NULL;
    cvet_search_path *path = &opened->path;
    cvet_search_path_start(path, arena, options, jobs);
    bool has_memory = take_notes(path, class_path);
    for (size_t i = 0; has_memory && i < input_count; i++)
        has_memory = cvet_gather_input(&path->gathering, &inputs[i]);
    if (!has_memory || !cvet_build_search_path(path, platform)) {
        cvet_search_path_end(path);
        return NULL;
    }
    opened->class_path = class_path;
    opened->layout = (cvet_layout){path->entries.items, path->entries.count, path->notes.items,
                                   path->notes.count, path->indexes.count};
    return &opened->layout;
}

cvet_search_path *cvet_search_path_of_layout(cvet_layout *layout)
{
    return &((application *)layout)->path;
}

cvet_search_path *cvet_search_path_of(cvet_class_path *class_path)
{
    return &class_path->path;
}

void cvet_layout_close(cvet_layout *layout)
{
    if (layout)
        cvet_search_path_end(&((application *)layout)->path);
}

/* Of a directory's copies of a class, a user means one whose path spells its name, and of those the
 * nearest to the top. */
static uint8_t demerit_of(cvet_bytes path, cvet_bytes name)
{
    enum {
        MISFILED = 128
    };
    uint8_t depth = 0;
    for (size_t i = 0; i < path.size && depth < MISFILED - 1; i++)
        depth = (uint8_t)(depth + (path.data[i] == '/'));
    if (!cvet_ends_with(path, CVET_LITERAL(".class")))
        return MISFILED | depth;
    path.size -= strlen(".class");
    bool is_filed = cvet_ends_with(path, name)
                    && (path.size == name.size || path.data[path.size - name.size - 1] == '/');
    return is_filed ? depth : MISFILED | depth;
}

/* NULL data unless a JVM would look for some class in this file. */
static cvet_bytes name_by_path(cvet_arena *arena, const cvet_class_entry *entry)
{
    cvet_bytes file = cvet_bytes_of(entry->source->path);
    if (!entry->container->is_directory || entry->is_module
        || !cvet_ends_with(file, CVET_LITERAL(".class")))
        return (cvet_bytes){0};
    file = cvet_slice(file, strlen(entry->container->path), file.size);
    cvet_take_byte(&file, '/');
    return cvet_to_modified_utf8(arena,
                                 cvet_filing_of(file, entry->container->prefixes).class_name);
}

bool cvet_layout_name_loose_class(cvet_layout *layout, cvet_class_entry *entry, cvet_bytes name)
{
    cvet_search_path *path = &((application *)layout)->path;
    if (!name.data && !(name = name_by_path(path->arena, entry)).data)
        return !path->arena->exhausted;
    entry->filed_name = name;
    entry->demerit = demerit_of(cvet_bytes_of(entry->source->path), name);
    return cvet_index_entries(path->arena, &path->indexes.items[0],
                              &(cvet_filed_entry){entry, false}, 1);
}

bool cvet_layout_find(cvet_layout *layout, const cvet_scope *scope, cvet_bytes name,
                      unsigned release, cvet_class_entry **found)
{
    application *opened = (application *)layout;
    if (!cvet_search(&opened->path, scope, name, release, found))
        return false;
    if (*found || scope->number != 0 || !opened->class_path)
        return true;
    return cvet_search(&opened->class_path->path, scope, name, release, found);
}

void cvet_locate_entry(const cvet_class_entry *entry, cvet_arena *arena, cvet_record *record)
{
    const cvet_source *source = entry->source;
    record->source = source->path;
    record->entry = cvet_is_loose_source(source)
                        ? (cvet_bytes){0}
                        : source->kind->entry_name(source, entry->entry, arena);
}
