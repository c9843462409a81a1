/* SARIF 2.1.0: one run, whose results are written as they arrive. */
#include "cli/formats/link.h"
#include "parser/spelling.h"

#include <ctype.h>

/* SARIF needs a rule for a verdict that breaks none. It follows those of the table. */
static const cvet_rule_info incomplete_rule = {
    .id = "incomplete",
    .severity = CVET_SEVERITY_WARNING,
    .summary = "No fault was found, but the verdict needs a class that is missing.",
    .usual_cause = "A dependency that is optional, or that was not named with --class-path.",
};

typedef struct {
    bool has_results;
    CVET_VECTOR(const char *) failures;
} sarif_report;

static void put_rule(cvet_output *out, const cvet_rule_info *rule)
{
    /* clang-format off */
    cvet_put_json(out, json_pack("{ss s{ss} s{ss++} s{ss+} s{ss} s{ss* ss*}}",
        "id", rule->id,
        "shortDescription", "text", rule->summary,
        "fullDescription", "text", rule->summary, " Usual cause: ", rule->usual_cause,
        "help", "text", "Usual cause: ", rule->usual_cause,
        "defaultConfiguration", "level", cvet_severity_name(rule->severity),
        "properties", "error", cvet_jvm_error_name(rule->error), "jvms", rule->jvms));
    /* clang-format on */
}

static void begin_report(cvet_reporter *reporter)
{
    cvet_output *out = reporter->out;
    cvet_put(out,
             "{\"$schema\":\"https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/"
             "schemas/sarif-schema-2.1.0.json\",\"version\":\"2.1.0\",\"runs\":[{\"tool\":{"
             "\"driver\":{\"name\":\"classvet\",\"version\":\"" CVET_VERSION "\",\"rules\":[\n");
    for (cvet_rule rule = 0; rule < CVET_RULE_COUNT; rule++) {
        put_rule(out, cvet_describe_rule(rule));
        cvet_put(out, ",\n");
    }
    put_rule(out, &incomplete_rule);
    cvet_put(out, "]}},\"results\":[");
}

static char *percent_encode(char *end, cvet_bytes path, bool *is_in_archive)
{
    for (size_t i = 0; i < path.size; i++) {
        uint8_t byte = path.data[i];
        uint8_t previous = i > 0 ? path.data[i - 1] : 0;
        /* An entry named "../x" must not lead a viewer out of its archive. */
        bool is_separator = byte == '/' && !(*is_in_archive && previous == '.');
        *is_in_archive |= byte == '/' && previous == '!';
        if (is_separator || isalnum(byte) || (byte && strchr("-._~!$", byte))) {
            *end++ = (char)byte;
        } else {
            *end++ = '%';
            *end++ = "0123456789ABCDEF"[byte >> 4];
            *end++ = "0123456789ABCDEF"[byte & 0xf];
        }
    }
    *end = '\0';
    return end;
}

static const char *uri_of(cvet_arena *arena, const cvet_record *record)
{
    cvet_bytes source = cvet_bytes_of(record->source ? record->source : "");
    char *uri = cvet_allocate(arena, sizeof "file://!/" + source.size + record->entry.size, 3);
    if (!uri)
        return "";
    bool is_in_archive = false;
    char *end =
        percent_encode(stpcpy(uri, source.data[0] == '/' ? "file://" : ""), source, &is_in_archive);
    is_in_archive = true;
    if (record->entry.data)
        percent_encode(stpcpy(end, "!/"), record->entry, &is_in_archive);
    return uri;
}

/* A message is a format string, in which braces are placeholders and brackets make links. */
static json_t *message_of(cvet_arena *arena, const char *text)
{
    char *escaped = cvet_allocate(arena, strlen(text) + 1, 2);
    if (!escaped)
        return NULL;
    char *end = escaped;
    for (const char *at = text; *at; at++) {
        if (*at == '{' || *at == '}')
            *end++ = *at;
        else if (*at == ']' && at[1] == '(')
            *end++ = '\\';
        *end++ = *at;
    }
    *end = '\0';
    return json_pack("{ss}", "text", escaped);
}

static json_t *location_of(cvet_arena *arena, const cvet_record *record, const char *method,
                           int64_t offset)
{
    json_t *region = offset < 0 ? NULL : json_pack("{sI}", "byteOffset", (json_int_t)offset);
    json_t *logical = NULL;
    if (record->class_name)
        logical =
            json_pack("[{ss++ ss}]", "fullyQualifiedName", record->class_name, method ? "." : "",
                      method ? method : "", "kind", method ? "function" : "type");
    return json_pack("{s{s{ss} so*} so*}", "physicalLocation", "artifactLocation", "uri",
                     uri_of(arena, record), "region", region, "logicalLocations", logical);
}

