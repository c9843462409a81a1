/* Reading *.cases files. README.md gives their form. */
#include "tests/rules/trial.h"

#include "forge/buffer.h"
#include "parser/spelling.h"
#include "tests/support/files.h"
#include "tests/support/oracle.h"

#include <err.h>
#include <stdlib.h>

enum {
    RELEASE = 25
};

typedef struct {
    cvet_arena *arena;
    const char *path;
    char **lines; /* from the `case` line */
    size_t line_count, first_line;
    trials *all;
} case_text;

/* The defect or the twin of a case. */
typedef struct {
    trial base;
    cvet_buffer source; /* with a line for each of the case's */
    const char *versions, *without, *jar, *jvm;
    bool is_valid;
} side;

static _Noreturn void reject(const case_text *text, size_t line, const char *reason)
{
    errx(2, "%s:%zu: %s", text->path, text->first_line + line, reason);
}

/* What follows `keyword` if the line starts with that word, else NULL. */
static const char *after(const char *line, const char *keyword)
{
    size_t size = strlen(keyword);
    if (strncmp(line, keyword, size) != 0 || (line[size] && line[size] != ' '))
        return NULL;
    return line + size + strspn(line + size, " ");
}

static bool read_rule(const char *line, trial *out)
{
    const char *rest = NULL;
    for (out->rule = 0; out->rule < CVET_RULE_COUNT; out->rule++)
        if ((rest = after(line, cvet_describe_rule(out->rule)->id)))
            break;
    if (!rest)
        return false;
    if (after(rest, "at")) {
        char *end;
        out->pc = (int32_t)strtol(after(rest, "at"), &end, 10);
        rest = end + strspn(end, " ");
    }
    out->error = after(rest, "throws");
    if (out->error)
        return true;
    out->error = cvet_jvm_error_name(cvet_describe_rule(out->rule)->error);
    return !*rest;
}

static bool read_limit(const char *line, cvet_limits *limits)
{
#define X(field, name, ...)                                                                        \
    if (after(line, name))                                                                         \
        return (limits->field = strtoull(after(line, name), NULL, 10)) > 0;
    CVET_LIMITS(X)
#undef X
    return false;
}

/* False for any other line, which the assembler will judge. */
static bool read_header(const char *line, side *out)
{
    const struct {
        const char *keyword, **rest;
    } texts[] = {{"versions", &out->versions},
                 {"without", &out->without},
                 {"jar", &out->jar},
                 {"jvm", &out->jvm}};
    for (size_t i = 0; i < sizeof texts / sizeof *texts; i++)
        if (after(line, texts[i].keyword))
            return (*texts[i].rest = after(line, texts[i].keyword));
    if (after(line, "rule"))
        return read_rule(after(line, "rule"), &out->base);
    if (after(line, "limit"))
        return read_limit(after(line, "limit"), &out->base.options.limits);
    if (after(line, "valid"))
        return out->is_valid = true;
    if (after(line, "option preview"))
        return out->base.options.enable_preview = true;
    if (after(line, "option strict"))
        return out->base.options.strict = true;
    return false;
}

static side read_side(const case_text *text, char mark)
{
    side out = {.source.arena = text->arena, .versions = ""};
    out.base = (trial){.options = {.release = RELEASE, .jobs = 1},
                       .rule = NO_RULE,
                       .absent_rule = NO_RULE,
                       .pc = -1};
    for (size_t i = 1; i < text->line_count; i++) {
        const char *line = text->lines[i];
        if (*line == '-' || *line == '+')
            line = *line == mark ? line + 1 : "";
        line += strspn(line, " ");
        if (!read_header(line, &out))
            cvet_put_bytes(&out.source, cvet_bytes_of(line));
        else if (after(line, "valid") && *text->lines[i] != 'v')
            reject(text, i, "'valid' takes no mark");
        CVET_PUT_U1(&out.source, '\n');
    }
    return out;
}

static void add(const case_text *text, trial added, const char *remark)
{
    added.title = cvet_format(text->arena, "%s%s)", added.title, remark);
    if (!CVET_APPEND(text->arena, text->all, added))
        reject(text, 0, "out of memory");
}

