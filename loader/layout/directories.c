#include "loader/layout/directories.h"

#include "loader/source/loose.h"
#include "parser/bytes.h"

#include <limits.h>

void cvet_directories_start(cvet_directories *directories, cvet_arena *arena,
                            const cvet_limits *limits)
{
    *directories = (cvet_directories){.limits = limits, .arena = arena};
    pthread_mutex_init(&directories->lock, NULL);
}

void cvet_directories_end(cvet_directories *directories)
{
    pthread_mutex_destroy(&directories->lock);
}

/* Checked after decoding, since an old class may spell a dot or a slash in two bytes. */
bool cvet_stays_below_root(const char *relative)
{
    return relative[0] != '/' && !strchr(relative, '.') && !strstr(relative, "//");
}

/* A file that is there but cannot be opened is found, so that reading it says why. */
static cvet_class_entry *probe(cvet_directories *directories, const cvet_container *root,
                               const char *relative, cvet_bytes name)
{
    cvet_arena *arena = directories->arena;
    bool has_slash = cvet_ends_with(cvet_bytes_of(root->path), CVET_LITERAL("/"));
    cvet_arena_mark mark = cvet_mark(arena);
    const char *path =
        cvet_format(arena, "%s%s%s.class", root->path, has_slash ? "" : "/", relative);
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) {
        cvet_rewind(arena, mark);
        return NULL;
    }
    cvet_file file = cvet_closed_file(path, &facts);
    cvet_source *source = cvet_loose_open(arena, &file, path, directories->limits);
    cvet_class_entry *entry = CVET_NEW_ZEROED(arena, cvet_class_entry, 1);
    if (!source || !entry)
        return NULL;
    entry->source = source;
    entry->scope = root->scope;
    entry->container = root;
    entry->filed_name = name;
    entry->is_shared = directories->is_shared;
    entry->rank = cvet_entry_rank(root->rank, false);
    return entry;
}

/* The answer for a name that no directory has is `directories` itself. */
static void *answer_for(cvet_directories *directories, cvet_bytes name)
{
    void *answer = cvet_name_map_find(&directories->answers, name);
    if (answer)
        return answer;
    cvet_arena *arena = directories->arena;
    name.data = cvet_copy(arena, name.data, name.size, 1);
    if (!name.data)
        return NULL;
    const char *relative = cvet_to_utf8(arena, name);
    size_t count = cvet_stays_below_root(relative) ? directories->roots.count : 0;
    for (size_t i = count; i-- > 0;) {
        cvet_class_entry *entry = probe(directories, directories->roots.items[i], relative, name);
        if (entry) {
            entry->next_choice = answer;
            answer = entry;
        }
    }
    void **kept = cvet_name_map_insert(arena, &directories->answers, name);
    if (!kept || arena->exhausted)
        return NULL;
    return *kept = answer ? answer : directories;
}

bool cvet_probe_directories(cvet_directories *directories, cvet_bytes name,
                            cvet_class_entry **found)
{
    *found = NULL;
    if (name.size == 0 || name.size >= PATH_MAX)
        return true;
    pthread_mutex_lock(&directories->lock);
    void *answer = answer_for(directories, name);
    directories->arena->exhausted = false; /* a runtime asks again after a failure */
    pthread_mutex_unlock(&directories->lock);
    *found = answer == directories ? NULL : answer;
    return answer;
}
