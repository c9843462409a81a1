/* Reading from a store, and releasing jobs. */
#include "store/holdings.h"

#include <errno.h>
#include <unistd.h>

cvet_status cvet_store_prepare(cvet_store *store)
{
    cvet_session session;
    cvet_session_begin(&session, store, CVET_TO_ADD);
    return cvet_session_end(&session);
}

static bool get(cvet_session *session, const char *id, const char *key, int *descriptor)
{
    cvet_job job;
    if (!cvet_recall_job(session, id, &job))
        return false;
    if (cvet_lists(&job.keys, key))
        return cvet_open_jar(session, key, descriptor);
    return cvet_session_fail(
        session, CVET_REFUSED, "job %s does not hold %s%s", id, key,
        cvet_is_key(cvet_bytes_of(key)) ? "" : "; a key is a SHA-256 in 64 lower-case hex digits");
}

cvet_status cvet_store_get(cvet_store *store, const char *job, const char *key, int *descriptor)
{
    cvet_session session;
    if (!cvet_session_begin(&session, store, CVET_TO_READ) || !get(&session, job, key, descriptor))
        *descriptor = -1;
    return cvet_session_end(&session);
}

cvet_status cvet_store_jobs(cvet_store *store, cvet_strings *jobs)
{
    cvet_session session;
    cvet_name_list names = {0};
    bool is_listed = cvet_session_begin(&session, store, CVET_TO_READ)
                     && cvet_list_both(&session, "jobs", cvet_is_job_id, &names);
    *jobs = (cvet_strings){names.items, is_listed ? names.count : 0};
    return cvet_session_end(&session);
}

cvet_status cvet_store_keys(cvet_store *store, const char *job, cvet_strings *keys)
{
    cvet_session session;
    cvet_job found = {0};
    bool is_read =
        cvet_session_begin(&session, store, CVET_TO_READ) && cvet_recall_job(&session, job, &found);
    *keys = (cvet_strings){found.keys.items, is_read ? found.keys.count : 0};
    return cvet_session_end(&session);
}

cvet_status cvet_store_release(cvet_store *store, const char *job)
{
    cvet_session session;
    bool goes_on = cvet_session_begin(&session, store, CVET_TO_REMOVE)
                   && cvet_lock_job(&session, job, F_WRLCK);
    /* The mirror last: a job that outlives a killed release must still be safe there. */
    for (size_t i = 0; goes_on && i < session.root_count; i++) {
        cvet_path path = cvet_job_path(&session.roots[i], job);
        int error = unlink(path.text) == 0 || errno == ENOENT ? cvet_sync_parent(path.text) : errno;
        goes_on = cvet_session_check(&session, error, "remove", path.text);
    }
    return cvet_session_end(&session);
}
