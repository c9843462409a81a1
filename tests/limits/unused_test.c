/* What a class does not need costs no memory that is kept. */
#include "classvet/scan.h"
#include "tests/limits/edge.h"
#include "tests/support/meter.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    LEVELS = 40,
    METHODS = 2000,
};

static void below_finals(jar *j, unsigned n)
{
    EACH (i, LEVELS + n) {
        unsigned level = i < LEVELS ? i : LEVELS;
        begin_class(j, TEXT(j, "C%u", i), level ? TEXT(j, "C%u", level - 1) : OBJECT);
        EACH (k, i < LEVELS ? 1 : METHODS)
            add_native(j, i < LEVELS ? CVET_ACC_FINAL : 0, TEXT(j, "m%u_%u", level, k), "()V");
        end_class(j);
    }
}

static size_t most_bytes_to_scan(unsigned leaves)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_input input = {"a.jar",
                        build_edge(arena, &(edge){.build = below_finals, .version = 52}, leaves)};
    meter counts = {0};
    cvet_allocator allocator = metered(&counts);
    cvet_scan_options options = {
        .inputs = &input, .input_count = 1, .jobs = 1, .allocator = &allocator};
    assert_int_equal(cvet_scan(&options, &(cvet_scan_observer){0}), CVET_OK);
    cvet_arena_destroy(arena);
    return counts.most_bytes;
}

/* An outline has four bytes for a method, and a table of members over fifty. */
static void members_below_a_deep_chain_are_not_kept(void **state)
{
    (void)state;
    size_t few = most_bytes_to_scan(10);
    size_t many = most_bytes_to_scan(110);
    assert_true(many - few < (size_t)100 * METHODS * 20);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(members_below_a_deep_chain_are_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
