/* A runtime and its class loaders: everything between "I need class X" and "here is X, verified and
 * resolved". classvet/class.h has what can be done with a class.
 *
 * Threads. Any thread may make any call at any time, but for cvet_runtime_destroy. Callbacks run on
 * the calling thread with no lock held, so they may overlap, and may call the library.
 *
 * Failure. A call that takes `error` gives NULL or false when it fails, and then sets `*error`,
 * which the caller releases. On success it sets it to NULL. `error` itself may be NULL. Every
 * handle stays usable after any failure.
 *
 * Ownership. Options are copied, with all that they point to but the contexts. A class lives as
 * long as the loader that defined it. */
#ifndef CLASSVET_RUNTIME_H
#define CLASSVET_RUNTIME_H

#include "classvet/class.h"
#include "classvet/delegation.h"
#include "classvet/scan.h"

CVET_BEGIN_DECLARATIONS

/* What the host's execution engine does for the runtime. Any of it may be NULL. */
typedef struct {
    void *context;
    /* Like -verbose:class: called once for each class, array classes too, after its supertypes. */
    void (*loaded)(void *context, cvet_loaded_class *loaded);
    /* The class is about to be freed. Only its accessors may be used on it. */
    void (*unloading)(void *context, cvet_loaded_class *loaded);
    /* Sets up the class's static fields, and runs `clinit` unless that is NULL. Returns NULL, or
     * hands over what was thrown: an error from cvet_error_create, or from a call that failed. */
    const cvet_error *(*initialize)(void *context, cvet_loaded_class *loaded,
                                    const cvet_member *clinit);
} cvet_engine;

/* Zero is the default for every field. */
typedef struct {
    /* Without a `jdk`, that of JAVA_HOME is used, then that of the `java` on the PATH, and then the
     * built-in outline of Java 25. The outline is enough to load and link, but it has no code,
     * few members and few unexported classes: a call that needs those is CVET_INCOMPLETE. */
    cvet_platform_options platform;
    bool use_outline;        /* do not look for a JDK */
    cvet_strings class_path; /* the application loader's; each in the syntax of java -cp */
    unsigned release;        /* 0: that of the JDK */
    bool enable_preview;
    cvet_limits limits;
    const cvet_allocator *allocator;
    cvet_engine engine;
} cvet_runtime_options;

/* `options` may be NULL. */
CVET_API CVET_MUST_USE cvet_runtime *cvet_runtime_create(const cvet_runtime_options *options,
                                                         const cvet_error **error);

/* Frees every loader and class, pinned or not. Holds and errors stay until they are released, but
 * lose their classes. No other call may be running. Accepts NULL. */
CVET_API void cvet_runtime_destroy(cvet_runtime *runtime);

/* One of the three built-in loaders, which live as long as the runtime. */
CVET_API cvet_loader *cvet_runtime_loader(cvet_runtime *runtime, cvet_tier tier);

/* Loaders */

typedef struct {
    const char *path; /* as in a jar: "demo/Foo.class" or "config/app.properties" */
    cvet_bytes content;
} cvet_memory_file;

typedef struct cvet_request cvet_request;

/* Answers a request, during the callback that got it. Copies both. `source` says where the bytes
 * came from, and may be NULL. */
CVET_API void cvet_request_answer(cvet_request *request, cvet_bytes content, const char *source);

/* Zero is the default for every field. The loader's own sources are searched in this order. */
typedef struct {
    const char *name; /* for messages */
    cvet_delegation delegation;

    /* Jars and directories, as for a URLClassLoader: a manifest's Class-Path is followed, and a
     * path that is missing, or that is no jar, is passed over. */
    cvet_strings paths;
    bool ignore_manifest_class_path;
    /* Every path must then be a sound jar. It also supplies what its container would load, as an
     * input of cvet_scan does: the jars in a Flink job's lib/, a WAR's WEB-INF/, and so on. */
    bool search_nested;
    const cvet_memory_file *files;
    size_t file_count;
    /* Answers the request if it has a file at `path`. It is asked once for each class, however
     * many threads want it, and each time for a resource. */
    void (*find)(void *context, const char *path, cvet_request *request);

    void (*freed)(void *context); /* called last, when a loader that was created has been freed */
    void *context;
} cvet_loader_options;

