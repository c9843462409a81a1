/* classvet(1), in roff. */
#include "packaging/describe.h"

#include "parser/spelling.h"

#include <inttypes.h>

/* Ends the line. Each newline within `text` becomes `line_break`. */
static void put_roff(cvet_output *out, const char *text, const char *line_break)
{
    cvet_put(out, "\\&");
    for (; *text; text++) {
        if (*text == '\n')
            cvet_put(out, text[1] ? line_break : "");
        else if (*text == '-')
            cvet_put(out, "\\-");
        else if (*text == '\'')
            cvet_put(out, "\\(aq");
        else if (*text == '\\')
            cvet_put(out, "\\e");
        else
            cvet_put_raw(out, (cvet_bytes){(const uint8_t *)text, 1});
    }
    cvet_put(out, "\n");
}

static void put_line(cvet_output *out, const char *request, const char *text)
{
    cvet_put(out, request);
    put_roff(out, text, "\n.PP\n\\&");
}

static void put_definition(cvet_output *out, const char *term, const char *meaning)
{
    put_line(out, ".TP\n.B ", term);
    put_line(out, "", meaning);
}

static void put_option(cvet_output *out, cvet_arena *arena, const cvet_option_info *option,
                       const cvet_command *command)
{
    const char *term = cvet_format(arena, "%s%s%s %s", option->short_name ? option->short_name : "",
                                   option->short_name ? ", " : "", option->name,
                                   option->value_name ? option->value_name : "");
    put_definition(out, term, option->help);
    if (option->kind == CVET_TAKES_FORMAT)
        cvet_print_line(out, "(%s). Default: %s", cvet_spell_choices(arena, command->formats),
                        command->formats[0]);
}

static void put_command(cvet_output *out, cvet_arena *arena, const cvet_command *command)
{
    put_line(out, ".SS ",
             cvet_format(arena, "classvet %s [OPTION...] %s", command->name, command->operands));
    put_line(out, "", command->description);
    const cvet_option_info *option;
    for (size_t i = 0; (option = cvet_option_at(command, i)); i++)
        put_option(out, arena, option, command);
    cvet_put(out, ".PP\nExamples:\n.RS\n.EX\n");
    put_roff(out, command->examples, "\n\\&");
    cvet_put(out, ".EE\n.RE\n");
}

void cvet_write_man_page(cvet_output *out, cvet_arena *arena)
{
    cvet_put(out, ".TH CLASSVET 1 \"\" \"classvet " CVET_VERSION "\"\n.nh\n.ad l\n"
                  ".SH NAME\n"
                  "classvet \\- check Java class files and jars as a JVM would, without running "
                  "them\n"
                  ".SH SYNOPSIS\n"
                  ".B classvet\nCOMMAND [OPTION...] [ARGUMENT...]\n.br\n"
                  ".B classvet \\-\\-help | \\-\\-version\n"
                  ".SH DESCRIPTION\n"
                  "@FILE stands for the arguments in FILE, one a line. The commands are:\n");
    for (const cvet_command *const *command = cvet_commands; *command; command++)
        put_definition(out, (*command)->name, (*command)->summary);

    cvet_put(out, ".SH COMMANDS\n");
    for (const cvet_command *const *command = cvet_commands; *command; command++)
        put_command(out, arena, *command);

    cvet_put(out, ".SH LIMITS\nInput past a limit is refused. These are the defaults, which\n"
                  ".B \\-\\-limit\nchanges.\n");
    for (const cvet_limit_info *limit = cvet_limit_table; limit->name; limit++)
        put_definition(out, cvet_format(arena, "%s=%" PRIu64, limit->name, limit->default_value),
                       limit->unit);

    cvet_put(out, ".SH SEE ALSO\n.BR javap (1),\n.BR \"classvet\\-serve \\-\\-help\" ,\n"
                  "and the manual in share/doc/classvet.\n");
}
