#include "loader/runtime/sources.h"

#include "loader/layout/resources.h"
#include "parser/bytes.h"

struct cvet_request {
    cvet_arena *arena;
    uint64_t limit;
    cvet_own_file file;
};

static cvet_search_path *open_as_inputs(cvet_arena *arena, const cvet_scan_options *options,
                                        cvet_strings jars)
{
    cvet_input *inputs = CVET_NEW(arena, cvet_input, jars.count);
    for (size_t i = 0; inputs && i < jars.count; i++)
        inputs[i] = (cvet_input){.path = jars.items[i]};
    cvet_layout *layout =
        inputs ? cvet_layout_open(options, inputs, jars.count, NULL, NULL, 1) : NULL;
    return layout ? cvet_search_path_of_layout(layout) : NULL;
}

static cvet_search_path *open_as_class_path(const cvet_scan_options *options, cvet_strings files,
                                            cvet_strings elements)
{
    cvet_class_path *class_path = cvet_class_path_of(options, files, elements, 1);
    return class_path ? cvet_search_path_of(class_path) : NULL;
}

static bool check_opened(cvet_call *call, const cvet_search_path *opened)
{
    for (size_t i = 0; i < opened->notes.count; i++) {
        const cvet_record *note = &opened->notes.items[i].record;
        if (note->status != CVET_OK)
            return cvet_fail_for_path(call, note->status, note->source,
                                      note->failure ? note->failure : note->findings->message);
    }
    /* The loose classes of any other input have no names until they have all been read. */
    for (size_t i = 0; i < opened->gathering.files.count; i++) {
        const cvet_container *file = opened->gathering.files.items[i];
        if (file->role == CVET_ROLE_NAMED && (!file->archive || file->image))
            return cvet_fail_for_path(call, CVET_BAD_ARGUMENT, file->path,
                                      "search_nested needs a jar");
    }
    return true;
}

bool cvet_open_paths(cvet_call *call, cvet_loader_state *loader, const cvet_loader_options *own,
                     cvet_strings elements)
{
    if (own->paths.count + elements.count == 0)
        return true;
    const cvet_settings *settings = call->worker.settings;
    cvet_scan_options options = {.ignore_manifest_class_path = own->ignore_manifest_class_path,
                                 .limits = settings->parsing.limits,
                                 .allocator = settings->allocator};
    loader->paths = own->search_nested ? open_as_inputs(call->arena, &options, own->paths)
                                       : open_as_class_path(&options, own->paths, elements);
    return loader->paths && check_opened(call, loader->paths);
}

bool cvet_keep_files(cvet_call *call, cvet_loader_state *loader, const cvet_memory_file *files,
                     size_t count)
{
    cvet_arena *arena = loader->arena;
    for (size_t i = 0; i < count; i++) {
        if (!files[i].path)
            return cvet_give_up(call, CVET_BAD_ARGUMENT, "file %zu has no path", i);
        cvet_bytes content = files[i].content;
        content.data = cvet_copy(arena, content.data, content.size, 1);
        void **slot = cvet_name_map_insert(arena, &loader->files,
                                           cvet_bytes_of(cvet_format(arena, "%s", files[i].path)));
        if (slot && !*slot)
            *slot = cvet_copy(arena, &content, 1, sizeof content);
    }
    return !arena->exhausted;
}

static bool read_origin(cvet_call *call, cvet_origin origin, cvet_bytes class_name,
                        cvet_arena *arena, cvet_own_file *file)
{
    cvet_report report = {.arena = arena};
    cvet_reading *reading = &call->worker.reading;
    cvet_bytes content = {0};
    reading->report = &report;
    cvet_status status =
        origin.package ? cvet_platform_read(call->runtime->settings.platform, origin.package,
                                            class_name, reading, &content)
                       : origin.source->kind->read(origin.source, origin.entry, reading, &content);
    reading->report = NULL;
    if (arena->exhausted || status == CVET_NO_MEMORY)
        return false;
    if (status == CVET_INCOMPLETE)
        return true;
    const char *source =
        origin.package
            ? cvet_format(arena, "jrt:/%s", cvet_spell(arena, origin.package->module->name))
            : origin.source->path;
    if (status == CVET_UNREADABLE)
        return cvet_fail_for_path(call, status, source, reading->failure);
    *file = (cvet_own_file){source, status, report.first, content, origin};
    return !arena->exhausted;
}

