/* The report for people: the worst errors in full, the next a line each, then all the rest by
 * package. */
#include "cli/formats/diagnostic.h"
#include "cli/formats/link.h"
#include "loader/layout/text.h"
#include "loader/name_map.h"
#include "parser/spelling.h"

#include <stdlib.h>

enum {
    MOST_IN_FULL = 8,
    MOST_IN_BRIEF = 80,
    MOST_PACKAGES = 12,
    MOST_FRAMES = 8,
};

static const char *const excuses[] = {
    [CVET_EXCUSE_NONE] = "fails",
    [CVET_EXCUSE_UNCERTAIN] = "may fail",
    [CVET_EXCUSE_LIBRARY] = "only libraries need it",
    [CVET_EXCUSE_OPTIONAL] = "optional",
    [CVET_EXCUSE_CAUGHT] = "caught",
    [CVET_EXCUSE_UNREACHABLE] = "not reached",
    [CVET_EXCUSE_ABSENT] = "links",
};

static void put_frame(cvet_output *out, const cvet_link_frame *frame, const char *lead)
{
    cvet_print_styled(out, CVET_STYLE_NOTE, "%s", lead);
    cvet_print(out, "%s", frame->class_name);
    if (frame->method)
        cvet_print(out, ".%.*s", (int)strcspn(frame->method, "("), frame->method);
    if (frame->line >= 0)
        cvet_print(out, "(%s:%d)", frame->source_file ? frame->source_file : "line", frame->line);
    cvet_print_line(out, " in %s", frame->source);
}

static void put_path(cvet_output *out, const cvet_link_finding *finding, bool is_whole)
{
    size_t length = finding->path_length;
    size_t shown = is_whole || length < MOST_FRAMES ? length : MOST_FRAMES;
    size_t left_out = finding->frames_left_out + length - shown;
    for (size_t i = 0; i < shown; i++) {
        if (i == shown / 2 && left_out > 0)
            cvet_print_line(out, "      ... %zu more", left_out);
        put_frame(out, &finding->path[i < shown / 2 ? i : i + length - shown],
                  i == 0 ? "  --> " : "      from ");
    }
}

static void put_names(cvet_output *out, cvet_strings names)
{
    for (size_t i = 0; i < names.count; i++)
        cvet_print(out, "%s%s", i ? ", " : " ", names.items[i]);
}

static void put_copy(cvet_output *out, const cvet_link_copy *copy)
{
    cvet_print(out, "  %s %s from %s", copy->is_hidden ? "hidden:" : "loaded:", copy->class_name,
               copy->source);
    if (copy->coordinates)
        cvet_print(out, " (%s)", copy->coordinates);
    cvet_print_line(out, ", %s loader%s%s", copy->loader, copy->remark ? ", which " : "",
                    copy->remark ? copy->remark : "");
}

static void put_in_full(cvet_output *out, const cvet_link_finding *finding, bool compares_orders,
                        bool is_verbose)
{
    const char *error = cvet_jvm_error_name(finding->error);
    cvet_put_label(out, finding->severity, cvet_describe_rule(finding->rule)->id);
    cvet_print_styled(out, CVET_STYLE_BOLD, ": %s%s%s", error ? error : "", error ? ": " : "",
                      finding->message);
    if (finding->excuse)
        cvet_print(out, " (%s)", excuses[finding->excuse]);
    cvet_put(out, "\n");
    put_path(out, finding, is_verbose);
    if (compares_orders)
        cvet_print_line(out, "  parent-first: %s | child-first: %s", excuses[finding->under[0]],
                        excuses[finding->under[1]]);
    for (size_t i = 0; i < finding->copy_count; i++)
        put_copy(out, &finding->copies[i]);
    if (finding->near_miss)
        cvet_print_line(out, "  near miss: %s", finding->near_miss);
    if (finding->folded.count > 0) {
        cvet_put(out, "  fails with it:");
        put_names(out, finding->folded);
        cvet_put(out, "\n");
    }
    if (finding->site_count > 1) {
        cvet_print(out, "  %zu places, such as in", finding->site_count);
        put_names(out, finding->users);
        cvet_put(out, "\n");
    }
    if (finding->fix) {
        cvet_print_styled(out, CVET_STYLE_GOOD, "  fix: ");
        cvet_print_line(out, "%s", finding->fix);
    }
    cvet_put(out, "\n");
}

static const char *file_name(const char *path)
{
    return (const char *)cvet_last_part(cvet_bytes_of(path)).data;
}

static void put_in_brief(cvet_output *out, const cvet_link_finding *finding)
{
    cvet_put_label(out, finding->severity, cvet_describe_rule(finding->rule)->id);
    cvet_print(out, ": %s", finding->message);
    if (finding->copy_count > 0)
        cvet_print(out, " (%s)", file_name(finding->copies[0].source));
    if (finding->path_length > 0)
        cvet_print(out, "; used by %s", file_name(finding->path[0].source));
    cvet_put(out, "\n");
}

typedef struct {
    const cvet_link_finding *first;
    size_t count, number;
} package_digest;

static int compare_digests(const void *one, const void *other)
{
    const package_digest *a = *(const package_digest *const *)one;
    const package_digest *b = *(const package_digest *const *)other;
    return a->count != b->count ? (a->count > b->count ? -1 : 1) : a->number < b->number ? -1 : 1;
}

