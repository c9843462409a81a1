/* Replays files of classes with known verdicts, as corpus/regression/README.md describes them,
 * through classvet or, with --oracle, through a real JVM. */
#include "parser/spelling.h"
#include "tests/support/oracle.h"
#include "tests/support/outcome.h"

#include <err.h>
#include <jansson.h>
#include <resolv.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    RELEASE = 25
};

typedef struct {
    const char *label, *verdict, *rule; /* `rule` may be NULL */
    CVET_VECTOR(cvet_input) classes;    /* the first is judged */
} known_case;

typedef struct {
    cvet_arena *arena;
    cvet_oracle *oracle; /* or NULL for classvet */
    size_t count, failures;
} replay;

static bool add_class(cvet_arena *arena, known_case *to, const char *name, const char *base64)
{
    uint8_t *bytes = base64 ? CVET_NEW(arena, uint8_t, strlen(base64) + 1) : NULL;
    int size = bytes ? b64_pton(base64, bytes, strlen(base64) + 1) : -1;
    cvet_input input = {cvet_format(arena, "%s.class", name), {bytes, (size_t)size}};
    return size >= 0 && CVET_APPEND(arena, &to->classes, input);
}

/* The case borrows from `json`. */
static bool read_case(cvet_arena *arena, json_t *json, known_case *out)
{
    const char *subject;
    json_t *class_path = NULL;
    if (json_unpack(json, "{s:s, s:s, s?s, s:s, s?o}", "label", &out->label, "verdict",
                    &out->verdict, "rule", &out->rule, "class", &subject, "class_path", &class_path)
        != 0)
        return false;
    bool is_whole = add_class(arena, out, "subject", subject);
    for (void *at = json_object_iter(class_path); at; at = json_object_iter_next(class_path, at))
        is_whole &= add_class(arena, out, json_object_iter_key(at),
                              json_string_value(json_object_iter_value(at)));
    return is_whole;
}

static bool agrees(const known_case *known, const cvet_outcome *outcome)
{
    const cvet_finding *error = cvet_first_error(outcome);
    if (known->rule && (!error || strcmp(cvet_describe_rule(error->rule)->id, known->rule) != 0))
        return false;
    if (strcmp(known->verdict, CVET_ORACLE_VALID) == 0)
        return outcome->status == CVET_OK;
    /* A JVM stops at a missing class, but classvet goes on and may find a fault. */
    if (strcmp(known->verdict, "NoClassDefFoundError") == 0)
        return outcome->status != CVET_OK && outcome->status <= CVET_INVALID;
    const char *thrown = error ? cvet_jvm_error_name(error->error) : NULL;
    return outcome->status == CVET_INVALID && thrown && strcmp(thrown, known->verdict) == 0;
}

/* Both give NULL on agreement, and otherwise what was said instead. */

static const char *ask_classvet(const replay *r, const known_case *known)
{
    cvet_scan_options options = {.inputs = known->classes.items,
                                 .input_count = known->classes.count,
                                 .release = RELEASE,
                                 .jobs = 1};
    cvet_outcome outcome = cvet_scan_first_class(r->arena, &options);
    return agrees(known, &outcome) ? NULL : outcome.description;
}

static const char *ask_jvm(const replay *r, const known_case *known)
{
    cvet_oracle_companion *all = CVET_NEW(r->arena, cvet_oracle_companion, known->classes.count);
    for (size_t i = 0; all && i < known->classes.count; i++)
        all[i] = (cvet_oracle_companion){known->classes.items[i].content, NULL};
    if (!all)
        errx(2, "out of memory");
    cvet_oracle_case question = {.subject = known->classes.items[0].content,
                                 .companions = all + 1,
                                 .companion_count = known->classes.count - 1};
    cvet_oracle_answer answer;
    if (!cvet_oracle_judge(r->oracle, &question, 1, &answer))
        errx(2, "the oracle failed");
    if (strcmp(answer.verdict, known->verdict) == 0)
        return NULL;
    return cvet_format(r->arena, "%s %s", answer.verdict, answer.message);
}

static void replay_file(replay *r, const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        err(2, "%s", path);
    char *line = NULL;
    size_t capacity = 0;
    for (size_t number = 1; getline(&line, &capacity, file) >= 0; number++) {
        json_t *json = json_loads(line, 0, NULL);
        known_case known = {0};
        if (!read_case(r->arena, json, &known))
            errx(2, "%s:%zu: not a case", path, number);
        const char *instead = r->oracle ? ask_jvm(r, &known) : ask_classvet(r, &known);
        if (instead)
            printf("%s:%zu: %s\n  expected %s %s\n  got      %s\n", path, number, known.label,
                   known.verdict, known.rule ? known.rule : "", instead);
        r->failures += instead != NULL;
        r->count++;
        json_decref(json);
        cvet_arena_reset(r->arena);
    }
    free(line);
    if (ferror(file) || fclose(file) != 0)
        err(2, "%s", path);
}

int main(int argc, char **argv)
{
    bool asks_jvm = argc > 1 && strcmp(argv[1], "--oracle") == 0;
    replay r = {0};
    if (asks_jvm)
        r.oracle = cvet_oracle_start(&(cvet_oracle_options){.jdk = cvet_jdk25_or_skip()});
    r.arena = cvet_arena_create(NULL);
    if (!r.arena || (asks_jvm && !r.oracle))
        errx(2, "cannot start");
    for (int i = 1 + asks_jvm; i < argc; i++)
        replay_file(&r, argv[i]);
    cvet_oracle_stop(r.oracle);
    cvet_arena_destroy(r.arena);
    if (r.count == 0)
        errx(2, "no cases\nusage: replay [--oracle] FILE.jsonl...");
    printf("%zu cases, %zu failures\n", r.count, r.failures);
    return r.failures > 0;
}
