/* Garbage collection, and the repair of what stays. */
#include "store/holdings.h"

#include <errno.h>
#include <unistd.h>

static bool is_jar_name(const char *name)
{
    return strlen(name) > CVET_KEY_LENGTH && strcmp(name + CVET_KEY_LENGTH, ".jar") == 0
           && cvet_is_key(cvet_slice(cvet_bytes_of(name), 0, CVET_KEY_LENGTH));
}

static bool remove_both(cvet_session *session, const char *directory, const char *name)
{
    for (size_t i = 0; i < session->root_count; i++) {
        cvet_path path = cvet_path_of("%s/%s/%s", session->roots[i].directory, directory, name);
        if (unlink(path.text) != 0 && errno != ENOENT)
            return cvet_session_check(session, errno, "remove", path.text);
    }
    return true;
}

static bool remove_leftovers(cvet_session *session)
{
    cvet_name_list names = {0};
    bool goes_on = cvet_list_both(session, "tmp", cvet_is_temporary_name, &names);
    for (size_t i = 0; goes_on && i < names.count; i++)
        goes_on = cvet_is_locked(session, CVET_LOCK_SESSION, names.items[i])
                  || remove_both(session, "tmp", names.items[i]);
    return goes_on;
}

/* Fails for a record that cannot be read, since it might hold any jar. */
static bool gather_held(cvet_session *session, cvet_name_list *jobs, cvet_name_list *held)
{
    if (!cvet_list_both(session, "jobs", cvet_is_job_id, jobs))
        return false;
    for (size_t i = 0; i < jobs->count; i++) {
        cvet_job job;
        if (!cvet_read_job(session, jobs->items[i], &job))
            return false;
        for (size_t k = 0; k < job.keys.count; k++)
            if (!CVET_APPEND(session->store->arena, held, job.keys.items[k]))
                return cvet_has_memory(session, false);
    }
    cvet_sort_names(held);
    /* A release that was killed before it flushed must not come undone once its jars are gone. */
    for (size_t i = 0; i < session->root_count; i++) {
        cvet_path path = cvet_job_path(&session->roots[i], "");
        if (!cvet_session_check(session, cvet_sync(path.text), "flush", path.text))
            return false;
    }
    return true;
}

static bool remove_unheld(cvet_session *session, const cvet_name_list *held,
                          cvet_collection *result)
{
    cvet_name_list names = {0};
    if (!cvet_list_both(session, "jars", is_jar_name, &names))
        return false;
    for (size_t i = 0; i < names.count; i++) {
        cvet_key key = {{0}};
        memcpy(key.text, names.items[i], CVET_KEY_LENGTH);
        if (cvet_sorted_lists(held, key.text) || cvet_is_locked(session, CVET_LOCK_LEASE, key.text))
            result->kept++;
        else if (remove_both(session, "jars", names.items[i]))
            result->removed++;
        else
            return false;
    }
    return true;
}

static void mend_job(cvet_session *session, const char *id)
{
    cvet_job job;
    if (cvet_lock_job(session, id, F_WRLCK) && cvet_read_job(session, id, &job))
        cvet_write_job(session, &job);
    cvet_unlock_from(session, CVET_LOCK_JOB);
}

/* One loss does not stop the other repairs. The last is reported. */
static void mend(cvet_session *session, const cvet_name_list *jobs, const cvet_name_list *held)
{
    for (size_t i = 0; i < held->count; i++)
        (void)(cvet_restore_jar(session, held->items[i])
               && cvet_mirror_jar(session, held->items[i]));
    for (size_t i = 0; session->root_count > 1 && i < jobs->count; i++)
        mend_job(session, jobs->items[i]);
}

cvet_status cvet_store_collect(cvet_store *store, cvet_collection *result)
{
    cvet_session session;
    cvet_name_list jobs = {0};
    cvet_name_list held = {0};
    *result = (cvet_collection){0};
    /* Mending takes long, so adds go on meanwhile. */
    if (cvet_session_begin(&session, store, CVET_TO_REMOVE)
        && cvet_lock(&session, CVET_LOCK_COLLECTOR, "0", F_WRLCK) && remove_leftovers(&session)
        && cvet_lock(&session, CVET_LOCK_SWEEP, "0", F_WRLCK) && gather_held(&session, &jobs, &held)
        && remove_unheld(&session, &held, result)
        && cvet_lock(&session, CVET_LOCK_SWEEP, "0", F_UNLCK))
        mend(&session, &jobs, &held);
    return cvet_session_end(&session);
}
