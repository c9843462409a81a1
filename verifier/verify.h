/* The verifier's entry point for the loader layer. */
#ifndef CVET_VERIFIER_VERIFY_H
#define CVET_VERIFIER_VERIFY_H

#include "classvet/verifier.h"

/* Quicker ways up a hierarchy than one superclass at a time. */
typedef struct {
    /* The first class from `start` up that may have this name. `context` is the hierarchy's. */
    const cvet_class_info *(*skip_to)(void *context, const cvet_class_info *start, cvet_bytes name);
    /* False decides nothing, since one copy of a class can stand in for another. */
    bool (*is_known_subclass)(const cvet_class_info *info, const cvet_class_info *ancestor);
} cvet_short_cuts;

/* As cvet_verify. `short_cuts` may be NULL. `added_references` are the method references that
 * HotSpot gave the class as it defined it. */
CVET_MUST_USE cvet_status cvet_verify_with(cvet_arena *arena, const cvet_class *view,
                                           const cvet_verify_options *options,
                                           const cvet_short_cuts *short_cuts,
                                           unsigned added_references, cvet_verify_result *result);

/* Whether those could be too many. */
bool cvet_has_few_spare_call_entries(const cvet_class *view);

#endif
