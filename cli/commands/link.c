#include "cli/formats/link.h"
#include "cli/formats/html.h"
#include "cli/inputs.h"
#include "cli/mutate_io.h"
#include "cli/progress.h"
#include "loader/platform/find_jdk.h"

typedef struct {
    cvet_invocation *invocation;
    cvet_reporter reporter; /* for failures, and SARIF's frame */
    cvet_progress progress;
} linking;

static void on_failure(void *context, const cvet_record *record)
{
    linking *run = context;
    cvet_hide_progress(&run->progress);
    if (record->kind == CVET_RECORD_FAILURE)
        cvet_fail_for_record(run->invocation, record);
    else
        cvet_fail(run->invocation, "%s: %s", record->source, record->findings->message);
    run->reporter.tally.worst = CVET_UNREADABLE;
    if (run->reporter.kind)
        cvet_reporter_add(&run->reporter, record);
}

static void on_progress(void *context, size_t done, size_t total)
{
    linking *run = context;
    cvet_show_progress(&run->progress, done, total);
}

static void put_report(linking *run, const cvet_scan_options *scan, const cvet_link_report *report,
                       cvet_status status)
{
    cvet_invocation *invocation = run->invocation;
    const char *format = invocation->options.format;
    bool has_answer = status <= CVET_INVALID || report->class_count > 0;
    if (strcmp(format, "json") == 0) {
        cvet_put_link_json(invocation->out, report, cvet_exit_for(status));
    } else if (strcmp(format, "sarif") == 0) {
        cvet_reporter_add(&run->reporter, &(cvet_record){.kind = CVET_RECORD_ARCHIVE});
        run->reporter.tally.worst = status;
        for (size_t i = 0; run->reporter.state && i < report->finding_count; i++)
            cvet_put_link_result(&run->reporter, &report->findings[i]);
        cvet_reporter_end(&run->reporter);
    } else if (has_answer && strcmp(format, "html") == 0) {
        cvet_put_link_page(invocation, scan, report);
    } else if (has_answer) {
        cvet_put_link_text(invocation, report);
    }
}

static const cvet_reporter_kind *reporter_kind_for(const char *format)
{
    if (strcmp(format, "json") == 0)
        return &cvet_json_reporter;
    return strcmp(format, "sarif") == 0 ? &cvet_sarif_reporter : NULL;
}

static cvet_exit link_application(cvet_invocation *invocation)
{
    const cvet_options *given = &invocation->options;
    linking run = {invocation,
                   {reporter_kind_for(given->format), invocation->out, .arena = invocation->arena},
                   {.out = invocation->err}};
    cvet_scan_observer observer = {.context = &run, .record = on_failure, .progress = on_progress};
    cvet_link_options options = {given->main_classes, {.path = given->baseline}};
    cvet_scan_options scan;
    if (given->write_baseline && strcmp(given->write_baseline, "-") == 0)
        return cvet_usage_error(invocation, "--write-baseline needs a file");
    if (!cvet_prepare_scan(invocation, invocation->operands, &observer, &scan)
        || run.reporter.tally.worst != CVET_OK
        || (given->baseline
            && !cvet_load_input(invocation, given->baseline, &options.baseline.content)))
        return CVET_EXIT_FAILURE;
    if (!scan.platform.jdk)
        scan.platform.jdk = cvet_find_jdk(invocation->arena);

    cvet_link_report report;
    cvet_status status = cvet_check_links(&scan, &options, &observer, invocation->arena, &report);
    cvet_hide_progress(&run.progress);
    if (given->write_baseline && (status == CVET_OK || status == CVET_INVALID)) {
        cvet_bytes text = cvet_write_baseline(invocation->arena, &report);
        bool is_saved = text.data && cvet_save_output(invocation, given->write_baseline, text);
        status = is_saved ? CVET_OK : CVET_UNREADABLE;
    }
    put_report(&run, &scan, &report, status);
    return cvet_exit_for(status);
}

const cvet_command cvet_link_command = {
    .name = "link",
    .operands = "INPUT...",
    .summary = "Which linkage errors will this application hit?",
    .description =
        "Resolves the application's references as a JVM would, through its real class loaders, "
        "without running anything. It gives one finding for each root cause, worst first.\n"
        "An error is reachable from an entry point and caught by no handler. Any other fault is a "
        "warning. The JDK is that of --jdk, JAVA_HOME, or the java on the PATH.\n"
        "The exit status is 0 if there is no error, 1 if there is one that the baseline does not "
        "know, and 2 for wrong usage, an unreadable path or another failure.",
    .examples = "classvet link app.jar lib/*.jar\n"
                "classvet link job.jar --flink /opt/flink --order both\n"
                "classvet link app.jar -cp 'lib/*' --baseline link.baseline\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options = (const cvet_option[]){CVET_OPTION_main_classes, CVET_OPTION_class_path,
                                     CVET_HOST_OPTIONS, CVET_PLATFORM_OPTIONS, CVET_OPTION_baseline,
                                     CVET_OPTION_write_baseline, CVET_OPTION_strict,
                                     CVET_OPTION_jobs, CVET_OPTION_format, CVET_OPTION_verbose,
                                     CVET_OPTION_limits, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "json", "sarif", "html", NULL},
    .run = link_application,
};
