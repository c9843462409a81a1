/* From arguments to options and operands, as the two tables direct. */
#include "cli/command.h"
#include "cli/suggestion.h"
#include "parser/spelling.h"

#include <assert.h>
#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>

const cvet_option_info cvet_option_table[CVET_OPTION_COUNT] = {
#define CVET_OPTION(field, kind, ...)                                                              \
    [CVET_OPTION_##field] = {offsetof(cvet_options, field), CVET_TAKES_##kind, __VA_ARGS__},
#include "cli/options.def"
#undef CVET_OPTION
};

const cvet_limit_info cvet_limit_table[] = {
#define X(field, ...) {offsetof(cvet_limits, field), __VA_ARGS__},
    CVET_LIMITS(X)
#undef X
        {0},
};

typedef CVET_VECTOR(const char *) string_vector;

typedef struct {
    cvet_invocation *invocation;
    cvet_strings rest;
    string_vector operands, lists[CVET_OPTION_COUNT];
} argument_parser;

const char *cvet_spell_choices(cvet_arena *arena, const char *const *choices)
{
    const char *text = choices[0];
    for (size_t i = 1; choices[i]; i++)
        text = cvet_format(arena, "%s%s%s", text, choices[i + 1] ? ", " : " or ", choices[i]);
    return text;
}

/* A positive number of at most `most`, which may end in K, M or G. */
static bool parse_number(const char *text, uint64_t most, uint64_t *number)
{
    static const char units[] = "KMG";
    char *end;
    errno = 0;
    *number = strtoull(text, &end, 10);
    const char *unit = *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    unsigned shift = unit ? 10 * (unsigned)(unit - units + 1) : 0;
    if (!isdigit((unsigned char)*text) || errno || end[unit ? 1 : 0] != '\0' || *number == 0
        || *number > most >> shift)
        return false;
    *number <<= shift;
    return true;
}

static bool set_limit(cvet_invocation *invocation, const char *setting, cvet_limits *limits)
{
    size_t name_size = strcspn(setting, "=");
    const char *name = cvet_format(invocation->arena, "%.*s", (int)name_size, setting);
    cvet_suggestion suggestion = {.typed = name};
    for (const cvet_limit_info *limit = cvet_limit_table; limit->name; limit++) {
        cvet_consider(&suggestion, limit->name);
        if (strcmp(name, limit->name) != 0)
            continue;
        uint64_t *value = (uint64_t *)((char *)limits + limit->offset);
        if (setting[name_size] && parse_number(setting + name_size + 1, INT64_MAX, value))
            return true;
        cvet_usage_error(invocation, "--limit needs %s=N with a positive number, not '%s'", name,
                         setting);
        return false;
    }
    cvet_usage_error(invocation, "unknown limit '%s'%s", name,
                     cvet_did_you_mean(invocation->arena, &suggestion));
    return false;
}

static bool set_format(cvet_invocation *invocation, const char *name, const char **format)
{
    assert(invocation->command && invocation->command->formats);
    const char *const *choices = invocation->command->formats;
    for (size_t i = 0; choices[i]; i++) {
        if (strcmp(name, choices[i]) == 0) {
            *format = choices[i];
            return true;
        }
    }
    cvet_usage_error(invocation, "the format must be %s, not '%s'",
                     cvet_spell_choices(invocation->arena, choices), name);
    return false;
}

static bool set_option(argument_parser *parser, cvet_option option, const char *value)
{
    cvet_invocation *invocation = parser->invocation;
    const cvet_option_info *info = &cvet_option_table[option];
    void *field = (char *)&invocation->options + info->offset;
    string_vector *list = &parser->lists[option];
    uint64_t number;
    switch (info->kind) {
    case CVET_TAKES_FLAG:
        *(bool *)field = true;
        return true;
    case CVET_TAKES_TEXT:
        *(const char **)field = value;
        return true;
    case CVET_TAKES_NUMBER:
        if (!parse_number(value, INT_MAX, &number))
            break;
        *(unsigned *)field = (unsigned)number;
        return true;
    case CVET_TAKES_FORMAT:
        return set_format(invocation, value, field);
    case CVET_TAKES_LIST:
        if (!CVET_APPEND(invocation->arena, list, value))
            return false;
        *(cvet_strings *)field = (cvet_strings){list->items, list->count};
        return true;
    case CVET_TAKES_LIMIT:
        return set_limit(invocation, value, field);
    }
    cvet_usage_error(invocation, "%s needs a positive whole number, not '%s'", info->name, value);
    return false;
}

static bool takes(const cvet_command *command, cvet_option option)
{
    for (size_t i = 0; command && command->options[i] != CVET_OPTIONS_END; i++)
        if (command->options[i] == option)
            return true;
    return option == CVET_OPTION_help || option == CVET_OPTION_version;
}

/* Matches "--name" and "--name=value", and for a number also "-j4". */
static bool matches(const char *argument, const char *name, const char **value)
{
    if (!name || strncmp(argument, name, strlen(name)) != 0)
        return false;
    const char *rest = argument + strlen(name);
    bool is_joined = name[1] != '-' && isdigit((unsigned char)*rest);
    *value = *rest == '=' ? rest + 1 : is_joined ? rest : NULL;
    return *value || *rest == '\0';
}

static cvet_option find_option(cvet_invocation *invocation, const char *argument,
                               const char **value)
{
    const cvet_command *command = invocation->command;
    const char *name =
        cvet_format(invocation->arena, "%.*s", (int)strcspn(argument, "="), argument);
    cvet_suggestion suggestion = {.typed = name};
    for (cvet_option option = CVET_OPTIONS_END + 1; option < CVET_OPTION_COUNT; option++) {
        const cvet_option_info *info = &cvet_option_table[option];
        if (!matches(argument, info->name, value) && !matches(argument, info->short_name, value)) {
            if (takes(command, option))
                cvet_consider(&suggestion, info->name);
            continue;
        }
        if (takes(command, option))
            return option;
        if (command)
            cvet_usage_error(invocation, "%s does not take %s", command->name, info->name);
        else
            cvet_usage_error(invocation, "the command must come before %s", info->name);
        return CVET_OPTIONS_END;
    }
    cvet_usage_error(invocation, "unknown option '%s'%s", name,
                     cvet_did_you_mean(invocation->arena, &suggestion));
    return CVET_OPTIONS_END;
}

static const char *next_argument(argument_parser *parser)
{
    if (parser->rest.count == 0)
        return NULL;
    parser->rest.count--;
    return *parser->rest.items++;
}

static bool parse_option(argument_parser *parser, const char *argument)
{
    const char *value = NULL;
    cvet_option option = find_option(parser->invocation, argument, &value);
    if (option == CVET_OPTIONS_END)
        return false;
    const cvet_option_info *info = &cvet_option_table[option];
    if (info->kind == CVET_TAKES_FLAG && value) {
        cvet_usage_error(parser->invocation, "%s takes no value", info->name);
        return false;
    }
    if (!value)
        value = info->kind == CVET_TAKES_FLAG ? "" : next_argument(parser);
    if (!value) {
        cvet_usage_error(parser->invocation, "%s needs a value: %s %s", info->name, info->name,
                         info->value_name);
        return false;
    }
    return set_option(parser, option, value);
}

bool cvet_parse_arguments(cvet_invocation *invocation, cvet_strings arguments)
{
    argument_parser parser = {.invocation = invocation, .rest = arguments};
    if (invocation->command && invocation->command->formats)
        invocation->options.format = invocation->command->formats[0];
    bool only_operands = false;
    for (const char *argument; (argument = next_argument(&parser));) {
        if (only_operands || argument[0] != '-' || argument[1] == '\0') {
            if (!CVET_APPEND(invocation->arena, &parser.operands, argument))
                return false;
        } else if (strcmp(argument, "--") == 0) {
            only_operands = true;
        } else if (!parse_option(&parser, argument)) {
            return false;
        }
    }
    invocation->operands = (cvet_strings){parser.operands.items, parser.operands.count};
    return true;
}
