/* A reading state for each test, and opening a platform with it. */
#ifndef CVET_TESTS_PLATFORM_FIXTURE_H
#define CVET_TESTS_PLATFORM_FIXTURE_H

#include "loader/platform/platform.h"
#include "parser/bytes.h"
#include "tests/support/descriptors.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

#define TEST(name) cmocka_unit_test_setup_teardown(name, begin_reading, end_reading)
#define ONE(string) ((cvet_strings){(const char *const[]){string}, 1})

static cvet_report report;
static cvet_reading reading;
static int descriptors_before;

static inline int begin_reading(void **state)
{
    (void)state;
    descriptors_before = cvet_count_descriptors();
    report = (cvet_report){.arena = cvet_arena_create(NULL)};
    reading = (cvet_reading){.report = &report};
    return report.arena ? 0 : -1;
}

static inline int end_reading(void **state)
{
    (void)state;
    cvet_reading_end(&reading);
    cvet_arena_destroy(report.arena);
    assert_int_equal(cvet_count_descriptors(), descriptors_before);
    return 0;
}

static inline cvet_platform *open_platform(cvet_platform_options options)
{
    cvet_platform *platform;
    if (cvet_platform_open(&(cvet_scan_options){.platform = options}, &reading, &platform)
        != CVET_OK)
        fail_msg("%s", reading.failure);
    return platform;
}

/* NULL if the platform lacks the class. */
static inline const cvet_class *class_of(cvet_platform *platform, cvet_bytes name)
{
    const cvet_package *package = cvet_platform_package(platform, cvet_package_of(name));
    cvet_bytes bytes;
    cvet_status status =
        package ? cvet_platform_read(platform, package, name, &reading, &bytes) : CVET_INCOMPLETE;
    if (status == CVET_INCOMPLETE)
        return NULL;
    assert_int_equal(status, CVET_OK);
    cvet_parse_result result;
    assert_int_equal(cvet_decode(report.arena, bytes, &result), CVET_OK);
    return result.view;
}

static inline void assert_same_text(cvet_bytes a, cvet_bytes b)
{
    if (!cvet_equal(a, b))
        fail_msg("%s is not %s", cvet_spell(report.arena, a), cvet_spell(report.arena, b));
}

#endif
