#include "tests/sources/fixture.h"

#include "tests/support/descriptors.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    JOBS = 3,
    DEFAULT_RELEASE = 25,
    MOST_INPUTS = 16,
};

test_fixture fixture;
static int descriptors_before;

int enter_fixture(void **state)
{
    (void)state;
    descriptors_before = cvet_count_descriptors();
    fixture = (test_fixture){.arena = cvet_arena_create(NULL), .options.jobs = JOBS};
    fixture.directory = (char *)cvet_format(fixture.arena, "%s/classvet-test-XXXXXX", P_tmpdir);
    return mkdtemp(fixture.directory) ? chdir(fixture.directory) : -1;
}

static int remove_path(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

int leave_fixture(void **state)
{
    (void)state;
    cvet_layout_close(fixture.layout);
    cvet_class_path_close(fixture.class_path);
    cvet_reading_end(&fixture.reading);
    int result = chdir("/") | nftw(fixture.directory, remove_path, 8, FTW_DEPTH | FTW_PHYS);
    cvet_arena_destroy(fixture.arena);
    assert_int_equal(cvet_count_descriptors(), descriptors_before);
    return result;
}

cvet_bytes repeated(uint8_t byte, size_t count)
{
    uint8_t *bytes = CVET_NEW(fixture.arena, uint8_t, count);
    assert_non_null(bytes);
    return (cvet_bytes){memset(bytes, byte, count), count};
}

static void lay_out_inputs(const cvet_input *inputs, size_t count)
{
    cvet_layout_close(fixture.layout);
    fixture.layout = cvet_layout_open(&fixture.options, inputs, count, fixture.class_path, NULL,
                                      fixture.options.jobs);
    assert_non_null(fixture.layout);
}

void lay_out(const char *paths)
{
    cvet_input inputs[MOST_INPUTS] = {0};
    size_t count = 0;
    char *rest = (char *)cvet_format(fixture.arena, "%s", paths);
    while (rest && count < MOST_INPUTS)
        inputs[count++].path = strsep(&rest, " ");
    lay_out_inputs(inputs, count);
}

void lay_out_bytes(cvet_bytes content)
{
    lay_out_inputs(&(cvet_input){"-", content}, 1);
}

void use_class_path(const char *class_path)
{
    cvet_scan_options options = fixture.options;
    options.class_path = (cvet_strings){&class_path, 1};
    cvet_class_path_close(fixture.class_path);
    fixture.class_path = cvet_class_path_open(&options, options.jobs);
    assert_non_null(fixture.class_path);
}

static const char *id_of(const cvet_finding *finding)
{
    return finding ? cvet_describe_rule(finding->rule)->id : "unreadable";
}

const char *content_of(const cvet_class_entry *entry)
{
    cvet_report report = {.arena = fixture.arena};
    fixture.reading.report = &report;
    cvet_bytes bytes;
    cvet_status status =
        entry->source->kind->read(entry->source, entry->entry, &fixture.reading, &bytes);
    fixture.reading.report = NULL;
    if (status != CVET_OK) {
        assert_int_equal(status,
                         report.first ? cvet_report_finish(&report, false) : CVET_UNREADABLE);
        return cvet_format(fixture.arena, "[%s]", id_of(report.first));
    }
    return cvet_starts_with(bytes, TEXT("\xca\xfe\xba\xbe")) ? "(class)"
           : cvet_starts_with(bytes, TEXT("PK"))             ? "(zip)"
                                                             : cvet_to_utf8(fixture.arena, bytes);
}

const char *listing(void)
{
    cvet_arena *arena = fixture.arena;
    const cvet_layout *layout = fixture.layout;
    const char *text = "";
    for (size_t i = 0, note = 0; i <= layout->entry_count; i++) {
        for (; note < layout->note_count && layout->notes[note].position == i; note++) {
            const cvet_record *record = &layout->notes[note].record;
            text = cvet_format(arena, "%s %s[%s]", text, record->source, id_of(record->findings));
        }
        if (i == layout->entry_count)
            break;
        cvet_record record;
        cvet_locate_entry(&layout->entries[i], arena, &record);
        text = cvet_format(arena, "%s %s%s%s=%s", text, record.source, record.entry.data ? "!" : "",
                           cvet_to_utf8(arena, record.entry), content_of(&layout->entries[i]));
    }
    return *text ? text + 1 : text;
}

const char *first_note(void)
{
    return fixture.layout->note_count ? id_of(fixture.layout->notes[0].record.findings) : "none";
}

const char *found_in(const cvet_scope *scope, const char *name, unsigned release)
{
    cvet_class_entry *entry;
    cvet_class_entry *again;
    assert_true(cvet_layout_find(fixture.layout, scope, cvet_bytes_of(name), release, &entry));
    assert_true(cvet_layout_find(fixture.layout, scope, cvet_bytes_of(name), release, &again));
    assert_ptr_equal(entry, again);
    return entry ? content_of(entry) : "nothing";
}

const char *found_at(const char *name, unsigned release)
{
    return found_in(&(cvet_scope){NULL, 0}, name, release);
}

const char *found(const char *name)
{
    return found_at(name, DEFAULT_RELEASE);
}
