#include "loader/layout/class_path_index.h"

#include "loader/layout/jar_facts.h"
#include "loader/layout/text.h"

static cvet_bytes read_index(cvet_arena *arena, const cvet_container *directory)
{
    cvet_reading reading = {0}; /* loose files leave nothing in it to end */
    const char *name = cvet_read_jar_facts(directory, arena, &reading).class_path_index;
    cvet_resource index =
        cvet_resource_in_directory(directory, name ? name : "BOOT-INF/classpath.idx", arena);
    return cvet_read_resource(&index, arena, &reading);
}

/* A line is like: - "BOOT-INF/lib/a.jar" */
static cvet_listed_path *file_of_line(cvet_arena *arena, const char *directory, cvet_bytes line,
                                      const cvet_name_map *by_path)
{
    cvet_take_until(&line, "\"");
    cvet_arena_mark mark = cvet_mark(arena);
    const char *name = cvet_to_utf8(arena, cvet_take_until(&line, "\""));
    cvet_listed_path *file =
        cvet_name_map_find(by_path, cvet_bytes_of(cvet_join_path(arena, directory, name)));
    cvet_rewind(arena, mark);
    return file;
}

bool cvet_apply_class_path_index(cvet_arena *arena, const cvet_container *directory,
                                 cvet_path_list *files)
{
    cvet_bytes index = read_index(arena, directory);
    if (index.size == 0)
        return !arena->exhausted;
    cvet_name_map by_path = {0};
    for (size_t i = 0; i < files->count; i++) {
        void **slot = cvet_name_map_insert(arena, &by_path, cvet_bytes_of(files->items[i].path));
        if (!slot)
            return false;
        *slot = &files->items[i];
    }
    cvet_path_list listed = {0};
    while (index.size > 0) {
        cvet_listed_path *file =
            file_of_line(arena, directory->path, cvet_take_until(&index, "\r\n"), &by_path);
        if (!file || !file->path)
            continue;
        if (!CVET_APPEND(arena, &listed, *file))
            return false;
        file->path = NULL;
    }
    size_t count = 0;
    for (size_t i = 0; i < files->count; i++)
        if (files->items[i].path)
            files->items[count++] = files->items[i];
    for (size_t i = 0; i < listed.count; i++)
        files->items[count++] = listed.items[i];
    return !arena->exhausted;
}
