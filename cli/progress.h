/* A progress bar, drawn only on a terminal and only once the work has taken a while. */
#ifndef CVET_CLI_PROGRESS_H
#define CVET_CLI_PROGRESS_H

#include "cli/output.h"

/* Start one with {.out = standard error}. */
typedef struct {
    cvet_output *out;
    int64_t due; /* in milliseconds: when to draw next */
    bool is_drawn;
} cvet_progress;

void cvet_show_progress(cvet_progress *progress, size_t done, size_t total);

/* Call it before anything else is written to the terminal. */
void cvet_hide_progress(cvet_progress *progress);

#endif
