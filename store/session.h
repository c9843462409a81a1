/* One use of a store: its two directories, its locks and its temporary files. docs/store.md gives
 * the layout. The kernel drops the locks of a process that dies, so nothing is ever stale. */
#ifndef CVET_STORE_SESSION_H
#define CVET_STORE_SESSION_H

#include "classvet/store.h"
#include "store/files.h"

#include <fcntl.h>

/* The store's directory or its mirror. Both have the same layout. */
typedef struct {
    const char *directory;
    int lock_file; /* or -1 if the session only reads here */
} cvet_root;

enum {
    CVET_LOCAL,
    CVET_MIRROR
};

typedef enum {
    CVET_TO_READ,   /* mends the local directory if it can, and does without either of the two */
    CVET_TO_REMOVE, /* needs to write to both */
    CVET_TO_ADD,    /* also creates the store */
} cvet_purpose;

/* A function that gives false has set `status` and the store's `failure`. */
typedef struct {
    cvet_store *store;
    cvet_purpose purpose;
    cvet_root roots[2];
    size_t root_count;
    uint64_t id; /* starts the names of its temporary files */
    unsigned temporary_count;
    cvet_status status;
} cvet_session;

/* End the session whatever this gives. Ending unlocks everything, and gives the status. */
bool cvet_session_begin(cvet_session *session, cvet_store *store, cvet_purpose purpose);
cvet_status cvet_session_end(cvet_session *session);

/* Always false. */
CVET_PRINTF(3)
bool cvet_session_fail(cvet_session *session, cvet_status status, const char *format, ...);

/* True if `error` is 0. Otherwise fails with "cannot VERB PATH: reason". */
bool cvet_session_check(cvet_session *session, int error, const char *verb, const char *path);

/* True if `has_it`, and the store's arena has not run out either. */
bool cvet_has_memory(cvet_session *session, bool has_it);

/* Each lock is one byte of the file "lock". They are taken in this order. */
typedef enum {
    CVET_LOCK_SESSION,   /* held throughout, which shows that its temporary files are in use */
    CVET_LOCK_COLLECTOR, /* so that one collection removes nothing that another is mending */
    CVET_LOCK_JOB,       /* to change its record, or to keep it from changing */
    CVET_LOCK_SWEEP,     /* to remove jars; shared from placing a jar until a record holds it */
    CVET_LOCK_JAR,       /* to place it, so that a sound copy is never replaced under a reader */
    CVET_LOCK_LEASE,     /* on a jar; shared while a loader may read it */
} cvet_lock_kind;

/* `how` is F_WRLCK, F_RDLCK or F_UNLCK. `hex`, a hash or an id, tells locks of one kind apart. */
bool cvet_lock(cvet_session *session, cvet_lock_kind kind, const char *hex, short how);

/* Drops every lock of this kind and the later ones. */
void cvet_unlock_from(cvet_session *session, cvet_lock_kind kind);

/* Whether another session holds the lock, or may. */
bool cvet_is_locked(const cvet_session *session, cvet_lock_kind kind, const char *hex);

cvet_path cvet_new_temporary(cvet_session *session, const cvet_root *root);
bool cvet_is_temporary_name(const char *name);

/* Replaces `path` by `text`; or, if `key` is set, by the content of `from`, which must have that
 * hash. Gives 0 or an errno. */
typedef struct {
    cvet_bytes text;
    const char *key;
    int from;
} cvet_content;

int cvet_replace(cvet_session *session, const cvet_root *root, const char *path,
                 cvet_content content);

#endif
