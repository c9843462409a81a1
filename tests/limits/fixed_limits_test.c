/* classvet's own limits that no option raises: 2^20 class names, and 2 GiB. */
#include "classvet/classfile.h"
#include "tests/limits/edge.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

enum {
    PARAMETERS = 255
};

/* Every parameter is of another class. The first third of the methods have no code. */
static void many_names(jar *j, unsigned n)
{
    begin_class(j, "T", OBJECT);
    EACH (i, n) {
        const char *descriptor = taking_classes(j, i * PARAMETERS, PARAMETERS);
        if (i < n / 3) {
            add_native(j, STATIC, "m", descriptor);
            continue;
        }
        begin_method(j, STATIC, "m", descriptor);
        EMIT(j, OP(return ));
        end_method(j);
    }
    end_class(j);
}

static void expect(unsigned methods, cvet_status verdict, const char *expected_message)
{
    edge_outcome outcome = scan_built(many_names, 52, methods);
    assert_int_equal(outcome.status, verdict);
    assert_string_equal(outcome.message, expected_message);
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
