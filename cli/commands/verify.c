#include "cli/formats/reporter.h"
#include "cli/inputs.h"
#include "cli/progress.h"

typedef struct {
    cvet_invocation *invocation;
    cvet_reporter reporter;
    cvet_progress progress;
} verification;

static void on_record(void *context, const cvet_record *record)
{
    verification *run = context;
    cvet_hide_progress(&run->progress);
    if (record->kind == CVET_RECORD_FAILURE)
        cvet_fail_for_record(run->invocation, record);
    cvet_reporter_add(&run->reporter, record);
    if (run->invocation->out->is_terminal)
        cvet_flush(run->invocation->out);
}

static void on_progress(void *context, size_t done, size_t total)
{
    verification *run = context;
    cvet_show_progress(&run->progress, done, total);
}

static const cvet_reporter_kind *reporter_kind_named(const char *format)
{
    if (strcmp(format, "json") == 0)
        return &cvet_json_reporter;
    return strcmp(format, "sarif") == 0 ? &cvet_sarif_reporter : &cvet_text_reporter;
}

static cvet_exit verify(cvet_invocation *invocation)
{
    verification run = {
        .invocation = invocation,
        .reporter = {.kind = reporter_kind_named(invocation->options.format),
                     .out = invocation->out,
                     .arena = invocation->arena,
                     .verbose = invocation->options.verbose,
                     .allow_missing = invocation->options.allow_missing},
        .progress = {.out = invocation->err},
    };
    cvet_scan_observer observer = {.context = &run, .record = on_record, .progress = on_progress};
    cvet_scan_options options;
    if (!cvet_prepare_scan(invocation, invocation->operands, &observer, &options))
        return CVET_EXIT_FAILURE;
    if (options.host.order == CVET_ORDER_BOTH)
        return cvet_usage_error(invocation, "verify takes one --order; link compares both");

    cvet_status status = options.input_count > 0 ? cvet_scan(&options, &observer) : CVET_OK;
    cvet_hide_progress(&run.progress);
    /* A failure that no record has told of must not pass in silence. */
    if (status > CVET_INVALID && status > run.reporter.tally.worst) {
        const char *failure =
            status == CVET_BAD_ARGUMENT ? "found no classes to verify" : cvet_status_name(status);
        on_record(&run, &(cvet_record){
                            .kind = CVET_RECORD_FAILURE, .status = status, .failure = failure});
    }
    cvet_reporter_end(&run.reporter);
    return cvet_reporter_exit(&run.reporter);
}

const cvet_command cvet_verify_command = {
    .name = "verify",
    .operands = "INPUT...",
    .summary = "Would a JVM define and link each of these classes?",
    .description =
        "Says whether a JVM would define and link each class, by the rules of HotSpot 25, without "
        "running anything.\n"
        "An INPUT is a class file, a directory, an archive (jar, war, ear, zip or jmod), a JDK's "
        "lib/modules, - for standard input, or @FILE with one argument a line. Together the INPUTs "
        "form one application.\n"
        "The exit status is 0 if nothing is wrong; 1 if something is invalid or refused; 2 for "
        "wrong usage, an unreadable path or another failure; and 3 if nothing is invalid but a "
        "verdict needs a missing class.",
    .examples = "classvet verify app.jar\n"
                "classvet verify build/classes -cp 'lib/*' --release 17\n"
                "classvet verify --each --allow-missing --format json uploads/*.jar\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options =
        (const cvet_option[]){CVET_OPTION_class_path, CVET_OPTION_each, CVET_HOST_OPTIONS,
                              CVET_PLATFORM_OPTIONS, CVET_OPTION_strict, CVET_OPTION_allow_missing,
                              CVET_OPTION_jobs, CVET_OPTION_format, CVET_OPTION_verbose,
                              CVET_OPTION_limits, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "json", "sarif", NULL},
    .run = verify,
};