static bool read_from_jdk(cvet_call *call, cvet_bytes name, cvet_arena *arena, cvet_own_file *file)
{
    cvet_origin origin = {
        .package = cvet_platform_package(call->runtime->settings.platform, cvet_package_of(name))};
    return !origin.package || read_origin(call, origin, name, arena, file);
}

void cvet_request_answer(cvet_request *request, cvet_bytes content, const char *source)
{
    cvet_report report = {.arena = request->arena};
    cvet_own_file *file = &request->file;
    *file =
        (cvet_own_file){.source = cvet_format(report.arena, "%s", source ? source : "callback")};
    if (content.size > request->limit) {
        file->status = CVET_REFUSED;
        file->findings =
            cvet_report_limit(&report, "the file", CVET_LIMIT_class_bytes, request->limit);
    } else {
        file->content.data = cvet_copy(report.arena, content.data, content.size, 1);
        file->content.size = content.size;
    }
}

static cvet_request new_request(const cvet_call *call, cvet_arena *arena)
{
    return (cvet_request){arena, .limit = call->worker.settings->parsing.limits.class_bytes};
}

static cvet_own_file read_from_memory(const cvet_call *call, const cvet_loader_state *loader,
                                      const char *path, cvet_arena *arena)
{
    cvet_request request = new_request(call, arena);
    const cvet_bytes *content = cvet_name_map_find(&loader->files, cvet_bytes_of(path));
    if (content)
        cvet_request_answer(&request, *content, "memory");
    return request.file;
}

static cvet_own_file ask_host(const cvet_call *call, const cvet_loader_state *loader,
                              const char *path, cvet_arena *arena)
{
    cvet_request request = new_request(call, arena);
    if (loader->find && !arena->exhausted)
        loader->find(loader->context, path, &request);
    return request.file;
}

bool cvet_read_own_class(cvet_call *call, cvet_loader_state *loader, cvet_bytes name,
                         cvet_arena *arena, cvet_own_file *file)
{
    *file = (cvet_own_file){0};
    if (&loader->base == call->runtime->jdk)
        return read_from_jdk(call, name, arena, file);
    cvet_class_entry *entry = NULL;
    if (loader->paths
        && !cvet_search(loader->paths, &cvet_application_scope, name, call->runtime->release,
                        &entry))
        return false;
    if (entry)
        return read_origin(call, (cvet_origin){entry->source, NULL, entry->entry, entry->release},
                           name, arena, file);
    if (loader->files.count == 0 && !loader->find)
        return true;
    const char *stem = cvet_to_utf8(arena, name);
    const char *path = cvet_format(arena, "%s.class", stem);
    *file = read_from_memory(call, loader, path, arena);
    /* A class file chooses the name, and a callback may well hand it to the file system. */
    if (!file->source && cvet_stays_below_root(stem))
        *file = ask_host(call, loader, path, arena);
    return !arena->exhausted;
}

static bool add_if_found(cvet_arena *arena, cvet_own_files *files, cvet_own_file file)
{
    return !arena->exhausted && (!file.source || CVET_APPEND(arena, files, file));
}

bool cvet_read_own_resources(cvet_call *call, cvet_loader_state *loader, const char *path,
                             size_t most, cvet_arena *arena, cvet_own_files *files)
{
    cvet_bytes name = cvet_bytes_of(path);
    cvet_own_file file = {0};
    if (&loader->base == call->runtime->jdk) {
        if (cvet_platform_is_outline(call->runtime->settings.platform)
            || !cvet_ends_with(name, CVET_LITERAL(".class")))
            return true;
        name.size -= strlen(".class");
        return read_from_jdk(call, name, arena, &file) && add_if_found(arena, files, file);
    }
    cvet_resource_list copies = {0};
    if (loader->paths
        && !cvet_find_resources(loader->paths, name, call->runtime->release, call->arena, &copies))
        return false;
    for (size_t i = 0; i < copies.count && files->count < most; i++) {
        cvet_origin origin = {.source = copies.items[i].source, .entry = copies.items[i].entry};
        if (!read_origin(call, origin, name, arena, &file) || !add_if_found(arena, files, file))
            return false;
    }
    return (files->count == most
            || add_if_found(arena, files, read_from_memory(call, loader, path, arena)))
           && (files->count == most
               || add_if_found(arena, files, ask_host(call, loader, path, arena)));
}
