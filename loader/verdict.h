/* How loading or linking a class turned out. A class that only inherits its verdict from a
 * supertype shares that one's. */
#ifndef CVET_LOADER_VERDICT_H
#define CVET_LOADER_VERDICT_H

#include "loader/heap.h"

enum {
    CVET_MOST_MISSING = 256 /* names that are listed for one class */
};

typedef struct {
    cvet_status status;
    const cvet_finding *fault;               /* for a status worse than CVET_INCOMPLETE */
    const struct cvet_loaded_class *culprit; /* whose own fault that is; NULL for a cycle */
    cvet_symbol *const *missing;
    size_t missing_count;
} cvet_verdict;

extern const cvet_verdict cvet_sound_verdict;

static inline bool cvet_has_failed(const cvet_verdict *verdict)
{
    return verdict->status > CVET_INCOMPLETE;
}

/* The missing classes met so far. Only `count` and `source` need to start as zero. */
typedef struct {
    size_t count;
    const cvet_verdict *source; /* one with exactly these, or NULL */
    cvet_symbol *names[CVET_MOST_MISSING];
} cvet_missing_set;

void cvet_note_missing(cvet_missing_set *set, cvet_symbol *name);
void cvet_note_all_missing(cvet_missing_set *set, const cvet_verdict *verdict);

/* Both give NULL when memory runs out. The second copies the first of the findings. */
const cvet_verdict *cvet_keep_success(cvet_heap *heap, const cvet_missing_set *missing);
const cvet_verdict *cvet_keep_failure(cvet_heap *heap, cvet_status status,
                                      const cvet_finding *findings,
                                      const struct cvet_loaded_class *culprit);

#endif
