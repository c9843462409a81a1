#include "tests/support/outcome.h"

#include "parser/report.h"

typedef struct {
    cvet_outcome outcome;
    cvet_report report;
    const char *failure;
    bool has_class;
} collector;

static void collect(void *context, const cvet_record *record)
{
    collector *c = context;
    cvet_arena *arena = c->report.arena;
    if (record->kind == CVET_RECORD_CLASS && c->has_class)
        return;
    c->has_class |= record->kind == CVET_RECORD_CLASS;
    c->outcome.status = cvet_worse(c->outcome.status, record->status);
    cvet_report_copy(&c->report, record->findings);
    for (size_t i = 0; i < record->missing.count; i++)
        c->outcome.missing = cvet_format(arena, "%s%s%s", c->outcome.missing, i ? " " : "",
                                         record->missing.items[i]);
    if (record->failure)
        c->failure = cvet_format(arena, ": %s", record->failure);
}

static const char *describe(cvet_arena *arena, const collector *c)
{
    const char *text = cvet_format(arena, "%s%s", cvet_status_name(c->outcome.status), c->failure);
    if (*c->outcome.missing)
        text = cvet_format(arena, "%s, missing %s", text, c->outcome.missing);
    const cvet_finding *first = c->outcome.findings;
    if (!first)
        return text;
    const char *error = cvet_jvm_error_name(first->error);
    return cvet_format(arena, "%s, %s at %d, %s: %s", text, cvet_describe_rule(first->rule)->id,
                       first->pc, error ? error : "no error", first->message);
}

cvet_outcome cvet_scan_first_class(cvet_arena *arena, const cvet_scan_options *options)
{
    collector c = {.outcome.missing = "", .report.arena = arena, .failure = ""};
    cvet_status whole = cvet_scan(options, &(cvet_scan_observer){.context = &c, .record = collect});
    if (whole > CVET_INVALID)
        c.outcome.status = whole;
    if (cvet_report_finish(&c.report, false) == CVET_NO_MEMORY)
        c.outcome.status = CVET_NO_MEMORY;
    c.outcome.findings = c.report.first;
    c.outcome.description = describe(arena, &c);
    return c.outcome;
}

const cvet_finding *cvet_first_error(const cvet_outcome *outcome)
{
    const cvet_finding *first = outcome->findings;
    return first && first->severity == CVET_SEVERITY_ERROR ? first : NULL;
}
