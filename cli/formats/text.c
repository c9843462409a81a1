/* The report for people: each error as it arrives, then a digest of the rest, then one line. */
#include "cli/formats/diagnostic.h"
#include "cli/formats/missing.h"
#include "parser/spelling.h"

enum {
    MOST_EXAMPLES = 3,
    MOST_ERRORS_IN_FULL = 20,
};

typedef struct {
    const char *source, *message;
    cvet_bytes entry;
} example;

typedef struct {
    size_t count;
    size_t example_count;
    example examples[MOST_EXAMPLES];
} digest;

typedef struct {
    digest digests[CVET_RULE_COUNT];
    cvet_missing_classes missing;
    size_t error_count;
} text_report;

static void add_to_digest(digest *rule, cvet_arena *arena, const cvet_record *record,
                          const cvet_finding *finding)
{
    rule->count++;
    if (rule->example_count == MOST_EXAMPLES)
        return;
    cvet_bytes entry = record->entry;
    if (entry.data)
        entry.data = cvet_copy(arena, entry.data, entry.size, 1);
    rule->examples[rule->example_count++] = (example){
        .source = cvet_format(arena, "%s", record->source ? record->source : ""),
        .message = cvet_format(arena, "%s", finding->message),
        .entry = entry,
    };
}

static void put_digest(cvet_output *out, const digest *rule, const cvet_rule_info *info)
{
    cvet_put_label(out, info->severity, info->id);
    cvet_print_styled(out, CVET_STYLE_BOLD, ": %s", info->summary);
    cvet_put(out, "\n");
    for (size_t i = 0; i < rule->example_count; i++) {
        const example *shown = &rule->examples[i];
        cvet_print_styled(out, CVET_STYLE_NOTE, "  --> ");
        cvet_put_location(out, &(cvet_record){.source = shown->source, .entry = shown->entry});
        cvet_print_line(out, ": %s", shown->message);
    }
    if (rule->count > rule->example_count)
        cvet_print_line(out, "  and %zu more, which --verbose lists",
                        rule->count - rule->example_count);
    cvet_put(out, "\n");
}

static void put_incomplete(cvet_output *out, const cvet_record *record)
{
    cvet_print_styled(out, CVET_STYLE_WARNING, "incomplete");
    cvet_put(out, ": needs");
    for (size_t i = 0; i < record->missing.count; i++)
        cvet_print(out, "%s %s", i > 0 ? "," : "", record->missing.items[i]);
    cvet_put(out, "\n");
    cvet_print_styled(out, CVET_STYLE_NOTE, "  --> ");
    cvet_put_location(out, record);
    cvet_put(out, "\n\n");
}

/* After the first few errors, one line each; and of later classes only the first error. */
static void put_error(cvet_output *out, text_report *report, const cvet_record *record,
                      const cvet_finding *finding, bool is_late_class)
{
    if (++report->error_count <= MOST_ERRORS_IN_FULL) {
        cvet_put_finding(out, record, finding);
    } else if (!is_late_class || finding == record->findings || record->kind != CVET_RECORD_CLASS) {
        cvet_put_label(out, finding->severity, cvet_describe_rule(finding->rule)->id);
        cvet_put(out, ": ");
        cvet_put_location(out, record);
        if (finding->method)
            cvet_print(out, ", %.*s", (int)strcspn(finding->method, "("), finding->method);
        cvet_print_line(out, ": %s", finding->message);
    }
}

static void add_record(cvet_reporter *reporter, const cvet_record *record)
{
    text_report *report = reporter->state;
    bool is_late = report->error_count >= MOST_ERRORS_IN_FULL;
    for (const cvet_finding *finding = record->findings; finding; finding = finding->next) {
        if (reporter->verbose)
            cvet_put_finding(reporter->out, record, finding);
        else if (finding->severity == CVET_SEVERITY_ERROR)
            put_error(reporter->out, report, record, finding, is_late);
        else
            add_to_digest(&report->digests[finding->rule], reporter->arena, record, finding);
    }
    if (record->status != CVET_INCOMPLETE)
        return;
    cvet_gather_missing(&report->missing, reporter->arena, record);
    if (reporter->verbose)
        put_incomplete(reporter->out, record);
}

/* Writes nothing for a count of zero. */
static void put_count(cvet_output *out, const char **separator, cvet_style style, size_t count,
                      const char *what, const char *plural_ending)
{
    if (count == 0)
        return;
    cvet_put(out, *separator);
    cvet_print_styled(out, style, "%zu %s%s", count, what, cvet_plural(count, plural_ending));
    *separator = ", ";
}

static void put_summary(cvet_output *out, const cvet_tally *tally)
{
    size_t total = 0;
    for (size_t i = 0; i < CVET_COUNT_OF(tally->classes); i++)
        total += tally->classes[i];
    if (total == 0 && tally->failures > 0 && tally->archives[CVET_INVALID] == 0
        && tally->archives[CVET_REFUSED] == 0)
        return; /* standard error has said all there is */
    cvet_print(out, "%zu class%s", total, cvet_plural(total, "es"));
    const char *separator = ": ";
    put_count(out, &separator, CVET_STYLE_GOOD, tally->classes[CVET_OK], "valid", "");
    put_count(out, &separator, CVET_STYLE_ERROR, tally->classes[CVET_INVALID], "invalid", "");
    put_count(out, &separator, CVET_STYLE_WARNING, tally->classes[CVET_INCOMPLETE], "incomplete",
              "");
    put_count(out, &separator, CVET_STYLE_ERROR, tally->classes[CVET_REFUSED], "refused", "");
    separator = "; ";
    put_count(out, &separator, CVET_STYLE_ERROR, tally->archives[CVET_INVALID], "invalid archive",
              "s");
    put_count(out, &separator, CVET_STYLE_ERROR, tally->archives[CVET_REFUSED], "refused archive",
              "s");
    put_count(out, &separator, CVET_STYLE_ERROR, tally->failures, "failure", "s");
    put_count(out, &separator, CVET_STYLE_WARNING, tally->warnings, "warning", "s");
    cvet_put(out, "\n");
}

static void end_report(cvet_reporter *reporter)
{
    text_report *report = reporter->state;
    if (report->error_count > MOST_ERRORS_IN_FULL) {
        cvet_print_line(reporter->out, "  %d of %zu errors are shown in full; --verbose shows all",
                        MOST_ERRORS_IN_FULL, report->error_count);
        cvet_put(reporter->out, "\n");
    }
    for (cvet_rule rule = 0; rule < CVET_RULE_COUNT; rule++)
        if (report->digests[rule].count > 0)
            put_digest(reporter->out, &report->digests[rule], cvet_describe_rule(rule));
    cvet_put_missing(&report->missing, reporter);
    put_summary(reporter->out, &reporter->tally);
}

const cvet_reporter_kind cvet_text_reporter = {
    .state_size = sizeof(text_report),
    .add = add_record,
    .end = end_report,
};
