/* Predicting an application's linkage errors: what `classvet link` does. */
#ifndef CLASSVET_LINK_H
#define CLASSVET_LINK_H

#include "classvet/scan.h"

CVET_BEGIN_DECLARATIONS

/* Every string of a report is valid UTF-8, and may hold control characters from the input. Class
 * names are dotted. */

/* One step of a call path. */
typedef struct {
    const char *class_name;
    const char *method;      /* "main([Ljava/lang/String;)V"; NULL for the class as a whole */
    const char *source;      /* its jar, directory or file */
    const char *source_file; /* "Main.java", or NULL */
    int32_t line;            /* or -1 */
} cvet_link_frame;

/* A copy of a class that bears on a finding. */
typedef struct {
    const char *class_name;
    const char *source;      /* its jar, directory or file, or its module in the JDK */
    const char *coordinates; /* Maven's, or NULL */
    const char *loader;
    bool is_hidden;     /* its loader takes another copy */
    const char *remark; /* such as "has the method", or NULL */
} cvet_link_copy;

/* Why a fault is no error. */
typedef enum {
    CVET_EXCUSE_NONE,
    CVET_EXCUSE_UNCERTAIN, /* it takes more to go wrong than can be shown to happen */
    CVET_EXCUSE_LIBRARY,   /* the host's or the class path's own concern */
    CVET_EXCUSE_OPTIONAL,  /* the code first tests whether the library is there */
    CVET_EXCUSE_CAUGHT,
    CVET_EXCUSE_UNREACHABLE,
    CVET_EXCUSE_ABSENT, /* only in `under`: that order has no such fault */
} cvet_excuse;

/* "caught", "unreachable" and so on, or NULL for CVET_EXCUSE_NONE. Static. */
CVET_API const char *cvet_excuse_name(cvet_excuse excuse);

/* One root cause. */
typedef struct {
    cvet_rule rule;
    cvet_severity severity; /* a note if the baseline knows it */
    cvet_jvm_error error;
    cvet_excuse excuse;
    cvet_excuse under[2]; /* where orders are compared: parent-first, then child-first */
    const char *symbol;   /* "io.Buf.flip()Lio/Buf;", "io.Buf.size:I" or "io.Buf" */
    const char *package;  /* of the symbol; "" for the default package */
    const char *message;
    /* As in a stack trace: the place of the fault first and, if it is reachable, an entry point
     * last. The middle of a very long path is left out, after its first half. */
    const cvet_link_frame *path;
    size_t path_length, frames_left_out;
    const cvet_link_copy *copies; /* those that are loaded come first */
    size_t copy_count;
    const char *near_miss; /* a sentence, or NULL */
    const char *fix;       /* one that ends this error in the model and adds none; or NULL */
    size_t site_count;     /* the places that have this fault */
    cvet_strings users;    /* the first few classes that they are in */
    cvet_strings folded;   /* the first few classes that fail only because of this one */
} cvet_link_finding;

typedef struct {
    const cvet_link_finding *findings; /* worst first */
    size_t finding_count;
    size_t error_count, warning_count, known_count;
    size_t stale_count;        /* entries of the baseline that match no error */
    cvet_strings entry_points; /* none: every method of the inputs */
    size_t class_count;        /* of the inputs, without hidden copies */
    size_t reflective_calls;   /* in reachable code: what these load or call is not followed */
    bool compares_orders;
} cvet_link_report;

/* Zero is the default for every field. */
typedef struct {
    cvet_strings main_classes; /* default: the first input's Start-Class or Main-Class, if any */
    cvet_input baseline;       /* its content, if that has data, as cvet_write_baseline gives it */
} cvet_link_options;

/* Needs `scan->platform.jdk`. The observer, which may be NULL, is told of progress and of each
 * CVET_RECORD_FAILURE. Returns CVET_OK, CVET_INVALID if there is an error, CVET_REFUSED if
 * one of those is that something was past a limit, or the greatest status
 * of a failure. The report lives in `arena`, and is empty if no answer could be had. */
CVET_API CVET_MUST_USE cvet_status cvet_check_links(const cvet_scan_options *scan,
                                                    const cvet_link_options *options,
                                                    const cvet_scan_observer *observer,
                                                    cvet_arena *arena, cvet_link_report *report);

/* The text of a baseline that knows all the report's errors. NULL data when memory runs out. */
CVET_API cvet_bytes cvet_write_baseline(cvet_arena *arena, const cvet_link_report *report);

CVET_END_DECLARATIONS

#endif
