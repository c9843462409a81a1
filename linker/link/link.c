/* One run of link: a first pass that keeps a summary of each class, a model for each order, and the
 * report. */
#include "linker/link/baseline.h"
#include "linker/link/findings.h"
#include "loader/layout/jar_facts.h"
#include "loader/layout/text.h"

#include <stdlib.h>

enum {
    WORK_PER_CLASS = 1 << 14
};

typedef struct {
    const cvet_link_options *options;
    const cvet_scan_observer *observer;
    cvet_arena *arena;
    cvet_link_report *report;
    cvet_deployment deployment;
    cvet_strings main_classes; /* with slashes */
    cvet_name_map baseline;
    CVET_VECTOR(cvet_link_finding) findings;
    bool lacks_main;
    bool is_refused; /* something is past a limit, which no baseline can accept */
} run;

static void add_general_error(run *r, cvet_rule rule, cvet_jvm_error error, const char *symbol,
                              const char *message)
{
    (void)CVET_APPEND(r->arena, &r->findings,
                      (cvet_link_finding){rule, .error = error, .symbol = symbol, .package = "",
                                          .message = message, .site_count = 1});
}

static void add_file_error(run *r, const char *path, const cvet_finding *fault)
{
    const char *source = cvet_to_utf8(r->arena, cvet_bytes_of(path));
    add_general_error(r, fault->rule, fault->error, source,
                      cvet_format(r->arena, "%s: %s", source, fault->message));
}

/* A JVM passes over an archive that it cannot read, which would explain much else. */
static void on_record(void *context, const cvet_record *record)
{
    run *r = context;
    if (record->kind == CVET_RECORD_FAILURE && r->observer && r->observer->record)
        r->observer->record(r->observer->context, record);
    if (record->findings && record->findings->severity == CVET_SEVERITY_ERROR)
        add_file_error(r, record->source, record->findings);
}

static void on_progress(void *context, size_t done, size_t total)
{
    const run *r = context;
    if (r->observer && r->observer->progress)
        r->observer->progress(r->observer->context, done, total);
}

static bool fail(run *r, cvet_status status, const char *failure)
{
    if (status == CVET_NO_MEMORY)
        r->deployment.lacks_memory = true;
    else
        cvet_emit_failure(&r->deployment, status, failure);
    return false;
}

static bool succeeds(run *r, cvet_status status)
{
    return (status == CVET_OK && !r->arena->exhausted)
           || fail(r, r->arena->exhausted ? CVET_NO_MEMORY : status,
                   "a class changed while it was being read");
}

/* A loose file that is too new or too broken to give its name is in no loader, so no reference
 * would lead to its fault. */
static void report_nameless_files(run *r)
{
    const cvet_layout *layout = r->deployment.layout;
    for (size_t i = 0; i < layout->entry_count; i++) {
        const cvet_class_entry *entry = &layout->entries[i];
        const cvet_outline *outline = entry->outline;
        if (entry->filed_name.data || entry->is_module || !outline->findings)
            continue;
        if (outline->status == CVET_UNREADABLE)
            fail(r, CVET_UNREADABLE,
                 cvet_format(r->arena, "%s: %s", entry->source->path, outline->findings->message));
        else
            add_file_error(r, entry->source->path, outline->findings);
    }
}

static bool read_baseline(run *r)
{
    cvet_input baseline = r->options->baseline;
    const char *fault =
        baseline.content.data ? cvet_read_baseline(r->arena, baseline.content, &r->baseline) : NULL;
    return !fault
           || fail(r, CVET_BAD_ARGUMENT, cvet_format(r->arena, "%s: %s", baseline.path, fault));
}

static const char *manifest_main(run *r, cvet_worker *worker)
{
    cvet_deployment *d = &r->deployment;
    cvet_container_list containers = {0};
    if (!cvet_list_containers(d->tree.application, d->arena, &containers))
        return NULL;
    for (size_t i = 0; i < containers.count; i++) {
        if (strcmp(containers.items[i]->path, d->options->inputs[0].path) != 0)
            continue;
        cvet_jar_facts facts = cvet_read_jar_facts(containers.items[i], d->arena, &worker->reading);
        return facts.start_class ? facts.start_class : facts.main_class;
    }
    return NULL;
}

