/* What one thread needs to read and load classes. */
#ifndef CVET_LOADER_WORKER_H
#define CVET_LOADER_WORKER_H

#include "classvet/classfile.h"
#include "loader/platform/platform.h"

struct cvet_outline;

/* What every loader of one runtime or scan has in common. */
typedef struct {
    cvet_platform *platform;
    cvet_parse_options parsing; /* with every limit set */
    const cvet_allocator *allocator;
    /* If set, sees each new outline while its class is at hand. `view` is NULL unless the class is
     * sound. False when memory runs out. */
    bool (*summarise)(cvet_arena *scratch, struct cvet_outline *outline, const cvet_class *view,
                      const cvet_limits *limits);
} cvet_settings;

typedef struct {
    const cvet_settings *settings;
    /* Each of these steps can set off the next, so each has an arena that it resets. */
    cvet_arena *linking;   /* the supertypes still to be linked */
    cvet_arena *verifying; /* the class being verified */
    cvet_arena *defining;  /* the classes being defined, or searched for a member */
    cvet_arena *loading;   /* the class being read */
    cvet_reading reading;
} cvet_worker;

/* End a worker even if it could not be started. */
CVET_MUST_USE bool cvet_worker_start(cvet_worker *worker, const cvet_settings *settings);
void cvet_worker_end(cvet_worker *worker);

/* Where a class's bytes are: in a source, or in a package of the platform. */
typedef struct {
    cvet_source *source;
    const cvet_package *package;
    uint32_t entry;
    uint32_t release; /* N for an entry of META-INF/versions/N/ */
} cvet_origin;

typedef enum {
    CVET_READ_TRUSTED, /* only decode it */
    CVET_READ_CLASS,
    CVET_READ_MODULE,
} cvet_read_mode;

/* Reads and parses a class in `arena`. `name` is used only for the platform, which gives
 * CVET_INCOMPLETE for a class that it lacks. Every other failure but CVET_NO_MEMORY comes with a
 * finding. The view is NULL if there were no bytes to parse. */
CVET_MUST_USE cvet_status cvet_read_class(cvet_worker *worker, cvet_arena *arena,
                                          const cvet_origin *origin, cvet_bytes name,
                                          cvet_read_mode mode, cvet_parse_result *result);

#endif
