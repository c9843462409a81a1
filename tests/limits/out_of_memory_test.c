/* Running out of memory is never a verdict, a crash or a leak. Under AddressSanitizer each block of
 * an arena is an allocation, so many more can fail. */
#include "fuzz/pretend_hierarchy.h"
#include "tests/limits/shortage.h"
#include "tests/rules/trial.h"
#include "tests/sources/fixture.h"

#include <glob.h>

enum {
    SMALL_CLASS = 2000 /* bytes; the time grows with the square of the allocations */
};

/* Every scan starts by opening the platform in the same way. With an allocation for each package,
 * failing them all would take minutes. */
#ifdef CVET_ARENA_IS_WATCHED
enum {
    STRIDE = 41, /* through the rule cases */
    SCANS_LARGE_CLASSES = false,
};

static size_t allocations_to_skip(void)
{
    enum {
        MOST_AFTER_THE_PLATFORM = 60
    };
    cvet_scan_options options = {&(cvet_input){"T.class", CVET_LITERAL("\xca\xfe\xba\xbe")},
                                 .input_count = 1};
    size_t count = fail_each_allocation("none", scan_and_note, &options, SIZE_MAX / 2);
    return count > MOST_AFTER_THE_PLATFORM ? count - MOST_AFTER_THE_PLATFORM : 0;
}
#else
enum {
    STRIDE = 1,
    SCANS_LARGE_CLASSES = true,
};

static size_t allocations_to_skip(void)
{
    return 0;
}
#endif

static trials read_rule_cases(void)
{
    trials all = {0};
    glob_t files;
    assert_int_equal(glob(RULE_CASES, 0, NULL, &files), 0);
    for (size_t i = 0; i < files.gl_pathc; i++)
        read_cases(fixture.arena, files.gl_pathv[i], &all);
    globfree(&files);
    return all;
}

typedef struct {
    cvet_bytes bytes;
    cvet_parse_options parsing;
    const cvet_class *view;
    cvet_verify_options verifying;
} subject;

static cvet_status parse_or_verify(const void *context, const cvet_allocator *allocator,
                                   transcript *out)
{
    const subject *s = context;
    cvet_arena *arena = cvet_arena_create(allocator);
    if (!arena)
        return CVET_NO_MEMORY;
    cvet_parse_result parsed = {0};
    cvet_verify_result verified = {0};
    cvet_status status = s->view ? cvet_verify(arena, s->view, &s->verifying, &verified)
                                 : cvet_parse(arena, s->bytes, &s->parsing, &parsed);
    note_findings(out, s->view ? verified.findings : parsed.findings);
    if (status != CVET_NO_MEMORY)
        note(out, "%zu assumptions\n", verified.assumption_count);
    cvet_arena_destroy(arena);
    return status;
}

static size_t starve_each_stage(const char *title, cvet_bytes bytes, bool is_module)
{
    subject s = {bytes, .parsing.as_module = is_module};
    size_t count = fail_each_allocation(title, parse_or_verify, &s, 0);
    cvet_parse_result parsed;
    if (cvet_parse(fixture.arena, bytes, &s.parsing, &parsed) != CVET_OK || is_module)
        return count;
    s.view = parsed.view;
    for (cvet_stage stage = 0; stage <= CVET_STAGE_TYPE_INFERENCE; stage++) {
        s.verifying.stage = stage;
        count += fail_each_allocation(title, parse_or_verify, &s, 0);
    }
    cvet_hierarchy hierarchy = cvet_pretend_hierarchy(fixture.arena, s.view, 1);
    s.verifying = (cvet_verify_options){.hierarchy = &hierarchy};
    return count + fail_each_allocation(title, parse_or_verify, &s, 0);
}

TEST(parsing_and_verifying_every_rule_case)
{
    trials all = read_rule_cases();
    size_t count = 0;
    for (const trial *t = all.items; t < all.items + all.count; t++)
        if (t->classes[0].bytes.size < SMALL_CLASS)
            count += starve_each_stage(t->title, t->classes[0].bytes,
                                       strcmp(t->classes[0].name, "module-info") == 0);
    print_message("%zu allocations\n", count);
}

