/* Drives the shared library as each engine would, from an input that is no class. */
#include "forge/plugin/mutator.h"
#include "tests/forge/fixture.h"

enum {
    ROUNDS = 200,
    MOST_BYTES = 4096,
};

static void afl_gets_classes(void **state)
{
    uint8_t input[] = "text";
    void *mutator = afl_custom_init(NULL, 1);
    size_t sound = 0;
    for (int round = 0; round < ROUNDS; round++) {
        cvet_bytes mutant;
        mutant.size =
            afl_custom_fuzz(mutator, input, sizeof input, &mutant.data, NULL, 0, MOST_BYTES);
        assert_in_range(mutant.size, 0, MOST_BYTES);
        sound += soundness_of(*state, mutant) == SOUND;
    }
    afl_custom_deinit(mutator);
    assert_true(sound > ROUNDS / 5);
}

static void libfuzzer_gets_classes(void **state)
{
    size_t sound = 0;
    for (unsigned seed = 0; seed < ROUNDS; seed++) {
        uint8_t data[MOST_BYTES];
        assert_in_range(LLVMFuzzerCustomMutator(data, 0, 1, seed), 0, 1);
        cvet_bytes mutant = {data, LLVMFuzzerCustomMutator(data, 0, sizeof data, seed)};
        sound += soundness_of(*state, mutant) == SOUND;
    }
    assert_true(sound > ROUNDS / 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(afl_gets_classes),
        cmocka_unit_test(libfuzzer_gets_classes),
    };
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
