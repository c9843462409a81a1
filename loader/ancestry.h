/* Short cuts up a deep chain of superclasses, so that a search takes a number of steps that grows
 * with the logarithm of its length. Real chains are shallow, and have none. */
#ifndef CVET_LOADER_ANCESTRY_H
#define CVET_LOADER_ANCESTRY_H

#include "loader/loader.h"

/* Sanitizer builds take short cuts almost everywhere, so that tests and fuzzers reach them. */
enum {
#ifdef CVET_IS_INSTRUMENTED
    CVET_SHALLOW_DEPTH = 1
#else
    CVET_SHALLOW_DEPTH = 32
#endif
};

typedef enum {
    CVET_TRAIT_NAME,
    CVET_TRAIT_MEMBER,
    CVET_TRAIT_PROTECTED_MEMBER,
    CVET_TRAIT_FINAL_METHOD,
    CVET_TRAIT_COUNT
} cvet_trait_kind;

/* What a search looks for in a class: either of two hashes. */
typedef struct {
    cvet_trait_kind kind;
    uint32_t hashes[2];
} cvet_trait;

cvet_trait cvet_being_named(cvet_bytes name);
cvet_trait cvet_declaring(uint32_t member_hash);
cvet_trait cvet_protecting(uint32_t member_hash);

/* Declaring it, or having a superinterface, which might. */
cvet_trait cvet_supplying_field(uint32_t member_hash);

/* Having it as a final method that is visible from the package with this name hash. */
cvet_trait cvet_finalizing(uint32_t member_hash, uint32_t package_hash);

/* For a class whose supertypes are all attached. False when memory runs out. */
CVET_MUST_USE bool cvet_add_short_cut(cvet_loaded_class *loaded);

/* Whether `ancestor` is the class or one of its superclasses. */
bool cvet_is_subclass(const cvet_loaded_class *loaded, const cvet_loaded_class *ancestor);

typedef struct {
    cvet_worker *worker; /* whose `loading` arena may be used */
    bool lacks_memory;   /* then no short cut was taken */
} cvet_climber;

/* The first class from `start` up that is shallow or may have the trait; NULL for NULL. */
cvet_loaded_class *cvet_skip_to(cvet_climber *climber, cvet_loaded_class *start, cvet_trait trait);

#endif
