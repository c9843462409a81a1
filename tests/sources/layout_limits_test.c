/* Limits, and inputs that are large in some way. */
#include "tests/sources/fixture.h"

#include <stdlib.h>
#include <sys/resource.h>

static cvet_bytes nest(cvet_bytes jar, int levels)
{
    for (int i = 0; i < levels; i++)
        jar = ZIP({NESTED("n.jar", jar), .is_stored = i % 2 == 0});
    return jar;
}

static cvet_bytes jar_of_copies(size_t count, cvet_zip_item first, cvet_zip_item others)
{
    cvet_zip_item *items = CVET_NEW(fixture.arena, cvet_zip_item, count);
    assert_non_null(items);
    for (size_t i = 0; i < count; i++)
        items[i] = i ? others : first;
    return cvet_build_zip(fixture.arena, SHAPE(.disk = 0), items, count);
}

TEST(nesting_ends_at_its_limit)
{
    cvet_bytes jar = ZIP({ITEM("A.class", "a")});
    lay_out_bytes(nest(jar, 8));
    assert_string_equal(content_of(&fixture.layout->entries[0]), "a");
    lay_out_bytes(nest(jar, 40));
    assert_string_equal(
        listing(),
        "-!/n.jar!/n.jar!/n.jar!/n.jar!/n.jar!/n.jar!/n.jar!/n.jar!/n.jar[limit-exceeded]");
    assert_int_equal(fixture.layout->notes[0].record.status, CVET_REFUSED);
}

TEST(a_huge_entry_is_refused_alone)
{
    lay_out_bytes(ZIP({ITEM("A.class", "a"), .size_error = 1 << 30}, {ITEM("B.class", "b")},
                      {ITEM("c.jar", "c"), .size_error = 1 << 30},
                      {ITEM("d.bin", "d"), .size_error = 1 << 30}));
    assert_string_equal(listing(),
                        "-!A.class=[limit-exceeded] -!B.class=b -!/c.jar[limit-exceeded]");
    fixture.options.limits.class_bytes = 4;
    save("A.class", TEXT("four"));
    save("B.class", TEXT("five!"));
    save("c.jar", ZIP({MANIFEST("A: b\n")}));
    lay_out("A.class B.class c.jar");
    assert_string_equal(listing(), "A.class=four B.class=[limit-exceeded] c.jar[limit-exceeded]");
}

TEST(entries_are_counted_with_those_nested)
{
    cvet_bytes two = ZIP({ITEM("A.class", "a")}, {ITEM("b", "")});
    fixture.options.limits.archive_entries = 1;
    lay_out_bytes(two);
    assert_string_equal(listing(), "-[limit-exceeded]");
    fixture.options.limits.archive_entries = 4;
    lay_out_bytes(ZIP({NESTED("1.jar", two)}, {NESTED("2.jar", two)}));
    assert_string_equal(listing(), "-!/1.jar!A.class=a -!/2.jar[limit-exceeded]");
    lay_out_bytes(ZIP({MANIFEST("Class-Path: 1 2 3 4 5\n")}));
    assert_string_equal(listing(), "-[limit-exceeded]");
}

TEST(inflated_bytes_run_out_at_the_same_place_on_any_threads)
{
    cvet_bytes jar = ZIP({ITEM("A.class", "a"), .size_error = 100000});
    save("a.war", ZIP({NESTED("1.jar", jar)}, {NESTED("2.jar", jar)}, {NESTED("3.jar", jar)}));
    save("b.jar", jar);
    fixture.options.limits.inflated_bytes = 250000;
    for (fixture.options.jobs = 1; fixture.options.jobs <= 8; fixture.options.jobs *= 2) {
        lay_out("a.war b.jar");
        assert_string_equal(listing(),
                            "a.war!/1.jar!A.class=[entry-unreadable] "
                            "a.war!/2.jar!A.class=[entry-unreadable] "
                            "a.war!/3.jar[limit-exceeded] b.jar!A.class=[entry-unreadable]");
    }
}

TEST(a_bomb_of_overlapping_entries_is_refused_unread)
{
    cvet_zip_item kernel = {NESTED("A.class", repeated(0, 1 << 20))};
    lay_out_bytes(
        jar_of_copies(9000, kernel, (cvet_zip_item){ITEM("B.class", ""), .shares_data = true}));
    assert_string_equal(listing(), "-[limit-exceeded]");
}

TEST(two_hundred_thousand_copies_are_listed)
{
    lay_out_bytes(jar_of_copies(200000,
                                (cvet_zip_item){ITEM("A.class", "first"), .is_stored = true},
                                (cvet_zip_item){ITEM("A.class", "later"), .is_stored = true}));
    assert_string_equal(first_note(), "none");
    assert_int_equal(fixture.layout->entry_count, 200000);
    assert_string_equal(found("A"), "later");
}

