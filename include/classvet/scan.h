/* Verifying whole applications: what `classvet verify` does. */
#ifndef CLASSVET_SCAN_H
#define CLASSVET_SCAN_H

#include "classvet/verifier.h"

CVET_BEGIN_DECLARATIONS

/* A class file, directory, archive or JDK image. */
typedef struct {
    const char *path;
    cvet_bytes content; /* if its data is set, these bytes are used, and `path` only labels them */
} cvet_input;

/* The Java platform that classes are checked against. */
typedef struct {
    const char *jdk;          /* a JDK's directory; NULL for the built-in outline of Java 25 */
    cvet_strings add_exports; /* each as for java: "java.base/sun.nio.ch=ALL-UNNAMED" */
    cvet_strings add_modules; /* each as for java: names joined by commas */
} cvet_platform_options;

typedef enum {
    CVET_ORDER_DEFAULT, /* Flink's for Flink, Tomcat's for a WAR, and otherwise parent-first */
    CVET_ORDER_PARENT_FIRST,
    CVET_ORDER_CHILD_FIRST,
    CVET_ORDER_BOTH, /* where an answer compares the two; elsewhere as the default */
} cvet_order_choice;

/* Where Flink on YARN puts a job's jars on the system class path. */
typedef enum {
    CVET_YARN_AS_CONFIGURED, /* not on YARN, unless Flink's configuration says so */
    CVET_YARN_ORDER,
    CVET_YARN_FIRST,
    CVET_YARN_LAST,
    CVET_YARN_DISABLED,
} cvet_yarn_choice;

/* What runs the application. With any of these, the application has a loader of its own. */
typedef struct {
    cvet_strings class_path; /* the parent loader's; each in the syntax of java -cp */
    cvet_order_choice order;
    cvet_strings parent_first_patterns; /* besides the host's own; each a list split by ; or , */
    const char *flink;                  /* the directory of a Flink distribution, or NULL */
    cvet_yarn_choice yarn;
} cvet_host_options;

/* Zero is the default for every field but the inputs. */
typedef struct {
    const cvet_input *inputs;
    size_t input_count;
    cvet_strings class_path; /* consulted, not reported on; each in the syntax of java -cp */
    bool each;               /* every input is an application of its own */
    bool ignore_manifest_class_path;
    bool allow_no_class; /* finding neither a class nor a fault is no error */
    cvet_platform_options platform;
    cvet_host_options host;
    unsigned release; /* 0: that of the JDK, or any known version without one */
    bool enable_preview;
    bool strict;
    unsigned jobs; /* threads; 0: the cores available */
    cvet_limits limits;
    const cvet_allocator *allocator;
} cvet_scan_options;

typedef enum {
    CVET_RECORD_CLASS,
    CVET_RECORD_ARCHIVE, /* findings on a container as a whole */
    CVET_RECORD_FAILURE, /* no verdict: an unreadable path, a wrong option, or no memory */
} cvet_record_kind;

/* Valid during the callback. `source` and `entry` are as the file system or archive spells them,
 * which need not be UTF-8. The other strings are. */
typedef struct {
    cvet_record_kind kind;
    cvet_status status;
    const char *source;     /* the path as given, with "!/" before each nested archive; or NULL */
    cvet_bytes entry;       /* NULL data for a loose file, and for the other kinds of record */
    const char *class_name; /* dotted; NULL if neither the bytes nor the entry's name tell */
    cvet_strings missing;   /* dotted and sorted */
    const cvet_finding *findings; /* the first error is the one that a JVM would throw */
    const char *failure;          /* for CVET_RECORD_FAILURE: what went wrong */
} cvet_record;

/* Calls never overlap, but may come from any of the scan's threads. Any of them may be NULL. */
typedef struct {
    void *context;
    /* In the order of the inputs and their entries, whatever the number of threads. */
    void (*record)(void *context, const cvet_record *record);
    /* Classes read so far in the current application. */
    void (*progress)(void *context, size_t done, size_t total);
} cvet_scan_observer;

/* Judges every class in the inputs, and returns the greatest status of any record. A scan that
 * finds neither a class nor a fault is CVET_BAD_ARGUMENT. It holds nothing after it returns. */
CVET_API CVET_MUST_USE cvet_status cvet_scan(const cvet_scan_options *options,
                                             const cvet_scan_observer *observer);

CVET_END_DECLARATIONS

#endif
