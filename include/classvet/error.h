/* Why a call on a runtime failed: what a JVM would throw there, or why there is no answer. */
#ifndef CLASSVET_ERROR_H
#define CLASSVET_ERROR_H

#include "classvet/finding.h"

CVET_BEGIN_DECLARATIONS

typedef struct cvet_runtime cvet_runtime;
typedef struct cvet_loader cvet_loader;
typedef struct cvet_loaded_class cvet_loaded_class;

/* Never changes, so any thread may read it. Its strings are UTF-8, and may hold control characters
 * from the input. */
typedef struct cvet_error {
    /* CVET_INVALID if a JVM would throw it. With any other status, nothing is remembered but a
     * refusal or an initialiser's failure, and the call may be made again. */
    cvet_status status;
    cvet_jvm_error kind; /* CVET_JVM_Nothing unless the library threw it */
    const char *name;    /* "java.lang.VerifyError"; for another status, that status's name */
    const char *message;
    const struct cvet_error *cause; /* or NULL */
    bool is_exception;              /* it is not a java.lang.Error */
    cvet_loaded_class *subject;     /* the class that it is about, or NULL; NULL in every cause */
    void *thrown;                   /* the host's own object, which the library only passes on */
} cvet_error;

/* A deep copy of `model`, with which an initialiser can fail. A zero status means CVET_INVALID.
 * Never NULL: when memory runs out, it is the error that says so. */
CVET_API CVET_MUST_USE const cvet_error *cvet_error_create(cvet_runtime *runtime,
                                                           const cvet_error *model);

/* Frees an error with its causes. Until then it pins its subject's loader. Accepts NULL. */
CVET_API void cvet_error_release(const cvet_error *error);

CVET_END_DECLARATIONS

#endif
