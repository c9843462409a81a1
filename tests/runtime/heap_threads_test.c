/* Threads that add the same names at once, while the table grows, get one symbol for each. */
#include "loader/heap.h"
#include "loader/parallel.h"
#include "parser/bytes.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum {
    THREADS = 20, /* more than a heap has lanes */
    NAMES = 20000,
    LONGEST = 16,
};

static cvet_symbol *symbols[THREADS][NAMES];

static cvet_bytes name_of(size_t number, char text[LONGEST])
{
    return (cvet_bytes){(uint8_t *)text, (size_t)snprintf(text, LONGEST, "p/C%zu", number)};
}

/* Pairs of threads start at the same name. */
static void intern_all(void *heap, unsigned thread, size_t task)
{
    (void)thread;
    char text[LONGEST];
    for (size_t i = 0; i < NAMES; i++) {
        size_t number = (i + task / 2 * 1000) % NAMES;
        symbols[task][number] = cvet_intern(heap, name_of(number, text));
    }
}

static void expect_one_symbol_each(size_t expected_symbols)
{
    cvet_heap *heap = cvet_heap_create(NULL, expected_symbols);
    assert_non_null(heap);
    cvet_run_in_parallel(THREADS, THREADS, intern_all, heap);
    char text[LONGEST];
    for (size_t number = 0; number < NAMES; number++) {
        const cvet_symbol *symbol = cvet_find_symbol(heap, name_of(number, text));
        assert_true(symbol && cvet_equal(cvet_symbol_text(symbol), name_of(number, text)));
        for (size_t task = 0; task < THREADS; task++)
            assert_ptr_equal(symbols[task][number], symbol);
    }
    cvet_heap_destroy(heap);
}

static void in_a_heap_with_one_lane(void **state)
{
    (void)state;
    expect_one_symbol_each(0);
}

static void in_a_heap_with_many_lanes(void **state)
{
    (void)state;
    expect_one_symbol_each(NAMES / 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(in_a_heap_with_one_lane),
                                       cmocka_unit_test(in_a_heap_with_many_lanes)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
