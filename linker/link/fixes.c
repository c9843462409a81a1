/* A remedy becomes a fix only if the whole analysis, run again with it, has lost the error and
 * gained none. */
#include "linker/link/findings.h"

enum {
    MOST_TRIALS = 32,
    MOST_CLASSES_IN_TRIALS = 120000, /* which keeps the trials to about the cost of a first pass */
};

typedef struct {
    cvet_causes causes;
    bool is_harmless;
} trial;

static bool is_error_in(const cvet_causes *causes, const char *key)
{
    const cvet_cause *cause = cvet_name_map_find(&causes->by_key, cvet_bytes_of(key));
    return cause && cause->finding.excuse == CVET_EXCUSE_NONE;
}

static cvet_status run_trial(cvet_deployment *deployment, cvet_strings main_classes,
                             const cvet_variant *variant, const cvet_causes *before, trial *t)
{
    cvet_model model = {deployment, .main_classes = main_classes, .is_trial = true};
    cvet_status status =
        cvet_vary(deployment, variant, &model.tree) ? cvet_analyse(&model) : CVET_NO_MEMORY;
    t->causes.arena = deployment->arena;
    if (status == CVET_OK) {
        cvet_group_sites(&model, &t->causes);
        status = model.arena->exhausted ? CVET_NO_MEMORY : model.status;
    }
    t->is_harmless = status == CVET_OK && !model.lacks_main;
    for (size_t i = 0; i < t->causes.list.count; i++) {
        const char *key = t->causes.list.items[i]->key;
        t->is_harmless &= !is_error_in(&t->causes, key) || is_error_in(before, key);
    }
    cvet_end_model(&model);
    cvet_loader_tree_end(&model.tree);
    return deployment->arena->exhausted ? CVET_NO_MEMORY : status;
}

cvet_status cvet_find_fixes(cvet_deployment *deployment, cvet_strings main_classes, size_t cost,
                            const cvet_causes *causes)
{
    cvet_arena *arena = deployment->arena;
    cvet_name_map trials = {0}; /* by advice */
    size_t left = MOST_CLASSES_IN_TRIALS / (cost + 1);
    left = left < MOST_TRIALS ? left : MOST_TRIALS;
    for (size_t i = 0; i < causes->list.count; i++) {
        cvet_cause *cause = causes->list.items[i];
        for (size_t k = 0;
             k < cause->remedies.count && !cause->finding.excuse && !cause->finding.fix; k++) {
            const cvet_remedy *remedy = &cause->remedies.items[k];
            void **slot = cvet_name_map_insert(arena, &trials, cvet_bytes_of(remedy->advice));
            cvet_status status = slot ? CVET_OK : CVET_NO_MEMORY;
            if (slot && !*slot && left > 0 && (*slot = CVET_NEW_ZEROED(arena, trial, 1))) {
                left--;
                status = run_trial(deployment, main_classes, &remedy->variant, causes, *slot);
            }
            if (status != CVET_OK)
                return status == CVET_REFUSED ? CVET_OK : status;
            const trial *t = *slot;
            if (t && t->is_harmless && !is_error_in(&t->causes, cause->key))
                cause->finding.fix = remedy->advice;
        }
    }
    return CVET_OK;
}
