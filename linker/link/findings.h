/* From a model's sites to findings: one for each root cause. */
#ifndef CVET_LINKER_LINK_FINDINGS_H
#define CVET_LINKER_LINK_FINDINGS_H

#include "linker/link/model.h"

typedef CVET_VECTOR(cvet_bytes) cvet_name_list;

typedef struct {
    const char *key; /* the same for the same cause in any model */
    cvet_link_finding finding;
    const cvet_site *site;        /* the worst, while its model lasts */
    cvet_name_list users, folded; /* likewise */
    CVET_VECTOR(cvet_link_copy) copies;
    CVET_VECTOR(struct cvet_remedy) remedies;
} cvet_cause;

/* A change that might end an error. */
typedef struct cvet_remedy {
    cvet_variant variant;
    const char *advice;
} cvet_remedy;

/* Start one with {.arena = arena}. */
typedef struct {
    cvet_arena *arena;
    CVET_VECTOR(cvet_cause *) list; /* in the order in which they were met */
    cvet_name_map by_key;
} cvet_causes;

/* Gives each finding its rule, error, excuse, symbol and counts. */
void cvet_group_sites(cvet_model *model, cvet_causes *causes);

/* Gives each the rest, but for its severity and a fix that needs a trial. */
void cvet_describe_causes(cvet_model *model, cvet_causes *causes);

void cvet_trace_path(cvet_model *model, cvet_worker *worker, cvet_arena *arena, cvet_cause *cause);

/* Lists the copies that matter, and the remedies that they suggest. */
void cvet_compare_copies(cvet_model *model, cvet_worker *worker, cvet_arena *arena,
                         cvet_name_map *coordinates, cvet_cause *cause);

/* Tries the remedies, once the model that suggested them has ended. `cost` is the number of classes
 * that it had to resolve, or their worth in work. */
cvet_status cvet_find_fixes(cvet_deployment *deployment, cvet_strings main_classes, size_t cost,
                            const cvet_causes *causes);

/* Its jar, directory or file, or its module in the JDK. */
const char *cvet_spell_source(cvet_arena *arena, const cvet_loaded_class *loaded);

#endif