/* Takes the references to `location` and `properties`. */
static void put_result(cvet_reporter *reporter, cvet_rule rule, cvet_severity severity,
                       const char *message, json_t *location, json_t *properties)
{
    sarif_report *report = reporter->state;
    cvet_put(reporter->out, report->has_results ? ",\n" : "\n");
    report->has_results = true;
    /* clang-format off */
    cvet_put_json(reporter->out, json_pack("{ss si ss so s[o] so*}",
        "ruleId", rule < CVET_RULE_COUNT ? cvet_describe_rule(rule)->id : incomplete_rule.id,
        "ruleIndex", (int)rule,
        "level", cvet_severity_name(severity),
        "message", message_of(reporter->arena, message),
        "locations", location,
        "properties", properties));
    /* clang-format on */
}

static void put_finding(cvet_reporter *reporter, const cvet_record *record,
                        const cvet_finding *finding)
{
    static const char *const said_elsewhere[] = {"severity", "rule", "message", "offset"};
    json_t *properties = cvet_json_finding(finding);
    for (size_t i = 0; i < CVET_COUNT_OF(said_elsewhere); i++)
        json_object_del(properties, said_elsewhere[i]);
    put_result(reporter, finding->rule, finding->severity, finding->message,
               location_of(reporter->arena, record, finding->method, finding->offset), properties);
}

static void put_incomplete(cvet_reporter *reporter, const cvet_record *record)
{
    cvet_strings names = record->missing;
    json_t *missing = json_array();
    for (size_t i = 0; i < names.count; i++)
        json_array_append_new(missing, json_string(names.items[i]));
    const char *others =
        names.count > 1 ? cvet_format(reporter->arena, " and %zu more", names.count - 1) : "";
    const char *message = cvet_format(reporter->arena, "the verdict needs the missing class %s%s",
                                      names.count > 0 ? names.items[0] : "", others);
    put_result(reporter, CVET_RULE_COUNT,
               reporter->allow_missing ? CVET_SEVERITY_NOTE : incomplete_rule.severity, message,
               location_of(reporter->arena, record, NULL, -1),
               json_pack("{so}", "missing", missing));
}

void cvet_put_link_result(cvet_reporter *reporter, const cvet_link_finding *finding)
{
    static const char *const said_elsewhere[] = {"type", "severity", "rule", "message"};
    cvet_arena_mark mark = cvet_mark(reporter->arena);
    const cvet_link_frame *frame = finding->path_length > 0 ? finding->path : NULL;
    cvet_record place = {.source = frame ? frame->source : finding->symbol,
                         .class_name = frame ? frame->class_name : NULL};
    json_t *properties = cvet_json_link_finding(finding, false);
    for (size_t i = 0; i < CVET_COUNT_OF(said_elsewhere); i++)
        json_object_del(properties, said_elsewhere[i]);
    put_result(reporter, finding->rule, finding->severity, finding->message,
               location_of(reporter->arena, &place, frame ? frame->method : NULL, -1), properties);
    cvet_rewind(reporter->arena, mark);
}

static void add_record(cvet_reporter *reporter, const cvet_record *record)
{
    sarif_report *report = reporter->state;
    cvet_arena *arena = reporter->arena;
    if (record->kind == CVET_RECORD_FAILURE) {
        const char *text = cvet_format(arena, "%s%s%s", record->source ? record->source : "",
                                       record->source ? ": " : "", record->failure);
        (void)CVET_APPEND(arena, &report->failures, cvet_to_utf8(arena, cvet_bytes_of(text)));
        return;
    }
    cvet_arena_mark mark = cvet_mark(arena);
    for (const cvet_finding *finding = record->findings; finding; finding = finding->next)
        put_finding(reporter, record, finding);
    if (record->status == CVET_INCOMPLETE)
        put_incomplete(reporter, record);
    cvet_rewind(arena, mark);
}

static void end_report(cvet_reporter *reporter)
{
    const sarif_report *report = reporter->state;
    json_t *notifications = json_array();
    for (size_t i = 0; i < report->failures.count; i++)
        json_array_append_new(notifications,
                              json_pack("{ss so}", "level", "error", "message",
                                        message_of(reporter->arena, report->failures.items[i])));
    cvet_put(reporter->out, "],\n\"invocations\":");
    /* clang-format off */
    cvet_put_json(reporter->out, json_pack("[{sb si so}]",
        "executionSuccessful", reporter->tally.failures == 0,
        "exitCode", (int)cvet_reporter_exit(reporter),
        "toolExecutionNotifications", notifications));
    /* clang-format on */
    cvet_put(reporter->out, "}]}\n");
}

const cvet_reporter_kind cvet_sarif_reporter = {
    .state_size = sizeof(sarif_report),
    .begin = begin_report,
    .add = add_record,
    .end = end_report,
};
