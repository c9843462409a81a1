#include "cli/store.h"

#include "cli/formats/json.h"
#include "cli/inputs.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

enum {
    BLOCK_SIZE = 1 << 16
};

bool cvet_describe_store(cvet_invocation *invocation, cvet_store *store)
{
    const cvet_options *given = &invocation->options;
    *store = (cvet_store){given->store, given->mirror, given->max_size, .arena = invocation->arena};
    if (!cvet_prepare_scan(invocation, (cvet_strings){0}, NULL, &store->judging))
        return false;
    if (!given->store)
        cvet_usage_error(invocation, "name the store's directory with --store DIR");
    else if (store->judging.host.order == CVET_ORDER_BOTH)
        cvet_usage_error(invocation, "a store judges jars in one --order");
    else
        return true;
    return false;
}

void cvet_put_jar_record(cvet_output *out, const char *job, const char *key)
{
    cvet_put_json(out, json_pack("{ss ss ss}", "type", "jar", "job", job, "key", key));
    cvet_put(out, "\n");
}

cvet_status cvet_put_jars(cvet_store *store, const char *job, cvet_output *out,
                          void (*put)(cvet_output *, const char *job, const char *key))
{
    cvet_strings jobs = {&job, 1};
    cvet_status worst = job ? CVET_OK : cvet_store_jobs(store, &jobs);
    for (size_t i = 0; i < jobs.count; i++) {
        cvet_store reader = *store;
        cvet_strings keys;
        cvet_status status = cvet_store_keys(&reader, jobs.items[i], &keys);
        if (status != CVET_OK) {
            worst = status;
            store->failure = reader.failure;
        }
        for (size_t k = 0; k < keys.count; k++)
            put(out, jobs.items[i], keys.items[k]);
    }
    return worst;
}

static bool wants_json(const cvet_invocation *invocation)
{
    return strcmp(invocation->options.format, "json") == 0;
}

static cvet_exit conclude(cvet_invocation *invocation, const cvet_store *store, cvet_status status)
{
    if (status != CVET_OK)
        cvet_fail(invocation, "%s", store->failure);
    return cvet_exit_for(status);
}

typedef struct {
    cvet_invocation *invocation;
    cvet_reporter reporter;
} addition;

static void on_record(void *context, const cvet_record *record)
{
    addition *run = context;
    if (record->kind == CVET_RECORD_FAILURE)
        cvet_fail_for_record(run->invocation, record);
    cvet_reporter_add(&run->reporter, record);
}

static cvet_status upload_file(addition *run, cvet_upload *upload, const char *path)
{
    uint8_t block[BLOCK_SIZE];
    FILE *file = strcmp(path, "-") == 0 ? run->invocation->in : fopen(path, "rb");
    cvet_status status = file ? cvet_upload_next(upload, path) : CVET_OK;
    while (file && status == CVET_OK && !feof(file) && !ferror(file)) {
        size_t size = fread(block, 1, sizeof block, file);
        status = cvet_upload_write(upload, (cvet_bytes){block, ferror(file) ? 0 : size});
    }
    if (!file || ferror(file)) {
        status = CVET_UNREADABLE;
        on_record(run,
                  &(cvet_record){CVET_RECORD_FAILURE, status, path, .failure = strerror(errno)});
    }
    if (file && file != run->invocation->in)
        (void)fclose(file);
    return status;
}

/* As text, standard output has only the keys, so that a script can capture them. */
static cvet_exit add(cvet_invocation *invocation, cvet_store *store, cvet_strings paths)
{
    bool is_json = wants_json(invocation);
    addition run = {invocation,
                    {is_json ? &cvet_json_reporter : &cvet_text_reporter,
                     is_json ? invocation->out : invocation->err, invocation->arena,
                     invocation->options.verbose, .allow_missing = true}};
    const char *job = invocation->options.job;
    cvet_upload *upload;
    cvet_strings keys = {0};
    cvet_status status = cvet_upload_begin(store, &upload);
    for (size_t i = 0; status == CVET_OK && i < paths.count; i++)
        status = upload_file(&run, upload, paths.items[i]);
    if (status == CVET_OK)
        status =
            cvet_upload_admit(upload, job, &(cvet_scan_observer){&run, .record = on_record}, &keys);
    cvet_upload_end(upload);

    if (store->failure)
        on_record(&run, &(cvet_record){CVET_RECORD_FAILURE, status, .failure = store->failure});
    for (size_t i = 0; i < keys.count; i++) {
        if (is_json)
            cvet_put_jar_record(invocation->out, job, keys.items[i]);
        else
            cvet_print_line(invocation->out, "%s", keys.items[i]);
    }
    if (is_json || (!store->failure && (status != CVET_OK || run.reporter.tally.warnings > 0)))
        cvet_reporter_end(&run.reporter);
    if (keys.count == 0 && !store->failure)
        cvet_fail(invocation, "nothing was added to job %s", job);
    return keys.count > 0 ? CVET_EXIT_OK : cvet_exit_for(status);
}

