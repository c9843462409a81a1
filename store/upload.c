/* Taking jars in. Each is written once, to a file of the store's own, which is then judged and
 * renamed: the bytes judged are the bytes kept. */
#include "parser/spelling.h"
#include "store/holdings.h"
#include "store/judge.h"

#include <errno.h>
#include <unistd.h>

enum {
    WRITE_BACK_SIZE = 8 << 20
};

struct cvet_upload {
    cvet_session session;
    cvet_candidates jars;
    cvet_name_list keys;
    /* Of the jar being written, if `digest` is set. */
    EVP_MD_CTX *digest;
    int descriptor;
    uint64_t size;
};

cvet_status cvet_upload_begin(cvet_store *store, cvet_upload **upload)
{
    store->failure = cvet_status_name(CVET_NO_MEMORY);
    if (!(*upload = CVET_NEW_ZEROED(store->arena, cvet_upload, 1)))
        return CVET_NO_MEMORY;
    cvet_session *session = &(*upload)->session;
    return cvet_session_begin(session, store, CVET_TO_ADD) ? CVET_OK : session->status;
}

/* False if the upload is spoilt. */
static bool finish_jar(cvet_upload *upload)
{
    cvet_session *session = &upload->session;
    if (!upload->digest)
        return session->status <= CVET_INCOMPLETE;
    cvet_arena *arena = session->store->arena;
    cvet_candidate *jar = &upload->jars.items[upload->jars.count - 1];
    jar->key = cvet_format(arena, "%s", cvet_digest_finish(upload->digest).text);
    upload->digest = NULL;
    int error = close(upload->descriptor) == 0 ? 0 : errno;
    return session->status == CVET_OK && cvet_session_check(session, error, "write", jar->path)
           && cvet_has_memory(session, *jar->key && CVET_APPEND(arena, &upload->keys, jar->key));
}

cvet_status cvet_upload_next(cvet_upload *upload, const char *label)
{
    cvet_session *session = &upload->session;
    cvet_arena *arena = session->store->arena;
    cvet_path temporary = cvet_new_temporary(session, &session->roots[CVET_LOCAL]);
    cvet_candidate jar = {cvet_format(arena, "%s", temporary.text), label, .is_uploaded = true};
    if (!finish_jar(upload) || !cvet_has_memory(session, CVET_APPEND(arena, &upload->jars, jar))
        || !cvet_session_check(session, cvet_create_file(jar.path, &upload->descriptor), "create",
                               jar.path))
        return session->status;
    session->status = CVET_OK;
    upload->size = 0;
    if (!cvet_has_memory(session, (upload->digest = cvet_digest_start()) != NULL)
        && !upload->digest)
        close(upload->descriptor);
    return session->status;
}

cvet_status cvet_upload_write(cvet_upload *upload, cvet_bytes bytes)
{
    cvet_session *session = &upload->session;
    uint64_t limit = session->store->largest_jar ? session->store->largest_jar : CVET_LARGEST_JAR;
    if (session->status > CVET_INCOMPLETE)
        return session->status;
    if (!upload->digest) {
        cvet_session_fail(session, CVET_BAD_ARGUMENT, "no jar has been started");
        return session->status;
    }
    const cvet_candidate *jar = &upload->jars.items[upload->jars.count - 1];
    if ((upload->size += bytes.size) > limit)
        cvet_session_fail(session, CVET_REFUSED, CVET_TOO_LARGE_FORMAT, jar->label, limit);
    else if (cvet_session_check(session, cvet_write_all(upload->descriptor, bytes), "write",
                                jar->path))
        EVP_DigestUpdate(upload->digest, bytes.data, bytes.size);
    /* The disk can work while the rest arrives. This only starts what the flush will wait for. */
    if (upload->size / WRITE_BACK_SIZE != (upload->size - bytes.size) / WRITE_BACK_SIZE)
        (void)sync_file_range(upload->descriptor, 0, 0, SYNC_FILE_RANGE_WRITE);
    return session->status;
}

/* Of two uploads that are each sound alone but not together, the second must see the first. */
static bool take_turn(cvet_upload *upload, const char *job)
{
    return finish_jar(upload) && (!job || cvet_lock_job(&upload->session, job, F_WRLCK));
}