static void put_by_package(cvet_invocation *invocation, const cvet_link_finding *findings,
                           size_t count, const char *title)
{
    cvet_arena *arena = invocation->arena;
    cvet_output *out = invocation->out;
    cvet_name_map known = {0};
    CVET_VECTOR(package_digest *) digests = {0};
    for (size_t i = 0; i < count; i++) {
        const cvet_link_finding *finding = &findings[i];
        const char *key =
            cvet_format(arena, "%d %d %s", finding->rule, finding->excuse, finding->package);
        void **slot = cvet_name_map_insert(arena, &known, cvet_bytes_of(key));
        if (!slot
            || (!*slot
                && !((*slot = cvet_copy(arena, &(package_digest){finding, 0, i}, 1,
                                        sizeof(package_digest)))
                     && CVET_APPEND(arena, &digests, *slot))))
            return;
        ((package_digest *)*slot)->count++;
    }
    if (digests.count == 0)
        return;
    qsort((void *)digests.items, digests.count, sizeof(void *), compare_digests);
    cvet_print_styled(out, CVET_STYLE_BOLD, "%zu %s%s, by package:", count, title,
                      cvet_plural(count, "s"));
    cvet_put(out, "\n");
    for (size_t i = 0; i < digests.count && i < MOST_PACKAGES; i++) {
        const cvet_link_finding *first = digests.items[i]->first;
        cvet_print(out, "  %5zu %s in %s", digests.items[i]->count,
                   cvet_describe_rule(first->rule)->id,
                   *first->package ? first->package : "the default package");
        if (first->path_length > 0)
            cvet_print(out, ", used by %s", file_name(first->path[0].source));
        cvet_print_line(out, "%s%s", first->excuse ? ": " : "",
                        first->excuse ? excuses[first->excuse] : "");
    }
    if (digests.count > MOST_PACKAGES)
        cvet_print_line(out, "  and %zu more lines", digests.count - MOST_PACKAGES);
    cvet_put(out, "  --verbose shows each in full\n\n");
}

static void put_orders(cvet_output *out, const cvet_link_report *report)
{
    size_t errors[2] = {0};
    cvet_print_styled(out, CVET_STYLE_BOLD, "%-24s%-24s", "parent-first", "child-first");
    cvet_put(out, "\n");
    for (size_t i = 0; i < report->error_count; i++) {
        const cvet_link_finding *finding = &report->findings[i];
        errors[0] += !finding->under[0];
        errors[1] += !finding->under[1];
        if (i < MOST_IN_BRIEF && finding->under[0] != finding->under[1])
            cvet_print_line(out, "%-24s%-24s%s %s", excuses[finding->under[0]],
                            excuses[finding->under[1]], cvet_describe_rule(finding->rule)->id,
                            finding->symbol);
    }
    cvet_print_line(out, "%-24zu%-24zu%s", errors[0], errors[1], "errors in all");
    cvet_put(out, "\n");
}

static void put_summary(cvet_output *out, const cvet_link_report *report)
{
    if (report->reflective_calls > 0)
        cvet_print_line(out,
                        "note: reachable code has %zu reflective call%s. What reflection loads or "
                        "calls is not followed; name such classes with --main",
                        report->reflective_calls, cvet_plural(report->reflective_calls, "s"));
    if (report->stale_count > 0)
        cvet_print_line(out, "note: the baseline has %zu line%s that no error matches",
                        report->stale_count, cvet_plural(report->stale_count, "s"));
    cvet_print(out, "%zu class%s, from", report->class_count,
               cvet_plural(report->class_count, "es"));
    put_names(out, report->entry_points);
    cvet_put(out, report->entry_points.count > 0 ? ": " : " every method: ");
    cvet_print_styled(out, report->error_count > 0 ? CVET_STYLE_ERROR : CVET_STYLE_GOOD,
                      "%zu error%s", report->error_count, cvet_plural(report->error_count, "s"));
    cvet_print(out, ", %zu warning%s", report->warning_count,
               cvet_plural(report->warning_count, "s"));
    if (report->known_count > 0)
        cvet_print(out, ", %zu in the baseline", report->known_count);
    cvet_put(out, "\n");
}

void cvet_put_link_text(cvet_invocation *invocation, const cvet_link_report *report)
{
    cvet_output *out = invocation->out;
    const cvet_link_finding *findings = report->findings;
    bool is_verbose = invocation->options.verbose;
    size_t errors = report->error_count;
    size_t next = 0;
    for (; is_verbose ? next < report->finding_count : next < errors && next < MOST_IN_FULL; next++)
        put_in_full(out, &findings[next], report->compares_orders, is_verbose);
    size_t first_brief = next;
    /* Where not all fit, missing classes read better by package. */
    for (; next < errors && next < MOST_IN_BRIEF
           && (errors <= MOST_IN_BRIEF || findings[next].rule != CVET_RULE_MISSING_CLASS);
         next++)
        put_in_brief(out, &findings[next]);
    cvet_put(out, next > first_brief ? "\n" : "");
    if (next < errors)
        put_by_package(invocation, findings + next, errors - next, "more error");
    if (!is_verbose && report->warning_count > 0)
        put_by_package(invocation, findings + errors, report->warning_count, "warning");
    if (report->compares_orders)
        put_orders(out, report);
    put_summary(out, report);
}
