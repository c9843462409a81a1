/* Which loaders are asked for a name, and in what order. Loading, resources and every explanation
 * of a search go through this one walk. */
#ifndef CVET_LOADER_DELEGATION_H
#define CVET_LOADER_DELEGATION_H

#include "loader/loader.h"

/* Why a loader is asked when it is. */
typedef enum {
    CVET_STEP_JDK,           /* the platform's classes */
    CVET_STEP_BEFORE_PARENT, /* the loader's own sources, by its order */
    CVET_STEP_AFTER_PARENT,  /* the same, once its parent has had its turn */
    CVET_STEP_SHUT_OUT,      /* not asked: a module of the JDK owns the package */
} cvet_step_kind;

typedef struct {
    cvet_loader *loader; /* for CVET_STEP_JDK, the platform's */
    cvet_step_kind kind;
    const char *pattern; /* the parent-first pattern that decided this loader's turn, or NULL */
} cvet_delegation_step;

/* Returns false to end the walk. */
typedef bool cvet_step_visitor(void *context, cvet_delegation_step step);

/* `name` has slashes: a class's, or a resource's path. Returns false if the visitor did. */
bool cvet_walk_delegation(cvet_loader *loader, const cvet_platform *platform, cvet_bytes name,
                          bool is_resource, cvet_step_visitor *visit, void *context);

/* Where the loader would find a class; its `loader` is NULL if nowhere. False when memory runs out.
 */
CVET_MUST_USE bool cvet_locate(cvet_loader *loader, cvet_worker *worker, cvet_symbol *name,
                               cvet_location *location);

#endif
