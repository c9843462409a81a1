#include "cli/formats/html.h"
#include "cli/formats/inquiry.h"
#include "parser/report.h"

enum {
    EXAMPLES = 3
};

typedef struct {
    cvet_conflict_report reports[2]; /* one for each order */
    size_t count;
} findings;

static bool differs(const cvet_conflict *conflict)
{
    return conflict->classes[0].difference <= CVET_DIFFERENT_CODE;
}

static void put_parts(cvet_output *out, const char *lead, cvet_strings parts, size_t most)
{
    for (size_t i = 0; i < parts.count && i < most; i++)
        cvet_print_line(out, "      %s %s", lead, parts.items[i]);
}

static void put_conflict(cvet_output *out, const cvet_conflict *conflict, bool verbose)
{
    cvet_print_styled(out, differs(conflict) ? CVET_STYLE_WARNING : CVET_STYLE_NOTE,
                      "%zu class%s in both:", conflict->class_count,
                      cvet_plural(conflict->class_count, "es"));
    const char *separator = " ";
    for (cvet_difference d = 0; d < CVET_DIFFERENCE_COUNT; d++) {
        if (conflict->counts[d] > 0) {
            cvet_print(out, "%s%zu %s", separator, conflict->counts[d], cvet_difference_name(d));
            separator = ", ";
        }
    }
    cvet_put(out, "\n  wins    ");
    cvet_put_supplier(out, &conflict->winner);
    cvet_put(out, "\n  hidden  ");
    cvet_put_supplier(out, &conflict->hidden);
    cvet_put(out, "\n");
    for (size_t i = 0; i < conflict->class_count && (verbose || i < EXAMPLES); i++) {
        const cvet_duplicate *duplicate = &conflict->classes[i];
        if (!verbose && i > 0 && duplicate->difference > CVET_DIFFERENT_CODE)
            break;
        cvet_print_line(out, "    %s: %s", duplicate->name,
                        cvet_difference_name(duplicate->difference));
        put_parts(out, "the winner lacks", duplicate->only_hidden, verbose ? SIZE_MAX : 1);
        put_parts(out, "only the winner has", duplicate->only_winner,
                  verbose ? SIZE_MAX : duplicate->only_hidden.count == 0);
    }
    cvet_put(out, "\n");
}

static size_t count_differing(const cvet_conflict_report *report)
{
    size_t count = 0;
    while (count < report->conflict_count && differs(&report->conflicts[count]))
        count++;
    return count;
}

static void put_text(cvet_invocation *invocation, const cvet_conflict_report *report)
{
    cvet_output *out = invocation->out;
    for (size_t i = 0; i < report->conflict_count; i++)
        put_conflict(out, &report->conflicts[i], invocation->options.verbose);
    if (invocation->options.order)
        cvet_print(out, "Under %s: ", report->order);
    cvet_print_line(out, "%zu duplicated class%s in %zu pair%s of jars; the copies differ in %zu.",
                    report->class_count, cvet_plural(report->class_count, "es"),
                    report->conflict_count, cvet_plural(report->conflict_count, "s"),
                    count_differing(report));
}

static json_t *to_json(const cvet_conflict *conflict, const char *order)
{
    json_t *classes = json_array();
    for (size_t i = 0; i < conflict->class_count; i++) {
        const cvet_duplicate *duplicate = &conflict->classes[i];
        /* clang-format off */
        classes = cvet_json_append(classes, json_pack("{ss ss so so}",
            "class", duplicate->name,
            "difference", cvet_difference_id(duplicate->difference),
            "only_hidden", cvet_json_strings(duplicate->only_hidden),
            "only_winner", cvet_json_strings(duplicate->only_winner)));
    }
    return json_pack("{ss ss so so sI sI sI sI so}",
        "type", "conflict",
        "order", order,
        "winner", cvet_json_supplier(&conflict->winner),
        "hidden", cvet_json_supplier(&conflict->hidden),
        "different_api", (json_int_t)conflict->counts[CVET_DIFFERENT_API],
        "different_code", (json_int_t)conflict->counts[CVET_DIFFERENT_CODE],
        "not_compared", (json_int_t)conflict->counts[CVET_NOT_COMPARED],
        "identical", (json_int_t)conflict->counts[CVET_IDENTICAL],
        "classes", classes);
    /* clang-format on */
}

static cvet_status ask(cvet_invocation *invocation, const cvet_scan_options *options,
                       const cvet_scan_observer *observer, void *context)
{
    findings *found = context;
    cvet_conflict_report *report = &found->reports[found->count];
    cvet_status status = cvet_find_conflicts(options, observer, invocation->arena, report);
    if (!report->order)
        return status;
    found->count++;
    if (cvet_wants_format(invocation, "text"))
        put_text(invocation, report);
    for (size_t i = 0; cvet_wants_format(invocation, "json") && i < report->conflict_count; i++)
        cvet_put_record(invocation->out, to_json(&report->conflicts[i], report->order));
    return cvet_worse(status, options->strict && count_differing(report) ? CVET_INVALID : CVET_OK);
}

static cvet_exit conflicts(cvet_invocation *invocation)
{
    findings found = {0};
    cvet_exit result = cvet_exit_for(cvet_ask(invocation, invocation->operands, ask, &found));
    const cvet_conflict_report *report = &found.reports[0];
    if (cvet_wants_format(invocation, "html") && found.count > 0)
        cvet_put_page(invocation, found.reports, found.count, NULL);
    if (cvet_wants_format(invocation, "json"))
        /* clang-format off */
        cvet_put_record(invocation->out, json_pack("{ss sI sI sI si}",
            "type", "summary",
            "classes", (json_int_t)report->class_count,
            "pairs", (json_int_t)report->conflict_count,
            "differing_pairs", (json_int_t)count_differing(report),
            "exit_status", (int)result));
    /* clang-format on */
    return result;
}

const cvet_command cvet_conflicts_command = {
    .name = "conflicts",
    .operands = "INPUT...",
    .summary = "Which classes exist more than once, and do the copies differ?",
    .description = "Groups the duplicated classes by pair of jars, worst first, and names the jar "
                   "that wins. Copies are identical, or differ in code only, or differ in API: in "
                   "their supertypes, or their public or protected members.\n"
                   "The exit status is 0; or 1 if an archive is faulty or, with --strict, copies "
                   "differ; or 2 for wrong usage or another failure.",
    .examples = "classvet conflicts lib/*.jar\n"
                "classvet conflicts job.jar --flink /opt/flink --format html >conflicts.html\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options =
        (const cvet_option[]){CVET_OPTION_class_path, CVET_HOST_OPTIONS, CVET_PLATFORM_OPTIONS,
                              CVET_OPTION_strict, CVET_OPTION_jobs, CVET_OPTION_format,
                              CVET_OPTION_verbose, CVET_OPTION_limits, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "json", "html", NULL},
    .run = conflicts,
};
