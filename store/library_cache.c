/* Leases on a job's loader. Building one takes time, so it holds up that job alone. */
#include "classvet/runtime.h"
#include "parser/spelling.h"
#include "store/holdings.h"

/* The jars under one loader, which may outlive its leases. Its arena holds it. */
typedef struct {
    cvet_store store;
    cvet_session session; /* its locks keep the jars from collection */
    cvet_name_list keys;  /* sorted */
    cvet_loader *loader;
} library;

/* All the leases on a job are this one object. */
struct cvet_lease {
    cvet_library_cache *cache;
    struct cvet_lease *next;
    size_t users; /* under the cache's lock: the leases, and the calls that want one */

    pthread_mutex_t lock; /* over the next two */
    size_t count;
    library *jars; /* NULL while `count` is 0 */
    char job[];
};

struct cvet_library_cache {
    cvet_loader *parent;
    cvet_delegation delegation;
    cvet_allocator allocator;
    pthread_mutex_t lock;
    cvet_lease *jobs;
};

cvet_library_cache *cvet_library_cache_create(cvet_loader *parent,
                                              const cvet_delegation *delegation,
                                              const cvet_allocator *allocator)
{
    cvet_allocator memory = cvet_allocator_or_default(allocator);
    cvet_library_cache *cache = memory.allocate(memory.context, sizeof *cache);
    if (cache)
        *cache = (cvet_library_cache){parent, delegation ? *delegation : (cvet_delegation){0},
                                      memory, .lock = PTHREAD_MUTEX_INITIALIZER};
    return cache;
}

void cvet_library_cache_destroy(cvet_library_cache *cache)
{
    if (!cache)
        return;
    pthread_mutex_destroy(&cache->lock);
    cache->allocator.release(cache->allocator.context, cache);
}

static cvet_lease *enter(cvet_library_cache *cache, const char *job)
{
    size_t size = strlen(job) + 1;
    pthread_mutex_lock(&cache->lock);
    cvet_lease *lease = cache->jobs;
    while (lease && strcmp(lease->job, job) != 0)
        lease = lease->next;
    if (!lease
        && (lease = cache->allocator.allocate(cache->allocator.context, sizeof *lease + size))) {
        *lease = (cvet_lease){cache, cache->jobs, .lock = PTHREAD_MUTEX_INITIALIZER};
        memcpy(lease->job, job, size);
        cache->jobs = lease;
    }
    if (lease)
        lease->users++;
    pthread_mutex_unlock(&cache->lock);
    return lease;
}

static void leave(cvet_lease *lease)
{
    cvet_library_cache *cache = lease->cache;
    pthread_mutex_lock(&cache->lock);
    if (--lease->users == 0) {
        cvet_lease **link = &cache->jobs;
        while (*link != lease)
            link = &(*link)->next;
        *link = lease->next;
        pthread_mutex_destroy(&lease->lock);
        cache->allocator.release(cache->allocator.context, lease);
    }
    pthread_mutex_unlock(&cache->lock);
}

static void free_library(void *context)
{
    library *jars = context;
    cvet_session_end(&jars->session);
    cvet_arena_destroy(jars->store.arena);
}

static bool pin_jars(library *jars, const char *id, cvet_name_list *paths)
{
    cvet_session *session = &jars->session;
    cvet_arena *arena = jars->store.arena;
    cvet_job job;
    if (!cvet_session_begin(session, &jars->store, CVET_TO_READ)
        || !cvet_lock_job(session, id, F_RDLCK) || !cvet_read_job(session, id, &job))
        return false;
    for (size_t i = 0; i < job.keys.count; i++) {
        const char *key = job.keys.items[i];
        cvet_path path = cvet_jar_path(&session->roots[CVET_LOCAL], key);
        if (!cvet_restore_jar(session, key) || !cvet_lock(session, CVET_LOCK_LEASE, key, F_RDLCK)
            || !cvet_has_memory(session,
                                CVET_APPEND(arena, paths, cvet_format(arena, "%s", path.text))))
            return false;
    }
    jars->keys = job.keys;
    cvet_sort_names(&jars->keys);
    return cvet_lock_job(session, id, F_UNLCK)
           && (paths->count > 0
               || cvet_session_fail(session, CVET_REFUSED, "job %s holds no jar", id));
}

/* It sees what admission judged: the nested libraries, but nothing that a manifest names. */
static bool create_loader(library *jars, const cvet_lease *lease, const cvet_name_list *paths)
{
    cvet_loader_options options = {lease->job,
                                   lease->cache->delegation,
                                   .paths = {paths->items, paths->count},
                                   .ignore_manifest_class_path = true,
                                   .search_nested = true,
                                   .freed = free_library,
                                   .context = jars};
    const cvet_error *error;
    jars->loader = cvet_loader_create(lease->cache->parent, &options, &error);
    if (!jars->loader)
        cvet_session_fail(&jars->session, error->status, "%s", error->message);
    cvet_error_release(error);
    return jars->loader;
}

static cvet_status build(cvet_lease *lease, cvet_store *store)
{
    cvet_arena *arena = cvet_arena_create(&lease->cache->allocator);
    library *jars = arena ? CVET_NEW_ZEROED(arena, library, 1) : NULL;
    if (!jars) {
        cvet_arena_destroy(arena);
        return CVET_NO_MEMORY;
    }
    jars->store = *store;
    jars->store.arena = arena;
    cvet_name_list paths = {0};
    if (pin_jars(jars, lease->job, &paths) && create_loader(jars, lease, &paths)) {
        lease->jars = jars;
        return CVET_OK;
    }
    cvet_status status = jars->session.status;
    store->failure = cvet_format(store->arena, "%s", jars->store.failure);
    free_library(jars);
    return status;
}

static cvet_status compare(const cvet_lease *lease, cvet_store *store)
{
    cvet_strings keys;
    cvet_status status = cvet_store_keys(store, lease->job, &keys);
    bool is_same = keys.count == lease->jars->keys.count;
    for (size_t i = 0; is_same && i < keys.count; i++)
        is_same = cvet_sorted_lists(&lease->jars->keys, keys.items[i]);
    if (status != CVET_OK || is_same)
        return status;
    store->failure = cvet_format(store->arena,
                                 "job %s is leased with another set of jars than it now holds; "
                                 "release those leases first",
                                 lease->job);
    return CVET_REFUSED;
}

cvet_status cvet_lease_take(cvet_library_cache *cache, cvet_store *store, const char *job,
                            cvet_lease **lease)
{
    cvet_lease *shared = enter(cache, job ? job : "");
    cvet_status status = CVET_NO_MEMORY;
    store->failure = NULL;
    if (shared) {
        pthread_mutex_lock(&shared->lock);
        status = shared->jars ? compare(shared, store) : build(shared, store);
        shared->count += status == CVET_OK;
        pthread_mutex_unlock(&shared->lock);
        if (status != CVET_OK)
            leave(shared);
    }
    if (status == CVET_NO_MEMORY)
        store->failure = cvet_status_name(status);
    *lease = status == CVET_OK ? shared : NULL;
    return status;
}

cvet_loader *cvet_lease_loader(const cvet_lease *lease)
{
    return lease->jars->loader;
}

void cvet_lease_release(cvet_lease *lease)
{
    if (!lease)
        return;
    pthread_mutex_lock(&lease->lock);
    cvet_loader *unused = --lease->count == 0 ? lease->jars->loader : NULL;
    if (unused)
        lease->jars = NULL;
    pthread_mutex_unlock(&lease->lock);
    leave(lease);
    cvet_loader_release(unused); /* with no lock held, since it calls the host */
}
