/* One archive: its audit, its entries, and what a file is taken for. */
#include "tests/sources/archive_cases.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static void expect_case(const archive_case *each)
{
    assert_string_equal(
        cvet_format(fixture.arena, "%s: %s, %s", each->name, first_note(), found("p/A")),
        cvet_format(fixture.arena, "%s: %s, %s", each->name, each->note, each->we_find));
}

TEST(each_case_is_judged_alike_on_disk_and_in_memory)
{
    archive_cases cases = make_archive_cases();
    for (size_t i = 0; i < cases.count; i++) {
        save("case", cases.items[i].bytes);
        lay_out("case");
        expect_case(&cases.items[i]);
        lay_out_bytes(cases.items[i].bytes);
        expect_case(&cases.items[i]);
    }
}

TEST(the_class_path_passes_over_what_a_jvm_skips)
{
    archive_cases cases = make_archive_cases();
    save("input.jar", ZIP({ITEM("B.class", "b")}));
    for (size_t i = 0; i < cases.count; i++) {
        archive_case each = cases.items[i];
        if (strcmp(each.jvm_loads, "nothing") == 0 && strcmp(each.note, "none") != 0)
            each.we_find = "nothing";
        each.note = "none";
        save("case", each.bytes);
        use_class_path("case");
        lay_out("input.jar");
        expect_case(&each);
    }
}

TEST(every_copy_is_listed)
{
    lay_out_bytes(ZIP({ITEM("A.class", "1")}, {ITEM("A.class", "2")}, {ITEM("A.class/", "3")},
                      {ITEM("a.txt", "4")}, {ITEM("META-INF/versions/11/A.class", "5")}));
    assert_string_equal(listing(),
                        "-!A.class=1 -!A.class=2 -!A.class/=3 -!META-INF/versions/11/A.class=5");
    assert_int_equal(fixture.layout->entries[3].release, 11);
    for (size_t i = 0; i < fixture.layout->entry_count; i++)
        assert_true(cvet_equal(fixture.layout->entries[i].filed_name, TEXT("A")));
}

TEST(a_directory_entry_is_no_class_but_hides_one)
{
    save("a.jar", ZIP({ITEM("A.class/", "")}));
    save("b.jar", ZIP({ITEM("A.class", "b")}));
    lay_out("a.jar b.jar");
    assert_string_equal(listing(), "b.jar!A.class=b");
    assert_string_equal(found("A"), "");
}

TEST(a_jmod_has_its_classes_and_its_root)
{
    lay_out_bytes(SHAPED_ZIP(SHAPE(.prefix = TEXT("JM\1\0")), {ITEM("classes/p/A.class", "a")},
                             {ITEM("classes/module-info.class", "m")}, {ITEM("B.class", "b")}));
    assert_string_equal(listing(),
                        "-!classes/p/A.class=a -!classes/module-info.class=m -!B.class=b");
    assert_string_equal(found("p/A"), "a");
    assert_false(fixture.layout->entries[0].is_module);
    assert_true(fixture.layout->entries[1].is_module);
}

TEST(a_dressed_zip_is_also_a_jar)
{
    lay_out_bytes(SHAPED_ZIP(SHAPE(.prefix = TEXT("\xca\xfe\xba\xbe")), {ITEM("A.class", "a")}));
    assert_string_equal(listing(), "-=(class) -!A.class=a");
    lay_out_bytes(SHAPED_ZIP(SHAPE(.prefix = TEXT("\xda\xda\xfe\xca")), {ITEM("A.class", "a")}));
    assert_string_equal(listing(), "-[image-malformed] -!A.class=a");
    save("d/Z.class", ZIP({ITEM("A.class", "a")}));
    lay_out("d/Z.class");
    assert_string_equal(listing(), "d/Z.class!A.class=a");
    lay_out("d");
    assert_string_equal(listing(), "d/Z.class=(zip) d/Z.class!A.class=a");
}

TEST(a_class_that_resembles_an_end_record_is_only_a_class)
{
    lay_out_bytes(TEXT("\xca\xfe\xba\xbePK\5\6................\0\0"));
    assert_string_equal(listing(), "-=(class)");
}

TEST(other_files_are_named_for_what_they_are)
{
    save("empty.jar", TEXT(""));
    save("page", TEXT("<html>"));
    save("Empty.class", TEXT(""));
    save("Page.class", TEXT("<html>"));
    save("class.bin", TEXT("\xca\xfe\xba\xbe"));
    assert_int_equal(mkfifo("pipe", 0600), 0);
    lay_out("empty.jar page Empty.class absent Page.class class.bin pipe");
    assert_string_equal(listing(),
                        "empty.jar[unrecognised-input] page[unrecognised-input] Empty.class= "
                        "absent[unreadable] Page.class=<html> class.bin=(class) pipe[unreadable]");
    assert_int_equal(fixture.layout->notes[0].record.status, CVET_INVALID);
    assert_int_equal(fixture.layout->notes[2].record.kind, CVET_RECORD_FAILURE);
}