TEST(distinct_releases_are_limited)
{
    fixture.options.limits.releases = 1;
    lay_out_bytes(ZIP({ITEM("META-INF/versions/9/A.class", "a")},
                      {ITEM("META-INF/versions/10/A.class", "b")},
                      {ITEM("META-INF/versions/9/C.class", "c")}));
    assert_string_equal(
        listing(),
        "-!META-INF/versions/9/A.class=a -[limit-exceeded] -!META-INF/versions/9/C.class=c");
}

TEST(a_refused_class_path_is_reported_once)
{
    save("big.jar", ZIP({ITEM("A.class", "a")}, {ITEM("B.class", "b")}));
    fixture.options.limits.archive_entries = 1;
    use_class_path("big.jar");
    lay_out_bytes(ZIP({ITEM("C.class", "c")}));
    assert_string_equal(listing(), "big.jar[limit-exceeded] -!C.class=c");
    lay_out_bytes(ZIP({ITEM("C.class", "c")}));
    assert_string_equal(listing(), "-!C.class=c");
}

TEST(more_jars_than_descriptors_are_read)
{
    enum {
        JARS = 500
    };
    cvet_bytes jar = ZIP({ITEM("A.class", "a")});
    for (int i = 0; i < JARS; i++)
        save(cvet_format(fixture.arena, "d/%d.jar", i), jar);
    struct rlimit usual;
    assert_int_equal(getrlimit(RLIMIT_NOFILE, &usual), 0);
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &(struct rlimit){32, usual.rlim_max}), 0);
    lay_out("d");
    assert_int_equal(fixture.layout->entry_count, JARS);
    for (int i = 0; i < JARS; i++)
        assert_string_equal(content_of(&fixture.layout->entries[i]), "a");
    assert_int_equal(setrlimit(RLIMIT_NOFILE, &usual), 0);
}

TEST(nested_archives_past_the_allowance_go_to_a_file)
{
    cvet_bytes jar =
        ZIP({NESTED("zeros", repeated(0, 33 << 20)), .is_stored = true}, {ITEM("A.class", "a")});
    cvet_bytes war = ZIP({NESTED("1.jar", jar)}, {NESTED("2.jar", jar)});
    lay_out_bytes(war);
    assert_string_equal(listing(), "-!/1.jar!A.class=a -!/2.jar!A.class=a");
    fixture.options.jobs = 1;
    assert_int_equal(setenv("TMPDIR", "absent", 1), 0);
    lay_out_bytes(war);
    assert_int_equal(unsetenv("TMPDIR"), 0);
    assert_string_equal(listing(), "-!/1.jar!A.class=a -!/2.jar[unreadable]");
}

static void *allocate_until_zero(void *context, size_t size)
{
    long *left = context;
    return (*left)-- == 0 ? NULL : malloc(size);
}

static void release(void *context, void *block)
{
    (void)context;
    free(block);
}

TEST(running_out_of_memory_is_never_a_verdict)
{
    save("d/a.war", ZIP({MANIFEST("Class-Path: b.dat ../c/\n")}, {ITEM("A.class", "a")},
                        {NESTED("n.jar", ZIP({ITEM("N.class", "n")}))}, {ITEM("bad.jar", "?")}));
    save("d/b.dat", ZIP({ITEM("META-INF/versions/9/B.class", "b")}));
    save("d/L.class", TEXT("l"));
    save("c/C.class", TEXT("c"));
    lay_out("d");
    const char *whole = listing();
    long left = -1;
    cvet_allocator allocator = {allocate_until_zero, release, &left};
    cvet_scan_options options = {.allocator = &allocator};
    for (long failing = 0; left < 0; failing++) {
        left = failing;
        cvet_layout_close(fixture.layout);
        fixture.layout = cvet_layout_open(&options, &(cvet_input){.path = "d"}, 1, NULL, NULL, 1);
        if (fixture.layout)
            assert_string_equal(listing(), whole);
    }
    assert_non_null(fixture.layout);
    cvet_layout_close(fixture.layout);
    fixture.layout = NULL;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FIXTURE(nesting_ends_at_its_limit),
        IN_FIXTURE(a_huge_entry_is_refused_alone),
        IN_FIXTURE(entries_are_counted_with_those_nested),
        IN_FIXTURE(inflated_bytes_run_out_at_the_same_place_on_any_threads),
        IN_FIXTURE(a_bomb_of_overlapping_entries_is_refused_unread),
        IN_FIXTURE(two_hundred_thousand_copies_are_listed),
        IN_FIXTURE(distinct_releases_are_limited),
        IN_FIXTURE(a_refused_class_path_is_reported_once),
        IN_FIXTURE(more_jars_than_descriptors_are_read),
        IN_FIXTURE(nested_archives_past_the_allowance_go_to_a_file),
        IN_FIXTURE(running_out_of_memory_is_never_a_verdict),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
