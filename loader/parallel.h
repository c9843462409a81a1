/* Running numbered tasks on several threads. */
#ifndef CVET_LOADER_PARALLEL_H
#define CVET_LOADER_PARALLEL_H

#include "classvet/base.h"

unsigned cvet_available_cores(void);

/* Calls `task` once for each index below `count`, handing them out in rising order, and returns
 * when all are done. `worker` is below `jobs`, and no two calls with the same one overlap. Worker 0
 * is the calling thread, which does all the work if no other can be started. */
void cvet_run_in_parallel(unsigned jobs, size_t count,
                          void (*task)(void *context, unsigned worker, size_t index),
                          void *context);

enum {
    CVET_MOST_JOBS = 256
};

#endif