cvet_status cvet_upload_await_turn(cvet_upload *upload, const char *job)
{
    return take_turn(upload, job) ? CVET_OK : upload->session.status;
}

/* An upload stands in for a held jar with its key, and so can replace one that is damaged. */
static bool find_candidate(cvet_upload *upload, const char *key, cvet_candidate *jar)
{
    cvet_session *session = &upload->session;
    for (size_t i = 0; i < upload->jars.count; i++) {
        if (strcmp(upload->jars.items[i].key, key) == 0) {
            *jar = upload->jars.items[i];
            return true;
        }
    }
    cvet_path path = cvet_jar_path(&session->roots[CVET_LOCAL], key);
    *jar = (cvet_candidate){cvet_format(session->store->arena, "%s", path.text), key, key, false};
    return cvet_restore_jar(session, key);
}

/* Adds the upload's keys to `job`, and leaves the job locked. */
static bool judge(cvet_upload *upload, cvet_job *job, cvet_candidates *jars,
                  const cvet_scan_observer *observer)
{
    cvet_session *session = &upload->session;
    cvet_arena *arena = session->store->arena;
    if (!take_turn(upload, job->id) || (job->id && !cvet_read_job(session, job->id, job)))
        return false;
    if (upload->keys.count == 0)
        return cvet_session_fail(session, CVET_BAD_ARGUMENT, "the upload has no jar");
    for (size_t i = 0; i < upload->keys.count; i++) {
        const char *key = upload->keys.items[i];
        if (!cvet_lists(&job->keys, key)
            && !cvet_has_memory(session, CVET_APPEND(arena, &job->keys, key)))
            return false;
        if (job->keys.count > CVET_MOST_JARS_IN_A_JOB)
            return cvet_session_fail(session, CVET_REFUSED, "a job can hold at most %d jars",
                                     CVET_MOST_JARS_IN_A_JOB);
    }
    for (size_t i = 0; i < job->keys.count; i++) {
        cvet_candidate jar;
        if (!find_candidate(upload, job->keys.items[i], &jar)
            || !cvet_has_memory(session, CVET_APPEND(arena, jars, jar)))
            return false;
    }
    return cvet_judge_jars(session, jars, observer);
}

static bool keep(cvet_session *session, const cvet_candidate *jar)
{
    const cvet_root *mirror = &session->roots[CVET_MIRROR];
    /* The job's earlier jars are missing there if they were added without the mirror. */
    bool needs_mirroring =
        mirror->directory
        && (jar->is_uploaded || access(cvet_jar_path(mirror, jar->key).text, F_OK) != 0);
    return (!needs_mirroring || cvet_place_jar(session, mirror, jar->key, jar->path, false))
           && (!jar->is_uploaded
               || cvet_place_jar(session, &session->roots[CVET_LOCAL], jar->key, jar->path, true));
}

cvet_status cvet_upload_admit(cvet_upload *upload, const char *job,
                              const cvet_scan_observer *observer, cvet_strings *keys)
{
    cvet_session *session = &upload->session;
    cvet_job grown = {.id = job};
    cvet_candidates jars = {0};
    bool is_kept = cvet_check_job_id(session, job) && judge(upload, &grown, &jars, observer)
                   && cvet_lock(session, CVET_LOCK_SWEEP, "0", F_RDLCK);
    for (size_t i = 0; is_kept && i < jars.count; i++)
        is_kept = keep(session, &jars.items[i]);
    is_kept = is_kept && cvet_write_job(session, &grown);
    *keys = (cvet_strings){upload->keys.items, is_kept ? upload->keys.count : 0};
    cvet_unlock_from(session, CVET_LOCK_JOB);
    return session->status;
}

cvet_status cvet_upload_judge(cvet_upload *upload, const char *job,
                              const cvet_scan_observer *observer)
{
    (void)judge(upload, &(cvet_job){.id = job}, &(cvet_candidates){0}, observer);
    cvet_unlock_from(&upload->session, CVET_LOCK_JOB);
    return upload->session.status;
}

void cvet_upload_end(cvet_upload *upload)
{
    if (!upload)
        return;
    (void)finish_jar(upload);
    for (size_t i = 0; i < upload->jars.count; i++)
        unlink(upload->jars.items[i].path);
    cvet_session_end(&upload->session);
}
