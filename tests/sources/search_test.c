/* Directories, the class path and manifests: what is listed, and what a name finds. */
#include "tests/sources/fixture.h"

#include <sys/stat.h>
#include <unistd.h>

static void save_jar(const char *path, const char *entry, const char *class_path)
{
    const char *manifest = cvet_format(fixture.arena, "Class-Path: %s\n", class_path);
    save(path, ZIP({NESTED("META-INF/MANIFEST.MF", cvet_bytes_of(manifest))},
                   {.name = cvet_bytes_of(entry), .data = cvet_bytes_of(path)}));
}

static void name_loose_classes(const char *name)
{
    for (size_t i = 0; i < fixture.layout->entry_count; i++) {
        cvet_class_entry *entry = &fixture.layout->entries[i];
        if (entry->is_loose)
            assert_true(cvet_layout_name_loose_class(fixture.layout, entry, cvet_bytes_of(name)));
    }
}

TEST(a_directory_is_listed_in_order)
{
    save("d/z/B.class", TEXT("b"));
    save("d/m.JAR", ZIP({ITEM("M.class", "m")}));
    save("d/a/module-info.class", TEXT("i"));
    save("d/notes.txt", ZIP({ITEM("N.class", "n")}));
    save("d/x.class/C.class", TEXT("c"));
    lay_out("d/");
    assert_string_equal(
        listing(), "d/a/module-info.class=i d/m.JAR!M.class=m d/x.class/C.class=c d/z/B.class=b");
    assert_true(fixture.layout->entries[0].is_module);
    assert_null(fixture.layout->entries[3].filed_name.data);
}

TEST(links_and_pipes_do_not_trap_the_walk)
{
    save("d/A.class", TEXT("a"));
    save("elsewhere/B.class", TEXT("b"));
    assert_int_equal(symlink(".", "d/loop") | symlink("self", "d/self")
                         | symlink("gone", "d/gone.jar") | symlink("../elsewhere", "d/link")
                         | mkfifo("d/pipe", 0600) | mkfifo("d/pipe.class", 0600),
                     0);
    lay_out("d");
    assert_string_equal(
        listing(), "d/A.class=a d/gone.jar[unreadable] d/link/B.class=b d/pipe.class[unreadable]");
}

TEST(a_tree_too_deep_for_a_path_is_reported)
{
    const char *name = cvet_to_utf8(fixture.arena, repeated('d', 200));
    enum {
        DEPTH = 25
    };
    for (int i = 0; i < DEPTH; i++)
        assert_int_equal(mkdir(name, 0700) || chdir(name), 0);
    lay_out(fixture.directory);
    for (int i = 0; i < DEPTH; i++)
        assert_int_equal(chdir("..") || rmdir(name), 0);
    assert_string_equal(first_note(), "unreadable");
}

TEST(a_loose_class_is_chosen_by_its_path)
{
    save("d/Copy.class", TEXT("misfiled"));
    save("d/backup/p/A.class", TEXT("deeper"));
    save("d/a.jar", ZIP({ITEM("p/A.class", "jar")}));
    save("d/p/A.class", TEXT("base"));
    save("d/META-INF/versions/11/p/A.class", TEXT("11"));
    save("d/META-INF/versions/21/p/A.class", TEXT("21"));
    lay_out("d");
    name_loose_classes("p/A");
    assert_string_equal(found_at("p/A", 8), "base");
    assert_string_equal(found_at("p/A", 17), "11");
    assert_string_equal(found_at("p/A", 25), "21");
    lay_out("d/a.jar d/Copy.class");
    name_loose_classes("p/A");
    assert_string_equal(found("p/A"), "jar");
    lay_out("d/Copy.class d/a.jar");
    name_loose_classes("p/A");
    assert_string_equal(found("p/A"), "misfiled");
}

TEST(versions_are_chosen_within_the_first_jar_that_has_one)
{
    save("a.jar",
         ZIP({MANIFEST("Multi-Release: true\n")}, {ITEM("META-INF/versions/17/A.class", "a17")}));
    save("b.jar",
         ZIP({MANIFEST("Multi-Release: true\n")}, {ITEM("META-INF/versions/21/A.class", "b21")},
             {ITEM("META-INF/versions/8/A.class", "b8")}, {ITEM("A.class", "b")}));
    lay_out("a.jar b.jar");
    assert_string_equal(found_at("A", 25), "a17");
    assert_string_equal(found_at("A", 11), "b8");
    assert_string_equal(found_at("A", 8), "b");
}

TEST(the_class_path_is_searched_in_order_after_the_inputs)
{
    save_jar("in.jar", "A.class", "");
    save("lib/1.JAR", ZIP({ITEM("A.class", "1")}, {ITEM("B.class", "1")}));
    save("lib/2.jar", ZIP({ITEM("B.class", "2")}, {ITEM("p/C.class", "2")}));
    save_jar("lib/3.zip", "Z.class", "");
    save("before/p/C.class", TEXT("before"));
    save("B.class", TEXT("current"));
    save("D.class", TEXT("current"));
    use_class_path("absent.jar:absent/*:before:lib/*:");
    lay_out("in.jar");
    assert_string_equal(listing(), "in.jar!A.class=in.jar");
    assert_string_equal(found("A"), "in.jar");
    assert_string_equal(found("B"), "1");
    assert_string_equal(found("p/C"), "before");
    assert_string_equal(found("D"), "current");
    assert_string_equal(found("Z"), "nothing");
}

