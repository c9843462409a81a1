#include "loader/layout/gathering.h"

#include "loader/dense_arena.h"
#include "loader/layout/class_path_index.h"
#include "loader/layout/class_path_url.h"
#include "loader/layout/text.h"
#include "loader/layout/walk.h"
#include "loader/parallel.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

typedef struct cvet_opener {
    cvet_arena *arena; /* made on first use; keeps what this thread opens */
    cvet_reading reading;
} opener;

void cvet_gathering_start(cvet_gathering *gathering, cvet_arena *arena,
                          const cvet_scan_options *options, unsigned jobs)
{
    *gathering = (cvet_gathering){
        .arena = arena,
        .opening = {.limits = cvet_limits_or_default(&options->limits), .strict = options->strict},
        .jobs = jobs ? jobs : 1,
        .follows_class_path = !options->ignore_manifest_class_path,
    };
    cvet_unpacked_start(&gathering->opening.unpacked);
}

void cvet_gathering_end(cvet_gathering *gathering)
{
    for (size_t i = 0; i < gathering->files.count; i++)
        cvet_close_container(gathering->files.items[i]);
    for (unsigned i = 0; gathering->openers && i < gathering->jobs; i++)
        cvet_arena_destroy(gathering->openers[i].arena);
    cvet_unpacked_end(&gathering->opening.unpacked);
}

static cvet_container *add(cvet_gathering *gathering, const char *path, cvet_role role)
{
    cvet_container *container = CVET_NEW(gathering->arena, cvet_container, 1);
    if (!container || !CVET_APPEND(gathering->arena, &gathering->files, container))
        return NULL;
    *container = (cvet_container){.path = path, .role = role};
    return container;
}

static cvet_container *add_listed(cvet_gathering *gathering, cvet_listed_path listed,
                                  cvet_role role)
{
    cvet_container *container = add(gathering, listed.path, role);
    if (container && listed.error) {
        container->status = CVET_UNREADABLE;
        container->failure = cvet_format(gathering->arena, "%s", strerror(listed.error));
    }
    return container;
}

bool cvet_gather_input(cvet_gathering *gathering, const cvet_input *input)
{
    cvet_container *named = add(gathering, input->path, CVET_ROLE_NAMED);
    if (!named)
        return false;
    if (input->content.data) {
        named->file = cvet_file_in_memory(input->content);
        named->has_file = true;
        return true;
    }
    struct stat facts;
    named->is_directory = stat(input->path, &facts) == 0 && S_ISDIR(facts.st_mode);
    cvet_path_list below = {0};
    if (named->is_directory
        && !(cvet_walk(gathering->arena, input->path, &gathering->walked, &below)
             && cvet_apply_class_path_index(gathering->arena, named, &below)))
        return false;
    for (size_t i = 0; i < below.count; i++) {
        cvet_container *found = add_listed(gathering, below.items[i], CVET_ROLE_FOUND);
        if (!found)
            return false;
        found->parent = named;
    }
    return true;
}

/* The container of a file or directory that is to be searched, added if it is new. */
static cvet_container *consult(cvet_gathering *gathering, const char *path,
                               const struct stat *facts)
{
    void **known =
        cvet_insert_identity(gathering->arena, &gathering->by_identity, cvet_identity_of(facts));
    if (!known || *known)
        return known ? *known : NULL;
    cvet_container *container = add(gathering, path, CVET_ROLE_CONSULTED);
    if (container)
        container->is_directory = S_ISDIR(facts->st_mode);
    return *known = container;
}

/* As java does, passes over what is not there. */
static bool gather_element(cvet_gathering *gathering, cvet_listed_path element)
{
    struct stat facts;
    if (!element.error && stat(element.path, &facts) != 0)
        element.error = errno;
    if (element.error)
        return element.error == ENOENT || element.error == ENOTDIR
               || add_listed(gathering, element, CVET_ROLE_CONSULTED);
    return (!S_ISREG(facts.st_mode) && !S_ISDIR(facts.st_mode))
           || consult(gathering, element.path, &facts);
}

bool cvet_gather_file(cvet_gathering *gathering, const char *element)
{
    return gather_element(gathering, (cvet_listed_path){.path = element});
}

static bool gather_wildcard(cvet_gathering *gathering, const char *directory)
{
    cvet_path_list jars = {0};
    if (!cvet_list_jars(gathering->arena, directory, &jars))
        return false;
    for (size_t i = 0; i < jars.count; i++) {
        if (!jars.items[i].is_directory && !gather_element(gathering, jars.items[i]))
            return false;
    }
    return true;
}

