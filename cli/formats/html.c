#include "cli/formats/html_markup.h"
#include "cli/formats/inquiry.h"

#include <errno.h>

enum {
    MOST_CLASSES_LISTED = 200,
    MOST_FINDINGS_LISTED = 2000,
};

/* An item shows if its kind, which is its class, is ticked and its text has the words. */
static const char script[] =
    "<script>oninput = () => {\n"
    "  const words = document.getElementById('search').value.toLowerCase();\n"
    "  for (const item of document.querySelectorAll('details'))\n"
    "    item.hidden = !document.getElementById(item.className).checked\n"
    "      || !item.textContent.toLowerCase().includes(words);\n"
    "};</script>\n";

static void put_tile(cvet_output *out, const char *kind, size_t count, const char *label)
{
    cvet_put_markup(out, "<div class='%s'><b>%zu</b>%s</div>", count ? kind : "", count, label);
}

static void put_head(cvet_invocation *invocation, const cvet_conflict_report *conflicts,
                     const cvet_link_report *links)
{
    cvet_output *out = invocation->out;
    const char *first = invocation->operands.items[0];
    const char *title = links ? "Linkage" : "Conflicts";
    cvet_put_markup(out,
                    "<!doctype html>\n<html lang=en><meta charset=utf-8><meta name=viewport "
                    "content='width=device-width'>\n<title>%s: %s</title>\n<style>\n",
                    title, first);
    cvet_put(out, cvet_page_style);
    cvet_put_markup(out,
                    "</style>\n<h1>%s</h1><div class=lead>%s%s &middot; classvet " CVET_VERSION
                    "</div>\n<div class=tiles>",
                    title, first, invocation->operands.count > 1 ? " and more" : "");
    if (links) {
        put_tile(out, "error", links->error_count, "errors");
        put_tile(out, "warning", links->warning_count, "warnings");
    }
    size_t pairs[CVET_DIFFERENCE_COUNT] = {0};
    for (size_t i = 0; i < conflicts->conflict_count; i++)
        pairs[conflicts->conflicts[i].classes[0].difference]++;
    put_tile(out, "", conflicts->class_count, "duplicated classes");
    put_tile(out, "different_api", pairs[CVET_DIFFERENT_API], "pairs of jars differ in API");
    put_tile(out, "different_code", pairs[CVET_DIFFERENT_CODE], "in code only");
    cvet_put(out, "</div>\n");
}

static void put_filter(cvet_output *out, const char *kind, const char *label)
{
    cvet_put_markup(out, "<label class='%s tag'><input type=checkbox id='%s' checked> %s</label>",
                    kind, kind, label);
}

static void put_filters(cvet_output *out, bool has_links)
{
    cvet_put(out, "<div class=filters><input id=search type=search aria-label=Filter "
                  "placeholder='Filter by class, jar or error'>");
    for (cvet_severity s = CVET_SEVERITY_ERROR + 1; has_links && s-- > 0;)
        put_filter(out, cvet_severity_name(s), cvet_severity_name(s));
    for (cvet_difference d = 0; d < CVET_DIFFERENCE_COUNT; d++)
        put_filter(out, cvet_difference_id(d), cvet_difference_name(d));
    cvet_put(out, "</div>\n");
}

static void put_items(cvet_output *out, const char *lead, cvet_strings items)
{
    if (items.count == 0)
        return;
    cvet_put(out, "<ul>");
    for (size_t i = 0; i < items.count; i++)
        cvet_put_markup(out, "<li><small>%s</small> <code>%s</code>", lead, items.items[i]);
    cvet_put(out, "</ul>");
}

static void put_supplier(cvet_output *out, const char *role, cvet_supplier jar, const char *remark)
{
    cvet_put_markup(out, "<li><b>%s</b> <code>%s</code> <small>%s in the %s loader</small> %s",
                    role, jar.source, jar.coordinates, jar.loader, remark);
}

static void put_path(cvet_output *out, const cvet_link_finding *finding)
{
    cvet_put(out, "<h4>Call path</h4><ul>");
    for (size_t i = 0; i < finding->path_length; i++) {
        const cvet_link_frame *frame = &finding->path[i];
        if (finding->frames_left_out && i == finding->path_length / 2)
            cvet_put_markup(out, "<li><small>%zu more</small>", finding->frames_left_out);
        cvet_put_markup(out, "<li><code>%s%s%s</code> <small>%s", frame->class_name,
                        frame->method ? "." : "", frame->method, frame->source_file);
        if (frame->line >= 0)
            cvet_put_markup(out, ":%zu", (size_t)frame->line);
        cvet_put_markup(out, " in %s</small>",
                        frame->source ? cvet_short_source(frame->source) : "the JDK");
    }
    cvet_put(out, "</ul>");
}

static const char *const outcomes[] = {
    [CVET_EXCUSE_NONE] = "fails",
    [CVET_EXCUSE_UNCERTAIN] = "may fail",
    [CVET_EXCUSE_LIBRARY] = "a library's own concern",
    [CVET_EXCUSE_OPTIONAL] = "an optional dependency",
    [CVET_EXCUSE_CAUGHT] = "caught by a handler",
    [CVET_EXCUSE_UNREACHABLE] = "not reachable",
    [CVET_EXCUSE_ABSENT] = "works",
};