TEST(scanning_rule_cases)
{
    trials all = read_rule_cases();
    size_t skipped = allocations_to_skip();
    size_t count = 0;
    for (size_t i = 0; i < all.count; i += STRIDE) {
        const trial *t = &all.items[i];
        if (!SCANS_LARGE_CLASSES && t->classes[0].bytes.size >= SMALL_CLASS)
            continue;
        cvet_input *inputs = CVET_NEW(fixture.arena, cvet_input, t->class_count);
        for (size_t k = 0; k < t->class_count; k++)
            inputs[k] =
                (cvet_input){t->classes[k].name, t->jar.data ? t->jar : t->classes[k].bytes};
        cvet_scan_options options = t->options;
        options.inputs = inputs;
        options.input_count = t->jar.data ? 1 : t->class_count;
        count += fail_each_allocation(t->title, scan_and_note, &options, skipped) - skipped;
    }
    print_message("%zu allocations\n", count);
}

static const char application[] =
    "class public Loose extends Library implements Missing\n"
    "class public Packed extends Loose\n"
    "  method static m (LNested;)LLibrary; | aload_0 | areturn\n"
    "class public Nested extends Packed | method public last ()V | return\n"
    "class public Library extends Beside | method public final last ()V | return\n"
    "class public Beside | method static m ()V | iconst_0 | athrow\n";

/* A directory, a jar with jars in it, and a class path that a manifest adds to. */
static cvet_scan_options save_application(void)
{
    const cvet_assembled_class *c =
        cvet_assemble(fixture.arena, cvet_bytes_of(application), 52).classes.items;
    assert_non_null(c);
    cvet_bytes nested = ZIP({NESTED("Nested.class", c[2].bytes)});
    save("classes/Loose.class", c[0].bytes);
    save("app.jar", ZIP({MANIFEST("Multi-Release: true\n")}, {NESTED("Packed.class", c[1].bytes)},
                        {NESTED("META-INF/versions/11/Packed.class", c[1].bytes)},
                        {NESTED("lib/packed.jar", nested)},
                        {NESTED("lib/stored.jar", nested), .is_stored = true},
                        {ITEM("Damaged.class", "text"), .has_bad_data = true}));
    save("lib/library.jar",
         ZIP({MANIFEST("Class-Path: ../beside/\n")}, {NESTED("Library.class", c[3].bytes)}));
    save("beside/Beside.class", c[4].bytes);
    static const cvet_input inputs[] = {{.path = "classes"}, {.path = "app.jar"}};
    static const char *const class_path[] = {"lib/*"};
    return (cvet_scan_options){inputs, CVET_COUNT_OF(inputs), .class_path = {class_path, 1}};
}

TEST(scanning_files)
{
    cvet_scan_options options = save_application();
    size_t skipped = allocations_to_skip();
    size_t count = fail_each_allocation("together", scan_and_note, &options, skipped) - skipped;
    options.each = true;
    count += fail_each_allocation("each", scan_and_note, &options, skipped) - skipped;
    print_message("%zu allocations\n", count);
}

TEST(scanning_files_while_malloc_fails)
{
    cvet_scan_options options = save_application();
    if (!fail_each_malloc("malloc", scan_and_note, &options))
        skip();
}

TEST(an_exhausted_arena_gives_no_verdict)
{
    static const char no_code[] = "\xca\xfe\xba\xbe\0\0\0\x34\0\3\1\0\x10java/lang/Object\7\0\1"
                                  "\0\x21\0\2\0\0\0\0\0\0\0\0\0\0";
    cvet_parse_result parsed;
    cvet_verify_result verified;
    cvet_bytes bytes = {(const uint8_t *)no_code, sizeof no_code - 1};
    assert_int_equal(cvet_parse(fixture.arena, bytes, NULL, &parsed), CVET_OK);
    cvet_arena *arena = cvet_arena_create(NULL);
    assert_null(cvet_allocate(arena, SIZE_MAX, 1));
    assert_int_equal(cvet_verify(arena, parsed.view, NULL, &verified), CVET_NO_MEMORY);
    cvet_arena_reset(arena);
    assert_int_equal(cvet_verify(arena, parsed.view, NULL, &verified), CVET_OK);
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_FIXTURE(parsing_and_verifying_every_rule_case),
        IN_FIXTURE(scanning_rule_cases),
        IN_FIXTURE(scanning_files),
        IN_FIXTURE(an_exhausted_arena_gives_no_verdict),
        IN_FIXTURE(scanning_files_while_malloc_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
