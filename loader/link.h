/* Linking a loaded class: verifying its supertypes, then the class (JVMS 5.4.1). */
#ifndef CVET_LOADER_LINK_H
#define CVET_LOADER_LINK_H

#include "loader/loader.h"

/* Where a caller wants every finding, explained, and not just the verdict. */
typedef struct {
    cvet_report *report; /* in any arena but the worker's own */
    void (*show_frame)(void *context, size_t method, uint32_t pc, const cvet_frame_text *frame);
    void *show_frame_context;
} cvet_link_details;

/* For a class whose loading has not failed. The verdict is remembered, and includes that of
 * loading. `details` may be NULL. Gives NULL when memory runs out. */
const cvet_verdict *cvet_link(cvet_worker *worker, cvet_loaded_class *loaded,
                              const cvet_link_details *details);

#endif
