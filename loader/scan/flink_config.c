#include "loader/scan/flink_config.h"

#include "loader/layout/text.h"
#include "parser/spelling.h"

#include <yaml.h>

enum {
    DEEPEST_NESTING = 64,
    LONGEST_KEY = 64,
};

typedef enum {
    RESOLVE_ORDER,
    JOB_DEFAULT,
    JOB_OLD,
    JOB_ADDITIONAL,
    PLUGIN_DEFAULT,
    PLUGIN_OLD,
    PLUGIN_ADDITIONAL,
    USER_JAR,
    USER_JAR_OLD,
    TARGET,
    KEY_COUNT
} key;

static const char *const key_names[KEY_COUNT] = {
    [RESOLVE_ORDER] = "classloader.resolve-order",
    [JOB_DEFAULT] = "classloader.parent-first-patterns.default",
    [JOB_OLD] = "classloader.parent-first-patterns",
    [JOB_ADDITIONAL] = "classloader.parent-first-patterns.additional",
    [PLUGIN_DEFAULT] = "plugin.classloader.parent-first-patterns.default",
    [PLUGIN_OLD] = "plugin.classloader.parent-first-patterns",
    [PLUGIN_ADDITIONAL] = "plugin.classloader.parent-first-patterns.additional",
    [USER_JAR] = "yarn.classpath.include-user-jar",
    [USER_JAR_OLD] = "yarn.per-job-cluster.include-user-jar",
    [TARGET] = "execution.target",
};

typedef struct {
    size_t line; /* 0 if it is not set */
    cvet_string_list values;
} setting;

typedef struct {
    cvet_arena *arena;
    setting settings[KEY_COUNT];
    const char *fault;
} reader;

static setting *setting_named(reader *r, cvet_bytes name)
{
    for (size_t i = 0; i < KEY_COUNT; i++)
        if (cvet_equal(name, cvet_bytes_of(key_names[i])))
            return &r->settings[i];
    return NULL;
}

static void add_value(reader *r, setting *to, cvet_bytes value)
{
    (void)CVET_APPEND(r->arena, &to->values, cvet_to_utf8(r->arena, value));
}

/* Quotes protect a semicolon. Nothing between two of them is an element too. */
static void add_split_values(reader *r, setting *to, cvet_bytes list)
{
    for (bool is_first = true; (list = cvet_trim(list)).size > 0; is_first = false) {
        const char *quote = cvet_take_prefix(&list, CVET_LITERAL("\""))  ? "\""
                            : cvet_take_prefix(&list, CVET_LITERAL("'")) ? "'"
                                                                         : NULL;
        cvet_bytes value = cvet_take_until(&list, quote ? quote : ";");
        if (quote)
            cvet_take_until(&list, ";");
        if (value.size > 0 || !is_first)
            add_value(r, to, cvet_trim(value));
    }
}

static void read_flat(reader *r, cvet_bytes text)
{
    if (text.size > 0 && memchr(text.data, 0, text.size))
        r->fault = "it is not UTF-8 text";
    cvet_take_prefix(&text, CVET_LITERAL("\xef\xbb\xbf"));
    for (size_t number = 1; text.size > 0; number++) {
        cvet_bytes line = cvet_take_until(&text, "\r\n");
        if (text.size > 0 && text.data[-1] == '\r')
            cvet_take_prefix(&text, CVET_LITERAL("\n"));
        line = cvet_trim(cvet_take_until(&line, "#"));
        setting *to = setting_named(r, cvet_take_until(&line, ": \t\xc2"));
        cvet_take_prefix(&line, CVET_LITERAL(":"));
        if (!to || line.size == 0)
            continue;
        if (line.data[0] != ' ' && !r->fault)
            r->fault = cvet_format(
                r->arena, "Flink ignores line %zu, since a colon and a plain space must follow %s",
                number, key_names[to - r->settings]);
        *to = (setting){.line = number};
        add_split_values(r, to, line);
    }
}

