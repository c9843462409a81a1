#include "loader/layout/search_path.h"

#include "loader/platform/platform.h"
#include "loader/source/archive.h"
#include "parser/bytes.h"

const cvet_scope cvet_application_scope = {NULL, 0};

void cvet_search_path_start(cvet_search_path *path, cvet_arena *arena,
                            const cvet_scan_options *options, unsigned jobs)
{
    *path = (cvet_search_path){.arena = arena};
    cvet_gathering_start(&path->gathering, arena, options, jobs);
    cvet_directories_start(&path->directories, arena, &path->gathering.opening.limits);
}

void cvet_search_path_end(cvet_search_path *path)
{
    cvet_directories_end(&path->directories);
    cvet_gathering_end(&path->gathering);
    cvet_arena_destroy(path->arena);
}

static bool add_note(cvet_search_path *path, cvet_record record)
{
    return CVET_APPEND(path->arena, &path->notes, (cvet_layout_note){path->entries.count, record});
}

/* Of what is only consulted, we report just what makes our answers differ from a JVM's. */
static bool note_container(cvet_search_path *path, const cvet_container *container)
{
    cvet_record record = {.status = container->status, .source = container->path};
    if (container->failure) {
        record.kind = CVET_RECORD_FAILURE;
        record.failure = container->failure;
        return add_note(path, record);
    }
    if (!container->findings
        || (container->role == CVET_ROLE_CONSULTED && container->status != CVET_REFUSED))
        return true;
    record.kind = CVET_RECORD_ARCHIVE;
    record.findings = container->findings;
    return add_note(path, record);
}

/* The listing of one container's entries. */
typedef struct {
    cvet_search_path *path;
    const cvet_container *container;
    bool is_platform;
    bool has_refused;  /* an entry, for its release */
    uint32_t ranks[2]; /* of entries without a prefix, and with one */
    size_t unfiled_count;
    cvet_filed_entry *unfiled;
} listing;

static bool refuse_release(listing *work)
{
    if (work->has_refused)
        return true;
    work->has_refused = true;
    cvet_report report = {.arena = work->path->arena};
    cvet_report_limit(&report, "the application", CVET_LIMIT_releases,
                      work->path->gathering.opening.limits.releases);
    return add_note(work->path, (cvet_record){.kind = CVET_RECORD_ARCHIVE,
                                              .status = CVET_REFUSED,
                                              .source = work->container->path,
                                              .findings = report.first});
}

static bool admits_release(cvet_search_path *path, uint32_t release)
{
    cvet_bytes key = {(const uint8_t *)&release, sizeof release};
    if (release == 0 || cvet_name_map_find(&path->releases, key))
        return true;
    if (path->releases.count == path->gathering.opening.limits.releases)
        return false;
    key.data = cvet_copy(path->arena, key.data, key.size, 1);
    void **known = key.data ? cvet_name_map_insert(path->arena, &path->releases, key) : NULL;
    if (known)
        *known = path;
    return true;
}

static cvet_class_entry *new_entry(const listing *work, cvet_source *source, bool is_verified)
{
    cvet_search_path *path = work->path;
    cvet_class_entry *entry = is_verified ? &path->entries.items[path->entries.count++]
                                          : CVET_NEW(path->arena, cvet_class_entry, 1);
    if (entry)
        *entry = (cvet_class_entry){.source = source,
                                    .scope = work->container->scope,
                                    .container = work->container,
                                    .is_platform = work->is_platform,
                                    .is_shared = path->is_shared};
    return entry;
}

/* The loose classes of a directory share its rank, and so come before its archives. */
static bool list_loose(listing *work)
{
    const cvet_container *container = work->container;
    cvet_bytes path = cvet_bytes_of(container->path);
    uint32_t release = cvet_release_in_path(path);
    if (!admits_release(work->path, release))
        return refuse_release(work);
    cvet_class_entry *entry = new_entry(work, container->loose, true);
    entry->release = release;
    entry->is_loose = true;
    entry->is_module =
        cvet_ends_with(path, CVET_LITERAL(".class"))
        && cvet_is_module_descriptor(cvet_filing_of(path, CVET_ROOT_ONLY).class_name);
    entry->container = container->parent ? container->parent : container;
    entry->rank = cvet_entry_rank(entry->container->rank, false);
    return true;
}

static bool file_entries(listing *work)
{
    cvet_search_path *path = work->path;
    size_t count = work->unfiled_count;
    work->unfiled_count = 0;
    return cvet_index_entries(path->arena, &path->indexes.items[work->container->scope->number],
                              work->unfiled, count);
}

