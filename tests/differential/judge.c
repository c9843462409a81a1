/* Asking both judges about many trials at once. */
#include "forge/model.h"
#include "tests/differential/trial.h"
#include "tests/support/zip_builder.h"

#include <err.h>
#include <stdlib.h>

void cvet_exit_if_exhausted(const cvet_arena *arena)
{
    if (!arena || arena->exhausted)
        errx(2, "out of memory");
}

cvet_bytes cvet_jar_of(cvet_arena *arena, const cvet_trial *trial)
{
    cvet_zip_item items[CVET_MOST_TRIAL_FILES];
    for (size_t i = 0; i < trial->file_count; i++) {
        const char *name =
            cvet_format(arena, "%s.class", cvet_to_utf8(arena, trial->files[i].name));
        items[i] = (cvet_zip_item){cvet_bytes_of(name), trial->files[i].bytes, .is_stored = true};
    }
    return cvet_build_zip(arena, (cvet_zip_shape){0}, items, trial->file_count);
}

typedef struct {
    cvet_arena *arena;
    cvet_trial *trials;
    size_t answered;
} batch;

/* Each jar is labelled with its trial's index, and its first class is the subject. */
static void take_record(void *context, const cvet_record *record)
{
    batch *b = context;
    if (record->kind == CVET_RECORD_FAILURE)
        errx(2, "classvet failed: %s", record->failure);
    if (record->kind != CVET_RECORD_CLASS || strtoul(record->source, NULL, 10) != b->answered)
        return;
    cvet_trial *trial = &b->trials[b->answered++];
    trial->status = record->status;
    trial->error = trial->rule = trial->message = "";
    const cvet_finding *fault = record->findings;
    while (fault && fault->severity != CVET_SEVERITY_ERROR)
        fault = fault->next;
    if (fault) {
        trial->error = fault->error ? cvet_jvm_error_name(fault->error) : "";
        trial->rule = cvet_describe_rule(fault->rule)->id;
        trial->message = cvet_format(b->arena, "%s (%s, pc %d)", fault->message,
                                     fault->method ? fault->method : "no method", (int)fault->pc);
    }
    const char **missing = CVET_NEW(b->arena, const char *, record->missing.count);
    cvet_exit_if_exhausted(b->arena);
    for (size_t i = 0; i < record->missing.count; i++)
        missing[i] = cvet_format(b->arena, "%s", record->missing.items[i]);
    trial->missing = (cvet_strings){missing, record->missing.count};
}

void cvet_ask_classvet(const cvet_judges *judges, cvet_arena *arena, cvet_trial *trials,
                       size_t count)
{
    cvet_input *inputs = CVET_NEW(arena, cvet_input, count);
    for (size_t i = 0; inputs && i < count; i++)
        inputs[i] = (cvet_input){cvet_format(arena, "%zu.jar", i), cvet_jar_of(arena, &trials[i])};
    cvet_exit_if_exhausted(arena);
    batch b = {arena, trials, 0};
    cvet_scan_options options = {.inputs = inputs,
                                 .input_count = count,
                                 .each = true,
                                 .release = CVET_DEFAULT_RELEASE,
                                 .platform.jdk = judges->platform,
                                 .jobs = judges->jobs};
    cvet_scan_observer observer = {.context = &b, .record = take_record};
    if (count > 0 && (cvet_scan(&options, &observer) > CVET_INVALID || b.answered != count))
        errx(2, "classvet judged %zu of %zu classes", b.answered, count);
}

static bool involves_internals(const cvet_trial *trial)
{
    for (size_t i = 0; i < trial->missing.count; i++)
        if (strstr(trial->missing.items[i], "jdk.") || strstr(trial->missing.items[i], "sun."))
            return true;
    return strstr(trial->hotspot.message, "jdk.internal.") != NULL;
}

/* At version 50, type checking stops at the first faulty method and falls back to inference, unless
 * that method's fault is final. Which method is first depends on where the JVM's symbols lie in
 * memory. Giving it one method at a time shows whether some order would have failed. */
static bool fails_in_some_order(const cvet_judges *judges, cvet_arena *arena,
                                cvet_oracle_case whole)
{
    cvet_model model;
    if (cvet_read_model(&model, arena, whole.subject) != CVET_OK || model.major_version != 50)
        return false;
    cvet_model_members methods = model.methods;
    for (size_t i = 0; methods.count > 1 && i < methods.count; i++) {
        cvet_oracle_answer answer;
        model.methods = (cvet_model_members){&methods.items[i], 1, 1};
        if (cvet_write_model(&model, &whole.subject) == CVET_OK
            && cvet_oracle_judge(judges->oracle, &whole, 1, &answer)
            && strcmp(answer.verdict, CVET_ORACLE_VALID) != 0)
            return true;
    }
    return false;
}

void cvet_ask_both(const cvet_judges *judges, cvet_arena *arena, cvet_trial *trials, size_t count)
{
    cvet_oracle_case *cases = CVET_NEW(arena, cvet_oracle_case, count);
    cvet_oracle_answer *answers = CVET_NEW(arena, cvet_oracle_answer, count);
    for (size_t i = 0; i < count; i++) {
        const cvet_class_file *files = trials[i].files;
        size_t companion_count = trials[i].file_count - 1;
        cvet_oracle_companion *companions = CVET_NEW(arena, cvet_oracle_companion, companion_count);
        cvet_exit_if_exhausted(arena);
        for (size_t k = 0; k < companion_count; k++)
            companions[k] =
                (cvet_oracle_companion){files[k + 1].bytes, cvet_to_utf8(arena, files[k + 1].name)};
        cases[i] =
            (cvet_oracle_case){files[0].bytes, companions, companion_count,
                               .is_module = cvet_equal(files[0].name, CVET_LITERAL("module-info"))};
    }
    if (!cvet_oracle_judge(judges->oracle, cases, count, answers))
        errx(2, "the JVM could not be restarted");
    for (size_t i = 0; i < count; i++) {
        trials[i].hotspot = answers[i];
        trials[i].depends_on_method_order = false;
    }
    cvet_ask_classvet(judges, arena, trials, count);
    /* The built-in platform leaves out the JDK's internals, which the JVM can load. */
    cvet_judges with_jdk = {.jobs = 1, .platform = cvet_jdk25_or_skip()};
    for (size_t i = 0; i < count; i++) {
        if (cvet_outcome_of(&trials[i]) > CVET_HOTSPOT_DIED && involves_internals(&trials[i]))
            cvet_ask_classvet(&with_jdk, arena, &trials[i], 1);
        if (cvet_outcome_of(&trials[i]) == CVET_WRONGLY_REJECTED)
            trials[i].depends_on_method_order = fails_in_some_order(judges, arena, cases[i]);
    }
}
