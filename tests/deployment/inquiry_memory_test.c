/* Each allocation of which, conflicts and diagnose fails in turn. */
#include "classvet/inquiry.h"
#include "parser/bytes.h"
#include "tests/support/assembler.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

typedef struct {
    size_t until_failure, held;
} ration;

static void *allocate(void *context, size_t size)
{
    ration *r = context;
    if (r->until_failure-- == 0)
        return NULL;
    r->held++;
    return malloc(size);
}

static void release(void *context, void *block)
{
    ((ration *)context)->held -= block != NULL;
    free(block);
}

/* Each gives the number of copies that it found. */
typedef cvet_status question(const cvet_scan_options *options, cvet_arena *arena, size_t *copies);

static cvet_status ask_which(const cvet_scan_options *options, cvet_arena *arena, size_t *copies)
{
    cvet_which_answer answer;
    cvet_status status = cvet_which(options, "A", NULL, arena, &answer);
    *copies = answer.copy_count;
    return status;
}

static cvet_status ask_conflicts(const cvet_scan_options *options, cvet_arena *arena,
                                 size_t *copies)
{
    cvet_conflict_report report;
    cvet_status status = cvet_find_conflicts(options, NULL, arena, &report);
    *copies = report.conflict_count * 2;
    return status;
}

static cvet_status ask_diagnose(const cvet_scan_options *options, cvet_arena *arena, size_t *copies)
{
    cvet_diagnoses found;
    cvet_status status = cvet_diagnose(options, CVET_LITERAL("NoSuchMethodError: 'void A.m()'"),
                                       NULL, arena, &found);
    *copies = found.count > 0 && found.items[0].fix ? found.items[0].copy_count : 0;
    return status;
}

static void starve(question *ask, cvet_scan_options options)
{
    for (size_t allowed = 0;; allowed++) {
        ration r = {allowed, 0};
        options.allocator = &(cvet_allocator){allocate, release, &r};
        cvet_arena *arena = cvet_arena_create(options.allocator);
        size_t copies = 0;
        cvet_status status = arena ? ask(&options, arena, &copies) : CVET_NO_MEMORY;
        cvet_arena_destroy(arena);
        bool has_failed = r.until_failure > allowed;
        assert_int_equal(r.held, 0);
        assert_int_equal(status, has_failed ? CVET_NO_MEMORY : CVET_OK);
        assert_int_equal(copies, has_failed ? 0 : 2);
        if (!has_failed)
            return;
    }
}

static void lack_of_memory_is_never_an_answer(void **state)
{
    (void)state;
    cvet_arena *arena = cvet_arena_create(NULL);
    cvet_assembly classes = cvet_assemble(
        arena,
        CVET_LITERAL("class public A | class public A | method public static m ()V | return"),
        CVET_ASSEMBLER_VERSION);
    assert_null(classes.error);
    cvet_input inputs[] = {{"old.class", classes.classes.items[0].bytes},
                           {"new.class", classes.classes.items[1].bytes}};
    cvet_scan_options options = {inputs, 2, .host.order = CVET_ORDER_CHILD_FIRST, .jobs = 1};
    starve(ask_which, options);
    starve(ask_conflicts, options);
    starve(ask_diagnose, options);
    cvet_arena_destroy(arena);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lack_of_memory_is_never_an_answer)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
