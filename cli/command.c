#include "cli/command.h"

#include "cli/inputs.h"
#include "cli/suggestion.h"
#include "parser/spelling.h"

#include <errno.h>
#include <stdlib.h>

const cvet_command *const cvet_commands[] = {
#define CVET_COMMAND(name) &cvet_##name##_command,
#include "cli/commands.def"
#undef CVET_COMMAND
    NULL,
};

cvet_exit cvet_exit_for(cvet_status status)
{
    if (status == CVET_OK)
        return CVET_EXIT_OK;
    if (status == CVET_INCOMPLETE)
        return CVET_EXIT_INCOMPLETE;
    return status <= CVET_INVALID ? CVET_EXIT_FAULT : CVET_EXIT_FAILURE;
}

static void complain(cvet_invocation *invocation, const char *message)
{
    cvet_flush(invocation->out);
    cvet_print_styled(invocation->err, CVET_STYLE_ERROR, "classvet:");
    cvet_print_line(invocation->err, " %s", message);
    cvet_flush(invocation->err);
}

cvet_exit cvet_fail(cvet_invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(invocation, cvet_format_list(invocation->arena, format, arguments));
    va_end(arguments);
    return CVET_EXIT_FAILURE;
}

cvet_exit cvet_usage_error(cvet_invocation *invocation, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    complain(invocation, cvet_format_list(invocation->arena, format, arguments));
    va_end(arguments);
    const cvet_command *command = invocation->command;
    cvet_print_line(invocation->err, "Try 'classvet%c%s%s--help'.",
                    command && command->is_own_program ? '-' : ' ', command ? command->name : "",
                    command ? " " : "");
    return CVET_EXIT_FAILURE;
}

void cvet_fail_for_record(cvet_invocation *invocation, const cvet_record *record)
{
    if (record->source)
        cvet_fail(invocation, "%s: %s", record->source, record->failure);
    else
        complain(invocation, record->failure);
}

static bool choose_command(cvet_invocation *invocation, const char *name)
{
    cvet_suggestion suggestion = {.typed = name};
    for (const cvet_command *const *command = cvet_commands; *command; command++) {
        if (strcmp(name, (*command)->name) == 0) {
            invocation->command = *command;
            return true;
        }
        cvet_consider(&suggestion, (*command)->name);
    }
    if (strpbrk(name, "./"))
        cvet_usage_error(invocation, "a command must come first, as in: classvet verify %s", name);
    else
        cvet_usage_error(invocation, "unknown command '%s'%s", name,
                         cvet_did_you_mean(invocation->arena, &suggestion));
    return false;
}

static cvet_exit run_command(cvet_invocation *invocation)
{
    const cvet_command *command = invocation->command;
    cvet_strings operands = invocation->operands;
    if (invocation->options.version) {
        cvet_put(invocation->out, "classvet " CVET_VERSION "\n");
        return CVET_EXIT_OK;
    }
    if (invocation->options.help) {
        cvet_show_help(invocation);
        return CVET_EXIT_OK;
    }
    if (!command)
        return cvet_usage_error(invocation, "name a command, as in: classvet verify app.jar");
    if (operands.count < command->fewest_operands)
        return cvet_usage_error(invocation, "%s needs %s", command->name, command->operands);
    if (operands.count > command->most_operands)
        return cvet_usage_error(invocation, "%s takes %s, so '%s' is one too many", command->name,
                                command->operands, operands.items[command->most_operands]);
    return command->run(invocation);
}

static bool take_word(cvet_strings *arguments, const char **word)
{
    if (arguments->count == 0 || arguments->items[0][0] == '-')
        return false;
    *word = *arguments->items++;
    arguments->count--;
    return true;
}

static cvet_exit interpret(cvet_invocation *invocation, cvet_strings arguments)
{
    if (!cvet_expand_argument_files(invocation, &arguments))
        return CVET_EXIT_FAILURE;
    const char *name;
    bool is_named = take_word(&arguments, &name);
    if (is_named && strcmp(name, "help") == 0) {
        invocation->options.help = true;
        is_named = take_word(&arguments, &name);
    }
    if ((is_named && !choose_command(invocation, name))
        || !cvet_parse_arguments(invocation, arguments))
        return CVET_EXIT_FAILURE;
    return run_command(invocation);
}

cvet_exit cvet_run_command_line(cvet_strings arguments, FILE *in, FILE *out, FILE *err)
{
    cvet_output output;
    cvet_output errors;
    cvet_output_open(&output, out);
    cvet_output_open(&errors, err);
    cvet_invocation invocation = {
        .in = in, .out = &output, .err = &errors, .arena = cvet_arena_create(NULL)};

    cvet_exit result = invocation.arena ? interpret(&invocation, arguments) : CVET_EXIT_FAILURE;
    cvet_flush(&output);
    if (!invocation.arena || invocation.arena->exhausted || output.error == ENOMEM) {
        cvet_put(&errors, "classvet: out of memory\n");
        result = CVET_EXIT_FAILURE;
    } else if (output.error == EPIPE) {
        result = CVET_EXIT_FAILURE; /* the reader, such as head, knows that it left */
    } else if (output.error) {
        result = cvet_fail(&invocation, "cannot write the output: %s", strerror(output.error));
    }
    cvet_flush(&errors);
    free(invocation.standard_input);
    cvet_arena_destroy(invocation.arena);
    return result;
}
