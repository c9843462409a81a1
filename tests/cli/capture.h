/* Running the command line's parts in this process, and looking at what they wrote. */
#ifndef CVET_TESTS_CLI_CAPTURE_H
#define CVET_TESTS_CLI_CAPTURE_H

#include "cli/command.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

/* Starts a fresh capture. */
cvet_output *cvet_capture(void);

/* All that it took. Valid until the next capture starts. */
const char *cvet_captured(void);

/* Captures both output streams. */
cvet_exit cvet_run_captured(cvet_bytes input, const char *const *arguments);
#define CVET_RUN(input, ...) cvet_run_captured(input, (const char *const[]){__VA_ARGS__, NULL})

#define CVET_ASSERT_CAPTURED(part)                                                                 \
    do {                                                                                           \
        if (!strstr(cvet_captured(), part))                                                        \
            fail_msg("expected\n%s\nin\n%s", part, cvet_captured());                               \
    } while (0)

#endif
