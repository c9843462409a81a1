#include "cli/command.h"
#include "cli/formats/diagnostic.h"
#include "cli/formats/reporter.h"
#include "cli/suggestion.h"
#include "parser/spelling.h"

enum {
    SUMMARY_COLUMN = 28
};

/* "A JVM throws VerifyError (JVMS 4.10.1.9)." */
static const char *consequence_of(cvet_arena *arena, const cvet_rule_info *rule)
{
    static const char *const without_error[] = {
        [CVET_SEVERITY_NOTE] = "A note, which changes no verdict",
        [CVET_SEVERITY_WARNING] = "A warning, and an error under --strict",
        [CVET_SEVERITY_ERROR] = "An error",
    };
    const char *error = cvet_jvm_error_name(rule->error);
    const char *text =
        error ? cvet_format(arena, "A JVM throws %s", error) : without_error[rule->severity];
    return rule->jvms ? cvet_format(arena, "%s (JVMS %s).", text, rule->jvms)
                      : cvet_format(arena, "%s.", text);
}

static void put_markdown_paragraph(cvet_output *out, const char *lead, const char *text)
{
    cvet_put(out, lead);
    for (; *text; text++)
        cvet_print(out, "%s%c", strchr("\\`*<[", *text) ? "\\" : "", *text);
    cvet_put(out, "\n");
}

static void put_markdown(const cvet_invocation *invocation, const cvet_rule_info *rule)
{
    cvet_output *out = invocation->out;
    cvet_print_line(out, "## %s", rule->id);
    put_markdown_paragraph(out, "\n", rule->summary);
    put_markdown_paragraph(out, "\n- ", consequence_of(invocation->arena, rule));
    put_markdown_paragraph(out, "- Usual cause: ", rule->usual_cause);
}

static void put_in_full(const cvet_invocation *invocation, const cvet_rule_info *rule)
{
    cvet_output *out = invocation->out;
    cvet_put_label(out, rule->severity, rule->id);
    cvet_put(out, "\n\n");
    cvet_put_wrapped(out,
                     cvet_format(invocation->arena, "%s\n%s\nUsual cause: %s", rule->summary,
                                 consequence_of(invocation->arena, rule), rule->usual_cause),
                     0);
}

static void put_briefly(cvet_output *out, const cvet_rule_info *rule)
{
    cvet_print_styled(out, CVET_STYLE_BOLD, "%-*s ", SUMMARY_COLUMN - 1, rule->id);
    cvet_put_wrapped(out, rule->summary, SUMMARY_COLUMN);
}

static bool throws(const cvet_rule_info *rule, const char *name)
{
    const char *error = cvet_jvm_error_name(rule->error);
    const char *dot = strrchr(name, '.');
    return error && strcasecmp(dot ? dot + 1 : name, error) == 0;
}

static cvet_exit explain(cvet_invocation *invocation)
{
    const char *wanted = invocation->operands.count > 0 ? invocation->operands.items[0] : NULL;
    bool is_markdown = strcmp(invocation->options.format, "markdown") == 0;
    if (is_markdown && !wanted)
        cvet_put(invocation->out,
                 "# Rules\n\nEvery finding names one of these rules. `classvet explain RULE` shows "
                 "the same text.\n\nThis page is generated from `include/classvet/rules.def` by\n"
                 "`scripts/run explain --format markdown > docs/rules.md`.\n\n");
    cvet_suggestion suggestion = {.typed = wanted};
    size_t shown = 0;
    for (cvet_rule number = 0; number < CVET_RULE_COUNT; number++) {
        const cvet_rule_info *rule = cvet_describe_rule(number);
        bool is_named = wanted && strcmp(wanted, rule->id) == 0;
        if (wanted && !is_named && !throws(rule, wanted)) {
            cvet_consider(&suggestion, rule->id);
            continue;
        }
        if (shown++ > 0 && is_markdown)
            cvet_put(invocation->out, "\n");
        if (is_markdown)
            put_markdown(invocation, rule);
        else if (is_named)
            put_in_full(invocation, rule);
        else
            put_briefly(invocation->out, rule);
    }
    if (shown > 0)
        return CVET_EXIT_OK;
    return cvet_fail(invocation, "unknown rule '%s'%s", wanted,
                     suggestion.nearest ? cvet_did_you_mean(invocation->arena, &suggestion)
                                        : "; 'classvet explain' lists them all");
}

const cvet_command cvet_explain_command = {
    .name = "explain",
    .operands = "[RULE]",
    .summary = "What does this rule mean, and what usually causes it?",
    .description = "Says what a rule means and what usually breaks it. Without a RULE, lists all "
                   "the rules; with the name of an error, lists those for which a JVM throws it.",
    .examples = "classvet explain operand-type\n"
                "classvet explain VerifyError\n",
    .most_operands = 1,
    .options = (const cvet_option[]){CVET_OPTION_format, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "markdown", NULL},
    .run = explain,
};
