/* The command line. To add a command, write commands/NAME.c and add a row to commands.def. */
#ifndef CVET_CLI_COMMAND_H
#define CVET_CLI_COMMAND_H

#include "cli/options.h"
#include "cli/output.h"

typedef enum {
    CVET_EXIT_OK = 0,
    CVET_EXIT_FAULT = 1,   /* in the input */
    CVET_EXIT_FAILURE = 2, /* of the user or the tool */
    CVET_EXIT_INCOMPLETE = 3,
} cvet_exit;

/* One run of a command. */
typedef struct {
    const struct cvet_command *command; /* NULL until it is known */
    cvet_options options;
    cvet_strings operands;
    FILE *in;
    cvet_output *out, *err;
    cvet_arena *arena;    /* if it is exhausted when the command returns, the run has failed */
    void *standard_input; /* from malloc, once `in` has been read */
} cvet_invocation;

typedef struct cvet_command {
    const char *name;
    bool is_own_program;  /* run as classvet-NAME */
    const char *operands; /* "INPUT [CLASS]" */
    const char *summary;
    const char *description; /* paragraphs, each on one line */
    const char *examples;    /* lines, each ending in a newline */
    size_t fewest_operands, most_operands;
    const cvet_option *options; /* ends in CVET_OPTIONS_END; --help and --version go unsaid */
    const char *const *formats; /* for --format: the default first, and NULL last */
    cvet_exit (*run)(cvet_invocation *invocation);
} cvet_command;

#define CVET_COMMAND(name) extern const cvet_command cvet_##name##_command;
#include "cli/commands.def"
#undef CVET_COMMAND

/* Ends in NULL. */
extern const cvet_command *const cvet_commands[];

/* All that main() does. `arguments` leaves out the program's name. */
cvet_exit cvet_run_command_line(cvet_strings arguments, FILE *in, FILE *out, FILE *err);

cvet_exit cvet_exit_for(cvet_status status);

/* Each tells the user on standard error, and returns CVET_EXIT_FAILURE. The second also points to
 * the help. */
CVET_PRINTF(2) cvet_exit cvet_fail(cvet_invocation *invocation, const char *format, ...);
CVET_PRINTF(2) cvet_exit cvet_usage_error(cvet_invocation *invocation, const char *format, ...);

/* Tells the user of a CVET_RECORD_FAILURE. */
void cvet_fail_for_record(cvet_invocation *invocation, const cvet_record *record);

/* Sets the invocation's options and operands. False after an error has been reported. */
CVET_MUST_USE bool cvet_parse_arguments(cvet_invocation *invocation, cvet_strings arguments);

/* For the invocation's command, or for the program if it has none. */
void cvet_show_help(const cvet_invocation *invocation);

/* "text, json or sarif" */
const char *cvet_spell_choices(cvet_arena *arena, const char *const *choices);

#endif
