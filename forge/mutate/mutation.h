/* What the mutator's edits share. */
#ifndef CVET_FORGE_MUTATE_MUTATION_H
#define CVET_FORGE_MUTATE_MUTATION_H

#include "forge/choice.h"
#include "forge/listing.h"

typedef struct {
    cvet_model *model;
    cvet_choices *choices;
    /* For edits of code: one method's, listed with at least one instruction. */
    cvet_model_code *code;
    cvet_listing listing;
} cvet_mutation;

/* A table of edits ends with a weight of 0. `apply` is false if it found nothing to change. */
typedef struct {
    unsigned weight;
    bool (*apply)(cvet_mutation *mutation);
    const char *description;
} cvet_edit;

extern const cvet_edit cvet_instruction_edits[], cvet_code_table_edits[], cvet_pool_edits[],
    cvet_declaration_edits[], cvet_attribute_edits[];

/* To 50 or below, rewriting what that version does not allow. */
bool cvet_downgrade(cvet_mutation *mutation);

/* NULL if the vector is empty. */
#define CVET_SOME_ITEM(mutation, vector)                                                           \
    ((vector)->count ? &(vector)->items[cvet_below((mutation)->choices, (vector)->count)] : NULL)

/* Drops an item, repeats one, or swaps two. */
#define CVET_REARRANGE(mutation, vector)                                                           \
    (CVET_RESERVE((mutation)->model->arena, vector, 1)                                             \
     && cvet_rearrange((mutation)->choices, (vector)->items, &(vector)->count,                     \
                       sizeof *(vector)->items))
bool cvet_rearrange(cvet_choices *choices, void *items, size_t *count, size_t item_size);

/* A value near `value`, or one at an edge. */
int32_t cvet_nudge(cvet_choices *choices, int32_t value);

/* A copy with one edit that knows nothing of what the bytes mean. */
cvet_bytes cvet_edit_bytes(cvet_arena *arena, cvet_choices *choices, cvet_bytes bytes);

/* A constant of that kind, added if the pool has none. */
uint16_t cvet_some_constant(cvet_mutation *mutation, cvet_tag tag);
/* Mostly a constant of the same kind. */
uint16_t cvet_other_constant(cvet_mutation *mutation, uint16_t index);
/* A Class from the pool or the JDK, or an array of one. */
uint16_t cvet_some_class_constant(cvet_mutation *mutation);
/* A Utf8: a well-formed variant of the descriptor, or a name with a special meaning. */
uint16_t cvet_other_descriptor(cvet_mutation *mutation, uint16_t index);
uint16_t cvet_other_name(cvet_mutation *mutation, uint16_t index);
/* A reference like that one, with another kind, class, name or descriptor. */
uint16_t cvet_other_reference(cvet_mutation *mutation, uint16_t index);

/* Mostly that of an instruction. */
int32_t cvet_some_label(cvet_mutation *mutation);

#endif
