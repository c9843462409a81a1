/* The limit on the work that the size of the classes does not bound. Every charge is the same
 * whichever thread comes first, so the number of threads does not decide a refusal. */
#include "linker/link/model.h"

enum {
    CLASSES_PER_LIMIT = 1 << 15, /* so many classes earn the limit once more */
};

uint64_t cvet_work_allowed(const cvet_deployment *deployment)
{
    uint64_t limit = deployment->settings.parsing.limits.work;
    uint64_t total;
    return __builtin_mul_overflow(limit / CLASSES_PER_LIMIT, deployment->layout->entry_count,
                                  &total)
                   || __builtin_add_overflow(total, limit, &total)
               ? UINT64_MAX
               : total;
}

bool cvet_spend(cvet_model *model, uint64_t units)
{
    uint64_t before = atomic_fetch_add_explicit(&model->work, units, memory_order_relaxed);
    return cvet_holds(model, before + units > model->most_work ? CVET_REFUSED : CVET_OK);
}

static cvet_ancestry walk_ancestry(cvet_model *model, cvet_worker *worker, cvet_link_class *subject)
{
    cvet_ancestry ancestry = subject->ancestry;
    if (ancestry.steps)
        return ancestry;
    cvet_supertype_walk walk = cvet_walk_supertypes(worker, subject->loaded);
    for (const cvet_loaded_class *type; (type = cvet_next_supertype(&walk));)
        ancestry.has_abstract_type |= cvet_is_abstract(type);
    ancestry.steps = walk.steps < INT32_MAX ? (unsigned)walk.steps & INT32_MAX : INT32_MAX;
    if (!cvet_holds(model, walk.arena->exhausted ? CVET_NO_MEMORY : CVET_OK))
        return ancestry;
    cvet_ancestry earlier = atomic_exchange(&subject->ancestry, ancestry);
    if (!earlier.steps)
        cvet_spend(model, walk.steps * CVET_WORK_PER_STEP);
    return ancestry;
}

/* Classes that add nothing to their superclass's ancestry share one walk. */
cvet_ancestry cvet_ancestry_of(cvet_model *model, cvet_worker *worker, cvet_link_class *subject)
{
    const cvet_loaded_class *loaded = subject->loaded;
    if (loaded->info.superclass && !loaded->outline->interface_count && !cvet_is_abstract(loaded))
        subject = cvet_link_class_of(model, cvet_superclass_of(loaded));
    return subject ? walk_ancestry(model, worker, subject) : (cvet_ancestry){0};
}

bool cvet_spend_on_lookups(cvet_model *model, cvet_worker *worker, cvet_link_class *start,
                           size_t count)
{
    uint64_t steps = cvet_ancestry_of(model, worker, start).steps + 1U;
    return cvet_spend(model, count * steps * CVET_WORK_PER_STEP);
}