TEST(a_signed_jar_gets_a_note)
{
    lay_out_bytes(ZIP({ITEM("META-INF/K.SF", "")}, {ITEM("META-INF/k.rsa", "")}));
    assert_string_equal(listing(), "-[signed-jar]");
    assert_int_equal(fixture.layout->notes[0].record.status, CVET_OK);
    lay_out_bytes(ZIP({ITEM("META-INF/K.SF", "")}, {ITEM("META-INF/a/K.RSA", "")}));
    assert_string_equal(listing(), "");
}

TEST(names_are_found_in_the_spelling_of_class_files)
{
    lay_out_bytes(ZIP({ITEM("\xf0\x9f\x98\x80.class", "smile")}));
    assert_string_equal(found("\xed\xa0\xbd\xed\xb8\x80"), "smile");
}

TEST(entries_are_read_in_any_order)
{
    enum {
        COUNT = 300,
        STRIDE = 77
    };
    cvet_zip_item items[COUNT];
    for (size_t i = 0; i < COUNT; i++) {
        const char *text = cvet_format(fixture.arena, "%*zu", i % 50 ? (int)i * 9 : 70000, i);
        items[i] = (cvet_zip_item){TEXT("A.class"), cvet_bytes_of(text), .is_stored = i % 2 == 0};
    }
    save("a.jar", cvet_build_zip(fixture.arena, SHAPE(.disk = 0), items, COUNT));
    lay_out("a.jar");
    for (size_t i = 0; i < (size_t)2 * COUNT; i++) {
        size_t at = i < COUNT ? i : i * STRIDE % COUNT;
        assert_string_equal(content_of(&fixture.layout->entries[at]), items[at].data.data);
    }
}

/* The inflater is given room past both ends, which no entry may use. */
TEST(no_error_in_a_size_goes_unseen)
{
    for (int error = 1; error < 400; error++) {
        const char *text = cvet_format(fixture.arena, "%0*d", 400 + error, error);
        cvet_zip_item sound = {TEXT("A.class"), cvet_bytes_of(text), .is_stored = false};
        cvet_zip_item items[] = {sound, sound, sound, sound};
        items[0].size_error = error;
        items[1].size_error = -error;
        items[2].packed_size_error = -1 - error % 3;
        lay_out_bytes(cvet_build_zip(fixture.arena, SHAPE(.disk = 0), items, 4));
        for (size_t i = 0; i < 4; i++)
            assert_string_equal(content_of(&fixture.layout->entries[i]),
                                i < 3 ? "[entry-unreadable]" : text);
    }
}

TEST(a_failure_to_read_does_not_stay_with_the_thread)
{
    const char *text = cvet_format(fixture.arena, "%100000d", 0);
    save("a.jar", ZIP({TEXT("A.class"), cvet_bytes_of(text), .is_stored = true},
                      {TEXT("B.class"), cvet_bytes_of(text), .is_stored = true}));
    save("c.jar", ZIP({ITEM("C.class", "c")}));
    lay_out("a.jar c.jar");
    assert_string_equal(found("A"), text);
    assert_int_equal(truncate("a.jar", 190000), 0);
    assert_string_equal(found("B"), "[unreadable]");
    assert_string_equal(found("A"), text);
    assert_string_equal(found("C"), "c");
}

TEST(entries_lie_beyond_four_gibibytes)
{
    cvet_bytes zip = ZIP({ITEM("A.class", "far")});
    int file = open("a.jar", O_WRONLY | O_CREAT, 0600);
    assert_int_equal(pwrite(file, zip.data, zip.size, 5LL << 30), zip.size);
    close(file);
    lay_out("a.jar");
    assert_string_equal(listing(), "a.jar!A.class=far");
}

TEST(a_file_that_is_replaced_is_not_read)
{
    save("a.jar", ZIP({ITEM("A.class", "old")}));
    save("b.jar", ZIP({ITEM("A.class", "new")}));
    lay_out("a.jar");
    assert_int_equal(rename("b.jar", "a.jar"), 0);
    assert_string_equal(found("A"), "[unreadable]");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FIXTURE(each_case_is_judged_alike_on_disk_and_in_memory),
        IN_FIXTURE(the_class_path_passes_over_what_a_jvm_skips),
        IN_FIXTURE(every_copy_is_listed),
        IN_FIXTURE(a_directory_entry_is_no_class_but_hides_one),
        IN_FIXTURE(a_jmod_has_its_classes_and_its_root),
        IN_FIXTURE(a_dressed_zip_is_also_a_jar),
        IN_FIXTURE(a_class_that_resembles_an_end_record_is_only_a_class),
        IN_FIXTURE(other_files_are_named_for_what_they_are),
        IN_FIXTURE(a_signed_jar_gets_a_note),
        IN_FIXTURE(names_are_found_in_the_spelling_of_class_files),
        IN_FIXTURE(entries_are_read_in_any_order),
        IN_FIXTURE(no_error_in_a_size_goes_unseen),
        IN_FIXTURE(a_failure_to_read_does_not_stay_with_the_thread),
        IN_FIXTURE(entries_lie_beyond_four_gibibytes),
        IN_FIXTURE(a_file_that_is_replaced_is_not_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
