/* Each test runs in an empty directory of its own, lays out files there, and compares what it sees
 * as text. The layout parses no class, so a "class" here holds a word that tells it apart. */
#ifndef CVET_TESTS_SOURCES_FIXTURE_H
#define CVET_TESTS_SOURCES_FIXTURE_H

#include "loader/layout/layout.h"
#include "tests/support/files.h"
#include "tests/support/zip_builder.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct {
    cvet_arena *arena;
    cvet_scan_options options; /* for the next lay_out */
    cvet_class_path *class_path;
    cvet_layout *layout;
    cvet_reading reading; /* kept from layout to layout, as a scan's are */
    char *directory;
} test_fixture;

extern test_fixture fixture;

int enter_fixture(void **state);
int leave_fixture(void **state);

#define TEST(name) static void name(__attribute__((unused)) void **state)
#define IN_FIXTURE(name) cmocka_unit_test_setup_teardown(name, enter_fixture, leave_fixture)

#define TEXT CVET_LITERAL
#define ITEM(entry, text) .name = TEXT(entry), .data = TEXT(text)
#define NESTED(entry, zip) .name = TEXT(entry), .data = (zip)
#define MANIFEST(text) ITEM("META-INF/MANIFEST.MF", text)
#define SHAPE(...) ((cvet_zip_shape){__VA_ARGS__})
#define SHAPED_ZIP(shape, ...) CVET_BUILD_ZIP(fixture.arena, shape, __VA_ARGS__)
#define ZIP(...) SHAPED_ZIP(SHAPE(.disk = 0), __VA_ARGS__)

#define save cvet_write_file_or_exit

cvet_bytes repeated(uint8_t byte, size_t count);

/* Each replaces the layout. The paths are separated by spaces; the bytes are labelled "-". */
void lay_out(const char *paths);
void lay_out_bytes(cvet_bytes content);
void use_class_path(const char *class_path);

/* The entry's bytes, or "[rule]" if it cannot be read. */
const char *content_of(const cvet_class_entry *entry);

/* In the order of the report, joined by spaces: "source!entry=content" for each entry, and
 * "source[rule]" or "source[unreadable]" for each note. */
const char *listing(void);

/* The rule of the first note, or "none". */
const char *first_note(void);

/* The content of what a name finds, or "nothing". The last two ask the application. */
const char *found_in(const cvet_scope *scope, const char *name, unsigned release);
const char *found_at(const char *name, unsigned release);
const char *found(const char *name);

#endif
