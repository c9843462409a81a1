/* Each image of the corpus that is named here holds the same class and text file. */
#include "loader/source/jimage.h"
#include "tests/platform/fixture.h"

static const char *const images[] = {
    "little-plain",   "big-plain-1.1",         "little-zip",
    "big-compact-cp", "little-compact-cp-1.1", "big-compact-cp-zip",
};

static cvet_bytes load(const char *name)
{
    cvet_file file;
    cvet_bytes bytes;
    const char *path = cvet_format(report.arena, IMAGE_CORPUS "/%s.jimage", name);
    assert_int_equal(cvet_file_open(path, &reading, &file), CVET_OK);
    assert_int_equal(cvet_file_load(&file, 0, (size_t)file.size, report.arena, &reading, &bytes),
                     CVET_OK);
    cvet_file_close(&file);
    return bytes;
}

static cvet_status open_image(cvet_bytes bytes, const cvet_limits *limits, cvet_source **image)
{
    cvet_file file = cvet_file_in_memory(bytes);
    return cvet_jimage_open(report.arena, &file, "image", limits, &reading, image);
}

static cvet_status read_class(cvet_bytes bytes, const cvet_limits *limits, cvet_bytes *out)
{
    cvet_source *image;
    cvet_status status = open_image(bytes, limits, &image);
    if (status != CVET_OK)
        return status;
    size_t entry;
    assert_true(cvet_jimage_find(image, CVET_LITERAL("m/p/q/A.class"), &entry));
    status = image->kind->read(image, entry, &reading, out);
    image->kind->close(image);
    return status;
}

static void lists_and_finds_resources_only(void **state)
{
    (void)state;
    static const char *const names[] = {"m/p/q/A.class", "m/NOTES"};
    static const char *const absent[] = {"", "m/p/q/A", "m/p/q/B.class", "packages/p.q", "modules"};
    for (size_t i = 0; i < CVET_COUNT_OF(images); i++) {
        cvet_source *image;
        size_t found;
        assert_true(cvet_is_jimage(load(images[i])));
        assert_int_equal(open_image(load(images[i]), NULL, &image), CVET_OK);
        assert_int_equal(image->entry_count, CVET_COUNT_OF(names));
        for (size_t entry = 0; entry < CVET_COUNT_OF(names); entry++) {
            cvet_bytes name = cvet_bytes_of(names[entry]);
            assert_same_text(image->kind->entry_name(image, entry, report.arena), name);
            assert_true(cvet_jimage_find(image, name, &found));
            assert_int_equal(found, entry);
        }
        for (size_t j = 0; j < CVET_COUNT_OF(absent); j++)
            assert_false(cvet_jimage_find(image, cvet_bytes_of(absent[j]), &found));
        image->kind->close(image);
    }
}

static void every_compression_gives_the_same_class(void **state)
{
    (void)state;
    cvet_bytes plain = {0};
    cvet_parse_result result;
    assert_int_equal(read_class(load(images[0]), NULL, &plain), CVET_OK);
    assert_int_equal(cvet_parse(report.arena, plain, NULL, &result), CVET_OK);
    for (size_t i = 1; i < CVET_COUNT_OF(images); i++) {
        cvet_bytes bytes = {0};
        assert_int_equal(read_class(load(images[i]), NULL, &bytes), CVET_OK);
        assert_same_text(bytes, plain);
    }
}

static void a_cut_image_is_invalid(void **state)
{
    (void)state;
    enum {
        BYTES_AFTER_CLASS = 18
    };
    cvet_bytes whole = load("little-plain");
    for (size_t size = 0; size < whole.size - BYTES_AFTER_CLASS; size++) {
        cvet_bytes bytes;
        report.first = report.last = NULL;
        assert_int_equal(read_class(cvet_slice(whole, 0, size), NULL, &bytes), CVET_INVALID);
        assert_true(report.first && report.first->rule == CVET_RULE_IMAGE_MALFORMED);
    }
}

static void each_limit_refuses(void **state)
{
    (void)state;
    static const cvet_limits limits[] = {
        {.class_bytes = 50},
        {.archive_entries = 3},
        {.nested_bytes = 50},
        {.inflated_bytes = 50},
    };
    for (size_t i = 0; i < CVET_COUNT_OF(limits); i++) {
        cvet_bytes bytes;
        assert_int_equal(read_class(load("little-zip"), &limits[i], &bytes), CVET_REFUSED);
    }
}

static void an_image_on_disk_is_closed_whether_or_not_it_opens(void **state)
{
    (void)state;
    static const cvet_limits tight = {.archive_entries = 3};
    cvet_file file;
    cvet_source *image;
    assert_int_equal(cvet_file_open(IMAGE_CORPUS "/little-zip.jimage", &reading, &file), CVET_OK);
    cvet_file cut = cvet_file_window(&file, 0, 40);
    assert_int_equal(cvet_jimage_open(report.arena, &cut, "image", NULL, &reading, &image),
                     CVET_INVALID);
    assert_int_equal(cvet_jimage_open(report.arena, &file, "image", &tight, &reading, &image),
                     CVET_REFUSED);
    assert_int_equal(cvet_jimage_open(report.arena, &file, "image", NULL, &reading, &image),
                     CVET_OK);
    image->kind->close(image);
    cvet_file_close(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(lists_and_finds_resources_only),
        TEST(every_compression_gives_the_same_class),
        TEST(a_cut_image_is_invalid),
        TEST(each_limit_refuses),
        TEST(an_image_on_disk_is_closed_whether_or_not_it_opens),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
