/* Verified jars, kept by SHA-256 and held by jobs. Any number of threads and processes may work on
 * one directory at once. */
#ifndef CLASSVET_STORE_H
#define CLASSVET_STORE_H

#include "classvet/runtime.h"

CVET_BEGIN_DECLARATIONS

/* Where a store is and what it admits. It holds nothing open: give each thread a copy with an arena
 * of its own. Any call may give CVET_UNREADABLE for a file that is damaged or cannot be read or
 * written, CVET_BAD_ARGUMENT for a malformed job id, or CVET_NO_MEMORY. */
typedef struct {
    const char *directory;
    const char *mirror;        /* or NULL */
    uint64_t largest_jar;      /* in bytes; 0: CVET_LARGEST_JAR */
    cvet_scan_options judging; /* the host and the limits; its inputs and `each` are ignored */
    cvet_arena *arena;         /* owns the results */
    const char *failure;       /* why the last call failed, unless its observer was told */
} cvet_store;

#define CVET_LARGEST_JAR (1ULL << 30)
#define CVET_MOST_JARS_IN_A_JOB 4096

#define CVET_JOB_ID_RULE                                                                           \
    "a job id is 1 to 128 of A-Z, a-z, 0-9, '-', '_' and '.', with no '.' first"

CVET_API bool cvet_is_job_id(const char *text);

/* Creates the store and its mirror if need be, and checks that both can be opened for writing. */
CVET_API CVET_MUST_USE cvet_status cvet_store_prepare(cvet_store *store);

/* Jars on their way in. They are on disk, where nothing else changes them. */
typedef struct cvet_upload cvet_upload;

/* Borrows `store`. Whatever the status, pass `*upload` to cvet_upload_end. */
CVET_API CVET_MUST_USE cvet_status cvet_upload_begin(cvet_store *store, cvet_upload **upload);

/* Starts a jar. Records give `label`, which is borrowed, as its source. */
CVET_API CVET_MUST_USE cvet_status cvet_upload_next(cvet_upload *upload, const char *label);

/* Appends to the latest jar; CVET_REFUSED past `largest_jar`. A failure spoils the upload. */
CVET_API CVET_MUST_USE cvet_status cvet_upload_write(cvet_upload *upload, cvet_bytes bytes);

/* Waits until no other upload is being judged for `job`, and keeps the turn until this one has been
 * judged or ended. The next two calls do that themselves; a host that bounds its verifications
 * calls this first, so that an upload in a queue takes up none of them. `job` may be NULL. */
CVET_API CVET_MUST_USE cvet_status cvet_upload_await_turn(cvet_upload *upload, const char *job);

/* Judges the jars after those that `job` holds, as one application, and gives the job all of them
 * or none. CVET_OK and CVET_INCOMPLETE mean that they are safely on disk, in the mirror too, and
 * that `*keys` has a key for each. The observer gets the records of the upload, and those of any
 * fault in the job's earlier jars, whose source is their key. */
CVET_API CVET_MUST_USE cvet_status cvet_upload_admit(cvet_upload *upload, const char *job,
                                                     const cvet_scan_observer *observer,
                                                     cvet_strings *keys);

/* The same verdict, but nothing is kept. `job` may be NULL. */
CVET_API CVET_MUST_USE cvet_status cvet_upload_judge(cvet_upload *upload, const char *job,
                                                     const cvet_scan_observer *observer);

/* Discards what was not admitted. Accepts NULL. */
CVET_API void cvet_upload_end(cvet_upload *upload);

/* Opens a jar and checks its hash; CVET_REFUSED if the job does not hold it. The caller closes
 * `*descriptor`. */
CVET_API CVET_MUST_USE cvet_status cvet_store_get(cvet_store *store, const char *job,
                                                  const char *key, int *descriptor);

/* The jobs, sorted; and a job's keys in the order of their admission, which may be none. */
CVET_API CVET_MUST_USE cvet_status cvet_store_jobs(cvet_store *store, cvet_strings *jobs);
CVET_API CVET_MUST_USE cvet_status cvet_store_keys(cvet_store *store, const char *job,
                                                   cvet_strings *keys);

/* Forgets a job, if there is one. Its jars stay until the next collection. */
CVET_API CVET_MUST_USE cvet_status cvet_store_release(cvet_store *store, const char *job);

typedef struct {
    size_t kept, removed; /* jars, however many copies each has */
} cvet_collection;

/* Removes the jars that no job or lease holds, and what killed processes left. Then checks all that
 * stays, and mends the store and the mirror from each other. */
CVET_API CVET_MUST_USE cvet_status cvet_store_collect(cvet_store *store, cvet_collection *result);

/* One loader for each job of a store, for as long as the job is leased. Any thread may use it. */
typedef struct cvet_library_cache cvet_library_cache;
typedef struct cvet_lease cvet_lease;

/* Jobs' loaders are children of `parent`, the host's loader. Borrows it and `delegation`, which is
 * NULL for parent-first. Gives NULL when memory runs out. */
CVET_API CVET_MUST_USE cvet_library_cache *
cvet_library_cache_create(cvet_loader *parent, const cvet_delegation *delegation,
                          const cvet_allocator *allocator);

/* Every lease must have been released. Accepts NULL. */
CVET_API void cvet_library_cache_destroy(cvet_library_cache *cache);

/* The first lease checks the hashes of the job's jars and builds their loader, which searches
 * nested libraries and follows no manifest. CVET_REFUSED if the job holds no jar, or another set of
 * jars than that loader has. `store` is the calling thread's copy. `*lease` is NULL unless the
 * status is CVET_OK. */
CVET_API CVET_MUST_USE cvet_status cvet_lease_take(cvet_library_cache *cache, cvet_store *store,
                                                   const char *job, cvet_lease **lease);

CVET_API cvet_loader *cvet_lease_loader(const cvet_lease *lease);

/* Once for each lease taken. The last releases the loader, as cvet_loader_release does; no
 * collection removes its jars until it is freed. Accepts NULL. */
CVET_API void cvet_lease_release(cvet_lease *lease);

CVET_END_DECLARATIONS

#endif
