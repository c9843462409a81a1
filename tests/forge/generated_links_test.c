#include "tests/forge/fixture.h"
#include "tests/support/oracle.h"

enum {
    CLASSES = 2000
};

static void hotspot_accepts_what_is_generated_as_valid(void **state)
{
    static cvet_oracle_case cases[CLASSES];
    static cvet_oracle_answer answers[CLASSES];
    for (size_t seed = 0; seed < CLASSES; seed++) {
        cases[seed].is_module = seed % 100 == 0;
        cases[seed].subject = generated(
            *state, cases[seed].is_module ? CVET_GENERATE_MODULE : CVET_GENERATE_VALID, seed);
    }
    cvet_oracle *oracle = cvet_oracle_start(&(cvet_oracle_options){.jdk = cvet_jdk25_or_skip()});
    assert_true(oracle && cvet_oracle_judge(oracle, cases, CLASSES, answers));
    cvet_oracle_stop(oracle);
    for (size_t seed = 0; seed < CLASSES; seed++)
        if (strcmp(answers[seed].verdict, CVET_ORACLE_VALID) != 0)
            fail_msg("seed %zu: %s: %s", seed, answers[seed].verdict, answers[seed].message);
}

int main(void)
{
    cvet_jdk25_or_skip();
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(hotspot_accepts_what_is_generated_as_valid)};
    return cmocka_run_group_tests(tests, create_arena, destroy_arena);
}
