#include "loader/layout/resources.h"

#include "loader/layout/text.h"
#include "loader/layout/walk.h"
#include "loader/source/loose.h"

#include <stdlib.h>

typedef struct filed_resource {
    const cvet_container *container;
    uint32_t entry;
    struct filed_resource *next; /* with the same name */
} filed_resource;

static const char *const prefixes[] = {"", "BOOT-INF/classes/", "WEB-INF/classes/"};

/* As the name index chooses. */
static int compare_copies(const void *left, const void *right)
{
    const cvet_resource *a = left;
    const cvet_resource *b = right;
    if (a->rank != b->rank)
        return a->rank < b->rank ? -1 : 1;
    if (a->release != b->release)
        return a->release > b->release ? -1 : 1;
    int demerit = a->class_entry ? a->class_entry->demerit : 0;
    if (b->class_entry && demerit != b->class_entry->demerit)
        return demerit - b->class_entry->demerit;
    if (a->source != b->source)
        return (a->class_entry > b->class_entry) - (a->class_entry < b->class_entry);
    bool last_wins = a->source == a->container->archive && demerit == 0;
    return (a->entry > b->entry) == last_wins ? -1 : 1;
}

/* Sorts those from `first` on, and keeps only the one that each source would give. */
static void put_in_order(cvet_resource_list *list, size_t first)
{
    if (list->count < first + 2)
        return;
    qsort(list->items + first, list->count - first, sizeof *list->items, compare_copies);
    size_t kept = first;
    for (size_t i = first + 1; i < list->count; i++)
        if (list->items[i].source != list->items[kept].source
            || list->items[i].rank != list->items[kept].rank)
            list->items[++kept] = list->items[i];
    list->count = kept + 1;
}

static bool append_class(cvet_arena *arena, cvet_resource_list *out, cvet_class_entry *entry)
{
    return CVET_APPEND(arena, out,
                       (cvet_resource){entry->container, entry->source, entry->entry,
                                       entry->release, entry->rank, entry});
}

bool cvet_find_class_copies(cvet_search_path *path, const cvet_scope *scope, cvet_bytes name,
                            unsigned release, cvet_arena *arena, cvet_resource_list *out)
{
    size_t first = out->count;
    cvet_class_entry *start = cvet_index_find(&path->indexes.items[scope->number], name, release);
    for (cvet_class_entry *copy = start; copy;
         copy = copy->next_copy == start ? NULL : copy->next_copy)
        if (copy->release <= cvet_highest_version(release) && !append_class(arena, out, copy))
            return false;
    cvet_class_entry *probed = NULL;
    if (scope->number == 0 && path->directories.roots.count > 0
        && !cvet_probe_directories(&path->directories, name, &probed))
        return false;
    for (; probed; probed = probed->next_choice)
        if (!append_class(arena, out, probed))
            return false;
    put_in_order(out, first);
    return true;
}

static bool index_archive(cvet_search_path *path, const cvet_container *container)
{
    const cvet_source *archive = container->archive;
    for (uint32_t i = 0; i < archive->entry_count; i++) {
        cvet_bytes name = archive->kind->entry_name(archive, i, path->arena);
        if (cvet_is_class_entry(name))
            continue;
        void **slot = cvet_name_map_insert(path->arena, &path->resources, name);
        if (!slot)
            return false;
        filed_resource filed = {container, i, *slot};
        if (!(*slot = cvet_copy(path->arena, &filed, 1, sizeof filed)))
            return false;
    }
    return true;
}

static bool index_resources(cvet_search_path *path)
{
    pthread_mutex_lock(&path->directories.lock);
    const cvet_container_list *roots = &path->gathering.roots;
    for (size_t i = 0; !path->has_resources && i < roots->count; i++)
        if (roots->items[i]->archive && roots->items[i]->scope->number == 0
            && !index_archive(path, roots->items[i]))
            break;
    bool has_memory = !path->arena->exhausted;
    if (!path->has_resources && !(path->has_resources = has_memory))
        path->resources = (cvet_name_map){0};
    path->arena->exhausted = false;
    pthread_mutex_unlock(&path->directories.lock);
    return has_memory;
}

