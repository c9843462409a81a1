/* Archives in archives, and which of them the application sees. */
#include "tests/sources/fixture.h"

#define JAR(entry, text) ZIP({ITEM(entry, text)})

TEST(spring_boot_searches_root_then_classes_then_libraries)
{
    save("boot.jar",
         SHAPED_ZIP(
             SHAPE(.prefix = TEXT("#!/bin/sh\n")), {MANIFEST("Main-Class: Launcher\n")},
             {NESTED("BOOT-INF/lib/z.jar", ZIP({ITEM("B.class", "z")}, {ITEM("C.class", "z")})),
              .is_stored = true},
             {NESTED("BOOT-INF/lib/a", JAR("C.class", "a")), .is_stored = true},
             {ITEM("BOOT-INF/lib/readme.txt", "no archive")},
             {ITEM("BOOT-INF/classes/A.class", "classes")},
             {ITEM("BOOT-INF/classes/B.class", "classes")}, {ITEM("A.class", "root")}));
    lay_out("boot.jar");
    assert_string_equal(
        listing(), "boot.jar!BOOT-INF/classes/A.class=classes "
                   "boot.jar!BOOT-INF/classes/B.class=classes boot.jar!A.class=root "
                   "boot.jar!/BOOT-INF/lib/z.jar!B.class=z boot.jar!/BOOT-INF/lib/z.jar!C.class=z "
                   "boot.jar!/BOOT-INF/lib/a!C.class=a");
    assert_string_equal(found("A"), "root");
    assert_string_equal(found("B"), "classes");
    assert_string_equal(found("C"), "z");
    assert_int_equal(fixture.layout->scope_count, 1);
}

TEST(a_jar_prefers_its_root_to_a_decoy)
{
    lay_out_bytes(ZIP({ITEM("WEB-INF/classes/A.class", "decoy")}, {ITEM("A.class", "root")}));
    assert_string_equal(found("A"), "root");
}

TEST(a_war_prefers_its_own_classes)
{
    cvet_bytes war = ZIP({ITEM("WEB-INF/classes/A.class", "classes")}, {ITEM("A.class", "applet")},
                         {NESTED("WEB-INF/lib/b.jar", JAR("B.class", "b"))},
                         {NESTED("WEB-INF/lib-provided/c.jar", JAR("C.class", "c"))},
                         {NESTED("WEB-INF/lib/old/d.jar", JAR("D.class", "d"))});
    save("a.war", war);
    lay_out("a.war");
    assert_string_equal(found("A"), "classes");
    assert_string_equal(found("B"), "b");
    assert_string_equal(found("C"), "c");
    assert_string_equal(found("D"), "nothing");
}

TEST(an_ear_shares_its_jars_and_keeps_its_wars_apart)
{
    cvet_bytes war = ZIP({NESTED("WEB-INF/lib/w.jar", JAR("W.class", "w"))});
    save("a.ear", ZIP({NESTED("web.war", war)},
                      {NESTED("ejb.jar", ZIP({ITEM("E.class", "ejb")}, {ITEM("L.class", "ejb")}))},
                      {NESTED("lib/l.jar", JAR("L.class", "lib"))}));
    lay_out("a.ear");
    assert_string_equal(found("E"), "ejb");
    assert_string_equal(found("L"), "lib");
    assert_string_equal(found("W"), "nothing");
    const cvet_scope *web = fixture.layout->entries[3].scope;
    assert_string_equal(found_in(web, "W", 25), "w");
    assert_int_equal(web->outer->number, 0);
}

TEST(only_the_libraries_of_a_job_join_it)
{
    cvet_bytes library = ZIP({ITEM("L.class", "l")}, {NESTED("lib/deep.jar", JAR("D.class", "d"))});
    lay_out_bytes(
        ZIP({NESTED("data/other.zip", JAR("O.class", "o"))}, {NESTED("lib/l.jar", library)}));
    assert_string_equal(listing(), "-!/lib/l.jar!L.class=l -!/lib/l.jar!/lib/deep.jar!D.class=d "
                                   "-!/data/other.zip!O.class=o");
    assert_string_equal(found("L"), "l");
    assert_string_equal(found("D"), "nothing");
    assert_string_equal(found("O"), "nothing");
    assert_int_equal(fixture.layout->scope_count, 3);
    assert_string_equal(found_in(fixture.layout->entries[2].scope, "O", 25), "o");
    assert_string_equal(found_in(fixture.layout->entries[2].scope, "L", 25), "nothing");
}

TEST(a_bad_nested_archive_stops_no_other)
{
    cvet_bytes jar = JAR("A.class", "a");
    lay_out_bytes(ZIP({NESTED("cut.jar", cvet_slice(jar, 0, 40))},
                      {NESTED("bad.jar", jar), .has_bad_data = true}, {ITEM("text.jar", "text")},
                      {ITEM("real.rar", "Rar!")}, {NESTED("good.jar", jar)}));
    assert_string_equal(listing(), "-!/cut.jar[archive-truncated] -!/bad.jar[entry-unreadable] "
                                   "-!/text.jar[unrecognised-input] -!/good.jar!A.class=a");
}

TEST(the_class_path_has_no_nested_classes)
{
    save("a.war",
         ZIP({ITEM("WEB-INF/classes/A.class", "a")}, {NESTED("lib/b.jar", JAR("B.class", "b"))}));
    use_class_path("a.war");
    lay_out_bytes(JAR("C.class", "c"));
    assert_string_equal(found("A"), "nothing");
    assert_string_equal(found("B"), "nothing");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FIXTURE(spring_boot_searches_root_then_classes_then_libraries),
        IN_FIXTURE(a_jar_prefers_its_root_to_a_decoy),
        IN_FIXTURE(a_war_prefers_its_own_classes),
        IN_FIXTURE(an_ear_shares_its_jars_and_keeps_its_wars_apart),
        IN_FIXTURE(only_the_libraries_of_a_job_join_it),
        IN_FIXTURE(a_bad_nested_archive_stops_no_other),
        IN_FIXTURE(the_class_path_has_no_nested_classes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