static bool choose_entry_points(run *r)
{
    cvet_worker *worker = cvet_worker_of(&r->deployment, 0);
    cvet_strings given = r->options->main_classes;
    const char *declared = worker && given.count == 0 ? manifest_main(r, worker) : NULL;
    if (declared && *declared)
        given = (cvet_strings){&declared, 1};
    const char **names = CVET_NEW(r->arena, const char *, 2 * given.count);
    for (size_t i = 0; names && i < given.count; i++) {
        cvet_bytes typed = cvet_trim(cvet_bytes_of(given.items[i]));
        char *name = (char *)cvet_format(r->arena, "%.*s", (int)typed.size, typed.data);
        for (char *at = name; (at = strchr(at, '.'));)
            *at = '/';
        names[i] = name;
        names[given.count + i] = cvet_to_dotted(r->arena, typed);
    }
    if (!succeeds(r, worker ? CVET_OK : CVET_NO_MEMORY) || !names)
        return false;
    r->main_classes = (cvet_strings){names, given.count};
    r->report->entry_points = (cvet_strings){names + given.count, given.count};
    return true;
}

/* A missing --main is the user's mistake, unless a faulty input may explain it. */
static bool check_entry_points(run *r, cvet_model *model)
{
    bool is_usage = r->options->main_classes.count > 0 && r->findings.count == 0;
    if (!model->lacks_main || r->lacks_main)
        return true;
    r->lacks_main = true;
    for (size_t i = 0; i < r->main_classes.count; i++) {
        const char *name = r->report->entry_points.items[i];
        if (cvet_model_load(model, model->worker, &model->tree.application->base,
                            cvet_bytes_of(r->main_classes.items[i])))
            continue;
        const char *message = cvet_format(r->arena, "the main class %s is missing", name);
        if (is_usage)
            return fail(r, CVET_BAD_ARGUMENT, message);
        add_general_error(r, CVET_RULE_MISSING_CLASS, CVET_JVM_ClassNotFoundException, name,
                          message);
    }
    return true;
}

/* What was found before the limit is dropped, since it would pass for the whole answer. */
static bool refuse(run *r, cvet_causes *causes)
{
    *causes = (cvet_causes){.arena = r->arena};
    if (!r->is_refused)
        add_general_error(r, CVET_RULE_LIMIT_EXCEEDED, CVET_JVM_Nothing, "work",
                          "the application was not judged: following its references is past the "
                          "limit on work, which --limit work=N raises");
    r->is_refused = true;
    return true;
}

static bool analyse(run *r, cvet_loader_tree tree, cvet_causes *causes)
{
    cvet_model model = {&r->deployment, tree, .main_classes = r->main_classes};
    *causes = (cvet_causes){.arena = r->arena};
    cvet_status status = cvet_analyse(&model);
    if (status == CVET_OK) {
        cvet_group_sites(&model, causes);
        if (!r->arena->exhausted && !cvet_is_stopped(&model))
            cvet_describe_causes(&model, causes);
        status = model.arena->exhausted ? CVET_NO_MEMORY : model.status;
    }
    bool is_done = (status == CVET_REFUSED ? refuse(r, causes) : succeeds(r, status))
                   && check_entry_points(r, &model);
    cvet_link_report *report = r->report;
    if (model.inputs.count >= report->class_count) {
        report->class_count = model.inputs.count;
        report->reflective_calls = model.reflective_calls;
    }
    size_t cost =
        model.used.count + model.inputs.count / 16 + (size_t)(model.work / WORK_PER_CLASS);
    cvet_end_model(&model);
    return is_done && succeeds(r, cvet_find_fixes(&r->deployment, r->main_classes, cost, causes));
}

static bool analyse_order(run *r, cvet_order_choice order, cvet_causes *causes)
{
    cvet_variant variant = {.delegation = cvet_delegation_for(&r->deployment, order)};
    cvet_loader_tree tree;
    bool is_done =
        succeeds(r, cvet_vary(&r->deployment, &variant, &tree) ? CVET_OK : CVET_NO_MEMORY)
        && analyse(r, tree, causes);
    cvet_loader_tree_end(&tree);
    return is_done;
}

/* A cause that both orders have is told as under the one where it is worse. */
static void merge_orders(run *r, const cvet_causes *causes, size_t count)
{
    for (size_t order = 0; order < count; order++) {
        for (size_t i = 0; i < causes[order].list.count; i++) {
            const cvet_cause *cause = causes[order].list.items[i];
            const cvet_cause *other =
                cvet_name_map_find(&causes[1 - order].by_key, cvet_bytes_of(cause->key));
            cvet_link_finding finding = cause->finding;
            finding.under[order] = finding.excuse;
            finding.under[1 - order] = other ? other->finding.excuse : CVET_EXCUSE_ABSENT;
            if (finding.under[1 - order] > finding.excuse
                || (finding.under[1 - order] == finding.excuse && order == 0))
                (void)CVET_APPEND(r->arena, &r->findings, finding);
        }
    }
}

