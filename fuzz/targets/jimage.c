/* A JDK image: every entry is named, looked up and read. */
#include "loader/source/jimage.h"
#include "fuzz/harness.h"

/* Damage is always explained, and nothing else is. */
static void check_outcome(cvet_status status, const cvet_report *report)
{
    cvet_check_verdict(status, report->first);
    CVET_REQUIRE((status == CVET_OK) == (report->first == NULL));
}

static void visit_entry(cvet_source *image, size_t entry, const cvet_limits *limits,
                        cvet_reading *reading)
{
    cvet_arena *arena = reading->report->arena;
    cvet_bytes name = image->kind->entry_name(image, entry, arena);
    size_t found;
    if (cvet_jimage_find(image, name, &found))
        CVET_REQUIRE(cvet_equal(image->kind->entry_name(image, found, arena), name));
    cvet_bytes bytes;
    cvet_status status = image->kind->read(image, entry, reading, &bytes);
    check_outcome(status, reading->report);
    CVET_REQUIRE(status != CVET_OK || bytes.size <= limits->class_bytes);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const cvet_limits limits = {
        .class_bytes = 1 << 20,
        .nested_bytes = 1 << 24,
        .inflated_bytes = 1 << 26,
    };
    cvet_arena *arena = cvet_arena_create(NULL);
    CVET_REQUIRE(arena != NULL);
    cvet_report report = {.arena = arena};
    cvet_reading reading = {.report = &report};
    cvet_file file = cvet_file_in_memory((cvet_bytes){data, size});
    cvet_source *image;
    check_outcome(cvet_jimage_open(arena, &file, "image", &limits, &reading, &image), &report);
    if (image) {
        cvet_arena_mark mark = cvet_mark(arena);
        for (size_t entry = 0; entry < image->entry_count; entry++) {
            report = (cvet_report){.arena = arena};
            visit_entry(image, entry, &limits, &reading);
            cvet_rewind(arena, mark);
        }
        image->kind->close(image);
    }
    cvet_reading_end(&reading);
    cvet_arena_destroy(arena);
    return 0;
}
