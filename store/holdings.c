#include "store/holdings.h"

#include <errno.h>
#include <unistd.h>

cvet_path cvet_job_path(const cvet_root *root, const char *job)
{
    return cvet_path_of("%s/jobs/%s", root->directory, job);
}

cvet_path cvet_jar_path(const cvet_root *root, const char *key)
{
    return cvet_path_of("%s/jars/%.*s.jar", root->directory, CVET_KEY_LENGTH, key);
}

bool cvet_check_job_id(cvet_session *session, const char *job)
{
    return (job && cvet_is_job_id(job))
           || cvet_session_fail(session, CVET_BAD_ARGUMENT, CVET_JOB_ID_RULE);
}

bool cvet_lock_job(cvet_session *session, const char *job, short how)
{
    return cvet_check_job_id(session, job)
           && cvet_lock(session, CVET_LOCK_JOB, cvet_key_of(cvet_bytes_of(job)).text, how);
}

/* For after a failure that the caller can do without. */
static void carry_on(cvet_session *session)
{
    session->status = CVET_OK;
    session->store->failure = NULL;
}

bool cvet_list_both(cvet_session *session, const char *directory,
                    bool (*is_wanted)(const char *name), cvet_name_list *names)
{
    for (size_t i = 0; i < session->root_count; i++) {
        cvet_path path = cvet_path_of("%s/%s", session->roots[i].directory, directory);
        int error = cvet_list_names(session->store->arena, path.text, is_wanted, names);
        if (!cvet_session_check(session, error, "list", path.text))
            return false;
    }
    cvet_sort_names(names);
    return true;
}

static int read_record(cvet_session *session, size_t root, cvet_job *job)
{
    cvet_arena *arena = session->store->arena;
    cvet_bytes file = CVET_LITERAL("");
    cvet_name_list own = {0};
    int error = cvet_read_text(arena, cvet_job_path(&session->roots[root], job->id).text, &file);
    if (error || (error = cvet_parse_job_record(arena, file, job->id, &own)))
        return error;
    job->counts[root] = own.count;
    for (size_t i = 0; i < own.count; i++)
        if (!cvet_lists(&job->keys, own.items[i]) && !CVET_APPEND(arena, &job->keys, own.items[i]))
            return ENOMEM;
    return 0;
}

bool cvet_read_job(cvet_session *session, const char *id, cvet_job *job)
{
    *job = (cvet_job){.id = id};
    if (!cvet_check_job_id(session, id))
        return false;
    int errors[2] = {ENOENT, ENOENT};
    for (size_t i = 0; i < session->root_count; i++)
        errors[i] = read_record(session, i, job);
    for (size_t i = 0; i < CVET_COUNT_OF(errors); i++) {
        /* A record that is merely out of reach may hold more, which a writer must not lose. */
        bool is_spare =
            errors[i] == EBADMSG || (errors[i] != ENOMEM && session->purpose == CVET_TO_READ);
        if (errors[i] != ENOENT && !(is_spare && errors[1 - i] == 0)
            && !cvet_session_check(session, errors[i], "read",
                                   cvet_job_path(&session->roots[i], id).text))
            return false;
    }
    return true;
}

bool cvet_write_job(cvet_session *session, const cvet_job *job)
{
    cvet_content record = {.text =
                               cvet_spell_job_record(session->store->arena, job->id, &job->keys)};
    for (size_t i = session->purpose == CVET_TO_READ ? 1 : session->root_count; i-- > 0;) {
        const cvet_root *root = &session->roots[i];
        cvet_path path = cvet_job_path(root, job->id);
        /* A whole record may be that of a process that was killed before it flushed the name. */
        int error = job->counts[i] == job->keys.count
                        ? cvet_sync_parent(path.text)
                        : cvet_replace(session, root, path.text, record);
        if (!cvet_session_check(session, error, "write", path.text))
            return false;
    }
    return true;
}

bool cvet_recall_job(cvet_session *session, const char *id, cvet_job *job)
{
    if (!cvet_read_job(session, id, job))
        return false;
    if (job->counts[CVET_LOCAL] == job->keys.count)
        return true;
    if (!cvet_lock_job(session, id, F_WRLCK) || !cvet_read_job(session, id, job))
        return false;
    if (!cvet_write_job(session, job))
        carry_on(session);
    return cvet_lock_job(session, id, F_UNLCK);
}

static int open_sound(const char *path, const char *key, int *descriptor)
{
    int error = cvet_open_to_read(path, descriptor);
    if (!error && (error = cvet_check_and_copy(*descriptor, -1, key)))
        close(*descriptor);
    return error;
}

static int check_copy(const char *path, const char *key)
{
    int descriptor;
    int error = open_sound(path, key, &descriptor);
    if (!error)
        close(descriptor);
    return error;
}

static int copy_jar(cvet_session *session, const cvet_root *root, const char *key,
                    const char *source)
{
    cvet_content content = {.key = key};
    int error = cvet_open_to_read(source, &content.from);
    if (error)
        return error;
    error = cvet_replace(session, root, cvet_jar_path(root, key).text, content);
    close(content.from);
    return error;
}

bool cvet_place_jar(cvet_session *session, const cvet_root *root, const char *key,
                    const char *source, bool moves)
{
    cvet_path path = cvet_jar_path(root, key);
    if (!cvet_lock(session, CVET_LOCK_JAR, key, F_WRLCK))
        return false;
    int error = check_copy(path.text, key) == 0 ? cvet_sync_parent(path.text)
                : moves                         ? cvet_move_into_place(source, path.text)
                                                : copy_jar(session, root, key, source);
    return cvet_lock(session, CVET_LOCK_JAR, key, F_UNLCK)
           && cvet_session_check(session, error, "write", path.text);
}

/* Sets `*is_local` unless the mirror's copy is all there is, for the reason in the session. */
static bool open_either(cvet_session *session, const char *key, int *descriptor, bool *is_local)
{
    const cvet_root *local = &session->roots[CVET_LOCAL];
    cvet_path path = cvet_jar_path(local, key);
    int error = open_sound(path.text, key, descriptor);
    *is_local = !error;
    if (!error || session->root_count == 1)
        return cvet_session_check(session, error, "read", path.text);
    path = cvet_jar_path(&session->roots[CVET_MIRROR], key);
    if (!cvet_session_check(session, open_sound(path.text, key, descriptor),
                            "restore a lost or damaged jar from", path.text))
        return false;
    *is_local = cvet_place_jar(session, local, key, path.text, false);
    return true;
}

bool cvet_open_jar(cvet_session *session, const char *key, int *descriptor)
{
    bool is_local;
    if (!open_either(session, key, descriptor, &is_local))
        return false;
    carry_on(session);
    return true;
}

bool cvet_restore_jar(cvet_session *session, const char *key)
{
    int descriptor;
    bool is_local;
    if (open_either(session, key, &descriptor, &is_local))
        close(descriptor);
    return is_local;
}

bool cvet_mirror_jar(cvet_session *session, const char *key)
{
    return session->root_count == 1
           || cvet_place_jar(session, &session->roots[CVET_MIRROR], key,
                             cvet_jar_path(&session->roots[CVET_LOCAL], key).text, false);
}