TEST(a_name_stays_below_its_directory)
{
    save("Secret.class", TEXT("secret"));
    save("root/p/A.class", TEXT("a"));
    assert_int_equal(mkfifo("root/Pipe.class", 0600), 0);
    use_class_path("root");
    lay_out_bytes(ZIP({ITEM("B.class", "b")}));
    const char *names[] = {
        "../Secret", "p/../../Secret", "\xc0\xae\xc0\xae/Secret", "/p/A", "p//A", "Pipe", ""};
    for (size_t i = 0; i < CVET_COUNT_OF(names); i++)
        assert_string_equal(found(names[i]), "nothing");
    assert_string_equal(found("p/A"), "a");
}

TEST(a_manifest_is_followed_depth_first)
{
    save_jar("app/a.jar", "A.class", "absent.jar ../lib/b%20b.jar#x\n  ../lib/d.jar a.jar");
    save_jar("lib/b b.jar", "B.class", "c.jar ../app/a.jar classes/ plain");
    save_jar("lib/c.jar", "X.class", "");
    save_jar("lib/d.jar", "X.class", "");
    save("lib/classes/Y.class", TEXT("classes"));
    save("lib/plain/Z.class", TEXT("plain"));
    save_jar("later.jar", "Y.class", "");
    assert_int_equal(symlink("app/a.jar", "link.jar"), 0);
    lay_out("link.jar later.jar");
    assert_string_equal(listing(), "link.jar!A.class=app/a.jar later.jar!Y.class=later.jar");
    assert_string_equal(found("X"), "lib/c.jar");
    assert_string_equal(found("Y"), "classes");
    assert_string_equal(found("Z"), "nothing");

    fixture.options.ignore_manifest_class_path = true;
    lay_out("link.jar later.jar");
    assert_string_equal(found("X"), "nothing");
}

TEST(a_manifest_moves_an_input_up_the_search)
{
    save_jar("a.jar", "A.class", "c.jar");
    save_jar("b.jar", "X.class", "");
    save_jar("c.jar", "X.class", "");
    lay_out("a.jar b.jar c.jar");
    assert_string_equal(listing(), "a.jar!A.class=a.jar b.jar!X.class=b.jar c.jar!X.class=c.jar");
    assert_string_equal(found("X"), "c.jar");
}

TEST(a_target_in_an_input_directory_is_verified)
{
    save_jar("d/a.jar", "A.class", "sub/b.dat ../outside.dat notes.txt pipe");
    save_jar("d/sub/b.dat", "B.class", "c.dat");
    save_jar("d/sub/c.dat", "C.class", "");
    save_jar("outside.dat", "O.class", "");
    save("d/notes.txt", TEXT("text"));
    assert_int_equal(mkfifo("d/pipe", 0600), 0);
    lay_out("d");
    assert_string_equal(listing(), "d/a.jar!A.class=d/a.jar d/sub/b.dat!B.class=d/sub/b.dat "
                                   "d/sub/c.dat!C.class=d/sub/c.dat");
    assert_string_equal(found("O"), "outside.dat");
}

TEST(a_doubtful_url_hides_no_target)
{
    static const char *const urls[] = {"x/e.dat%2F", "x//../e.dat", "\1x/e.dat", "x/\xff", "x/..?"};
    save("d/x/e.dat", ZIP({ITEM("E.class", "e")}));
    save("d/x/readme.txt", TEXT("no archive"));
    save_jar("d/a.jar", "A.class", "absent.jar jrt://e.dat");
    lay_out("d");
    assert_string_equal(listing(), "d/a.jar!A.class=d/a.jar");
    for (size_t i = 0; i < CVET_COUNT_OF(urls); i++) {
        save_jar("d/a.jar", "A.class", urls[i]);
        lay_out("d");
        assert_string_equal(listing(), "d/a.jar!A.class=d/a.jar d/x/e.dat!E.class=e");
        assert_string_equal(found("E"), "nothing");
    }
}

TEST(a_linked_jar_hides_no_target)
{
    save_jar("d/a.jar", "A.class", "x/link.jar");
    save_jar("d/y/b.jar", "B.class", "e.dat");
    save("d/x/e.dat", ZIP({ITEM("E.class", "e")}));
    assert_int_equal(symlink("../y/b.jar", "d/x/link.jar"), 0);
    lay_out("d");
    assert_non_null(strstr(listing(), "d/x/e.dat!E.class=e"));
}

TEST(a_library_is_verified_whatever_its_name)
{
    cvet_bytes library = ZIP({ITEM("E.class", "e")});
    save("d/BOOT-INF/lib/e.dat", library);
    lay_out("d");
    assert_string_equal(listing(), "d/BOOT-INF/lib/e.dat!E.class=e");
    lay_out_bytes(ZIP({NESTED("WEB-INF/lib/e.dat", library)}));
    assert_string_equal(listing(), "-!/WEB-INF/lib/e.dat!E.class=e");
    lay_out_bytes(ZIP({NESTED("BOOT-INF/lib/P.class", library)}));
    assert_int_equal(fixture.layout->entry_count, 2);
    assert_string_equal(found("E"), "e");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FIXTURE(a_directory_is_listed_in_order),
        IN_FIXTURE(links_and_pipes_do_not_trap_the_walk),
        IN_FIXTURE(a_tree_too_deep_for_a_path_is_reported),
        IN_FIXTURE(a_loose_class_is_chosen_by_its_path),
        IN_FIXTURE(versions_are_chosen_within_the_first_jar_that_has_one),
        IN_FIXTURE(the_class_path_is_searched_in_order_after_the_inputs),
        IN_FIXTURE(a_name_stays_below_its_directory),
        IN_FIXTURE(a_manifest_is_followed_depth_first),
        IN_FIXTURE(a_manifest_moves_an_input_up_the_search),
        IN_FIXTURE(a_target_in_an_input_directory_is_verified),
        IN_FIXTURE(a_doubtful_url_hides_no_target),
        IN_FIXTURE(a_linked_jar_hides_no_target),
        IN_FIXTURE(a_library_is_verified_whatever_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
