#include "cli/formats/diagnostic.h"
#include "cli/formats/inquiry.h"
#include "cli/inputs.h"
#include "loader/platform/find_jdk.h"
#include "parser/report.h"

#include <strings.h>
#include <unistd.h>

typedef struct {
    cvet_bytes log;
    size_t explained, unexplained, left_out;
} session;

static void put_text(cvet_output *out, const cvet_diagnosis *d)
{
    cvet_put_label(out, d->is_explained ? CVET_SEVERITY_ERROR : CVET_SEVERITY_NOTE, d->cause);
    cvet_print_styled(out, CVET_STYLE_BOLD, ": %s", d->message);
    cvet_put(out, "\n");
    cvet_print_styled(out, CVET_STYLE_NOTE, "  --> ");
    cvet_print(out, "%s, at line %zu of the log", d->error, d->line);
    if (d->count > 1)
        cvet_print(out, " (%zu times)", d->count);
    cvet_put(out, "\n");
    cvet_put_copies(out, d->copies, d->copy_count);
    for (size_t i = 0; i < d->notes.count; i++)
        cvet_print_line(out, "  note: %s", d->notes.items[i]);
    if (d->fix) {
        cvet_print_styled(out, CVET_STYLE_GOOD, "  fix:");
        cvet_print_line(out, " %s", d->fix);
    }
    cvet_put(out, "\n");
    if (d->finding)
        cvet_put_finding(out, &(cvet_record){.source = d->copies[0].supplier.source}, d->finding);
}

static json_t *to_json(const cvet_diagnosis *d)
{
    /* clang-format off */
    return json_pack("{ss ss ss sI sI ss sb ss? ss so so ss? so}",
        "type", "diagnosis",
        "error", d->error,
        "logged", d->logged,
        "line", (json_int_t)d->line,
        "count", (json_int_t)d->count,
        "cause", d->cause,
        "explained", d->is_explained,
        "symbol", d->symbol,
        "message", d->message,
        "copies", cvet_json_copies(d->copies, d->copy_count),
        "notes", cvet_json_strings(d->notes),
        "fix", d->fix,
        "finding", d->finding ? cvet_json_finding(d->finding) : json_null());
    /* clang-format on */
}

static cvet_status ask(cvet_invocation *invocation, const cvet_scan_options *given,
                       const cvet_scan_observer *observer, void *context)
{
    session *run = context;
    cvet_scan_options options = *given;
    /* The JDK at hand lends its members, but need not be the one that wrote the log. */
    if (!options.platform.jdk && (options.platform.jdk = cvet_find_jdk(invocation->arena))
        && !options.release)
        options.release = CVET_DEFAULT_RELEASE;
    cvet_diagnoses found;
    cvet_status status = cvet_diagnose(&options, run->log, observer, invocation->arena, &found);
    for (const cvet_diagnosis *d = found.items; found.count-- > 0; d++) {
        *(d->is_explained ? &run->explained : &run->unexplained) += 1;
        if (cvet_wants_format(invocation, "json"))
            cvet_put_record(invocation->out, to_json(d));
        else
            put_text(invocation->out, d);
    }
    run->left_out = found.left_out;
    return cvet_worse(status, run->explained > 0 ? CVET_INVALID : CVET_OK);
}

static cvet_exit diagnose(cvet_invocation *invocation)
{
    session run = {0};
    const char *order = invocation->options.order;
    if (order && strcasecmp(order, "both") == 0)
        return cvet_usage_error(invocation, "diagnose takes the one --order that the JVM had");
    for (size_t i = 0; i < invocation->operands.count; i++)
        if (strcmp(invocation->operands.items[i], "-") == 0)
            return cvet_usage_error(invocation,
                                    "standard input is the log, so it cannot be an INPUT");
    if (isatty(fileno(invocation->in))) {
        cvet_put(invocation->err, "Paste the log, then press Ctrl-D.\n");
        cvet_flush(invocation->err);
    }
    if (!cvet_read_log_input(invocation, &run.log))
        return CVET_EXIT_FAILURE;
    cvet_exit result = cvet_exit_for(cvet_ask(invocation, invocation->operands, ask, &run));
    size_t count = run.explained + run.unexplained;
    if (cvet_wants_format(invocation, "json"))
        /* clang-format off */
        cvet_put_record(invocation->out, json_pack("{ss sI sI sI si}",
            "type", "summary",
            "explained", (json_int_t)run.explained,
            "unexplained", (json_int_t)run.unexplained,
            "left_out", (json_int_t)run.left_out,
            "exit_status", (int)result));
    /* clang-format on */
    else if (count > 0)
        cvet_print_line(invocation->out, "Explained %zu of %zu distinct error%s%s.", run.explained,
                        count, cvet_plural(count, "s"),
                        run.left_out ? "; the log has more, which are left out" : "");
    return result;
}

const cvet_command cvet_diagnose_command = {
    .name = "diagnose",
    .operands = "INPUT... <LOG",
    .summary = "Why did this exception happen with these jars?",
    .description = "Reads a log or a pasted stack trace on standard input, and explains its "
                   "class-loading and linkage errors against the jars that ran. Timestamps, "
                   "prefixes and colour codes do no harm.\n"
                   "The exit status is 1 if it found a cause; 0 if these jars would not throw the "
                   "errors; and 2 for a log without such errors, wrong usage or another failure.",
    .examples = "classvet diagnose app.jar -cp 'lib/*' <app.log\n"
                "kubectl logs taskmanager-0 | classvet diagnose job.jar --flink /opt/flink\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options = (const cvet_option[]){CVET_OPTION_class_path, CVET_HOST_OPTIONS,
                                     CVET_PLATFORM_OPTIONS, CVET_OPTION_jobs, CVET_OPTION_format,
                                     CVET_OPTION_limits, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "json", NULL},
    .run = diagnose,
};
