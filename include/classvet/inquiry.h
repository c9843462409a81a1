/* Questions about where an application's classes come from: what `classvet which`, `conflicts` and
 * `diagnose` do.
 *
 * Each answer lives in the arena. Its strings are valid UTF-8, may hold control characters from the
 * input, and have dotted class names. The observer, which may be NULL, gets the records on faulty
 * archives and on failures, and each function returns the greatest status of those. */
#ifndef CLASSVET_INQUIRY_H
#define CLASSVET_INQUIRY_H

#include "classvet/scan.h"

CVET_BEGIN_DECLARATIONS

/* A jar, a directory or a module of the JDK, in one loader. */
typedef struct {
    const char *source;
    const char *coordinates; /* Maven's, or NULL */
    const char *loader;
} cvet_supplier;

typedef enum {
    CVET_COPY_LOADED,
    CVET_COPY_HIDDEN,    /* by one that is found first */
    CVET_COPY_INVISIBLE, /* the search never comes to it */
} cvet_copy_state;

typedef struct {
    cvet_supplier supplier;
    const char *entry; /* in its archive, or the path of a loose file; NULL in the JDK */
    cvet_copy_state state;
    const char *remark; /* or NULL */
} cvet_found_copy;

typedef struct {
    const char *loader;
    const char *reason; /* why it is asked at this point */
    bool has_it;
} cvet_search_step;

typedef struct {
    const char *name; /* NULL if there is no answer */
    bool is_resource;
    const char *order;             /* the application loader's, such as "child-first" */
    const cvet_search_step *steps; /* up to the one that finds it */
    size_t step_count;
    const cvet_found_copy *copies; /* in the order of the search */
    size_t copy_count;
    cvet_strings similar; /* if there is no copy: classes of that simple name */
} cvet_which_answer;

/* `name` is a class, with dots or slashes, or the path of a resource. Reads no class of a jar. */
CVET_API CVET_MUST_USE cvet_status cvet_which(const cvet_scan_options *options, const char *name,
                                              const cvet_scan_observer *observer, cvet_arena *arena,
                                              cvet_which_answer *answer);

/* Worst first. */
typedef enum {
    CVET_DIFFERENT_API,  /* in supertypes, or in public or protected members */
    CVET_DIFFERENT_CODE, /* in any other bytes */
    CVET_NOT_COMPARED,   /* one is the JDK's, or is unreadable or malformed */
    CVET_IDENTICAL,
    CVET_DIFFERENCE_COUNT
} cvet_difference;

typedef struct {
    const char *name;
    cvet_difference difference;
    cvet_strings only_hidden, only_winner; /* the parts of the API that the other copy lacks */
} cvet_duplicate;

typedef struct {
    cvet_supplier winner, hidden;
    const cvet_duplicate *classes; /* worst first */
    size_t class_count;
    size_t counts[CVET_DIFFERENCE_COUNT];
} cvet_conflict;

typedef struct {
    const char *name, *order;
    const char *parent; /* NULL for the JDK */
    const cvet_supplier *suppliers;
    size_t supplier_count;
} cvet_loader_summary;

typedef struct {
    const char *order;              /* the application loader's; NULL if there is no answer */
    const cvet_conflict *conflicts; /* worst first */
    size_t conflict_count;
    size_t class_count;                 /* names that have a hidden copy */
    const cvet_loader_summary *loaders; /* parents first, without the JDK's */
    size_t loader_count;
} cvet_conflict_report;

CVET_API CVET_MUST_USE cvet_status cvet_find_conflicts(const cvet_scan_options *options,
                                                       const cvet_scan_observer *observer,
                                                       cvet_arena *arena,
                                                       cvet_conflict_report *report);

typedef struct {
    const char *error;  /* "NoSuchMethodError" */
    const char *logged; /* its message */
    size_t line, count; /* where it first stands in the log, and how often */
    const char *cause;  /* such as "hidden-copy"; docs/troubleshooting.md lists them */
    bool is_explained;  /* by these jars, or by the log itself */
    const char *symbol; /* as in a finding of `link`; or NULL */
    const char *message;
    const cvet_found_copy *copies;
    size_t copy_count;
    cvet_strings notes;
    const char *fix;             /* or NULL */
    const cvet_finding *finding; /* the verifier's, on the first copy; or NULL */
} cvet_diagnosis;

enum {
    CVET_MOST_DIAGNOSES = 100
};

typedef struct {
    const cvet_diagnosis *items; /* one for each distinct error, in the order of the log */
    size_t count;
    size_t left_out; /* lines with further errors, past CVET_MOST_DIAGNOSES */
} cvet_diagnoses;

/* A log with no error that it knows is CVET_BAD_ARGUMENT. */
CVET_API CVET_MUST_USE cvet_status cvet_diagnose(const cvet_scan_options *options, cvet_bytes log,
                                                 const cvet_scan_observer *observer,
                                                 cvet_arena *arena, cvet_diagnoses *diagnoses);

CVET_END_DECLARATIONS

#endif
