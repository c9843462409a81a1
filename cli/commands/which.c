#include "cli/formats/inquiry.h"
#include "parser/report.h"

static bool is_found(const cvet_which_answer *answer)
{
    return answer->copy_count > 0 && answer->copies[0].state == CVET_COPY_LOADED;
}

static void put_text(cvet_invocation *invocation, const cvet_which_answer *answer)
{
    cvet_output *out = invocation->out;
    cvet_print_styled(out, CVET_STYLE_BOLD, "%s", answer->name);
    if (is_found(answer))
        cvet_print(out, " comes from %s", answer->copies[0].supplier.source);
    else
        cvet_print(out, " is not found, as a class or as a resource");
    if (invocation->options.order)
        cvet_print(out, " (%s)", answer->order);
    cvet_put(out, "\n");
    for (size_t i = 0; i < answer->step_count; i++) {
        const cvet_search_step *step = &answer->steps[i];
        cvet_print_line(out, "  %zu. the %s loader (%s): %s", i + 1, step->loader, step->reason,
                        step->has_it ? "found" : "not found");
    }
    cvet_put_copies(out, answer->copies, answer->copy_count);
    for (size_t i = 0; i < answer->similar.count; i++)
        cvet_print_line(out, "  Did you mean %s?", answer->similar.items[i]);
}

static json_t *to_json(const cvet_which_answer *answer)
{
    json_t *steps = json_array();
    for (size_t i = 0; i < answer->step_count; i++) {
        const cvet_search_step *step = &answer->steps[i];
        steps = cvet_json_append(steps, json_pack("{ss ss sb}", "loader", step->loader, "reason",
                                                  step->reason, "found", step->has_it));
    }
    const cvet_supplier *winner = is_found(answer) ? &answer->copies[0].supplier : NULL;
    /* clang-format off */
    return json_pack("{ss ss ss ss ss? ss? so so so}",
        "type", "which",
        "name", answer->name,
        "kind", answer->is_resource ? "resource" : "class",
        "order", answer->order,
        "source", winner ? winner->source : NULL,
        "loader", winner ? winner->loader : NULL,
        "steps", steps,
        "copies", cvet_json_copies(answer->copies, answer->copy_count),
        "similar", cvet_json_strings(answer->similar));
    /* clang-format on */
}

static cvet_status ask(cvet_invocation *invocation, const cvet_scan_options *options,
                       const cvet_scan_observer *observer, void *context)
{
    bool *was_found = context;
    cvet_which_answer answer;
    cvet_status status =
        cvet_which(options, invocation->operands.items[0], observer, invocation->arena, &answer);
    if (!answer.name)
        return status;
    if (cvet_wants_format(invocation, "json"))
        cvet_put_record(invocation->out, to_json(&answer));
    else
        put_text(invocation, &answer);
    *was_found = is_found(&answer);
    return cvet_worse(status, *was_found ? CVET_OK : CVET_INVALID);
}

static cvet_exit which(cvet_invocation *invocation)
{
    cvet_strings paths = {invocation->operands.items + 1, invocation->operands.count - 1};
    bool was_found = false;
    cvet_exit result = cvet_exit_for(cvet_ask(invocation, paths, ask, &was_found));
    if (cvet_wants_format(invocation, "json"))
        cvet_put_record(invocation->out, json_pack("{ss sb si}", "type", "summary", "found",
                                                   was_found, "exit_status", (int)result));
    return result;
}

const cvet_command cvet_which_command = {
    .name = "which",
    .operands = "NAME INPUT...",
    .summary = "Which loader and jar supply this class or resource?",
    .description =
        "Shows the loaders that are asked for NAME, the copy that wins, and every copy that is "
        "hidden. NAME is a class, with dots or slashes, or the path of a resource.\n"
        "The exit status is 0 if it is found; 1 if it is not, or an archive is faulty; and 2 for "
        "wrong usage or another failure.",
    .examples = "classvet which org.slf4j.Logger app.jar -cp 'lib/*'\n"
                "classvet which log4j2.properties job.jar --flink /opt/flink --order both\n",
    .fewest_operands = 2,
    .most_operands = SIZE_MAX,
    .options = (const cvet_option[]){CVET_OPTION_class_path, CVET_HOST_OPTIONS,
                                     CVET_PLATFORM_OPTIONS, CVET_OPTION_jobs, CVET_OPTION_format,
                                     CVET_OPTION_limits, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "json", NULL},
    .run = which,
};
