#include "parser/report.h"

#include "parser/bytes.h"

#include <inttypes.h>

cvet_finding *cvet_report_message(cvet_report *report, cvet_rule rule, const char *message)
{
    cvet_finding *finding = CVET_NEW(report->arena, cvet_finding, 1);
    if (!finding)
        return &report->discarded;
    const cvet_rule_info *info = cvet_describe_rule(rule);
    *finding = (cvet_finding){
        .rule = rule,
        .severity = info->severity,
        .error = info->error,
        .message = message,
        .offset = -1,
        .pc = -1,
        .line = -1,
    };
    *(report->last ? &report->last->next : &report->first) = finding;
    report->last = finding;
    return finding;
}

cvet_finding *cvet_report_add(cvet_report *report, cvet_rule rule, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const char *message = cvet_format_list(report->arena, format, arguments);
    va_end(arguments);
    return cvet_report_message(report, rule, message);
}

cvet_finding *cvet_report_limit(cvet_report *report, const char *subject, cvet_limit limit,
                                uint64_t value)
{
    static const struct {
        const char *name, *unit;
    } limits[] = {
#define X(field, name, default_value, unit) {name, unit},
        CVET_LIMITS(X)
#undef X
    };
    return cvet_report_add(report, CVET_RULE_LIMIT_EXCEEDED,
                           "%s needs more than %" PRIu64 " %s (raise it with --limit %s=N)",
                           subject, value, limits[limit].unit, limits[limit].name);
}

cvet_finding *cvet_report_fixed_limit(cvet_report *report, const char *subject, uint64_t value,
                                      const char *unit)
{
    return cvet_report_add(report, CVET_RULE_LIMIT_EXCEEDED,
                           "%s needs more than %" PRIu64 " %s (this limit is fixed)", subject,
                           value, unit);
}

cvet_finding *cvet_report_capacity(cvet_report *report, uint64_t value, const char *unit)
{
    return cvet_report_fixed_limit(report, "the class", value,
                                   cvet_format(report->arena, "%s, which can break HotSpot", unit));
}

static const char *copy_string(cvet_arena *arena, const char *string)
{
    return string ? cvet_copy(arena, string, strlen(string) + 1, 1) : NULL;
}

static const char *const *copy_strings(cvet_arena *arena, const char *const *strings, size_t count)
{
    const char **copy = CVET_NEW(arena, const char *, count);
    for (size_t i = 0; copy && i < count; i++)
        copy[i] = copy_string(arena, strings[i]);
    return copy;
}

static const cvet_frame_text *copy_frame(cvet_arena *arena, const cvet_frame_text *frame)
{
    cvet_frame_text *copy = frame ? cvet_copy(arena, frame, 1, sizeof *frame) : NULL;
    if (copy) {
        copy->locals = copy_strings(arena, frame->locals, frame->local_count);
        copy->stack = copy_strings(arena, frame->stack, frame->stack_count);
    }
    return copy;
}

static const cvet_explanation *copy_explanation(cvet_arena *arena, const cvet_explanation *original)
{
    cvet_explanation *copy = original ? cvet_copy(arena, original, 1, sizeof *original) : NULL;
    if (!copy)
        return NULL;
    copy->method = copy_string(arena, original->method);
    copy->source_file = copy_string(arena, original->source_file);
    copy->expected = copy_string(arena, original->expected);
    copy->found = copy_string(arena, original->found);
    copy->frame = copy_frame(arena, original->frame);
    copy->target_frame = copy_frame(arena, original->target_frame);
    cvet_listed_instruction *listing =
        cvet_copy(arena, original->listing, original->listing_count, sizeof *listing);
    for (size_t i = 0; listing && i < original->listing_count; i++) {
        listing[i].operands = copy_string(arena, listing[i].operands);
        listing[i].remark = copy_string(arena, listing[i].remark);
    }
    copy->listing = listing;
    return copy;
}

void cvet_report_copy(cvet_report *report, const cvet_finding *findings)
{
    cvet_arena *arena = report->arena;
    for (const cvet_finding *original = findings; original; original = original->next) {
        cvet_finding *copy = cvet_report_message(report, original->rule, NULL);
        *copy = *original;
        copy->next = NULL;
        copy->message = copy_string(arena, original->message);
        copy->method = copy_string(arena, original->method);
        copy->path = copy_string(arena, original->path);
        copy->explanation = copy_explanation(arena, original->explanation);
    }
}

/* A JVM's own errors, then refusals, then what only `strict` rejects, then notes. */
static int rank_of(const cvet_finding *finding)
{
    if (finding->rule == CVET_RULE_LIMIT_EXCEEDED)
        return 1;
    cvet_severity severity = cvet_describe_rule(finding->rule)->severity;
    return severity == CVET_SEVERITY_ERROR ? 0 : severity == CVET_SEVERITY_WARNING ? 2 : 3;
}

cvet_status cvet_report_finish(cvet_report *report, bool strict)
{
    if (report->arena->exhausted) {
        report->first = report->last = NULL;
        return CVET_NO_MEMORY;
    }
    cvet_status status = CVET_OK;
    cvet_finding *unsorted = report->first;
    cvet_finding **sorted_end = &report->first;
    for (int rank = 0; unsorted; rank++) {
        for (cvet_finding **link = &unsorted; *link;) {
            cvet_finding *finding = *link;
            if (rank_of(finding) != rank) {
                link = &finding->next;
                continue;
            }
            *link = finding->next;
            *sorted_end = report->last = finding;
            sorted_end = &finding->next;
            if (strict && finding->severity == CVET_SEVERITY_WARNING)
                finding->severity = CVET_SEVERITY_ERROR;
            if (finding->rule == CVET_RULE_LIMIT_EXCEEDED)
                status = cvet_worse(status, CVET_REFUSED);
            else if (finding->severity == CVET_SEVERITY_ERROR)
                status = CVET_INVALID;
        }
    }
    *sorted_end = NULL;
    return status;
}
