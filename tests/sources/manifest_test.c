#include "loader/layout/class_path_url.h"
#include "loader/layout/manifest.h"
#include "tests/sources/fixture.h"

TEST(attributes_come_unfolded_with_their_sections)
{
    cvet_manifest_reader reader = {
        .rest = TEXT("A: one\r\n  two\r 3\nB: \n\n\nName: p\n /\nC: c\nD: d")};
    const char *seen = "";
    for (cvet_manifest_attribute each; cvet_next_attribute(&reader, &each);)
        seen = cvet_format(fixture.arena, "%s%s%s=%s;", seen, each.starts_section ? "|" : "",
                           cvet_to_utf8(fixture.arena, each.name),
                           (const char *)cvet_unfold(fixture.arena, each.folded).data);
    assert_string_equal(seen, "A=one two3;B=;|Name=p/;C=c;");
    assert_null(reader.fault);
}

TEST(the_last_attribute_of_the_main_section_wins)
{
    cvet_manifest manifest =
        cvet_parse_manifest(TEXT("Class-Path: a\nclass-path: b\n\nName: n\nClass-Path: c\n"));
    assert_true(cvet_equal(manifest.class_path, TEXT("b")));
}

TEST(a_fault_has_its_line)
{
    cvet_manifest manifest = cvet_parse_manifest(TEXT("A: b\r\n c\r\nD:e\r\n"));
    assert_non_null(manifest.fault);
    assert_int_equal(manifest.fault_line, 3);
}

TEST(urls_resolve_against_their_jar)
{
    static const char *const cases[][2] = {
        {"b.jar", "/app/lib/b.jar"},
        {"./x/../b+%41.jar#part", "/app/lib/b+A.jar"},
        {"../../../b.jar", "/b.jar"},
        {".", "/app/lib/"},
        {"..", "/app/"},
        {"classes/", "/app/lib/classes/"},
        {"/opt/b.jar", "/opt/b.jar"},
        {"FILE:b.jar", "/app/lib/b.jar"},
        {"file:///opt/b.jar", "/opt/b.jar"},
        {"file://localhost/opt/b.jar", "/opt/b.jar"},
        {"file://elsewhere/opt/b.jar", "none"},
        {"jrt:/java.base", "none"},
        {"%zz", "none"},
        {"a%4", "none"},
        {"a%00", "none"},
    };
    for (size_t i = 0; i < CVET_COUNT_OF(cases); i++) {
        const char *path =
            cvet_resolve_url(fixture.arena, "/app/lib/a.jar", cvet_bytes_of(cases[i][0]));
        assert_string_equal(path ? path : "none", cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FIXTURE(attributes_come_unfolded_with_their_sections),
        IN_FIXTURE(the_last_attribute_of_the_main_section_wins),
        IN_FIXTURE(a_fault_has_its_line),
        IN_FIXTURE(urls_resolve_against_their_jar),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
