#include "cli/progress.h"

#include <time.h>

enum {
    MILLISECONDS_BETWEEN_DRAWS = 100,
    BAR_WIDTH = 24,
};

static int64_t milliseconds_now(void)
{
    struct timespec now = {0};
    (void)clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

void cvet_show_progress(cvet_progress *progress, size_t done, size_t total)
{
    cvet_output *out = progress->out;
    int64_t now = out->is_terminal ? milliseconds_now() : -1;
    if (now < progress->due || total == 0)
        return;
    if (progress->due > 0) {
        cvet_put(out, "\r[");
        for (uint64_t cell = 0; cell < BAR_WIDTH; cell++)
            cvet_put(out, cell * total < (uint64_t)done * BAR_WIDTH ? "#" : "-");
        cvet_print(out, "] %zu of %zu classes", done, total);
        cvet_put(out, "\033[K");
        cvet_flush(out);
        progress->is_drawn = true;
    }
    progress->due = now + MILLISECONDS_BETWEEN_DRAWS;
}

void cvet_hide_progress(cvet_progress *progress)
{
    if (!progress->is_drawn)
        return;
    cvet_put(progress->out, "\r\033[K");
    cvet_flush(progress->out);
    progress->is_drawn = false;
}
