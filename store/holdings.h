/* Job records and jars, each of which has a copy in the store and one in the mirror. The mirror is
 * always written first, and a jar before the record that holds it. */
#ifndef CVET_STORE_HOLDINGS_H
#define CVET_STORE_HOLDINGS_H

#include "store/session.h"

cvet_path cvet_job_path(const cvet_root *root, const char *job);
cvet_path cvet_jar_path(const cvet_root *root, const char *key);

CVET_MUST_USE bool cvet_check_job_id(cvet_session *session, const char *job);
CVET_MUST_USE bool cvet_lock_job(cvet_session *session, const char *job, short how);

/* The sorted names in one directory of both roots. */
CVET_MUST_USE bool cvet_list_both(cvet_session *session, const char *directory,
                                  bool (*is_wanted)(const char *name), cvet_name_list *names);

typedef struct {
    const char *id;
    cvet_name_list keys;
    size_t counts[2]; /* how many of the keys each root's record has */
} cvet_job;

/* A record only grows until it is removed, so the job holds all that either copy names. */
CVET_MUST_USE bool cvet_read_job(cvet_session *session, const char *id, cvet_job *job);

/* With the job's lock: writes each copy that lacks a key. */
bool cvet_write_job(cvet_session *session, const cvet_job *job);

/* Reads a job, and tries to restore its local record if that is lost or behind. */
CVET_MUST_USE bool cvet_recall_job(cvet_session *session, const char *id, cvet_job *job);

/* Opens a copy whose hash is right, restoring the local one if need be. If that cannot be done, the
 * mirror's will do. */
CVET_MUST_USE bool cvet_open_jar(cvet_session *session, const char *key, int *descriptor);

/* Makes sure of a sound local copy. */
CVET_MUST_USE bool cvet_restore_jar(cvet_session *session, const char *key);

/* Makes sure of a sound copy in `root`, from the file at `source`: by moving it, or by copying. */
CVET_MUST_USE bool cvet_place_jar(cvet_session *session, const cvet_root *root, const char *key,
                                  const char *source, bool moves);

/* Makes sure of a sound copy in the mirror, if there is one, from the local copy. */
bool cvet_mirror_jar(cvet_session *session, const char *key);

#endif