/* A missing class is the commonest fault, and the likeliest to be an optional dependency. */
static int rank_of(const cvet_link_finding *finding)
{
    if (finding->path_length == 0)
        return finding->rule == CVET_RULE_MISSING_CLASS;
    switch (finding->rule) {
    case CVET_RULE_MISSING_CLASS:
        return 4;
    case CVET_RULE_CONCEALED_PACKAGE:
        return 3;
    case CVET_RULE_ABSTRACT_METHOD:
        return 2;
    default:
        return 1;
    }
}

static int compare_findings(const void *one, const void *other)
{
    const cvet_link_finding *a = one;
    const cvet_link_finding *b = other;
    if (a->severity != b->severity)
        return (int)b->severity - (int)a->severity;
    if (rank_of(a) != rank_of(b))
        return rank_of(a) - rank_of(b);
    if (a->excuse != b->excuse)
        return (int)a->excuse - (int)b->excuse;
    if (a->site_count != b->site_count)
        return a->site_count > b->site_count ? -1 : 1;
    int order = strcmp(a->symbol, b->symbol);
    return order ? order : (int)a->rule - (int)b->rule;
}

static void conclude(run *r)
{
    cvet_link_report *report = r->report;
    for (size_t i = 0; i < r->findings.count; i++) {
        cvet_link_finding *finding = &r->findings.items[i];
        bool is_error = !finding->excuse || r->deployment.options->strict;
        bool is_refusal = finding->rule == CVET_RULE_LIMIT_EXCEEDED;
        r->is_refused |= is_refusal;
        bool is_known = is_error && !is_refusal && r->baseline.count > 0
                        && cvet_name_map_find(
                            &r->baseline, cvet_bytes_of(cvet_baseline_entry(r->arena, finding)));
        finding->severity = is_known   ? CVET_SEVERITY_NOTE
                            : is_error ? CVET_SEVERITY_ERROR
                                       : CVET_SEVERITY_WARNING;
        report->known_count += is_known;
        report->error_count += is_error && !is_known;
        report->warning_count += !is_error;
    }
    if (r->baseline.count > report->known_count)
        report->stale_count = r->baseline.count - report->known_count;
    if (r->findings.count > 0)
        qsort(r->findings.items, r->findings.count, sizeof *r->findings.items, compare_findings);
    report->findings = r->findings.items;
    report->finding_count = r->findings.count;
}

static bool check_application(run *r)
{
    cvet_deployment *d = &r->deployment;
    const cvet_scan_options *scan = d->options;
    if (!scan->platform.jdk)
        return fail(r, CVET_BAD_ARGUMENT,
                    "link needs a JDK: give --jdk, set JAVA_HOME, or put java on the PATH");
    d->settings.summarise = cvet_summarise;
    d->consulted_depth = CVET_OUTLINE_CODE;
    if (!read_baseline(r) || !cvet_deploy(d, scan->inputs, scan->input_count)
        || !cvet_read_inputs(d, CVET_OUTLINE_CODE))
        return false;
    cvet_report_notes(d, SIZE_MAX);
    report_nameless_files(r);
    if (d->layout->entry_count == 0)
        return r->findings.count > 0 || d->status > CVET_INVALID
                   ? r->findings.count > 0
                   : fail(r, CVET_BAD_ARGUMENT, "the inputs hold no class");
    cvet_causes causes[2] = {0};
    bool compares = r->report->compares_orders = scan->host.order == CVET_ORDER_BOTH;
    if (!choose_entry_points(r)
        || !(compares ? analyse_order(r, CVET_ORDER_PARENT_FIRST, &causes[0])
                            && analyse_order(r, CVET_ORDER_CHILD_FIRST, &causes[1])
                      : analyse(r, d->tree, &causes[0])))
        return false;
    merge_orders(r, causes, compares ? 2 : 1);
    return true;
}

cvet_status cvet_check_links(const cvet_scan_options *scan, const cvet_link_options *options,
                             const cvet_scan_observer *observer, cvet_arena *arena,
                             cvet_link_report *report)
{
    static const cvet_link_options defaults = {0};
    run r = {options ? options : &defaults, observer, arena, .report = report};
    cvet_scan_observer relay = {&r, on_record, .progress = on_progress};
    *report = (cvet_link_report){0};
    bool is_done = cvet_deployment_start(&r.deployment, scan, &relay) && check_application(&r);
    if (is_done)
        conclude(&r);
    if (!is_done || !succeeds(&r, CVET_OK))
        *report = (cvet_link_report){0};
    cvet_status status = cvet_deployment_end(&r.deployment);
    if (status > CVET_INVALID)
        return status;
    return r.is_refused ? CVET_REFUSED : report->error_count > 0 ? CVET_INVALID : CVET_OK;
}
