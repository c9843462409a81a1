#include "cli/formats/reporter.h"

#include "parser/report.h"

const char *cvet_severity_name(cvet_severity severity)
{
    if (severity == CVET_SEVERITY_ERROR)
        return "error";
    return severity == CVET_SEVERITY_WARNING ? "warning" : "note";
}

/* Begins the report on first use, so that wrong usage leaves no half of one. */
static bool is_ready(cvet_reporter *reporter)
{
    if (!reporter->state) {
        reporter->state = cvet_allocate_zeroed(reporter->arena, 1, reporter->kind->state_size);
        if (reporter->state && reporter->kind->begin)
            reporter->kind->begin(reporter);
    }
    return reporter->state && !reporter->arena->exhausted && !reporter->out->error;
}

void cvet_reporter_add(cvet_reporter *reporter, const cvet_record *record)
{
    cvet_tally *tally = &reporter->tally;
    tally->worst = cvet_worse(tally->worst, record->status);
    if (record->status > CVET_INVALID)
        tally->failures++;
    else
        (record->kind == CVET_RECORD_CLASS ? tally->classes : tally->archives)[record->status]++;
    for (const cvet_finding *finding = record->findings; finding; finding = finding->next)
        tally->warnings += finding->severity == CVET_SEVERITY_WARNING;
    if (is_ready(reporter))
        reporter->kind->add(reporter, record);
}

void cvet_reporter_end(cvet_reporter *reporter)
{
    if (is_ready(reporter))
        reporter->kind->end(reporter);
}

cvet_exit cvet_reporter_exit(const cvet_reporter *reporter)
{
    cvet_status worst = reporter->tally.worst;
    return cvet_exit_for(worst == CVET_INCOMPLETE && reporter->allow_missing ? CVET_OK : worst);
}
