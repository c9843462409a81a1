/* Judging an upload together with the jars that its job holds. */
#ifndef CVET_STORE_JUDGE_H
#define CVET_STORE_JUDGE_H

#include "store/session.h"

typedef struct {
    const char *path, *label, *key;
    bool is_uploaded;
} cvet_candidate;

typedef CVET_VECTOR(cvet_candidate) cvet_candidates;

/* Sets the session's status to the verdict, and is true if that admits the jars. */
CVET_MUST_USE bool cvet_judge_jars(cvet_session *session, const cvet_candidates *jars,
                                   const cvet_scan_observer *observer);

#endif