static bool find_in_archives(const cvet_search_path *path, const char *prefix, unsigned version,
                             const char *name, cvet_arena *arena, cvet_resource_list *out)
{
    const char *whole = version
                            ? cvet_format(arena, "%sMETA-INF/versions/%u/%s", prefix, version, name)
                            : cvet_format(arena, "%s%s", prefix, name);
    for (const filed_resource *filed = cvet_name_map_find(&path->resources, cvet_bytes_of(whole));
         filed; filed = filed->next) {
        const cvet_container *container = filed->container;
        if ((*prefix && container->prefixes == CVET_ROOT_ONLY)
            || (version && !container->is_multi_release))
            continue;
        if (!CVET_APPEND(arena, out,
                         (cvet_resource){container, container->archive, filed->entry, version,
                                         cvet_rank_in(container, *prefix), NULL}))
            return false;
    }
    return true;
}

static bool find_in_directories(const cvet_search_path *path, const char *prefix, const char *name,
                                cvet_arena *arena, cvet_resource_list *out)
{
    const char *whole = cvet_format(arena, "%s%s", prefix, name);
    for (size_t i = 0; i < path->gathering.roots.count; i++) {
        const cvet_container *root = path->gathering.roots.items[i];
        if (!root->is_directory || (*prefix && root->role == CVET_ROLE_CONSULTED))
            continue;
        cvet_resource found = cvet_resource_in_directory(root, whole, arena);
        found.rank = cvet_entry_rank(root->rank, *prefix);
        if (found.source && !CVET_APPEND(arena, out, found))
            return false;
    }
    return true;
}

bool cvet_find_resources(cvet_search_path *path, cvet_bytes name, unsigned release,
                         cvet_arena *arena, cvet_resource_list *out)
{
    if (cvet_ends_with(name, CVET_LITERAL(".class"))) {
        name.size -= strlen(".class");
        return cvet_find_class_copies(path, &cvet_application_scope, name, release, arena, out);
    }
    size_t first = out->count;
    const char *text = cvet_to_utf8(arena, name);
    unsigned highest =
        cvet_starts_with(name, CVET_LITERAL("META-INF/")) ? 0 : cvet_highest_version(release);
    bool has_memory = index_resources(path);
    for (size_t i = 0; has_memory && i < CVET_COUNT_OF(prefixes); i++) {
        has_memory = find_in_directories(path, prefixes[i], text, arena, out)
                     && find_in_archives(path, prefixes[i], 0, text, arena, out);
        for (unsigned n = CVET_FIRST_VERSIONED_RELEASE; has_memory && n <= highest; n++)
            has_memory = find_in_archives(path, prefixes[i], n, text, arena, out);
    }
    put_in_order(out, first);
    return has_memory && !arena->exhausted;
}

static bool leaves_directory(cvet_bytes name)
{
    if (cvet_starts_with(name, CVET_LITERAL("/")))
        return true;
    while (name.size > 0)
        if (cvet_equal(cvet_take_until(&name, "/"), CVET_LITERAL("..")))
            return true;
    return false;
}

cvet_resource cvet_resource_in_directory(const cvet_container *directory, const char *name,
                                         cvet_arena *arena)
{
    cvet_resource resource = {.container = directory};
    cvet_arena_mark mark = cvet_mark(arena);
    const char *path = cvet_join_path(arena, directory->path, name);
    struct stat facts;
    if (leaves_directory(cvet_bytes_of(name)) || stat(path, &facts) != 0
        || !S_ISREG(facts.st_mode)) {
        cvet_rewind(arena, mark);
        return resource;
    }
    cvet_file file = cvet_closed_file(path, &facts);
    cvet_limits limits = cvet_limits_or_default(
        directory->owner ? &directory->owner->gathering.opening.limits : NULL);
    resource.source = cvet_loose_open(arena, &file, path, &limits);
    return resource;
}

cvet_bytes cvet_read_resource(const cvet_resource *resource, cvet_arena *arena,
                              cvet_reading *reading)
{
    cvet_source *source = resource->source;
    cvet_report *outer = reading->report;
    cvet_report report = {.arena = arena};
    cvet_bytes bytes = {0};
    reading->report = &report;
    bool is_read =
        source && source->kind->read(source, resource->entry, reading, &bytes) == CVET_OK;
    reading->report = outer;
    return is_read ? bytes : (cvet_bytes){0};
}
