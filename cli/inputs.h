/* The arguments that stand for other things: @FILE, and "-" for standard input. */
#ifndef CVET_CLI_INPUTS_H
#define CVET_CLI_INPUTS_H

#include "cli/command.h"

/* Replaces each @FILE before "--" by the lines of FILE. False after an error has been reported. */
CVET_MUST_USE bool cvet_expand_argument_files(cvet_invocation *invocation, cvet_strings *arguments);

/* The invocation's options for a scan of `paths`. If standard input is too large or unreadable, it
 * is left out and `observer` gets its record. False after an error has been reported. */
CVET_MUST_USE bool cvet_prepare_scan(cvet_invocation *invocation, cvet_strings paths,
                                     const cvet_scan_observer *observer,
                                     cvet_scan_options *options);

/* All of standard input. False after an error has been reported. */
CVET_MUST_USE bool cvet_read_log_input(cvet_invocation *invocation, cvet_bytes *log);

#endif
