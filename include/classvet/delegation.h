/* The order in which a class loader asks itself and its parent. */
#ifndef CLASSVET_DELEGATION_H
#define CLASSVET_DELEGATION_H

#include "classvet/base.h"

CVET_BEGIN_DECLARATIONS

typedef enum {
    CVET_PARENT_FIRST,   /* as URLClassLoader */
    CVET_CHILD_FIRST,    /* as Flink's user-code loader: its own classes even before the JDK's */
    CVET_JDK_THEN_CHILD, /* as a web application's loader: the JDK, its own, then its parent */
    CVET_PLUGIN,         /* as Flink's plugin loader: the JDK, its own, and never its parent */
} cvet_order;

/* Zero is parent-first. */
typedef struct {
    cvet_order order;
    /* Classes whose dotted names start with one of these go to the parent first, whatever the
     * order, unless they also start with one of the exceptions. Resources do not. */
    cvet_strings parent_first_patterns;
    cvet_strings pattern_exceptions;
} cvet_delegation;

/* The built-in loaders, each the parent of the next. */
typedef enum {
    CVET_TIER_BOOTSTRAP,
    CVET_TIER_PLATFORM, /* the extension loader, on JDK 8 */
    CVET_TIER_APPLICATION,
} cvet_tier;

/* Flink's defaults for a job's own classes, and for a plugin's. Static. */
CVET_API const cvet_delegation *cvet_flink_job_delegation(void);
CVET_API const cvet_delegation *cvet_flink_plugin_delegation(void);

CVET_END_DECLARATIONS

#endif
