#include "tests/limits/shortage.h"

#include "parser/arena.h"

#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include <cmocka.h>

void note(transcript *out, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    int size = vsnprintf(out->text + out->size, sizeof out->text - out->size, format, arguments);
    va_end(arguments);
    assert_in_range(size, 0, sizeof out->text - out->size - 1);
    out->size += (size_t)size;
}

void note_findings(transcript *out, const cvet_finding *findings)
{
    for (const cvet_finding *f = findings; f; f = f->next)
        note(out, "%d at %d in %s, %zu listed: %s\n", f->rule, f->pc, f->method ? f->method : "",
             f->explanation ? f->explanation->listing_count : 0, f->message);
}

static void note_record(void *out, const cvet_record *record)
{
    if (record->status == CVET_NO_MEMORY)
        return;
    note(out, "%s %s: %s %s\n", record->source ? record->source : "",
         record->class_name ? record->class_name : "", cvet_status_name(record->status),
         record->failure ? record->failure : "");
    for (size_t i = 0; i < record->missing.count; i++)
        note(out, "misses %s\n", record->missing.items[i]);
    note_findings(out, record->findings);
}

cvet_status scan_and_note(const void *context, const cvet_allocator *allocator, transcript *out)
{
    cvet_scan_options options = *(const cvet_scan_options *)context;
    options.allocator = allocator;
    options.jobs = 1; /* so that allocations have an order */
    return cvet_scan(&options, &(cvet_scan_observer){out, .record = note_record});
}

static struct {
    size_t calls, first_failure, last_failure; /* from 1 */
    long held;
    bool counts_malloc;
} ration;

static bool is_denied(void)
{
    ration.calls++;
    bool denied = ration.first_failure <= ration.calls && ration.calls <= ration.last_failure;
    if (denied)
        errno = ENOMEM;
    return denied;
}

static void *allocate(void *context, size_t size)
{
    (void)context;
    void *block = is_denied() ? NULL : malloc(size);
    ration.held += block != NULL;
    return block;
}

static void release(void *context, void *block)
{
    (void)context;
    ration.held -= block != NULL;
    free(block);
}

typedef struct {
    const char *title;
    call *run;
    const void *context;
    const cvet_allocator *allocator; /* NULL to ration malloc */
    size_t skipped;
} experiment;

static cvet_status attempt(const experiment *e, size_t first, size_t last, transcript *out)
{
    out->size = 0;
    out->text[0] = 0;
    ration.calls = 0;
    ration.held = 0;
    ration.first_failure = first;
    ration.last_failure = last;
    ration.counts_malloc = !e->allocator;
    cvet_status status = e->run(e->context, e->allocator, out);
    ration.counts_malloc = false;
    return status;
}

static size_t fail_each(const experiment *e)
{
    static transcript expected;
    static transcript found;
    cvet_status verdict = attempt(e, 0, 0, &expected);
    size_t total = ration.calls;
    assert_true(verdict <= CVET_INVALID && total > 0);
    for (size_t turn = 2 * e->skipped; turn < 2 * total; turn++) {
        size_t n = turn / 2 + 1;
        cvet_status status = attempt(e, n, turn % 2 ? SIZE_MAX : n, &found);
        bool is_whole = status == verdict && found.size == expected.size;
        /* libzip 1.7 loses a block if malloc fails at one point in zip_fopen_index. */
        bool leaks = ration.held != 0 && (e->allocator || ration.held != 1);
        if (leaks || !(is_whole || status == CVET_NO_MEMORY)
            || strncmp(found.text, expected.text, found.size) != 0)
            fail_msg("%s: with allocation %zu of %zu failing%s, it is %s and leaks %ld blocks\n"
                     "%.400s\ninstead of\n%.400s",
                     e->title, n, total, turn % 2 ? " and all after it" : "",
                     cvet_status_name(status), ration.held, found.text, expected.text);
    }
    return total;
}

size_t fail_each_allocation(const char *title, call *run, const void *context, size_t skipped)
{
    cvet_allocator allocator = {allocate, release, NULL};
    return fail_each(&(experiment){title, run, context, &allocator, skipped});
}

/* glibc lets a program replace malloc. A sanitizer has done so already. */
#if defined(__GLIBC__) && !defined(CVET_IS_SANITIZED)

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*) */
void *__libc_calloc(size_t count, size_t size);
void *__libc_realloc(void *block, size_t size);
void __libc_free(void *block);

__attribute__((visibility("default"))) void *calloc(size_t count, size_t size)
{
    if (ration.counts_malloc && is_denied())
        return NULL;
    ration.held += ration.counts_malloc;
    return __libc_calloc(count, size);
}

__attribute__((visibility("default"))) void *realloc(void *block, size_t size)
{
    if (ration.counts_malloc && is_denied())
        return NULL;
    ration.held += ration.counts_malloc && !block;
    return __libc_realloc(block, size);
}

__attribute__((visibility("default"))) void *malloc(size_t size)
{
    return calloc(size, 1);
}

__attribute__((visibility("default"))) void free(void *block)
{
    ration.held -= ration.counts_malloc && block;
    __libc_free(block);
}
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp,readability-*) */

bool fail_each_malloc(const char *title, call *run, const void *context)
{
    /* What the C library allocates once, and keeps, is no leak. Without TZ it would replace its
     * copy of the zone's name in each mktime. */
    assert_int_equal(setenv("TZ", "UTC0", 1), 0);
    static transcript unused;
    experiment e = {title, run, context, NULL, 0};
    attempt(&e, 0, 0, &unused);
    print_message("%zu calls of malloc\n", fail_each(&e));
    return true;
}

#else

bool fail_each_malloc(const char *title, call *run, const void *context)
{
    (void)title, (void)run, (void)context;
    return false;
}

#endif
