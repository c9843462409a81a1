/* JSON Lines. Jansson writes every value that needs care; the frame of a record, which is all
 * that most records have, is written directly because building it as objects is too slow. */
#include "cli/formats/json.h"

#include "parser/spelling.h"

#include <errno.h>

static int put_chunk(const char *chunk, size_t size, void *out)
{
    cvet_put_raw(out, (cvet_bytes){(const uint8_t *)chunk, size});
    return 0;
}

void cvet_put_json(cvet_output *out, json_t *value)
{
    size_t flags = JSON_COMPACT | JSON_ENCODE_ANY | JSON_ENSURE_ASCII;
    if (!value || json_dump_callback(value, put_chunk, out, flags) != 0)
        cvet_output_fail(out, ENOMEM);
    json_decref(value);
}

json_t *cvet_json_text(cvet_arena *arena, cvet_bytes text)
{
    if (!text.data)
        return json_null();
    cvet_arena_mark mark = cvet_mark(arena);
    json_t *string = json_string(cvet_to_utf8(arena, text));
    cvet_rewind(arena, mark);
    return string;
}

static bool set_if_known(json_t *object, const char *key, int64_t number)
{
    return number < 0 || json_object_set_new_nocheck(object, key, json_integer(number)) == 0;
}

json_t *cvet_json_finding(const cvet_finding *finding)
{
    const cvet_rule_info *rule = cvet_describe_rule(finding->rule);
    const cvet_explanation *explanation = finding->explanation;
    /* clang-format off */
    json_t *object = json_pack("{ss ss ss* ss* ss ss* ss* ss* ss*}",
        "severity", cvet_severity_name(finding->severity),
        "rule", rule->id,
        "error", cvet_jvm_error_name(finding->error),
        "jvms", rule->jvms,
        "message", finding->message,
        "expected", explanation ? explanation->expected : NULL,
        "found", explanation ? explanation->found : NULL,
        "path", finding->path,
        "method", finding->method);
    /* clang-format on */
    if (set_if_known(object, "pc", finding->pc) && set_if_known(object, "line", finding->line)
        && set_if_known(object, "offset", finding->offset))
        return object;
    json_decref(object);
    return NULL;
}

static void put_bytes(cvet_reporter *reporter, const char *lead, cvet_bytes text)
{
    cvet_output *out = reporter->out;
    cvet_put(out, lead);
    if (!text.data || cvet_needs_escapes(text)) {
        cvet_put_json(out, cvet_json_text(reporter->arena, text));
        return;
    }
    cvet_put(out, "\"");
    cvet_put_raw(out, text);
    cvet_put(out, "\"");
}

static void put_string(cvet_reporter *reporter, const char *lead, const char *text)
{
    put_bytes(reporter, lead, text ? cvet_bytes_of(text) : (cvet_bytes){0});
}

static void add_record(cvet_reporter *reporter, const cvet_record *record)
{
    static const char *const types[] = {
        [CVET_RECORD_CLASS] = "{\"type\":\"class\",\"source\":",
        [CVET_RECORD_ARCHIVE] = "{\"type\":\"archive\",\"source\":",
        [CVET_RECORD_FAILURE] = "{\"type\":\"failure\",\"source\":",
    };
    cvet_output *out = reporter->out;
    put_string(reporter, types[record->kind], record->source);
    if (record->kind == CVET_RECORD_FAILURE) {
        put_string(reporter, ",\"message\":", record->failure);
        cvet_put(out, "}\n");
        return;
    }
    if (record->kind == CVET_RECORD_CLASS) {
        put_bytes(reporter, ",\"entry\":", record->entry);
        put_string(reporter, ",\"class\":", record->class_name);
    }
    put_string(reporter, ",\"status\":", cvet_status_name(record->status));
    if (record->kind == CVET_RECORD_CLASS) {
        cvet_put(out, ",\"missing\":[");
        for (size_t i = 0; i < record->missing.count; i++)
            put_string(reporter, i > 0 ? "," : "", record->missing.items[i]);
        cvet_put(out, "]");
    }
    cvet_put(out, ",\"findings\":[");
    for (const cvet_finding *finding = record->findings; finding; finding = finding->next) {
        cvet_put_json(out, cvet_json_finding(finding));
        cvet_put(out, finding->next ? "," : "");
    }
    cvet_put(out, "]}\n");
}

static void end_report(cvet_reporter *reporter)
{
    const cvet_tally *tally = &reporter->tally;
    /* clang-format off */
    cvet_put_json(reporter->out, json_pack("{ss sI sI sI sI sI sI sI sI si}",
        "type", "summary",
        "valid", (json_int_t)tally->classes[CVET_OK],
        "invalid", (json_int_t)tally->classes[CVET_INVALID],
        "incomplete", (json_int_t)tally->classes[CVET_INCOMPLETE],
        "refused", (json_int_t)tally->classes[CVET_REFUSED],
        "warnings", (json_int_t)tally->warnings,
        "invalid_archives", (json_int_t)tally->archives[CVET_INVALID],
        "refused_archives", (json_int_t)tally->archives[CVET_REFUSED],
        "failures", (json_int_t)tally->failures,
        "exit_status", (int)cvet_reporter_exit(reporter)));
    /* clang-format on */
    cvet_put(reporter->out, "\n");
}

const cvet_reporter_kind cvet_json_reporter = {.add = add_record, .end = end_report};
