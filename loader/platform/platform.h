/* The Java platform: a JDK from 8 on, or the built-in outline of Java 25. After it is opened, any
 * number of threads may use it. */
#ifndef CVET_LOADER_PLATFORM_PLATFORM_H
#define CVET_LOADER_PLATFORM_PLATFORM_H

#include "classvet/delegation.h"
#include "classvet/scan.h"
#include "loader/source/source.h"

typedef struct cvet_platform cvet_platform;

typedef struct {
    cvet_bytes name; /* "java.base"; empty on JDK 8, which has one of these for each tier */
    cvet_tier tier;
    bool is_resolved; /* in the module graph of a class-path application */
} cvet_module;

typedef struct {
    const cvet_module *module;
    bool is_exported;  /* to the class path */
    bool is_exclusive; /* the class path is never searched for its classes */
} cvet_package;

/* Returns CVET_OK or CVET_NO_MEMORY; or CVET_BAD_ARGUMENT or CVET_UNREADABLE, with the reason in
 * `reading->failure`. */
CVET_MUST_USE cvet_status cvet_platform_open(const cvet_scan_options *options,
                                             cvet_reading *reading, cvet_platform **platform);

/* Accepts NULL. */
void cvet_platform_close(cvet_platform *platform);

unsigned cvet_platform_release(const cvet_platform *platform);
bool cvet_platform_is_outline(const cvet_platform *platform);

/* Whether the file at `path` is the JDK's own image, one of its jmods, or a jar that JDK 8 boots
 * from or has as an extension. */
bool cvet_platform_owns_file(const cvet_platform *platform, const char *path);

/* The package, such as "java/lang", of any module whether resolved or not; or NULL. */
const cvet_package *cvet_platform_package(const cvet_platform *platform, cvet_bytes name);

/* The class file of a class in `package`, as a source's `read` gives it, or CVET_INCOMPLETE if
 * there is none. The built-in outline gives a stub for cvet_decode: flags, supertypes, permitted
 * subclasses, and the members that defining and verifying need. */
CVET_MUST_USE cvet_status cvet_platform_read(cvet_platform *platform, const cvet_package *package,
                                             cvet_bytes class_name, cvet_reading *reading,
                                             cvet_bytes *out);

#endif
