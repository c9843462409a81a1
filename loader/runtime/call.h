/* One call of the public API. Each takes its working memory from a pool, so that a callback can
 * make another in the middle of it.
 *
 * A function that takes a call fails by giving NULL or false. That means that memory ran out unless
 * the call has an error, which lets one pass through the layers that know of no other failure. */
#ifndef CVET_LOADER_RUNTIME_CALL_H
#define CVET_LOADER_RUNTIME_CALL_H

#include "loader/runtime/state.h"

#define CVET_NEEDS_JDK "needs a JDK: name one, or set JAVA_HOME"

typedef struct cvet_call {
    cvet_worker worker;
    cvet_runtime *runtime;
    cvet_arena *arena; /* lasts for the whole call */
    const cvet_error *error;
    cvet_bytes missing;     /* the class whose absence is the error, if that is what it is */
    struct cvet_call *next; /* in the pool */
} cvet_call;

static inline cvet_call *cvet_call_of(cvet_worker *worker)
{
    return (cvet_call *)worker;
}

/* NULL when memory runs out. */
cvet_call *cvet_begin_call(cvet_runtime *runtime);

/* Sets `*error` as the public API promises, and gives `has_succeeded`. Accepts a NULL call. */
bool cvet_end_call(cvet_call *call, bool has_succeeded, const cvet_error **error);

void cvet_free_idle_calls(cvet_runtime *runtime);

/* For a public function that has its answer without a call. */
static inline bool cvet_succeed(const cvet_error **error)
{
    if (error)
        *error = NULL;
    return true;
}

/* Both set the call's error and give false. What a throw finds there becomes the cause. */
CVET_COLD CVET_PRINTF(4) bool cvet_throw(cvet_call *call, cvet_jvm_error kind,
                                         cvet_loaded_class *subject, const char *format, ...);
CVET_COLD CVET_PRINTF(3) bool cvet_give_up(cvet_call *call, cvet_status status, const char *format,
                                           ...);

/* Gives up on a file. A damaged one is CVET_UNREADABLE, since no JVM's error stands for it. */
CVET_COLD bool cvet_fail_for_path(cvet_call *call, cvet_status status, const char *path,
                                  const char *why);

/* Fails with a finding's error, or with its status if that is no JVM's verdict. */
CVET_COLD bool cvet_throw_finding(cvet_call *call, cvet_status status, const char *about,
                                  const cvet_finding *finding, cvet_loaded_class *subject);

/* "demo.Foo (loader 'plugin', from plugin.jar)" */
const char *cvet_describe_class(cvet_call *call, const cvet_loaded_class *loaded);

/* A name from the host, as a class file spells it. NULL data when memory runs out. */
cvet_bytes cvet_class_file_text(cvet_call *call, const char *text);

#endif
