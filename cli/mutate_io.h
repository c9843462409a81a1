/* The seeds, inputs and outputs that generate, mutate and shrink share. Each function returns false
 * after it has reported an error. */
#ifndef CVET_CLI_MUTATE_IO_H
#define CVET_CLI_MUTATE_IO_H

#include "cli/command.h"

/* Into the invocation's arena. "-" is standard input. */
CVET_MUST_USE bool cvet_load_input(cvet_invocation *invocation, const char *path,
                                   cvet_bytes *bytes);

/* Creates the directories on the way. A NULL path or "-" is standard output. */
CVET_MUST_USE bool cvet_save_output(cvet_invocation *invocation, const char *path,
                                    cvet_bytes bytes);

/* Refuses to send a class to a terminal. */
CVET_MUST_USE bool cvet_check_output(cvet_invocation *invocation);

/* Makes one class and saves it: in `directory`, or if that is NULL where --output says. */
typedef bool (*cvet_maker)(cvet_invocation *invocation, cvet_arena *arena, cvet_bytes input,
                           uint64_t seed, const char *directory);

/* Calls `make` for each of the seeds that --seed and --count give, with the operand's bytes. */
cvet_exit cvet_make_each(cvet_invocation *invocation, cvet_maker make);

#endif