/* A mapping or sequence that is open. */
typedef struct {
    size_t key_size; /* of the path to it; past LONGEST_KEY, where nothing matters to us */
    bool is_mapping, wants_key;
    setting *list; /* that its items go to, or NULL */
} level;

typedef struct {
    reader *reader;
    level levels[DEEPEST_NESTING];
    size_t depth;
    uint8_t key[LONGEST_KEY];
    size_t key_size; /* of the path to the next value */
} yaml_walk;

static void take_key(yaml_walk *w, const level *top, cvet_bytes name)
{
    size_t start = top->key_size + (top->key_size > 0);
    w->key_size = start + name.size;
    if (name.size == 0 || w->key_size > LONGEST_KEY) {
        w->key_size = LONGEST_KEY + 1;
        return;
    }
    w->key[top->key_size] = '.';
    memcpy(w->key + start, name.data, name.size);
}

static bool is_null(const yaml_event_t *event, cvet_bytes scalar)
{
    return event->type == YAML_SCALAR_EVENT && event->data.scalar.style == YAML_PLAIN_SCALAR_STYLE
           && (scalar.size == 0 || cvet_equal(scalar, CVET_LITERAL("null")));
}

/* Gives the setting that the value is for, if there is one. */
static setting *take_value(yaml_walk *w, const yaml_event_t *event, cvet_bytes scalar)
{
    reader *r = w->reader;
    setting *to =
        w->key_size <= LONGEST_KEY ? setting_named(r, (cvet_bytes){w->key, w->key_size}) : NULL;
    if (!to || event->type == YAML_MAPPING_START_EVENT || is_null(event, scalar))
        return NULL;
    size_t line = event->start_mark.line + 1;
    if (to->line)
        r->fault = cvet_format(r->arena, "lines %zu and %zu both set %s", to->line, line,
                               key_names[to - r->settings]);
    to->line = line;
    add_split_values(r, to, scalar);
    return to;
}

static void take_node(yaml_walk *w, const yaml_event_t *event)
{
    reader *r = w->reader;
    level *top = &w->levels[w->depth];
    bool is_mapping = event->type == YAML_MAPPING_START_EVENT;
    cvet_bytes scalar = {0};
    if (event->type == YAML_SCALAR_EVENT)
        scalar = (cvet_bytes){event->data.scalar.value, event->data.scalar.length};
    setting *to = top->list;
    if (top->wants_key)
        take_key(w, top, scalar);
    else if (top->is_mapping)
        to = take_value(w, event, scalar);
    else if (to && scalar.data)
        add_value(r, to, scalar);
    top->wants_key = top->is_mapping && !top->wants_key;
    size_t line = event->start_mark.line + 1;
    if (w->depth == 0 && !is_mapping && !is_null(event, scalar))
        r->fault = cvet_format(r->arena, "line %zu is not of the form \"key: value\"", line);
    if (to && event->type == YAML_ALIAS_EVENT)
        r->fault = cvet_format(r->arena, "line %zu sets %s by an alias; write the value out", line,
                               key_names[to - r->settings]);
    if (!is_mapping && event->type != YAML_SEQUENCE_START_EVENT)
        return;
    if (w->depth + 1 == DEEPEST_NESTING) {
        r->fault = cvet_format(r->arena, "line %zu is nested too deeply", line);
        return;
    }
    size_t key_size = w->depth == 0 ? 0 : top->is_mapping ? w->key_size : LONGEST_KEY + 1;
    w->levels[++w->depth] = (level){key_size, is_mapping, is_mapping, is_mapping ? NULL : to};
}

