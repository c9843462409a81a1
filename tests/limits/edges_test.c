/* Each edge gets its verdict. bench/edges times them. */
#include "classvet/scan.h"
#include "tests/limits/edge.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void expect_verdict(const edge *which, unsigned size, cvet_status expected)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_input input = {"edge.jar", build_edge(arena, which, size)};
    cvet_status status = cvet_scan(&(cvet_scan_options){.inputs = &input, .input_count = 1},
                                   &(cvet_scan_observer){0});
    cvet_arena_destroy(arena);
    assert_string_equal(cvet_status_name(status), cvet_status_name(expected));
}

static void gets_its_verdict(void **state)
{
    const edge *which = *state;
    expect_verdict(which, which->size / 10, which->verdict_at_tenth);
#ifndef CVET_ARENA_IS_WATCHED /* which takes minutes to use up a limit */
    if (which->verdict != which->verdict_at_tenth)
        expect_verdict(which, which->size, which->verdict);
#endif
}

int main(void)
{
    struct CMUnitTest tests[128] = {0};
    size_t count = 0;
    for (const edge *which; (which = edge_at(count)); count++) {
        if (count == CVET_COUNT_OF(tests))
            return 1;
        tests[count] =
            (struct CMUnitTest){which->name, gets_its_verdict, .initial_state = (void *)which};
    }
    return _cmocka_run_group_tests("edges", tests, count, NULL, NULL);
}
