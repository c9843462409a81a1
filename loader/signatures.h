/* Each name and descriptor that a class's superinterfaces declare a method with. */
#ifndef CVET_LOADER_SIGNATURES_H
#define CVET_LOADER_SIGNATURES_H

#include "loader/method_search.h"

typedef struct {
    const cvet_declared_member *method; /* the first found */
    uint32_t holders;                   /* the same number for the same set of interfaces */
    bool has_many_holders;
    /* The nearest of the class and its superclasses whose own interfaces bring it. */
    const cvet_loaded_class *bringer;
} cvet_inherited_signature;

typedef CVET_VECTOR(cvet_inherited_signature) cvet_signatures;

/* In the search's arena. */
cvet_signatures cvet_list_signatures(cvet_method_search *search, cvet_loaded_class *derived,
                                     bool (*is_wanted)(const cvet_declared_member *));

#endif
