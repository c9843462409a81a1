/* A slip in a test's source must stop the test, not turn into another class. */
#include "tests/support/assembler.h"

#include "parser/bytes.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

static void reports_each_slip_with_its_line(void **state)
{
    (void)state;
    static const struct {
        const char *source, *error;
        unsigned line;
    } slips[] = {
        {"method m ()V\nretrun", "'retrun' starts no statement", 2},
        {"method m ()V\n\ngoto end", "'end' is not defined", 3},
        {"method m ()V | end: return\nmethod n ()V | goto end", "'end' is not defined", 2},
        {"method m ()V | a: a: return", "'a' is defined twice", 1},
        {"method m ()V | pop pop", "'pop' is left over", 1},
        {"method m ()V | ldc 1", "expected a constant, not '1'", 1},
        {"field x", "the statement ends too early", 1},
        {"return", "code belongs in a method", 1},
        {"constant Utf8 \"a", "a quote is not closed", 1},
        {"trailing x:ABC", "expected pairs of hexadecimal digits, not 'C'", 1},
    };
    cvet_arena *arena = cvet_arena_create(NULL);
    for (size_t i = 0; i < CVET_COUNT_OF(slips); i++) {
        cvet_assembly assembly =
            cvet_assemble(arena, cvet_bytes_of(slips[i].source), CVET_ASSEMBLER_VERSION);
        assert_non_null(assembly.error);
        assert_string_equal(assembly.error, slips[i].error);
        assert_int_equal(assembly.error_line, slips[i].line);
    }
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(reports_each_slip_with_its_line)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
