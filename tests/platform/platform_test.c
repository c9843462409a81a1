/* The built-in platform, and the options of any. */
#include "tests/platform/fixture.h"

#include <stdlib.h>

static cvet_package package_with(cvet_platform_options options, const char *name,
                                 cvet_module *module)
{
    cvet_platform *platform = open_platform(options);
    cvet_package package = *cvet_platform_package(platform, cvet_bytes_of(name));
    *module = *package.module;
    cvet_platform_close(platform);
    return package;
}

static void packages_are_as_for_a_class_path_application(void **state)
{
    (void)state;
    static const struct {
        const char *package, *module;
        cvet_tier tier;
        bool is_resolved, is_exported;
    } cases[] = {
        {"java/lang", "java.base", CVET_TIER_BOOTSTRAP, true, true},
        {"sun/nio/ch", "java.base", CVET_TIER_BOOTSTRAP, true, false},
        {"javax/sql", "java.sql", CVET_TIER_PLATFORM, true, true},
        {"com/sun/source/tree", "jdk.compiler", CVET_TIER_APPLICATION, true, true},
        {"jdk/nio/zipfs", "jdk.zipfs", CVET_TIER_PLATFORM, true, false}, /* only as a provider */
        {"sun/tools/jcmd", "jdk.jcmd", CVET_TIER_APPLICATION, false, false},
        {"jdk/incubator/vector", "jdk.incubator.vector", CVET_TIER_BOOTSTRAP, false, true},
    };
    for (size_t i = 0; i < CVET_COUNT_OF(cases); i++) {
        cvet_module module;
        cvet_package package = package_with((cvet_platform_options){0}, cases[i].package, &module);
        assert_same_text(module.name, cvet_bytes_of(cases[i].module));
        assert_int_equal(module.tier, cases[i].tier);
        assert_int_equal(module.is_resolved, cases[i].is_resolved);
        assert_int_equal(package.is_exclusive, cases[i].is_resolved);
        assert_int_equal(package.is_exported, cases[i].is_exported);
    }
}

static bool resolves_vectors(const char *list)
{
    cvet_module module;
    return package_with((cvet_platform_options){.add_modules = ONE(list)}, "jdk/incubator/vector",
                        &module)
        .is_exclusive;
}

static void add_modules_adds_roots(void **state)
{
    (void)state;
    assert_true(resolves_vectors("java.se,jdk.incubator.vector"));
    assert_true(resolves_vectors("ALL-SYSTEM"));
    assert_false(resolves_vectors("ALL-DEFAULT,ALL-MODULE-PATH,,java.se"));
}

static bool exports_channels(const char *option)
{
    cvet_module module;
    return package_with((cvet_platform_options){.add_exports = ONE(option)}, "sun/nio/ch", &module)
        .is_exported;
}

static void add_exports_counts_for_the_class_path_only(void **state)
{
    (void)state;
    assert_true(exports_channels("java.base/sun.nio.ch=ALL-UNNAMED"));
    assert_true(exports_channels("java.base/sun.nio.ch=java.sql,ALL-UNNAMED"));
    assert_false(exports_channels("java.base/sun.nio.ch=java.sql"));
    assert_false(exports_channels("java.sql/sun.nio.ch=ALL-UNNAMED"));
    assert_false(exports_channels("no.such/sun.nio.ch=ALL-UNNAMED"));
}

static void expect_failure(cvet_platform_options options, const char *part)
{
    cvet_platform *platform;
    assert_int_equal(
        cvet_platform_open(&(cvet_scan_options){.platform = options}, &reading, &platform),
        CVET_BAD_ARGUMENT);
    if (!strstr(reading.failure, part))
        fail_msg("'%s' lacks '%s'", reading.failure, part);
}

static void wrong_options_are_explained(void **state)
{
    (void)state;
    static const char *const exports[] = {"", "m/p", "m/p=", "m/p=,", "m=T", "/p=T", "m/p/q=T"};
    for (size_t i = 0; i < CVET_COUNT_OF(exports); i++)
        expect_failure((cvet_platform_options){.add_exports = ONE(exports[i])}, "MODULE/PACKAGE");
    expect_failure((cvet_platform_options){.add_modules = ONE("java.se,nope")}, "module 'nope'");
    expect_failure((cvet_platform_options){.jdk = IMAGE_CORPUS}, "has no lib/modules");
    expect_failure((cvet_platform_options){.jdk = IMAGE_CORPUS "/nope"}, "No such file");
    expect_failure((cvet_platform_options){.jdk = IMAGE_CORPUS "/little-zip.jimage"},
                   "not a directory");
}

static void stubs_are_found_by_their_whole_name(void **state)
{
    (void)state;
    cvet_platform *platform = open_platform((cvet_platform_options){0});
    assert_int_equal(cvet_platform_release(platform), CVET_DEFAULT_RELEASE);
    const cvet_class *stack = class_of(platform, CVET_LITERAL("java/util/Stack"));
    assert_same_text(cvet_class_name_at(stack, stack->super_class),
                     CVET_LITERAL("java/util/Vector"));
    assert_int_equal(class_of(platform, CVET_LITERAL("java/lang/Object"))->super_class, 0);
    assert_null(class_of(platform, CVET_LITERAL("java/util/Stac")));
    assert_null(class_of(platform, CVET_LITERAL("java/util/Stack 21")));
    cvet_platform_close(platform);
}

static void *allocate_while_allowed(void *allowed, size_t size)
{
    return (*(int *)allowed)-- == 0 ? NULL : malloc(size);
}

static void release(void *allowed, void *block)
{
    (void)allowed;
    free(block);
}

static void running_out_of_memory_is_reported(void **state)
{
    (void)state;
    cvet_platform *platform = NULL;
    int allowed;
    cvet_allocator allocator = {allocate_while_allowed, release, &allowed};
    for (int failing = 0; !platform; failing++) {
        allowed = failing;
        cvet_status status =
            cvet_platform_open(&(cvet_scan_options){.allocator = &allocator}, &reading, &platform);
        assert_int_equal(status, allowed < 0 ? CVET_NO_MEMORY : CVET_OK);
    }
    cvet_platform_close(platform);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(packages_are_as_for_a_class_path_application), TEST(add_modules_adds_roots),
        TEST(add_exports_counts_for_the_class_path_only),   TEST(wrong_options_are_explained),
        TEST(stubs_are_found_by_their_whole_name),          TEST(running_out_of_memory_is_reported),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
