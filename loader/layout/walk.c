#include "loader/layout/walk.h"

#include "loader/layout/filing.h"
#include "parser/bytes.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>

void **cvet_insert_identity(cvet_arena *arena, cvet_name_map *map, cvet_file_identity identity)
{
    const uint8_t *key = cvet_copy(arena, &identity, 1, sizeof identity);
    return key ? cvet_name_map_insert(arena, map, (cvet_bytes){key, sizeof identity}) : NULL;
}

void *cvet_find_identity(const cvet_name_map *map, cvet_file_identity identity)
{
    return cvet_name_map_find(map, (cvet_bytes){(const uint8_t *)&identity, sizeof identity});
}

const char *cvet_join_path(cvet_arena *arena, const char *directory, const char *name)
{
    bool is_joined = !*directory || cvet_ends_with(cvet_bytes_of(directory), CVET_LITERAL("/"));
    return cvet_format(arena, "%s%s%s", directory, is_joined ? "" : "/", name);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(((const cvet_listed_path *)a)->path, ((const cvet_listed_path *)b)->path);
}

/* Spring Boot loads every file of its lib directory. */
static bool is_class_or_archive(const char *directory, cvet_bytes name)
{
    return cvet_is_class_entry(name) || cvet_archive_hint_of(name) != CVET_NO_ARCHIVE
           || cvet_ends_with(cvet_bytes_of(directory), CVET_LITERAL("BOOT-INF/lib"));
}

static bool is_other_file(const char *directory, cvet_bytes name)
{
    return !is_class_or_archive(directory, name);
}

static bool is_wildcard_jar(const char *directory, cvet_bytes name)
{
    (void)directory;
    return cvet_ends_with(name, CVET_LITERAL(".jar")) || cvet_ends_with(name, CVET_LITERAL(".JAR"));
}

typedef bool name_filter(const char *directory, cvet_bytes name);

static bool list_item(cvet_arena *arena, const char *directory, const struct dirent *item,
                      name_filter *is_wanted, cvet_path_list *out)
{
    bool may_be_directory =
        item->d_type == DT_DIR || item->d_type == DT_LNK || item->d_type == DT_UNKNOWN;
    bool is_wanted_file = is_wanted(directory, cvet_bytes_of(item->d_name));
    if ((!may_be_directory && !is_wanted_file) || strcmp(item->d_name, ".") == 0
        || strcmp(item->d_name, "..") == 0)
        return true;
    cvet_listed_path listed = {cvet_join_path(arena, directory, item->d_name),
                               item->d_type == DT_DIR, 0};
    if (may_be_directory && !listed.is_directory) {
        struct stat facts;
        if (stat(listed.path, &facts) == 0)
            listed.is_directory = S_ISDIR(facts.st_mode);
        else if (errno != ENOENT && errno != ELOOP && errno != ENOTDIR)
            listed.error = errno;
    }
    if (!listed.is_directory && !is_wanted_file && !listed.error)
        return true;
    return CVET_APPEND(arena, out, listed);
}

/* Appends the subdirectories and the wanted files, sorted, or else the directory with its error. */
static bool list_directory(cvet_arena *arena, const char *path, name_filter *is_wanted,
                           cvet_path_list *out)
{
    size_t first = out->count;
    DIR *directory = opendir(*path ? path : ".");
    int error = errno;
    if (directory) {
        const struct dirent *item;
        do {
            errno = 0;
            item = readdir(directory);
            error = errno;
        } while (item && list_item(arena, path, item, is_wanted, out));
        closedir(directory);
    }
    if (out->count > first)
        qsort(out->items + first, out->count - first, sizeof *out->items, compare_paths);
    arena->exhausted |= error == ENOMEM;
    return !arena->exhausted
           && (!error || CVET_APPEND(arena, out, (cvet_listed_path){path, false, error}));
}

bool cvet_list_jars(cvet_arena *arena, const char *directory, cvet_path_list *out)
{
    return list_directory(arena, directory, is_wildcard_jar, out);
}

static void reverse_from(cvet_path_list *list, size_t first)
{
    for (size_t last = list->count; first + 1 < last; first++, last--) {
        cvet_listed_path swapped = list->items[first];
        list->items[first] = list->items[last - 1];
        list->items[last - 1] = swapped;
    }
}

static bool enter(cvet_arena *arena, const char *path, cvet_name_map *walked,
                  name_filter *is_wanted, cvet_path_list *pending)
{
    struct stat facts;
    if (stat(path, &facts) != 0) {
        cvet_listed_path failed = {path, false, errno};
        return CVET_APPEND(arena, pending, failed);
    }
    void **known = cvet_insert_identity(arena, walked, cvet_identity_of(&facts));
    if (!known || *known)
        return known;
    *known = (void *)path;
    size_t first = pending->count;
    bool is_listed = list_directory(arena, path, is_wanted, pending);
    reverse_from(pending, first);
    return is_listed;
}

static bool walk(cvet_arena *arena, const char *root, cvet_name_map *walked, name_filter *is_wanted,
                 cvet_path_list *out)
{
    cvet_path_list pending = {0};
    bool has_memory = enter(arena, root, walked, is_wanted, &pending);
    while (has_memory && pending.count > 0) {
        cvet_listed_path next = pending.items[--pending.count];
        has_memory = next.is_directory ? enter(arena, next.path, walked, is_wanted, &pending)
                                       : CVET_APPEND(arena, out, next);
    }
    return has_memory;
}

bool cvet_walk(cvet_arena *arena, const char *root, cvet_name_map *walked, cvet_path_list *out)
{
    return walk(arena, root, walked, is_class_or_archive, out);
}

bool cvet_walk_others(cvet_arena *arena, const char *root, cvet_name_map *walked,
                      cvet_path_list *out)
{
    return walk(arena, root, walked, is_other_file, out);
}
