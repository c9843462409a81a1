#include "loader/link.h"

#include "loader/hierarchy.h"

/* The superclass, then the superinterfaces; NULL for one that is missing. */
static cvet_loaded_class *supertype_at(const cvet_loaded_class *loaded, size_t index)
{
    return index == 0 ? cvet_superclass_of(loaded) : loaded->interfaces[index - 1];
}

/* The worst failure of a linked supertype, and of equals the first; or NULL. */
static const cvet_verdict *inherit(const cvet_loaded_class *loaded, cvet_missing_set *missing)
{
    const cvet_verdict *worst = &cvet_sound_verdict;
    cvet_note_all_missing(missing, loaded->loading);
    for (size_t i = 0; i <= loaded->outline->interface_count; i++) {
        const cvet_loaded_class *supertype = supertype_at(loaded, i);
        const cvet_verdict *verdict = supertype ? supertype->linking : &cvet_sound_verdict;
        cvet_note_all_missing(missing, verdict);
        if (verdict->status > worst->status)
            worst = verdict;
    }
    return cvet_has_failed(worst) ? worst : NULL;
}

/* Most classes were verified as they were read, and need only their assumptions settled. */
static cvet_status verify_own_code(cvet_worker *worker, cvet_loaded_class *loaded,
                                   cvet_report *details, cvet_missing_set *missing,
                                   cvet_finding **findings)
{
    cvet_verify_options options = {.verdict_only = !details};
    if (loaded->outline->is_trusted)
        return CVET_OK;
    if (loaded->outline->holds_if_assumed) {
        cvet_status status = cvet_settle_outline(worker, loaded, missing);
        if (status != CVET_INVALID)
            return status;
    }
    return cvet_verify_loaded(worker, loaded, options, missing, findings);
}

/* For a class whose supertypes are linked. */
static const cvet_verdict *link_one(cvet_worker *worker, cvet_loaded_class *loaded,
                                    cvet_report *details)
{
    cvet_missing_set missing;
    missing.count = 0;
    missing.source = NULL;
    const cvet_verdict *verdict = inherit(loaded, &missing);
    if (verdict && details)
        cvet_report_failure(details, worker, loaded, verdict);
    cvet_finding *findings = NULL;
    cvet_status status = verify_own_code(worker, loaded, details, &missing, &findings);
    if (status == CVET_NO_MEMORY)
        return NULL;
    if (details)
        cvet_report_copy(details, findings);
    cvet_heap *heap = loaded->loader->heap;
    if (status > (verdict ? verdict->status : CVET_INCOMPLETE) && findings) {
        findings->explanation = NULL; /* too large to keep for every class */
        verdict = cvet_keep_failure(heap, status, findings, loaded);
    } else if (!verdict) {
        verdict = cvet_keep_success(heap, &missing);
    }
    return verdict ? CVET_PUBLISH(&loaded->linking, verdict) : NULL;
}

typedef struct {
    cvet_loaded_class *loaded;
    size_t next_supertype;
} linking;

static bool link_supertypes(cvet_worker *worker, cvet_loaded_class *loaded)
{
    CVET_VECTOR(linking) stack = {0};
    linking top = {loaded, 0};
    for (;;) {
        if (top.next_supertype <= top.loaded->outline->interface_count) {
            cvet_loaded_class *supertype = supertype_at(top.loaded, top.next_supertype++);
            if (!supertype || supertype->linking)
                continue;
            if (stack.capacity == 0)
                cvet_arena_reset(worker->linking);
            if (!CVET_APPEND(worker->linking, &stack, top))
                return false;
            top = (linking){supertype, 0};
        } else if (stack.count == 0) {
            return true;
        } else if (link_one(worker, top.loaded, NULL)) {
            top = stack.items[--stack.count];
        } else {
            return false;
        }
    }
}

const cvet_verdict *cvet_link(cvet_worker *worker, cvet_loaded_class *loaded, cvet_report *details)
{
    const cvet_verdict *known = loaded->linking;
    bool has_no_details = known && !cvet_has_failed(known) && loaded->outline->holds_if_assumed;
    if (known && (!details || has_no_details))
        return known;
    return link_supertypes(worker, loaded) ? link_one(worker, loaded, details) : NULL;
}