enum {
    CVET_MOST_NESTED_LOADERS = 256
};

/* The new loader pins `parent`, which is not NULL. `options` may be. Its jars are opened now, and
 * no class is read until it is needed. */
CVET_API CVET_MUST_USE cvet_loader *cvet_loader_create(cvet_loader *parent,
                                                       const cvet_loader_options *options,
                                                       const cvet_error **error);

/* Gives the loader up. It is freed, with all its classes, as soon as nothing pins it: true if that
 * is now. A call that is using it, or a class of it, needs a pin until it returns. Does nothing for
 * NULL or a built-in loader. */
CVET_API bool cvet_loader_release(cvet_loader *loader);

CVET_API const char *cvet_loader_name(const cvet_loader *loader);

/* NULL for the bootstrap loader. */
CVET_API cvet_loader *cvet_loader_parent(const cvet_loader *loader);

/* Loads a class and its supertypes, and neither links nor initialises them: Class.forName(name,
 * false, loader). `name` is UTF-8, with dots or slashes: "java.util.Map$Entry", "[[I". */
CVET_API cvet_loaded_class *cvet_loader_load(cvet_loader *loader, const char *name,
                                             const cvet_error **error);

/* As ClassLoader.defineClass. Copies both `content` and `source`, which may be NULL. */
CVET_API cvet_loaded_class *cvet_loader_define(cvet_loader *loader, cvet_bytes content,
                                               const char *source, const cvet_error **error);

/* Resources */

typedef struct cvet_resource_copy {
    const struct cvet_resource_copy *next;
    cvet_loader *loader;
    const char *source; /* as cvet_class_source */
    cvet_bytes content;
} cvet_resource_copy;

/* As getResource, and getResources: the first copy, or a list of all in the loader's order. Of the
 * JDK, only class files are found. A file over limits.class_bytes is refused. The result is in
 * `arena`, and NULL without an error if there is none. */
CVET_API const cvet_resource_copy *cvet_loader_resource(cvet_loader *loader, const char *path,
                                                        cvet_arena *arena,
                                                        const cvet_error **error);
CVET_API const cvet_resource_copy *cvet_loader_resources(cvet_loader *loader, const char *path,
                                                         cvet_arena *arena,
                                                         const cvet_error **error);

/* Pins */

typedef struct cvet_hold cvet_hold;

/* Pins the class's loader, as an instance of the class or a running method would. Copies `reason`.
 * NULL when memory runs out. */
CVET_API CVET_MUST_USE cvet_hold *cvet_class_hold(cvet_loaded_class *loaded, const char *reason);

/* Accepts NULL. */
CVET_API void cvet_hold_release(cvet_hold *hold);

typedef enum {
    CVET_PINNED_BY_CHILD,
    CVET_PINNED_BY_HOLD,
    CVET_PINNED_BY_ERROR,
} cvet_pin_kind;

typedef struct cvet_leak {
    const struct cvet_leak *next;
    const char *loader; /* its name */
    cvet_pin_kind kind;
    const char *pin;        /* the child's name, the hold's reason or the error's name */
    const char *class_name; /* the class that is held, or the error's subject; NULL for a child */
} cvet_leak;

/* Lists, in `arena`, each pin on a loader that has been released and so is waiting to be freed.
 * NULL without an error if there is none. */
CVET_API const cvet_leak *cvet_runtime_leaks(cvet_runtime *runtime, cvet_arena *arena,
                                             const cvet_error **error);

CVET_END_DECLARATIONS

#endif
