/* Runs *.cases files through classvet or a real JVM, or checks that they cover every rule. */
#include "tests/rules/trial.h"
#include "tests/support/files.h"

#include "parser/bytes.h"
#include "parser/spelling.h"
#include "tests/support/oracle.h"
#include "tests/support/outcome.h"

#include <err.h>
#include <stdio.h>
#include <string.h>

static void *or_exit(void *block)
{
    if (!block)
        errx(2, "out of memory");
    return block;
}

static cvet_outcome scan(cvet_arena *arena, const trial *t)
{
    cvet_input *inputs = or_exit(CVET_NEW(arena, cvet_input, t->class_count));
    for (size_t i = 0; i < t->class_count; i++)
        inputs[i] =
            (cvet_input){cvet_format(arena, "%s.class", t->classes[i].name), t->classes[i].bytes};
    if (t->jar.data)
        inputs[0] = (cvet_input){"case.jar", t->jar};
    cvet_scan_options options = t->options;
    options.inputs = inputs;
    options.input_count = t->jar.data ? 1 : t->class_count;
    return cvet_scan_first_class(arena, &options);
}

static const cvet_finding *finding_of(const cvet_outcome *outcome, cvet_rule rule)
{
    const cvet_finding *finding = outcome->findings;
    while (finding && finding->rule != rule)
        finding = finding->next;
    return finding;
}

static bool is_expected(const trial *t, const cvet_outcome *outcome)
{
    if (outcome->status != t->status || finding_of(outcome, t->absent_rule)
        || (t->missing && strcmp(outcome->missing, t->missing) != 0))
        return false;
    if (t->rule == NO_RULE)
        return true;
    const cvet_finding *found = finding_of(outcome, t->rule);
    if (!found || (found->pc >= 0 && found->pc != t->pc))
        return false;
    if (cvet_describe_rule(t->rule)->severity != CVET_SEVERITY_ERROR)
        return true;
    const char *error = cvet_jvm_error_name(found->error);
    return found == cvet_first_error(outcome) && found->pc == t->pc
           && strcmp(error ? error : "", t->error ? t->error : "") == 0;
}

static size_t check_with_classvet(cvet_arena *arena, const trials *all)
{
    size_t failures = 0;
    for (const trial *t = all->items; t < all->items + all->count; t++) {
        cvet_outcome outcome = scan(arena, t);
        if (is_expected(t, &outcome))
            continue;
        failures++;
        printf("%s\n  expected %s", t->title, cvet_status_name(t->status));
        if (t->missing)
            printf(", missing %s", t->missing);
        if (t->rule != NO_RULE)
            printf(", %s at %d, %s", cvet_describe_rule(t->rule)->id, t->pc,
                   t->error ? t->error : "no error");
        printf("\n  got      %s\n", outcome.description);
    }
    return failures;
}

static cvet_oracle_answer ask(cvet_arena *arena, cvet_oracle *oracle, const trial *t)
{
    cvet_oracle_companion *all = or_exit(CVET_NEW(arena, cvet_oracle_companion, t->class_count));
    for (size_t i = 0; i < t->class_count; i++)
        all[i] = (cvet_oracle_companion){t->classes[i].bytes, NULL};
    cvet_oracle_case question = {.subject = all[0].bytes,
                                 .companions = all + 1,
                                 .companion_count = t->class_count - 1,
                                 .is_module = strcmp(t->classes[0].name, "module-info") == 0};
    if (t->jar.data)
        question = (cvet_oracle_case){.subject = t->jar, .class_in_jar = t->classes[0].name};
    cvet_oracle_answer answer;
    if (!cvet_oracle_judge(oracle, &question, 1, &answer))
        errx(2, "the oracle failed");
    return answer;
}

static size_t check_with_jvm(cvet_arena *arena, const trials *all, bool enable_preview)
{
    cvet_oracle *oracle = cvet_oracle_start(
        &(cvet_oracle_options){.jdk = cvet_jdk25_or_skip(), .enable_preview = enable_preview});
    if (!oracle)
        errx(2, "the oracle failed");
    size_t failures = 0;
    for (const trial *t = all->items; t < all->items + all->count; t++) {
        if (!t->jvm_verdict || strcmp(t->jvm_verdict, "undefined") == 0
            || t->options.enable_preview != enable_preview)
            continue;
        cvet_oracle_answer answer = ask(arena, oracle, t);
        if (strcmp(answer.verdict, t->jvm_verdict) == 0)
            continue;
        failures++;
        printf("%s\n  expected %s\n  HotSpot  %s %s\n", t->title, t->jvm_verdict, answer.verdict,
               answer.message);
    }
    cvet_oracle_stop(oracle);
    return failures;
}

/* The rules on references between classes are tested by the programs of tests/link. */
static size_t check_coverage(cvet_arena *arena, const trials *all)
{
    cvet_bytes programs = cvet_read_file_or_exit(arena, CLASSVET_LINK_PROGRAMS);
    bool is_covered[CVET_RULE_COUNT + 1] = {false};
    for (size_t i = 0; i < all->count; i++)
        is_covered[all->items[i].rule] = true;
    size_t failures = 0;
    for (cvet_rule rule = 0; rule < CVET_RULE_COUNT; rule++) {
        const char *header = cvet_format(arena, "\nrule %s ", cvet_describe_rule(rule)->id);
        if (!is_covered[rule] && !memmem(programs.data, programs.size, header, strlen(header))) {
            failures++;
            printf("rule %s has no case\n", cvet_describe_rule(rule)->id);
        }
    }
    return failures;
}

int main(int argc, char **argv)
{
    bool asks_jvm = argc > 1 && strcmp(argv[1], "--oracle") == 0;
    bool asks_coverage = argc > 1 && strcmp(argv[1], "--coverage") == 0;
    cvet_arena *arena = or_exit(cvet_arena_create(NULL));
    trials all = {0};
    for (int i = 1 + (asks_jvm || asks_coverage); i < argc; i++)
        read_cases(arena, argv[i], &all);
    if (all.count == 0)
        errx(2, "no cases\nusage: rule_cases [--oracle | --coverage] FILE.cases...");

    size_t failures = 0;
    if (asks_jvm)
        failures = check_with_jvm(arena, &all, false) + check_with_jvm(arena, &all, true);
    else
        failures = asks_coverage ? check_coverage(arena, &all) : check_with_classvet(arena, &all);
    printf("%zu trials, %zu failures\n", all.count, failures);
    cvet_arena_destroy(arena);
    return failures > 0;
}