static cvet_exit get(cvet_invocation *invocation, cvet_store *store, cvet_strings keys)
{
    if (invocation->out->is_terminal)
        return cvet_usage_error(invocation, "a jar is not text; redirect it, as in: > app.jar");
    int descriptor;
    cvet_status status = cvet_store_get(store, invocation->options.job, keys.items[0], &descriptor);
    if (status != CVET_OK)
        return conclude(invocation, store, status);
    uint8_t block[BLOCK_SIZE];
    ssize_t count;
    while ((count = read(descriptor, block, sizeof block)) > 0 && !invocation->out->error)
        cvet_put_raw(invocation->out, (cvet_bytes){block, (size_t)count});
    int error = errno;
    close(descriptor);
    return count < 0 ? cvet_fail(invocation, "cannot read %s: %s", keys.items[0], strerror(error))
                     : CVET_EXIT_OK;
}

static void put_key(cvet_output *out, const char *job, const char *key)
{
    (void)job;
    cvet_print_line(out, "%s", key);
}

static void put_key_and_job(cvet_output *out, const char *job, const char *key)
{
    cvet_print_line(out, "%s  %s", key, job);
}

static cvet_exit list(cvet_invocation *invocation, cvet_store *store, cvet_strings none)
{
    (void)none;
    const char *job = invocation->options.job;
    return conclude(invocation, store,
                    cvet_put_jars(store, job, invocation->out,
                                  wants_json(invocation) ? cvet_put_jar_record
                                  : job                  ? put_key
                                                         : put_key_and_job));
}

static cvet_exit release(cvet_invocation *invocation, cvet_store *store, cvet_strings none)
{
    (void)none;
    return conclude(invocation, store, cvet_store_release(store, invocation->options.job));
}

static cvet_exit collect(cvet_invocation *invocation, cvet_store *store, cvet_strings none)
{
    (void)none;
    cvet_collection done;
    cvet_status status = cvet_store_collect(store, &done);
    if (status == CVET_OK && wants_json(invocation))
        cvet_print_line(invocation->out, "{\"type\":\"summary\",\"removed\":%zu,\"kept\":%zu}",
                        done.removed, done.kept);
    else if (status == CVET_OK)
        cvet_print_line(invocation->out, "%zu jar%s removed, %zu kept", done.removed,
                        cvet_plural(done.removed, "s"), done.kept);
    return conclude(invocation, store, status);
}

static const struct {
    const char *name, *operands;
    size_t most_operands;
    bool needs_job;
    cvet_exit (*run)(cvet_invocation *invocation, cvet_store *store, cvet_strings operands);
} actions[] = {
    {"add", "JAR...", SIZE_MAX, true, add},    {"get", "one KEY", 1, true, get},
    {"list", "only options", 0, false, list},  {"release", "only options", 0, true, release},
    {"gc", "only options", 0, false, collect},
};

static cvet_exit run_action(cvet_invocation *invocation)
{
    const char *name = invocation->operands.items[0];
    cvet_strings rest = {invocation->operands.items + 1, invocation->operands.count - 1};
    for (size_t i = 0; i < CVET_COUNT_OF(actions); i++) {
        if (strcmp(name, actions[i].name) != 0)
            continue;
        if (rest.count > actions[i].most_operands || (rest.count == 0 && actions[i].most_operands))
            return cvet_usage_error(invocation, "store %s takes %s", name, actions[i].operands);
        const char *job = invocation->options.job;
        if (job ? !cvet_is_job_id(job) : actions[i].needs_job)
            return cvet_usage_error(invocation, "store %s needs --job ID; " CVET_JOB_ID_RULE, name);
        cvet_store store;
        return cvet_describe_store(invocation, &store) ? actions[i].run(invocation, &store, rest)
                                                       : CVET_EXIT_FAILURE;
    }
    return cvet_usage_error(invocation, "store can add, get, list, release or gc, but not '%s'",
                            name);
}

const cvet_command cvet_store_command = {
    .name = "store",
    .operands = "add JAR... | get KEY | list | release | gc",
    .summary = "Verified jars, kept per job",
    .description =
        "add gives a job some jars, all or none, and prints their keys. It admits them only if "
        "nothing is invalid or refused in them, or in the job's other jars once they have joined. "
        "Missing classes are reported, but are no obstacle.\n"
        "get checks a jar's hash and writes its bytes. list prints the keys of one job, or of all. "
        "release forgets a job. gc removes the jars that no job holds, then checks and mends the "
        "rest.\n"
        "The exit status is 0 on success; 1 if a jar is not admitted, or the job does not hold the "
        "key; and 2 for wrong usage or another failure.",
    .examples = "classvet store add --store jars --job 42 app.jar\n"
                "classvet store get --store jars --job 42 $KEY > app.jar\n"
                "classvet store gc --store jars --mirror /mnt/nfs/jars\n",
    .fewest_operands = 1,
    .most_operands = SIZE_MAX,
    .options = (const cvet_option[]){CVET_OPTION_job, CVET_STORE_OPTIONS, CVET_OPTION_format,
                                     CVET_OPTION_verbose, CVET_OPTIONS_END},
    .formats = (const char *const[]){"text", "json", NULL},
    .run = run_action,
};
