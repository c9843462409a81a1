/* What the forge's tests share. Each test's state is an arena. */
#ifndef CVET_TESTS_FORGE_FIXTURE_H
#define CVET_TESTS_FORGE_FIXTURE_H

#include "classvet/forge.h"
#include "classvet/verifier.h"
#include "forge/listing.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static inline int create_arena(void **state)
{
    *state = cvet_arena_create(NULL);
    return *state ? 0 : -1;
}

static inline int destroy_arena(void **state)
{
    cvet_arena_destroy(*state);
    return 0;
}

static inline cvet_bytes generated(cvet_arena *arena, cvet_generate_kind kind, uint64_t seed)
{
    cvet_generated made;
    assert_int_equal(cvet_generate(arena, &(cvet_generate_options){kind, .seed = seed}, &made),
                     CVET_OK);
    return made.subject.bytes;
}

static inline cvet_bytes mutated(cvet_arena *arena, cvet_bytes bytes, uint64_t seed)
{
    cvet_mutant mutant;
    assert_int_equal(cvet_mutate(arena, bytes, &(cvet_mutate_options){.seed = seed}, &mutant),
                     CVET_OK);
    assert_true(*mutant.description);
    return mutant.bytes;
}

typedef enum {
    MALFORMED,
    UNVERIFIABLE,
    SOUND, /* as far as the class alone can tell */
} soundness;

static inline soundness soundness_of(cvet_arena *arena, cvet_bytes bytes)
{
    cvet_parse_result parsed;
    cvet_verify_result verified;
    if (cvet_parse(arena, bytes, NULL, &parsed) != CVET_OK)
        return MALFORMED;
    return cvet_verify(arena, parsed.view, NULL, &verified) <= CVET_INCOMPLETE ? SOUND
                                                                               : UNVERIFIABLE;
}

#endif
