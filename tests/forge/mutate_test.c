#include "tests/forge/fixture.h"

#include <stdlib.h>

enum {
    MUTANTS = 3000
};

static void most_mutants_parse_and_many_verify(void **state)
{
    size_t counts[SOUND + 1] = {0};
    for (uint64_t seed = 0; seed < MUTANTS; seed++) {
        cvet_arena_reset(*state);
        cvet_bytes parent = generated(*state, CVET_GENERATE_VALID, seed);
        cvet_bytes mutant = mutated(*state, parent, seed);
        assert_false(cvet_equal(mutant, parent));
        assert_true(cvet_equal(mutant, mutated(*state, parent, seed)));
        counts[soundness_of(*state, mutant)]++;
    }
    assert_in_range(counts[MALFORMED], MUTANTS / 20, MUTANTS / 3);
    assert_in_range(counts[SOUND], MUTANTS / 4, MUTANTS * 3 / 4);
}

/* Mutants of mutants get ever more broken, down to no bytes at all. */
static void any_bytes_can_be_mutated_within_a_limit(void **state)
{
    for (uint64_t seed = 0; seed < 100; seed++) {
        cvet_arena_reset(*state);
        cvet_mutant mutant = {.bytes = generated(*state, seed % 3, seed)};
        mutant.bytes.size = seed < 12 ? seed : mutant.bytes.size;
        cvet_mutate_options options = {seed << 32, .most_bytes = mutant.bytes.size + 1 + 4 * seed};
        for (int generation = 0; generation < 60; generation++, options.seed++) {
            assert_int_equal(cvet_mutate(*state, mutant.bytes, &options, &mutant), CVET_OK);
            assert_true(mutant.bytes.size <= options.most_bytes);
        }
    }
}

/* Sound, and with an lcmp in it. */
static bool compares_longs(void *arena, cvet_bytes candidate)
{
    cvet_arena_reset(arena);
    cvet_model model;
    if (soundness_of(arena, candidate) != SOUND
        || cvet_read_model(&model, arena, candidate) != CVET_OK)
        return false;
    for (size_t i = 0; i < model.methods.count; i++) {
        const cvet_model_code *code = cvet_code_of(&model.methods.items[i]);
        if (code && memchr(code->bytes.data, CVET_OP_lcmp, code->bytes.size))
            return true;
    }
    return false;
}

static void shrinking_keeps_the_property_and_little_else(void **state)
{
    cvet_arena *other = cvet_arena_create(NULL);
    size_t before = 0;
    size_t after = 0;
    for (uint64_t seed = 0; before < 8000; seed++) {
        cvet_bytes bytes = generated(*state, CVET_GENERATE_VALID, seed);
        cvet_bytes smallest;
        cvet_status status = cvet_shrink(*state, bytes, compares_longs, other, &smallest);
        assert_int_equal(status, compares_longs(other, bytes) ? CVET_OK : CVET_BAD_ARGUMENT);
        if (status != CVET_OK)
            continue;
        assert_true(compares_longs(other, smallest));
        before += bytes.size;
        after += smallest.size;
    }
    assert_in_range(after, 1, before / 4);
    cvet_arena_destroy(other);
}

static bool holds_a_z(void *context, cvet_bytes candidate)
{
    (void)context;
    return candidate.size > 0 && memchr(candidate.data, 'z', candidate.size);
}

static void what_is_no_class_shrinks_by_bytes(void **state)
{
    cvet_bytes smallest;
    assert_int_equal(cvet_shrink(*state, CVET_LITERAL("a lazy dog"), holds_a_z, NULL, &smallest),
                     CVET_OK);
    assert_true(cvet_equal(smallest, CVET_LITERAL("z")));
}

static void *allocate_until_zero(void *left, size_t size)
{
    return (*(long *)left)-- == 0 ? NULL : malloc(size);
}

static void release(void *left, void *block)
{
    (void)left;
    free(block);
}

/* Under a sanitizer each block of an arena is an allocation, so every one of them fails in turn. */
static void running_out_of_memory_is_reported(void **state)
{
    cvet_bytes parent = generated(*state, CVET_GENERATE_VALID, 1);
    for (uint64_t seed = 0; seed < 24; seed++)
        for (long failing = 1, left = -1; left < 0; failing++) {
            left = failing;
            cvet_arena *arena =
                cvet_arena_create(&(cvet_allocator){allocate_until_zero, release, &left});
            cvet_generated made;
            cvet_mutant mutant;
            cvet_status status =
                seed < 6
                    ? cvet_generate(arena, &(cvet_generate_options){seed % 3, .seed = seed}, &made)
                    : cvet_mutate(arena, parent, &(cvet_mutate_options){.seed = seed}, &mutant);
            assert_int_equal(status, left < 0 ? CVET_NO_MEMORY : CVET_OK);
            cvet_arena_destroy(arena);
        }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(most_mutants_parse_and_many_verify),
        cmocka_unit_test(any_bytes_can_be_mutated_within_a_limit),
        cmocka_unit_test(shrinking_keeps_the_property_and_little_else),
        cmocka_unit_test(what_is_no_class_shrinks_by_bytes),
        cmocka_unit_test(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