bool cvet_gather_class_path(cvet_gathering *gathering, const char *class_path)
{
    for (const char *next = class_path;; next++) {
        cvet_bytes element = {(const uint8_t *)next, strcspn(next, ":")};
        bool is_wildcard =
            cvet_equal(element, CVET_LITERAL("*")) || cvet_ends_with(element, CVET_LITERAL("/*"));
        const char *path =
            cvet_format(gathering->arena, "%.*s", (int)element.size - is_wildcard, next);
        if (!(is_wildcard ? gather_wildcard(gathering, path)
                          : cvet_gather_file(gathering, *path ? path : ".")))
            return false;
        next += element.size;
        if (!*next)
            return !gathering->arena->exhausted;
    }
}

/* The path by which a walk of the INPUT directories would have come to a file, or NULL. */
static const char *path_in_walk(cvet_gathering *gathering, const char *absolute)
{
    char directory[PATH_MAX];
    size_t size = cvet_package_of(cvet_bytes_of(absolute)).size + 1;
    struct stat facts;
    if (size >= sizeof directory)
        return NULL;
    memcpy(directory, absolute, size);
    directory[size] = 0;
    const char *walked = stat(directory, &facts) == 0
                             ? cvet_find_identity(&gathering->walked, cvet_identity_of(&facts))
                             : NULL;
    return walked ? cvet_join_path(gathering->arena, walked, absolute + size) : NULL;
}

/* A file that lies in an INPUT directory, or is linked from there, is verified. */
static void adopt_if_inside(cvet_gathering *gathering, cvet_container *target, const char *absolute)
{
    if (target->is_directory || gathering->walked.count == 0)
        return;
    char real[PATH_MAX];
    const char *path = path_in_walk(gathering, absolute);
    if (!path && realpath(absolute, real))
        path = path_in_walk(gathering, real);
    if (path) {
        target->path = path;
        target->role = CVET_ROLE_TARGET;
    }
}

/* What the jar's Class-Path is relative to, or NULL. */
static const char *base_of(const cvet_container *jar, char real[PATH_MAX])
{
    return jar->absolute_path ? jar->absolute_path : realpath(jar->path, real);
}

/* We follow a jar's Class-Path once, but a JVM does from each link by which it comes to the jar. */
static bool is_second_base(const cvet_container *jar, const char *path)
{
    if (jar->is_directory || (jar->has_file && jar->class_path.size == 0))
        return false;
    char real[PATH_MAX];
    const char *base = base_of(jar, real);
    return !base
           || !cvet_equal(cvet_package_of(cvet_bytes_of(base)),
                          cvet_package_of(cvet_bytes_of(path)));
}

static bool follow_url(cvet_gathering *gathering, cvet_container *jar, const char *base,
                       cvet_bytes url)
{
    cvet_arena *arena = gathering->arena;
    cvet_arena_mark mark = cvet_mark(arena);
    const char *path = cvet_resolve_url(arena, base, url);
    struct stat facts;
    if (!path || stat(path, &facts) != 0
        || !(cvet_ends_with(cvet_bytes_of(path), CVET_LITERAL("/")) || S_ISREG(facts.st_mode))) {
        cvet_rewind(arena, mark);
        return !arena->exhausted;
    }
    cvet_container *target = cvet_find_identity(&gathering->by_identity, cvet_identity_of(&facts));
    if (target) {
        if (gathering->walked.count > 0 && !gathering->may_miss_target)
            gathering->may_miss_target = is_second_base(target, path);
        cvet_rewind(arena, mark);
    } else if ((target = consult(gathering, path, &facts))) {
        target->absolute_path = path;
        adopt_if_inside(gathering, target, path);
    }
    return target && CVET_APPEND(arena, &jar->references, target);
}

static bool follow_class_path(cvet_gathering *gathering, cvet_container *jar)
{
    if (!gathering->follows_class_path || jar->class_path.size == 0 || jar->file.memory)
        return true;
    char real[PATH_MAX];
    const char *base = base_of(jar, real);
    cvet_bytes rest = jar->class_path;
    for (cvet_bytes url; base && cvet_next_url(&rest, &url);) {
        gathering->may_miss_target |= cvet_is_doubtful_url(url);
        if (!follow_url(gathering, jar, base, url))
            return false;
    }
    return true;
}

typedef struct {
    cvet_gathering *gathering;
    size_t first;
} wave;

