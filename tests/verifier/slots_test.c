/* Comparing a call's arguments a vector at a time agrees with comparing them one by one. */
#include "verifier/frame.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum {
    MOST_SLOTS = CVET_SLOTS_AT_ONCE + 2
};

/* No descriptor has the last three. */
static const cvet_type types[] = {
    CVET_INT,    CVET_LONG,   CVET_LONG_HALF,
    CVET_OBJECT, CVET_STRING, CVET_OBJECT + CVET_ONE_DIMENSION,
    CVET_NULL,   CVET_TOP,    CVET_UNINITIALIZED | (CVET_OBJECT & ~CVET_KIND_BITS),
};

static void vectors_agree_with_single_slots(void **state)
{
    (void)state;
    unsigned seed = 1;
    size_t fitting = 0;
    for (int round = 0; round < 100000; round++) {
        cvet_type from[MOST_SLOTS];
        cvet_type to[MOST_SLOTS];
        size_t count = (size_t)rand_r(&seed) % (MOST_SLOTS + 1);
        bool all_fit = count <= CVET_SLOTS_AT_ONCE;
        for (size_t i = 0; i < MOST_SLOTS; i++) {
            to[i] = types[(size_t)rand_r(&seed) % (CVET_COUNT_OF(types) - 3)];
            from[i] =
                rand_r(&seed) % 2 ? to[i] : types[(size_t)rand_r(&seed) % CVET_COUNT_OF(types)];
            all_fit &= i >= count || cvet_plainly_fits(from[i], to[i]);
        }
        assert_int_equal(cvet_few_plainly_fit(from, to, count), all_fit);
        fitting += all_fit && count == CVET_SLOTS_AT_ONCE;
    }
    assert_int_equal(fitting > 0, true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(vectors_agree_with_single_slots)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
