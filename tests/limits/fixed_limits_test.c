/* The limits that no option raises: 2^20 class names, and 2 GiB. */
#include "classvet/classfile.h"
#include "classvet/scan.h"
#include "tests/limits/edge.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>

#include <cmocka.h>

enum {
    PARAMETERS = 255,
    LONGEST_PARAMETER = 16,
    LONGEST_MESSAGE = 200,
};

/* Every parameter is of another class. The first third of the methods have no code. */
static void many_names(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    EACH (i, n) {
        char parameters[PARAMETERS * LONGEST_PARAMETER];
        char *end = parameters;
        EACH (k, PARAMETERS)
            end += snprintf(end, LONGEST_PARAMETER, "L%x;", i * PARAMETERS + k);
        if (i < n / 3) {
            add_native(j, STATIC, "m", TEXT(j, "(%s)V", parameters));
            continue;
        }
        begin_method(j, STATIC, "m", TEXT(j, "(%s)V", parameters));
        EMIT(j, OP(return ));
        end_method(j);
    }
    end_class(j);
}

static void keep_message(void *message, const cvet_record *record)
{
    if (record->findings)
        (void)snprintf(message, LONGEST_MESSAGE, "%s", record->findings->message);
}

static void expect(unsigned methods, cvet_status verdict, const char *expected_message)
{
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_input input = {"a.jar",
                        build_edge(arena, &(edge){.build = many_names, .version = 52}, methods)};
    char message[LONGEST_MESSAGE] = "";
    assert_int_equal(cvet_scan(&(cvet_scan_options){.inputs = &input, .input_count = 1},
                               &(cvet_scan_observer){message, .record = keep_message}),
                     verdict);
    assert_string_equal(message, expected_message);
    cvet_arena_destroy(arena);
}

static void methods_without_code_take_no_room(void **state)
{
    (void)state;
    expect(5400, CVET_OK, "");
}

static void too_many_names_are_refused_as_such(void **state)
{
    (void)state;
    expect(6300, CVET_REFUSED,
           "verification needs more than 1048576 class names (this limit is fixed)");
}

static void a_class_of_two_gibibytes_is_refused_unread(void **state)
{
    (void)state;
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_bytes unreadable = {(const uint8_t *)"", (size_t)INT32_MAX + 1};
    cvet_parse_options options = {.limits.class_bytes = UINT32_MAX};
    cvet_parse_result result;
    assert_int_equal(cvet_parse(arena, unreadable, &options, &result), CVET_REFUSED);
    assert_string_equal(result.findings->message,
                        "the class needs more than 2147483647 bytes (this limit is fixed)");
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(methods_without_code_take_no_room),
        cmocka_unit_test(too_many_names_are_refused_as_such),
        cmocka_unit_test(a_class_of_two_gibibytes_is_refused_unread),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
