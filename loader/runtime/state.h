/* What is behind the public handles. A loader points only into itself and its ancestors, which it
 * pins. The one exception is the rings of constraints.c, which it leaves before it is freed. */
#ifndef CVET_LOADER_RUNTIME_STATE_H
#define CVET_LOADER_RUNTIME_STATE_H

#include "classvet/runtime.h"
#include "loader/layout/search_path.h"
#include "loader/loader.h"
#include "loader/name_map.h"

#include <pthread.h>

typedef struct cvet_loader_state cvet_loader_state;

/* Keeps a loader from being freed. */
typedef struct cvet_pin {
    struct cvet_pin *next, **link;
    cvet_loader_state *loader; /* NULL if it pins none */
    cvet_pin_kind kind;
    const char *text;
    cvet_loaded_class **held; /* cleared if the runtime is destroyed; NULL for a child */
} cvet_pin;

typedef struct cvet_class_record {
    cvet_source source; /* gives `bytes` to the class's outline, as often as it asks */
    cvet_bytes bytes;
    cvet_status status; /* of reading them */
    const cvet_finding *findings;
    const char *name;

    cvet_loaded_class *loaded; /* once it is defined */
    struct cvet_class_record *next;
    _Atomic(cvet_loaded_class *) spare, array;
    cvet_loaded_class *component;
    _Atomic(const cvet_class *) view;
    _Atomic(struct cvet_resolved_pool *) resolved;
    _Atomic(cvet_state) state;
    pthread_t initializer;
    const cvet_error *failure; /* the cause of later errors; NULL if memory ran out */
    void *data;
} cvet_class_record;

struct cvet_loader_state {
    cvet_loader base;
    cvet_runtime *runtime;
    cvet_search_path *paths; /* or NULL */
    cvet_name_map files;     /* to cvet_bytes */
    void (*find)(void *context, const char *path, cvet_request *request);
    void (*freed)(void *context);
    void *context;

    pthread_mutex_t views_lock;
    cvet_arena *views;

    /* Under the runtime's lock. */
    cvet_arena *arena;
    cvet_loader_state *next, **link; /* children come before their parents */
    cvet_class_record *classes;      /* subtypes come first */
    cvet_name_map constraints_by_name;
    struct cvet_constraint *constraints;
    cvet_pin *pins, parent_pin;
    bool is_permanent, is_released;
};

struct cvet_runtime {
    cvet_arena *arena;
    cvet_settings settings;
    cvet_engine engine;
    unsigned release;
    /* The JDK's classes all have one hidden loader. The tiers differ in which of them they see. */
    cvet_loader *jdk, *tiers[CVET_TIER_APPLICATION + 1];
    _Atomic(cvet_loaded_class *) primitive_arrays['Z' - 'A' + 1];

    pthread_mutex_t pool_lock;
    struct cvet_call *idle_calls;

    pthread_mutex_t lock;
    pthread_cond_t changed; /* a question has been answered, or an initialisation has ended */
    cvet_loader_state *loaders;
    struct cvet_question *questions;
};

static inline cvet_loader_state *cvet_state_of(const cvet_loader *loader)
{
    return (cvet_loader_state *)loader;
}

static inline cvet_class_record *cvet_record_of(const cvet_loaded_class *loaded)
{
    return (cvet_class_record *)loaded->outline->origin.source;
}

static inline cvet_runtime *cvet_runtime_of(const cvet_loaded_class *loaded)
{
    return cvet_state_of(loaded->loader)->runtime;
}

static inline bool cvet_is_array(const cvet_loaded_class *loaded)
{
    return loaded->info.name.data[0] == '[';
}

/* pins.c */

void cvet_attach_pin(cvet_pin *pin, cvet_loader *loader);

/* Gives the pin's loader if that is now due to be freed, and otherwise NULL. */
cvet_loader_state *cvet_unlink_pin(cvet_pin *pin);

/* The same, and frees it. */
void cvet_detach_pin(cvet_pin *pin);

/* loaders.c */

/* Also frees each ancestor that was waiting only for it. Accepts NULL. */
void cvet_free_loader(cvet_loader_state *loader);

#endif