static void open_task(void *context, unsigned worker, size_t index)
{
    const wave *current = context;
    cvet_gathering *gathering = current->gathering;
    cvet_container *container = gathering->files.items[current->first + index];
    if (container->is_directory || container->failure)
        return;
    opener *own = &gathering->openers[worker];
    if (!own->arena)
        own->arena = cvet_dense_arena_create(&gathering->arena->allocator);
    if (own->arena)
        cvet_open_container(&gathering->opening, own->arena, &own->reading, container);
    else
        container->status = CVET_NO_MEMORY;
}

static bool remember_archive(cvet_gathering *gathering, cvet_container *container)
{
    if (container->file.memory || !container->has_file || (container->loose && !container->archive))
        return true;
    void **known =
        cvet_insert_identity(gathering->arena, &gathering->by_identity, container->file.identity);
    if (known && !*known)
        *known = container;
    return known;
}

/* Opens the files from `first` on, and adds those that their manifests name. */
static bool open_wave(cvet_gathering *gathering, size_t first)
{
    size_t end = gathering->files.count;
    size_t file_count = 0;
    for (size_t i = first; i < end; i++)
        file_count += !gathering->files.items[i]->is_directory;
    gathering->opening.jobs = file_count ? (unsigned)(gathering->jobs / file_count) : 0;
    cvet_run_in_parallel(gathering->jobs, end - first, open_task, &(wave){gathering, first});
    for (size_t i = first; i < end; i++) {
        if (!remember_archive(gathering, gathering->files.items[i]))
            return false;
    }
    for (size_t i = first; i < end; i++) {
        if (!follow_class_path(gathering, gathering->files.items[i]))
            return false;
    }
    return true;
}

static bool open_from(cvet_gathering *gathering, size_t first)
{
    for (size_t end; first < (end = gathering->files.count); first = end) {
        if (!open_wave(gathering, first))
            return false;
    }
    return true;
}

/* Any file of an INPUT directory might be a target, so each is verified, in a scope of its own. */
static bool gather_possible_targets(cvet_gathering *gathering)
{
    cvet_name_map walked = {0};
    cvet_path_list others = {0};
    for (size_t i = 0; i < gathering->files.count; i++) {
        const cvet_container *input = gathering->files.items[i];
        if (input->role == CVET_ROLE_NAMED && input->is_directory
            && !cvet_walk_others(gathering->arena, input->path, &walked, &others))
            return false;
    }
    for (size_t i = 0; i < others.count; i++) {
        struct stat facts;
        if (stat(others.items[i].path, &facts) != 0 || !S_ISREG(facts.st_mode)
            || cvet_find_identity(&gathering->by_identity, cvet_identity_of(&facts)))
            continue;
        cvet_container *target = consult(gathering, others.items[i].path, &facts);
        if (!target)
            return false;
        target->role = CVET_ROLE_TARGET;
        target->is_apart = true;
    }
    return true;
}

/* A file, what is nested in it, then what its manifest names, depth first. */
static bool rank_from(cvet_gathering *gathering, cvet_container *start,
                      cvet_container_list *pending)
{
    cvet_arena *arena = gathering->arena;
    if (!CVET_APPEND(arena, pending, start))
        return false;
    while (pending->count > 0) {
        cvet_container *file = pending->items[--pending->count];
        if (file->rank)
            continue;
        for (cvet_container *part = file; part; part = part->next) {
            if (part->status == CVET_NO_MEMORY || !CVET_APPEND(arena, &gathering->roots, part))
                return false;
            part->rank = (uint32_t)gathering->roots.count;
        }
        for (size_t i = file->references.count; i-- > 0;) {
            if (!CVET_APPEND(arena, pending, file->references.items[i]))
                return false;
        }
    }
    return true;
}

/* Gives back all but the containers. False if the thread ran out of memory. */
static bool dismiss(opener *done)
{
    cvet_reading_end(&done->reading);
    if (!done->arena)
        return true;
    cvet_arena_destroy(done->arena->scratch);
    done->arena->scratch = NULL;
    return !done->arena->exhausted;
}

bool cvet_open_gathered(cvet_gathering *gathering)
{
    gathering->openers = CVET_NEW_ZEROED(gathering->arena, opener, gathering->jobs);
    if (!gathering->openers)
        return false;
    bool has_memory = open_from(gathering, 0);
    size_t opened = gathering->files.count;
    if (has_memory && gathering->may_miss_target)
        has_memory = gather_possible_targets(gathering) && open_from(gathering, opened);
    for (unsigned i = 0; i < gathering->jobs; i++)
        has_memory &= dismiss(&gathering->openers[i]);
    cvet_container_list pending = {0};
    for (size_t i = 0; has_memory && i < gathering->files.count; i++)
        has_memory = rank_from(gathering, gathering->files.items[i], &pending);
    return has_memory && !gathering->arena->exhausted;
}
