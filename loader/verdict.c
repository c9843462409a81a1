#include "loader/verdict.h"

#include "parser/bytes.h"

const cvet_verdict cvet_sound_verdict = {.status = CVET_OK};

void cvet_note_missing(cvet_missing_set *set, cvet_symbol *name)
{
    if (set->count == CVET_MOST_MISSING)
        return;
    for (size_t i = 0; i < set->count; i++)
        if (set->names[i]->hash == name->hash
            && cvet_equal(cvet_symbol_text(set->names[i]), cvet_symbol_text(name)))
            return;
    set->names[set->count++] = name;
    set->source = NULL;
}

void cvet_note_all_missing(cvet_missing_set *set, const cvet_verdict *verdict)
{
    if (verdict->missing_count == 0 || set->source == verdict)
        return;
    if (set->count == 0) {
        memcpy(set->names, verdict->missing, verdict->missing_count * sizeof(cvet_symbol *));
        set->count = verdict->missing_count;
        set->source = verdict;
        return;
    }
    for (size_t i = 0; i < verdict->missing_count; i++)
        cvet_note_missing(set, verdict->missing[i]);
}

const cvet_verdict *cvet_keep_success(cvet_heap *heap, const cvet_missing_set *missing)
{
    if (missing->count == 0)
        return &cvet_sound_verdict;
    if (missing->source)
        return missing->source;
    cvet_verdict verdict = {
        .status = CVET_INCOMPLETE,
        .missing = cvet_heap_copy(heap, missing->names, missing->count * sizeof(cvet_symbol *)),
        .missing_count = missing->count,
    };
    return verdict.missing ? cvet_heap_copy(heap, &verdict, sizeof verdict) : NULL;
}

const cvet_verdict *cvet_keep_failure(cvet_heap *heap, cvet_status status,
                                      const cvet_finding *findings,
                                      const struct cvet_loaded_class *culprit)
{
    if (status == CVET_NO_MEMORY)
        return NULL;
    cvet_finding first = *findings;
    first.next = NULL;
    cvet_verdict verdict = {status, cvet_heap_copy_findings(heap, &first), .culprit = culprit};
    return verdict.fault ? cvet_heap_copy(heap, &verdict, sizeof verdict) : NULL;
}