static void put_finding(cvet_output *out, const cvet_link_finding *f, bool compares_orders)
{
    const char *error = cvet_jvm_error_name(f->error);
    const char *rule = cvet_describe_rule(f->rule)->id;
    cvet_put_markup(
        out,
        "<details class='%s'><summary><span class=tag>%s</span> %s "
        "<small>%s</small></summary><div>\n<code>%s</code> <small>%s, in %zu place%s</small>",
        cvet_severity_name(f->severity), error ? error : rule, f->message,
        f->excuse ? outcomes[f->excuse] : "", f->symbol, rule, f->site_count,
        cvet_plural(f->site_count, "s"));
    if (compares_orders)
        cvet_put_markup(out, "<p>Parent-first: <b>%s</b>. Child-first: <b>%s</b>.",
                        outcomes[f->under[0]], outcomes[f->under[1]]);
    if (f->path_length > 0)
        put_path(out, f);
    cvet_put(out, f->copy_count > 0 ? "<h4>Copies</h4><ul>" : "<ul>");
    for (size_t i = 0; i < f->copy_count; i++) {
        const cvet_link_copy *copy = &f->copies[i];
        put_supplier(out, copy->is_hidden ? "hidden" : "loaded",
                     (cvet_supplier){copy->source, copy->coordinates, copy->loader}, copy->remark);
    }
    cvet_put(out, "</ul>");
    put_items(out, "used by", f->users);
    put_items(out, "also breaks", f->folded);
    if (f->near_miss)
        cvet_put_markup(out, "<h4>Near miss</h4>%s", f->near_miss);
    if (f->fix)
        cvet_put_markup(out, "<h4>Fix</h4>%s", f->fix);
    cvet_put(out, "</div></details>\n");
}

static void put_findings(cvet_output *out, const cvet_link_report *links)
{
    cvet_put(out, "<h2>Findings</h2>\n");
    size_t shown = links->error_count + MOST_FINDINGS_LISTED;
    for (size_t i = 0; i < links->finding_count && i < shown; i++)
        put_finding(out, &links->findings[i], links->compares_orders);
    if (links->finding_count == 0)
        cvet_put(out, "<p>Every reference resolves.\n");
    else if (links->finding_count > shown)
        cvet_put_markup(out, "<p>And %zu more warnings, which --format json lists.\n",
                        links->finding_count - shown);
    if (links->reflective_calls > 0)
        cvet_put_markup(out,
                        "<p class=lead>What %zu reflective calls load or call is not followed.\n",
                        links->reflective_calls);
}

static void put_conflict(cvet_output *out, const cvet_conflict *conflict)
{
    cvet_difference worst = conflict->classes[0].difference;
    cvet_put_markup(out,
                    "<details class='%s'><summary><span class=tag>%s</span> <b>%s</b> hides %zu "
                    "class%s of <b>%s</b></summary><div><ul>",
                    cvet_difference_id(worst), cvet_difference_name(worst),
                    cvet_short_source(conflict->winner.source), conflict->class_count,
                    cvet_plural(conflict->class_count, "es"),
                    cvet_short_source(conflict->hidden.source));
    put_supplier(out, "wins", conflict->winner, "");
    put_supplier(out, "hidden", conflict->hidden, "");
    cvet_put(out, "</ul><h4>Classes</h4><ul>\n");
    for (size_t i = 0; i < conflict->class_count && i < MOST_CLASSES_LISTED; i++) {
        const cvet_duplicate *duplicate = &conflict->classes[i];
        cvet_put_markup(out, "<li><code>%s</code> <span class='tag %s'>%s</span>", duplicate->name,
                        cvet_difference_id(duplicate->difference),
                        cvet_difference_name(duplicate->difference));
        put_items(out, "the winner lacks", duplicate->only_hidden);
        put_items(out, "only the winner has", duplicate->only_winner);
        cvet_put(out, "\n");
    }
    if (conflict->class_count > MOST_CLASSES_LISTED)
        cvet_put_markup(out, "<li>And %zu more, which --format json lists.",
                        conflict->class_count - MOST_CLASSES_LISTED);
    cvet_put(out, "</ul></div></details>\n");
}

void cvet_put_page(cvet_invocation *invocation, const cvet_conflict_report *conflicts, size_t count,
                   const cvet_link_report *links)
{
    cvet_output *out = invocation->out;
    put_head(invocation, conflicts, links);
    for (size_t i = 0; i < count; i++) {
        cvet_put_markup(out, "<h2>Loaders <small>%s</small></h2>\n", conflicts[i].order);
        cvet_put_picture(out, invocation->arena, &conflicts[i]);
    }
    put_filters(out, links);
    if (links)
        put_findings(out, links);
    for (size_t i = 0; i < count; i++) {
        cvet_put_markup(out, "<h2>Conflicts <small>%s</small></h2>\n", conflicts[i].order);
        for (size_t k = 0; k < conflicts[i].conflict_count; k++)
            put_conflict(out, &conflicts[i].conflicts[k]);
        if (conflicts[i].conflict_count == 0)
            cvet_put(out, "<p>No class exists more than once.\n");
    }
    cvet_put(out, script);
    cvet_put(out, "</html>\n");
}

void cvet_put_link_page(cvet_invocation *invocation, const cvet_scan_options *options,
                        const cvet_link_report *links)
{
    /* The same inputs have had their faults told already. */
    cvet_conflict_report conflicts;
    if (cvet_find_conflicts(options, NULL, invocation->arena, &conflicts) == CVET_NO_MEMORY)
        cvet_output_fail(invocation->out, ENOMEM);
    else if (conflicts.order)
        cvet_put_page(invocation, &conflicts, 1, links);
}
