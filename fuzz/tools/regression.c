/* Prints a line for corpus/regression: a class, shrunk while HotSpot and classvet each say what
 * they said of it at first, with HotSpot's verdict. */
#include "classvet/forge.h"
#include "fuzz/harness.h"
#include "fuzz/tools/inputs.h"
#include "parser/spelling.h"
#include "tests/support/files.h"
#include "tests/support/oracle.h"
#include "tests/support/outcome.h"

#include <err.h>
#include <jansson.h>

enum {
    MOST_CLASSES = 16
};

typedef struct {
    char hotspot[64];
    cvet_status status;
    const char *error, *rule; /* static; empty unless classvet finds an error */
} verdicts;

typedef struct {
    cvet_oracle *oracle;
    cvet_input classes[MOST_CLASSES];
    cvet_oracle_companion companions[MOST_CLASSES];
    size_t count;
    verdicts first;
} trial;

static verdicts judge(trial *t, cvet_bytes subject)
{
    t->classes[0].content = subject.size ? subject : CVET_LITERAL("");
    cvet_oracle_case question = {
        .subject = subject, .companions = t->companions + 1, .companion_count = t->count - 1};
    cvet_oracle_answer answer;
    if (!cvet_oracle_judge(t->oracle, &question, 1, &answer))
        errx(2, "the oracle failed");
    cvet_scan_options options = {t->classes, t->count, .release = CVET_DEFAULT_RELEASE, .jobs = 1};
    cvet_outcome outcome = cvet_scan_first_class(cvet_reused_arena(1), &options);
    const cvet_finding *fault = cvet_first_error(&outcome);
    verdicts said = {.status = outcome.status,
                     .error = fault && fault->error ? cvet_jvm_error_name(fault->error) : "",
                     .rule = fault ? cvet_describe_rule(fault->rule)->id : ""};
    (void)snprintf(said.hotspot, sizeof said.hotspot, "%s", answer.verdict);
    return said;
}

static bool is_judged_the_same(void *context, cvet_bytes candidate)
{
    trial *t = context;
    verdicts said = judge(t, candidate);
    return strcmp(said.hotspot, t->first.hotspot) == 0 && said.status == t->first.status
           && strcmp(said.rule, t->first.rule) == 0;
}

static json_t *class_path_of(cvet_arena *arena, const trial *t)
{
    json_t *class_path = t->count > 1 ? json_object() : NULL;
    for (size_t i = 1; i < t->count; i++) {
        cvet_parse_result decoded;
        if (cvet_decode(arena, t->classes[i].content, &decoded) == CVET_NO_MEMORY)
            errx(2, "out of memory");
        cvet_bytes name = cvet_class_name_at(decoded.view, decoded.view->this_class);
        json_object_set_new(class_path, cvet_to_utf8(arena, name),
                            json_string(cvet_to_base64(arena, t->classes[i].content)));
    }
    return class_path;
}

int main(int argc, char **argv)
{
    if (argc < 3 || argc - 2 > MOST_CLASSES)
        errx(2, "usage: fuzz_regression LABEL CLASS [up to %d other classes]", MOST_CLASSES - 1);
    cvet_arena *arena = cvet_reused_arena(0);
    trial t = {.count = (size_t)argc - 2};
    for (size_t i = 0; i < t.count; i++) {
        t.classes[i] = (cvet_input){"Input.class", cvet_read_file_or_exit(arena, argv[i + 2])};
        t.companions[i].bytes = t.classes[i].content;
    }
    if (!(t.oracle = cvet_oracle_start(&(cvet_oracle_options){.jdk = cvet_jdk25_or_skip()})))
        errx(2, "the oracle failed");
    cvet_bytes subject = t.classes[0].content;
    t.first = judge(&t, subject);
    /* A class that both accept would shrink to nothing of interest. */
    bool both_accept = t.first.status == CVET_OK && strcmp(t.first.hotspot, CVET_ORACLE_VALID) == 0;
    if (!both_accept && cvet_shrink(arena, subject, is_judged_the_same, &t, &subject) != CVET_OK)
        errx(2, "cannot shrink %s", argv[2]);
    cvet_oracle_stop(t.oracle);
    warnx("%zu bytes; HotSpot: %s; classvet: %s %s", subject.size, t.first.hotspot,
          cvet_status_name(t.first.status), t.first.rule);
    json_t *line =
        json_pack("{ss ss ss* ss so*}", "label", argv[1], "verdict", t.first.hotspot, "rule",
                  strcmp(t.first.error, t.first.hotspot) == 0 ? t.first.rule : NULL, "class",
                  cvet_to_base64(arena, subject), "class_path", class_path_of(arena, &t));
    bool failed = !line || json_dumpf(line, stdout, JSON_COMPACT) != 0 || puts("") < 0;
    json_decref(line);
    return failed ? 2 : 0;
}
