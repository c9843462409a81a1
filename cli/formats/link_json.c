#include "cli/formats/link.h"

static json_t *json_names(cvet_strings names)
{
    json_t *array = json_array();
    for (size_t i = 0; i < names.count; i++)
        json_array_append_new(array, json_string(names.items[i]));
    return array;
}

static const char *outcome_of(cvet_excuse excuse)
{
    return excuse ? cvet_excuse_name(excuse) : "error";
}

/* clang-format off */
json_t *cvet_json_link_finding(const cvet_link_finding *finding, bool compares_orders)
{
    json_t *path = json_array();
    json_t *copies = json_array();
    for (size_t i = 0; i < finding->path_length; i++) {
        const cvet_link_frame *frame = &finding->path[i];
        json_array_append_new(path, json_pack("{ss ss? so? ss ss*}",
            "class", frame->class_name,
            "method", frame->method,
            "line", frame->line < 0 ? NULL : json_integer(frame->line),
            "source", frame->source,
            "file", frame->source_file));
    }
    for (size_t i = 0; i < finding->copy_count; i++) {
        const cvet_link_copy *copy = &finding->copies[i];
        json_array_append_new(copies, json_pack("{ss ss ss* ss sb ss*}",
            "class", copy->class_name,
            "source", copy->source,
            "coordinates", copy->coordinates,
            "loader", copy->loader,
            "hidden", copy->is_hidden,
            "remark", copy->remark));
    }
    return json_pack("{ss ss ss ss? ss ss ss* so* so so* so ss* ss* sI so so}",
        "type", "finding",
        "severity", cvet_severity_name(finding->severity),
        "rule", cvet_describe_rule(finding->rule)->id,
        "error", cvet_jvm_error_name(finding->error),
        "symbol", finding->symbol,
        "message", finding->message,
        "reason", cvet_excuse_name(finding->excuse),
        "orders", !compares_orders ? NULL : json_pack("{ss ss}",
            "parent-first", outcome_of(finding->under[0]),
            "child-first", outcome_of(finding->under[1])),
        "from", path,
        "frames_left_out",
            finding->frames_left_out ? json_integer((json_int_t)finding->frames_left_out) : NULL,
        "copies", copies,
        "near_miss", finding->near_miss,
        "fix", finding->fix,
        "sites", (json_int_t)finding->site_count,
        "users", json_names(finding->users),
        "folded", json_names(finding->folded));
}

void cvet_put_link_json(cvet_output *out, const cvet_link_report *report, cvet_exit exit_status)
{
    for (size_t i = 0; i < report->finding_count; i++) {
        cvet_put_json(out, cvet_json_link_finding(&report->findings[i], report->compares_orders));
        cvet_put(out, "\n");
    }
    cvet_put_json(out, json_pack("{ss sI sI sI sI sI so sI si}",
        "type", "summary",
        "errors", (json_int_t)report->error_count,
        "warnings", (json_int_t)report->warning_count,
        "known", (json_int_t)report->known_count,
        "stale", (json_int_t)report->stale_count,
        "classes", (json_int_t)report->class_count,
        "entry_points", json_names(report->entry_points),
        "reflective_calls", (json_int_t)report->reflective_calls,
        "exit_status", (int)exit_status));
    cvet_put(out, "\n");
}
/* clang-format on */
