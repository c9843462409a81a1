/* --help, from the tables of commands, options and limits. */
#include "cli/command.h"
#include "parser/spelling.h"

#include <inttypes.h>

enum {
    COMMAND_COLUMN = 12,
    OPTION_COLUMN = 26,
};

static void put_heading(cvet_output *out, const char *heading)
{
    cvet_put(out, "\n");
    cvet_print_styled(out, CVET_STYLE_BOLD, "%s:", heading);
    cvet_put(out, "\n");
}

static void put_definition(cvet_output *out, const char *term, size_t column, const char *meaning)
{
    cvet_print(out, "  %s", term);
    size_t used = strlen(term) + 2;
    if (used + 2 > column) {
        cvet_put(out, "\n");
        used = 0;
    }
    cvet_put_spaces(out, column - used);
    cvet_put_wrapped(out, meaning, column);
}

static void show_option(const cvet_invocation *invocation, cvet_option option)
{
    cvet_arena *arena = invocation->arena;
    const cvet_option_info *info = &cvet_option_table[option];
    const char *term = info->name;
    const char *help = info->help;
    if (info->short_name)
        term = cvet_format(arena, "%s, %s", info->short_name, term);
    if (info->value_name)
        term = cvet_format(arena, "%s %s", term, info->value_name);
    if (info->kind == CVET_TAKES_FORMAT) {
        const char *const *formats = invocation->command->formats;
        help = cvet_format(arena, "%s: %s. Default: %s", help, cvet_spell_choices(arena, formats),
                           formats[0]);
    }
    put_definition(invocation->out, term, OPTION_COLUMN, help);
}

static void show_limits(const cvet_invocation *invocation)
{
    static const char *const suffixes[] = {"", "K", "M", "G"};
    put_heading(invocation->out, "Limits, past which input is refused");
    for (const cvet_limit_info *limit = cvet_limit_table; limit->name; limit++) {
        uint64_t value = limit->default_value;
        size_t suffix = 0;
        for (; value % 1024 == 0 && suffix + 1 < CVET_COUNT_OF(suffixes); suffix++)
            value /= 1024;
        const char *setting = cvet_format(invocation->arena, "%s=%" PRIu64 "%s", limit->name, value,
                                          suffixes[suffix]);
        put_definition(invocation->out, setting, OPTION_COLUMN + 1, limit->unit);
    }
}

static void show_command_help(const cvet_invocation *invocation, const cvet_command *command)
{
    cvet_output *out = invocation->out;
    cvet_print_line(out, "Usage: classvet%c%s [OPTION...] %s", command->is_own_program ? '-' : ' ',
                    command->name, command->operands);
    cvet_put(out, "\n");
    cvet_put_wrapped(out, command->description, 0);
    put_heading(out, "Options");
    bool has_limits = false;
    for (const cvet_option *option = command->options; *option != CVET_OPTIONS_END; option++) {
        show_option(invocation, *option);
        has_limits |= *option == CVET_OPTION_limits;
    }
    show_option(invocation, CVET_OPTION_help);
    if (has_limits)
        show_limits(invocation);
    put_heading(out, "Examples");
    for (const char *line = command->examples; *line; line = strchr(line, '\n') + 1)
        cvet_print_line(out, "  %.*s", (int)strcspn(line, "\n"), line);
}

void cvet_show_help(const cvet_invocation *invocation)
{
    cvet_output *out = invocation->out;
    if (invocation->command) {
        show_command_help(invocation, invocation->command);
        return;
    }
    cvet_put(out, "Usage: classvet COMMAND [OPTION...] [ARGUMENT...]\n\n"
                  "Checks Java class files and jars as a JVM would, without running them.\n");
    put_heading(out, "Commands");
    for (const cvet_command *const *command = cvet_commands; *command; command++)
        put_definition(out, (*command)->name, COMMAND_COLUMN, (*command)->summary);
    cvet_put(out, "\n'classvet COMMAND --help' describes a command, and 'classvet --version' shows "
                  "the\nversion. @FILE stands for the arguments in FILE, one a line.\n");
}