static void read_yaml(reader *r, cvet_bytes text)
{
    yaml_parser_t parser;
    if (!yaml_parser_initialize(&parser)) {
        r->arena->exhausted = true;
        return;
    }
    yaml_parser_set_input_string(&parser, text.data, text.size);
    yaml_walk w = {.reader = r};
    yaml_event_t event;
    for (bool is_done = false; !is_done && !r->fault && yaml_parser_parse(&parser, &event);) {
        yaml_event_type_t type = event.type;
        is_done = type == YAML_STREAM_END_EVENT;
        if (type == YAML_MAPPING_END_EVENT || type == YAML_SEQUENCE_END_EVENT)
            w.depth--;
        else if (type >= YAML_ALIAS_EVENT)
            take_node(&w, &event);
        yaml_event_delete(&event);
    }
    if (parser.error == YAML_MEMORY_ERROR)
        r->arena->exhausted = true;
    else if (parser.error == YAML_READER_ERROR)
        r->fault = cvet_format(r->arena, "it is not UTF-8 text: %s at byte %zu", parser.problem,
                               parser.problem_offset);
    else if (parser.error)
        r->fault = cvet_format(r->arena, "line %zu is not YAML: %s", parser.problem_mark.line + 1,
                               parser.problem);
    yaml_parser_delete(&parser);
}

static key or_older(const reader *r, key current, key older)
{
    return r->settings[current].line ? current : older;
}

static cvet_bytes value_of(const reader *r, key k)
{
    const cvet_string_list *values = &r->settings[k].values;
    return cvet_bytes_of(values->count == 1 ? values->items[0] : "");
}

/* Counts the choices, which are in lower case and split by "|", from 1. 0 if it is not set. */
static unsigned choose(reader *r, key k, const char *choices)
{
    cvet_bytes rest = cvet_bytes_of(choices);
    for (unsigned number = 1; rest.size > 0; number++)
        if (cvet_equal_in_any_case(value_of(r, k),
                                   cvet_spell(r->arena, cvet_take_until(&rest, "|"))))
            return number;
    if (r->settings[k].line && !r->fault)
        r->fault = cvet_format(r->arena, "line %zu: %s must be %s, not '%s'", r->settings[k].line,
                               key_names[k], choices, cvet_spell(r->arena, value_of(r, k)));
    return 0;
}

static cvet_string_list patterns_of(reader *r, const cvet_delegation *defaults, key replacing,
                                    key additional)
{
    const cvet_strings parts[] = {r->settings[replacing].line
                                      ? cvet_strings_of(r->settings[replacing].values)
                                      : defaults->parent_first_patterns,
                                  cvet_strings_of(r->settings[additional].values)};
    cvet_string_list patterns = {0};
    for (size_t i = 0; i < CVET_COUNT_OF(parts); i++)
        cvet_append_strings(r->arena, &patterns, parts[i]);
    return patterns;
}

const char *cvet_parse_flink_config(cvet_arena *arena, cvet_bytes text, bool is_flat,
                                    cvet_flink_config *config)
{
    reader r = {.arena = arena};
    if (text.size > 0)
        (is_flat ? read_flat : read_yaml)(&r, text);
    config->order = (cvet_order_choice)choose(&r, RESOLVE_ORDER, "parent-first|child-first");
    config->yarn = (cvet_yarn_choice)choose(&r, or_older(&r, USER_JAR, USER_JAR_OLD),
                                            "order|first|last|disabled");
    if (!config->yarn && cvet_equal_in_any_case(value_of(&r, TARGET), "yarn-application"))
        config->yarn = CVET_YARN_ORDER;
    if (!config->yarn && cvet_equal_in_any_case(value_of(&r, TARGET), "yarn-per-job"))
        config->yarn = CVET_YARN_ORDER;
    config->job_patterns = patterns_of(&r, cvet_flink_job_delegation(),
                                       or_older(&r, JOB_DEFAULT, JOB_OLD), JOB_ADDITIONAL);
    config->plugin_patterns =
        patterns_of(&r, cvet_flink_plugin_delegation(), or_older(&r, PLUGIN_DEFAULT, PLUGIN_OLD),
                    PLUGIN_ADDITIONAL);
    return r.fault;
}
