/* What `classvet store` and classvet-serve share. */
#ifndef CVET_CLI_STORE_H
#define CVET_CLI_STORE_H

#include "classvet/store.h"
#include "cli/formats/reporter.h"

/* Where a store is, and how it judges. */
#define CVET_STORE_OPTIONS                                                                         \
    CVET_OPTION_store, CVET_OPTION_mirror, CVET_OPTION_max_size, CVET_OPTION_class_path,           \
        CVET_HOST_OPTIONS, CVET_PLATFORM_OPTIONS, CVET_OPTION_strict, CVET_OPTION_jobs,            \
        CVET_OPTION_limits

/* The store that the options describe. False after an error has been reported. */
CVET_MUST_USE bool cvet_describe_store(cvet_invocation *invocation, cvet_store *store);

/* One line of JSON: {"type":"jar","job":...,"key":...} */
void cvet_put_jar_record(cvet_output *out, const char *job, const char *key);

/* Calls `put` for each jar of `job`, or of every job if that is NULL. A job that cannot be read
 * does not stop the others. */
CVET_MUST_USE cvet_status cvet_put_jars(cvet_store *store, const char *job, cvet_output *out,
                                        void (*put)(cvet_output *, const char *job,
                                                    const char *key));

#endif
