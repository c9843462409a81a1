/* Completions for bash, zsh and fish. */
#include "packaging/describe.h"

#include "parser/spelling.h"

#include <ctype.h>

static bool takes_path(const cvet_option_info *option)
{
    const char *value = option->value_name ? option->value_name : "";
    return strcmp(value, "PATH") == 0 || strcmp(value, "FILE") == 0 || strcmp(value, "DIR") == 0;
}

static const char *with_word(cvet_arena *arena, const char *words, const char *word)
{
    return cvet_format(arena, "%s%s%s", words, *words ? " " : "", word);
}

/* The values that the tables know, between spaces. */
static const char *values_of(cvet_arena *arena, const cvet_option_info *option,
                             const cvet_command *command)
{
    const char *words = "";
    if (option->kind == CVET_TAKES_FORMAT)
        for (const char *const *format = command->formats; *format; format++)
            words = with_word(arena, words, *format);
    if (option->kind == CVET_TAKES_LIMIT)
        for (const cvet_limit_info *limit = cvet_limit_table; limit->name; limit++)
            words = with_word(arena, words, cvet_format(arena, "%s=", limit->name));
    return words;
}

/* The operands in lower case, which are typed as they stand: "add" in "add JAR... | gc". */
static const char *actions_of(cvet_arena *arena, const cvet_command *command)
{
    const char *words = "";
    for (const char *rest = command->operands; *rest; rest += strspn(rest, " ")) {
        int size = (int)strcspn(rest, " ");
        if (islower((unsigned char)*rest))
            words = with_word(arena, words, cvet_format(arena, "%.*s", size, rest));
        rest += size;
    }
    return words;
}

/* The first sentence, to go between single quotes. A backslash goes before each of `special`. */
static const char *brief(cvet_arena *arena, const char *text, const char *special)
{
    const char *quoted = "";
    for (; *text && strncmp(text, ". ", 2) != 0; text++) {
        const char *escape = strchr(special, *text) ? "\\" : "";
        quoted = *text == '\'' ? cvet_format(arena, "%s'\\''", quoted)
                               : cvet_format(arena, "%s%s%c", quoted, escape, *text);
    }
    return quoted;
}

static void put_bash_cases(cvet_output *out, cvet_arena *arena, const cvet_command *command)
{
    const char *name = command->name;
    const char *names = "";
    const cvet_option_info *option;
    for (size_t i = 0; (option = cvet_option_at(command, i)); i++) {
        names = with_word(arena, names, option->name);
        if (!option->value_name)
            continue;
        cvet_print(out, "    %s,%s,*", name, option->name);
        if (option->short_name)
            cvet_print(out, " | %s,%s,*", name, option->short_name);
        if (takes_path(option))
            cvet_print_line(out, ") return ;;");
        else
            cvet_print_line(out, ") words='%s' ;;", values_of(arena, option, command));
    }
    cvet_print_line(out, "    %s,*,-*) words='%s' ;;", name, names);
    if (*actions_of(arena, command))
        cvet_print_line(out, "    %s,%s,*) words='%s' ;;", name, name, actions_of(arena, command));
}

void cvet_write_bash_completion(cvet_output *out, cvet_arena *arena)
{
    cvet_put(out, "# shellcheck shell=bash\n"
                  "_classvet() {\n"
                  "    local command=${COMP_WORDS[1]} words\n"
                  "    ((COMP_CWORD > 1)) || command=help\n"
                  "    case $command,$3,$2 in\n");
    const char *names = "--help --version";
    for (const cvet_command *const *command = cvet_commands; *command; command++) {
        names = with_word(arena, names, (*command)->name);
        put_bash_cases(out, arena, *command);
    }
    cvet_print_line(out, "    help,*) words='%s' ;;", names);
    cvet_put(out, "    *) return ;;\n"
                  "    esac\n"
                  "    compopt +o default 2>/dev/null\n"
                  "    [[ $words != *= ]] || compopt -o nospace 2>/dev/null\n"
                  "    read -ra COMPREPLY -d '' < <(compgen -W \"$words\" -- \"$2\") || true\n"
                  "}\n"
                  "complete -o default -F _classvet classvet\n");
}

static void put_zsh_option(cvet_output *out, cvet_arena *arena, const cvet_option_info *option,
                           const cvet_command *command)
{
    const char *names[] = {option->name, option->short_name};
    bool repeats = option->kind == CVET_TAKES_LIST || option->kind == CVET_TAKES_LIMIT;
    const char *values = values_of(arena, option, command);
    for (size_t i = 0; i < CVET_COUNT_OF(names) && names[i]; i++) {
        cvet_print(out, "        '%s%s[%s]", repeats ? "*" : "", names[i],
                   brief(arena, option->help, "[]:"));
        if (option->value_name)
            cvet_print(out, ":%s:", brief(arena, option->value_name, ":"));
        if (*values)
            cvet_print(out, option->kind == CVET_TAKES_LIMIT ? "{compadd -S \"\" %s}" : "(%s)",
                       values);
        cvet_print_line(out, "%s' \\", takes_path(option) ? "_files" : "");
    }
}

void cvet_write_zsh_completion(cvet_output *out, cvet_arena *arena)
{
    cvet_put(out, "#compdef classvet\n"
                  "if ((CURRENT == 2)); then\n"
                  "    local -a choices=(\n");
    for (const cvet_command *const *command = cvet_commands; *command; command++)
        cvet_print_line(out, "        '%s:%s'", (*command)->name,
                        brief(arena, (*command)->summary, ""));
    cvet_put(out, "    )\n"
                  "    _describe command choices\n"
                  "    return\n"
                  "fi\n"
                  "shift words\n"
                  "((CURRENT--))\n"
                  "case $words[1] in\n");
    for (const cvet_command *const *command = cvet_commands; *command; command++) {
        cvet_print_line(out, "%s)", (*command)->name);
        cvet_put(out, "    _arguments \\\n");
        const cvet_option_info *option;
        for (size_t i = 0; (option = cvet_option_at(*command, i)); i++)
            put_zsh_option(out, arena, option, *command);
        if (*actions_of(arena, *command))
            cvet_print_line(out, "        '1:action:(%s)' \\", actions_of(arena, *command));
        cvet_put(out, "        '*:file:_files'\n    ;;\n");
    }
    cvet_put(out, "esac\n");
}

static void put_fish_option(cvet_output *out, cvet_arena *arena, const cvet_option_info *option,
                            const cvet_command *command)
{
    cvet_print(out, "complete -c classvet -n '__fish_seen_subcommand_from %s' -l %s", command->name,
               option->name + 2);
    if (option->short_name)
        cvet_print(out, " -o %s", option->short_name + 1);
    if (takes_path(option))
        cvet_put(out, " -r");
    else if (option->value_name)
        cvet_print(out, " -x -a '%s'", values_of(arena, option, command));
    cvet_print_line(out, " -d '%s'", brief(arena, option->help, ""));
}

void cvet_write_fish_completion(cvet_output *out, cvet_arena *arena)
{
    for (const cvet_command *const *command = cvet_commands; *command; command++) {
        const char *name = (*command)->name;
        cvet_print_line(out, "complete -c classvet -n __fish_use_subcommand -f -a %s -d '%s'", name,
                        brief(arena, (*command)->summary, ""));
        if (*actions_of(arena, *command))
            cvet_print_line(out, "complete -c classvet -n '__fish_prev_arg_in %s' -f -a '%s'", name,
                            actions_of(arena, *command));
        const cvet_option_info *option;
        for (size_t i = 0; (option = cvet_option_at(*command, i)); i++)
            put_fish_option(out, arena, option, *command);
    }
}
