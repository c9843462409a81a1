/* Finding linkage errors in a log, whatever stands before each line. */
#ifndef CVET_LINKER_DIAGNOSE_LOG_H
#define CVET_LINKER_DIAGNOSE_LOG_H

#include "loader/name_map.h"

typedef enum {
    CVET_LOGGED_MISSING_CLASS,
    CVET_LOGGED_FAILED_INITIALISER,
    CVET_LOGGED_MISSING_METHOD,
    CVET_LOGGED_MISSING_FIELD,
    CVET_LOGGED_ABSTRACT_METHOD,
    CVET_LOGGED_BAD_CAST,
    CVET_LOGGED_CONSTRAINT,
    CVET_LOGGED_BAD_CLASS, /* it is there, but cannot be defined or linked */
} cvet_logged_kind;

/* Names and descriptors are as in a class file, and empty where the log does not tell. */
typedef struct {
    cvet_logged_kind kind;
    const char *error; /* "NoSuchMethodError" */
    cvet_bytes message;
    size_t line, count;
    cvet_bytes class_name; /* for an abstract method the receiver, and for a cast the target */
    cvet_bytes other;      /* that method's declarer; the class that was cast */
    cvet_bytes member, descriptor;
    cvet_bytes caller; /* the first frame outside the JDK */
} cvet_logged_error;

/* The exception that came out of a static initialiser. */
typedef struct {
    cvet_bytes exception;
    size_t line;
    cvet_bytes root_cause; /* its last "Caused by", or empty */
} cvet_logged_throw;

typedef struct {
    CVET_VECTOR(cvet_logged_error) errors; /* distinct ones, at most CVET_MOST_DIAGNOSES */
    size_t left_out;
    cvet_name_map failed_initialisers; /* from class names to the first cvet_logged_throw */
} cvet_log;

/* The arena is exhausted when memory runs out. */
cvet_log cvet_read_log(cvet_arena *arena, cvet_bytes text);

/* Fills in what the error's message tells. False for one that is not about class loading. */
bool cvet_read_wording(cvet_arena *arena, cvet_logged_error *error);

/* All after the first `marker`; NULL data if there is none. */
cvet_bytes cvet_text_after(cvet_bytes text, const char *marker);

/* The class name that starts the text, with slashes. */
cvet_bytes cvet_class_at(cvet_arena *arena, cvet_bytes text);

#endif