static bool list_entry(listing *work, cvet_source *source, size_t number, cvet_bytes name)
{
    const cvet_container *container = work->container;
    cvet_search_path *path = work->path;
    bool is_image = source == container->image;
    cvet_filing filing = cvet_filing_of(name, is_image ? CVET_MODULE_PREFIX : container->prefixes);
    if (!admits_release(path, filing.release))
        return refuse_release(work);
    /* An empty "A.class/" is a directory, though it still hides later copies of A from a JVM. */
    bool is_directory =
        filing.has_slash && (is_image || cvet_archive_extent(source, number).size == 0);
    cvet_class_entry *entry =
        new_entry(work, source, container->role != CVET_ROLE_CONSULTED && !is_directory);
    if (!entry)
        return false;
    entry->filed_name = cvet_to_modified_utf8(path->arena, filing.class_name);
    entry->entry = (uint32_t)number;
    entry->release = filing.release;
    entry->is_module = cvet_is_module_descriptor(filing.class_name);
    entry->demerit = filing.has_slash;
    entry->rank = work->ranks[filing.is_prefixed];
    if (!entry->filed_name.data || (filing.release && !container->is_multi_release))
        return entry->filed_name.data;
    work->unfiled[work->unfiled_count++] =
        (cvet_filed_entry){entry, !filing.has_slash && !is_image};
    return work->unfiled_count < CVET_MOST_FILED_AT_ONCE || file_entries(work);
}

static bool list_source(listing *work, cvet_source *source)
{
    for (size_t i = 0; source && i < source->entry_count; i++) {
        cvet_bytes name = source->kind->entry_name(source, i, work->path->arena);
        if (!name.data || (cvet_is_class_entry(name) && !list_entry(work, source, i, name)))
            return false;
    }
    return true;
}

static bool list_container(cvet_search_path *path, const cvet_container *container,
                           const cvet_platform *platform)
{
    bool is_own_file = container->role != CVET_ROLE_NESTED && !container->file.memory;
    cvet_filed_entry unfiled[CVET_MOST_FILED_AT_ONCE];
    listing work = {
        .ranks = {cvet_rank_in(container, false), cvet_rank_in(container, true)},
        .unfiled = unfiled,
        .path = path,
        .container = container,
        .is_platform = platform && is_own_file && (container->archive || container->image)
                       && cvet_platform_owns_file(platform, container->path),
    };
    return note_container(path, container) && (!container->loose || list_loose(&work))
           && list_source(&work, container->image) && list_source(&work, container->archive)
           && file_entries(&work);
}

static bool give_scope(cvet_search_path *path, cvet_container *container)
{
    container->owner = path;
    container->scope =
        container->role == CVET_ROLE_NESTED ? container->parent->scope : &cvet_application_scope;
    if (!container->is_apart || !container->archive)
        return true;
    cvet_scope own = {container->scope, path->indexes.count};
    container->scope = cvet_copy(path->arena, &own, 1, sizeof own);
    return container->scope && CVET_APPEND(path->arena, &path->indexes, (cvet_name_index){0});
}

/* Gives out the scopes, and makes all room at once. */
static bool prepare(cvet_search_path *path)
{
    cvet_arena *arena = path->arena;
    if (!CVET_APPEND(arena, &path->indexes, (cvet_name_index){0}))
        return false;
    size_t verified = 0;
    size_t in_application = 0;
    for (size_t i = 0; i < path->gathering.roots.count; i++) {
        cvet_container *root = path->gathering.roots.items[i];
        bool is_consulted = root->role == CVET_ROLE_CONSULTED;
        if (!give_scope(path, root)
            || (is_consulted && root->is_directory
                && !CVET_APPEND(arena, &path->directories.roots, root)))
            return false;
        verified += is_consulted ? 0 : root->class_count;
        in_application += root->scope == &cvet_application_scope ? root->class_count : 0;
    }
    return CVET_RESERVE(arena, &path->entries, verified)
           && cvet_name_map_reserve(arena, &path->indexes.items[0].first_choices, in_application);
}

bool cvet_build_search_path(cvet_search_path *path, const cvet_platform *platform)
{
    if (!cvet_open_gathered(&path->gathering) || !prepare(path))
        return false;
    for (size_t i = 0; i < path->gathering.files.count; i++) {
        for (const cvet_container *part = path->gathering.files.items[i]; part; part = part->next) {
            if (!list_container(path, part, platform))
                return false;
        }
    }
    return !path->arena->exhausted;
}

bool cvet_search(cvet_search_path *path, const cvet_scope *scope, cvet_bytes name, unsigned release,
                 cvet_class_entry **found)
{
    *found = cvet_index_find(&path->indexes.items[scope->number], name, release);
    const cvet_container_list *roots = &path->directories.roots;
    if (scope->number != 0 || roots->count == 0
        || (*found && (*found)->rank < cvet_entry_rank(roots->items[0]->rank, false)))
        return true;
    cvet_class_entry *probed;
    if (!cvet_probe_directories(&path->directories, name, &probed))
        return false;
    if (probed && (!*found || probed->rank < (*found)->rank))
        *found = probed;
    return true;
}
