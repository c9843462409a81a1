/* Running a call again and again, with each of its allocations failing in turn. */
#ifndef CVET_TESTS_LIMITS_SHORTAGE_H
#define CVET_TESTS_LIMITS_SHORTAGE_H

#include "classvet/scan.h"

/* All that a call reported, as text. */
typedef struct {
    char text[1 << 16];
    size_t size;
} transcript;

__attribute__((format(printf, 2, 3))) void note(transcript *out, const char *format, ...);
void note_findings(transcript *out, const cvet_finding *findings);

typedef cvet_status call(const void *context, const cvet_allocator *allocator, transcript *out);

/* Its context is a cvet_scan_options. */
call scan_and_note;

/* Each allocation after the first `skipped` fails, once and then from there on. The call must give
 * back its memory, and either report the same or end early with CVET_NO_MEMORY. Gives the number of
 * all.
 */
size_t fail_each_allocation(const char *title, call *run, const void *context, size_t skipped);

/* The same for malloc itself, which libzip and libdeflate use. False where it cannot be replaced.
 */
bool fail_each_malloc(const char *title, call *run, const void *context);

#endif