static void add_without(const case_text *text, trial added, const char *name)
{
    cvet_assembled_class *kept = CVET_NEW(text->arena, cvet_assembled_class, added.class_count);
    size_t count = 0;
    for (size_t i = 0; kept && i < added.class_count; i++)
        if (strcmp(added.classes[i].name, name) != 0)
            kept[count++] = added.classes[i];
    if (count + 1 != added.class_count || added.jar.data)
        reject(text, 0, "'without' names one of the case's loose classes");
    added.classes = kept;
    added.class_count = count;
    added.jvm_verdict = NULL;
    if (added.status == CVET_OK) {
        added.status = CVET_INCOMPLETE;
        added.missing = cvet_to_dotted(text->arena, cvet_bytes_of(name));
        added.jvm_verdict = "NoClassDefFoundError";
    }
    add(text, added, cvet_format(text->arena, ", without %s", name));
}

static void expect_defect(trial *defect)
{
    bool is_error = cvet_describe_rule(defect->rule)->severity == CVET_SEVERITY_ERROR;
    if (defect->rule == CVET_RULE_LIMIT_EXCEEDED) {
        defect->status = CVET_REFUSED;
    } else if (is_error) {
        defect->status = CVET_INVALID;
        defect->jvm_verdict = defect->error ? defect->error : "ClassNotFoundException";
    }
}

static void add_trials(const case_text *text, const side *from, bool is_defect, uint16_t version)
{
    cvet_assembly assembly = cvet_assemble(text->arena, cvet_buffer_bytes(&from->source), version);
    if (assembly.error)
        reject(text, assembly.error_line, assembly.error);
    trial added = from->base;
    added.title =
        cvet_format(text->arena, "%s:%zu: %s (%s, version %u", text->path, text->first_line,
                    after(text->lines[0], "case"), is_defect ? "defect" : "twin", version);
    added.classes = assembly.classes.items;
    added.class_count = assembly.classes.count;
    added.pc = added.pc >= 0 ? added.pc : assembly.here;
    added.jvm_verdict = CVET_ORACLE_VALID;
    if (from->jar && !(added.jar = pack_jar(text->arena, &added, from->jar)).data)
        reject(text, 0, "a trait of the jar is unknown");
    if (is_defect) {
        expect_defect(&added);
        added.jvm_verdict = from->jvm ? from->jvm : added.jvm_verdict;
    } else {
        added.absent_rule = added.rule;
        added.rule = NO_RULE;
    }
    add(text, added, "");
    if (from->without)
        add_without(text, added, from->without);
    if (from->is_valid || cvet_describe_rule(from->base.rule)->severity != CVET_SEVERITY_WARNING)
        return;
    added.options.strict = true;
    added.status = is_defect ? CVET_INVALID : CVET_OK;
    added.jvm_verdict = NULL;
    add(text, added, ", strict");
}

static void read_case(const case_text *text)
{
    for (const char *mark = "-+"; *mark; mark++) {
        side read = read_side(text, *mark);
        if (read.is_valid == (read.base.rule != NO_RULE))
            reject(text, 0, "a case has either 'valid' or a known 'rule'");
        if (read.is_valid && *mark == '-')
            continue;
        const char *versions = read.versions;
        do {
            char *end;
            unsigned long version = strtoul(versions, &end, 10);
            if (*versions && end == versions)
                reject(text, 0, "'versions' lists numbers");
            add_trials(text, &read, *mark == '-',
                       *versions ? (uint16_t)version : CVET_ASSEMBLER_VERSION);
            versions = end;
        } while (*versions);
    }
}

void read_cases(cvet_arena *arena, const char *path, trials *all)
{
    cvet_bytes file = cvet_read_file_or_exit(arena, path);
    char *rest = (char *)cvet_format(arena, "%.*s\ncase", (int)file.size, (const char *)file.data);
    CVET_VECTOR(char *) lines = {0};
    while (rest)
        if (!CVET_APPEND(arena, &lines, strsep(&rest, "\n")))
            errx(2, "out of memory");
    case_text text = {.arena = arena, .path = path, .all = all};
    for (size_t i = 0; i < lines.count; i++) {
        if (after(lines.items[i], "case")) {
            if (text.lines)
                read_case(&text);
            text.lines = &lines.items[i];
            text.first_line = i + 1;
            text.line_count = 0;
        }
        text.line_count++;
    }
}
