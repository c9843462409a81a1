/* As much of cmocka's interface as the core's tests use, for targets that Debian has no cmocka for.
 */
#ifndef CVET_TESTS_CROSS_CMOCKA_H
#define CVET_TESTS_CROSS_CMOCKA_H

#include <err.h>
#include <stddef.h>

struct CMUnitTest {
    void (*run)(void **state);
};

#define cmocka_unit_test(function)                                                                 \
    {                                                                                              \
        function                                                                                   \
    }
#define assert_true(claim) ((claim) ? (void)0 : errx(1, "%s:%d: %s", __FILE__, __LINE__, #claim))
#define assert_false(claim) assert_true(!(claim))
#define assert_int_equal(a, b) assert_true((a) == (b))
#define cmocka_run_group_tests(tests, setup, teardown)                                             \
    run_tests(tests, sizeof(tests) / sizeof(tests)[0])

static inline int run_tests(const struct CMUnitTest *tests, size_t count)
{
    void *state = NULL;
    for (size_t i = 0; i < count; i++)
        tests[i].run(&state);
    return 0;
}

#endif
