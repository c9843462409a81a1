/* Any bytes as an input: every entry is read, and looked up by its name. */
#include "fuzz/harness.h"
#include "loader/layout/layout.h"

static void read_twice(const cvet_class_entry *entry, const cvet_limits *limits,
                       cvet_reading *reading)
{
    cvet_source *source = entry->source;
    cvet_bytes first;
    cvet_bytes second;
    cvet_status status = source->kind->read(source, entry->entry, reading, &first);
    CVET_REQUIRE(status <= CVET_INVALID && (status == CVET_OK) == !reading->report->first);
    CVET_REQUIRE(source->kind->read(source, entry->entry, reading, &second) == status);
    CVET_REQUIRE(status != CVET_OK
                 || (first.size <= limits->class_bytes && cvet_equal(first, second)));
}

static void look_up(cvet_layout *layout, cvet_class_entry *entry)
{
    if (entry->is_loose)
        CVET_REQUIRE(cvet_layout_name_loose_class(layout, entry, CVET_LITERAL("Loose")));
    cvet_class_entry *found;
    CVET_REQUIRE(cvet_layout_find(layout, entry->scope, entry->filed_name, entry->release, &found));
    CVET_REQUIRE(found ? cvet_equal(found->filed_name, entry->filed_name)
                             && found->scope == entry->scope
                       : entry->release > 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    /* Small, so that a fuzzer reaches each of them and no input is slow. */
    static const cvet_scan_options options = {.limits = {.class_bytes = 1 << 16,
                                                         .archive_entries = 200,
                                                         .nested_bytes = 1 << 18,
                                                         .inflated_bytes = 1 << 20,
                                                         .archive_depth = 3,
                                                         .releases = 2}};
    cvet_input input = {"input", size ? (cvet_bytes){data, size} : CVET_LITERAL("")};
    cvet_layout *layout = cvet_layout_open(&options, &input, 1, NULL, NULL, 1);
    cvet_arena *arena = cvet_arena_create(NULL);
    CVET_REQUIRE(layout && arena);
    for (size_t i = 0; i < layout->note_count; i++) {
        const cvet_layout_note *note = &layout->notes[i];
        CVET_REQUIRE(note->record.findings && note->position <= layout->entry_count);
        cvet_check_verdict(note->record.status, note->record.findings);
        CVET_REQUIRE(i == 0 || note[-1].position <= note->position);
    }
    cvet_report report;
    cvet_reading reading = {.report = &report};
    for (size_t i = 0; i < layout->entry_count; i++) {
        cvet_arena_reset(arena);
        report = (cvet_report){.arena = arena};
        cvet_record record;
        cvet_locate_entry(&layout->entries[i], arena, &record);
        read_twice(&layout->entries[i], &options.limits, &reading);
        look_up(layout, &layout->entries[i]);
    }
    cvet_reading_end(&reading);
    cvet_arena_destroy(arena);
    cvet_layout_close(layout);
    return 0;
}
