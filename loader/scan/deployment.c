#include "loader/layout/text.h"
#include "loader/parallel.h"
#include "loader/platform_loader.h"
#include "loader/scan/loader_tree.h"

enum {
    FEWEST_ENTRIES_PER_READ = 32,
    MOST_ENTRIES_PER_READ = 512,
    /* Batches shrink to this share of what each thread has left, so that all end together. */
    SHARES_PER_THREAD = 16,
};

typedef struct cvet_deployment_thread {
    cvet_worker worker;
    char apart[CVET_CACHE_LINE]; /* keeps each thread to its own cache lines */
} deployment_thread;

void cvet_emit_record(cvet_deployment *d, const cvet_record *record)
{
    d->status = cvet_worse(d->status, record->status);
    if (d->observer->record)
        d->observer->record(d->observer->context, record);
}

void cvet_emit_failure(cvet_deployment *d, cvet_status status, const char *failure)
{
    cvet_emit_record(
        d, &(cvet_record){.kind = CVET_RECORD_FAILURE, .status = status, .failure = failure});
}

void cvet_report_notes(cvet_deployment *d, size_t position)
{
    const cvet_layout *layout = d->layout;
    while (d->notes_reported < layout->note_count
           && layout->notes[d->notes_reported].position <= position)
        cvet_emit_record(d, &layout->notes[d->notes_reported++].record);
}

static bool succeeds(cvet_deployment *d, cvet_status status, const char *failure)
{
    if (status == CVET_NO_MEMORY)
        d->lacks_memory = true;
    else if (status != CVET_OK)
        cvet_emit_failure(d, status, failure);
    return status == CVET_OK;
}

static bool has_memory(cvet_deployment *d, bool had_enough)
{
    return succeeds(d, had_enough ? CVET_OK : CVET_NO_MEMORY, NULL);
}

static bool open_platform(cvet_deployment *d)
{
    const cvet_scan_options *options = d->options;
    cvet_reading reading = {.report = &(cvet_report){.arena = d->arena}};
    cvet_platform *platform;
    cvet_status status = cvet_platform_open(options, &reading, &platform);
    cvet_reading_end(&reading);
    if (!succeeds(d, status, reading.failure))
        return false;
    d->settings.platform = platform;
    d->release = options->release ? options->release : cvet_platform_release(platform);
    d->settings.parsing.release = options->release || options->platform.jdk ? d->release : 0;
    return has_memory(d, (d->jdk = cvet_platform_loader_create(options->allocator)));
}

static bool open_host(cvet_deployment *d)
{
    const char *failure = NULL;
    cvet_status status = cvet_host_open(&d->host, d->options, d->jobs, d->arena, &failure);
    if (!succeeds(d, status, failure))
        return false;
    const cvet_search_path *path =
        d->host.class_path ? cvet_search_path_of(d->host.class_path) : NULL;
    for (size_t i = 0; path && i < path->notes.count; i++)
        cvet_emit_record(d, &path->notes.items[i].record);
    return true;
}

bool cvet_deployment_start(cvet_deployment *d, const cvet_scan_options *options,
                           const cvet_scan_observer *observer)
{
    static const cvet_scan_observer silent = {0};
    unsigned jobs = options->jobs ? options->jobs : cvet_available_cores();
    *d = (cvet_deployment){
        .options = options,
        .observer = observer ? observer : &silent,
        .settings = {.parsing = {.enable_preview = options->enable_preview,
                                 .limits = cvet_limits_or_default(&options->limits)},
                     .allocator = options->allocator},
        .arena = cvet_arena_create(options->allocator),
        .jobs = jobs < CVET_MOST_JOBS ? jobs : CVET_MOST_JOBS,
        .consulted_depth = CVET_OUTLINE_FORMAT,
        .progress_lock = PTHREAD_MUTEX_INITIALIZER,
    };
    d->threads = d->arena ? CVET_NEW_ZEROED(d->arena, deployment_thread, d->jobs) : NULL;
    if (!has_memory(d, d->threads) || !open_platform(d) || !open_host(d))
        return false;
    d->class_path = cvet_class_path_of(options, cvet_strings_of(d->host.user_jars),
                                       options->class_path, d->jobs);
    return has_memory(d, d->class_path);
}

static void undeploy(cvet_deployment *d)
{
    cvet_destroy_loaders(d);
    cvet_heap_destroy(d->heap);
    cvet_layout_close(d->layout);
    d->heap = NULL;
    d->layout = NULL;
    d->entries_read = d->notes_reported = 0;
}

cvet_status cvet_deployment_end(cvet_deployment *d)
{
    if (d->lacks_memory || (d->arena && d->arena->exhausted))
        cvet_emit_failure(d, CVET_NO_MEMORY, "out of memory");
    undeploy(d);
    for (unsigned i = 0; d->threads && i < d->jobs; i++)
        cvet_worker_end(&d->threads[i].worker);
    cvet_class_path_close(d->class_path);
    cvet_host_close(&d->host);
    cvet_heap_destroy(d->jdk ? d->jdk->heap : NULL);
    cvet_platform_close(d->settings.platform);
    cvet_arena_destroy(d->arena);
    pthread_mutex_destroy(&d->progress_lock);
    return d->status;
}

bool cvet_deploy(cvet_deployment *d, const cvet_input *inputs, size_t count)
{
    undeploy(d);
    d->layout =
        cvet_layout_open(d->options, inputs, count, d->class_path, d->settings.platform, d->jobs);
    if (d->layout)
        d->heap = cvet_heap_create(d->settings.allocator, d->layout->entry_count * 9 / 8);
    return has_memory(d, d->heap && cvet_build_loaders(d));
}

/* A thread's memory is set up when it gets its first task, so a small scan pays for one. */
cvet_worker *cvet_worker_of(cvet_deployment *d, unsigned thread)
{
    cvet_worker *worker = &d->threads[thread].worker;
    if (!worker->settings && !cvet_worker_start(worker, &d->settings))
        d->lacks_memory = true;
    return d->lacks_memory ? NULL : worker;
}

typedef struct {
    cvet_deployment *deployment;
    cvet_deployment_task *task;
    void *context;
} task_run;

static void run_task(void *context, unsigned thread, size_t index)
{
    const task_run *run = context;
    cvet_worker *worker = cvet_worker_of(run->deployment, thread);
    if (worker && !run->task(run->context, worker, thread, index))
        run->deployment->lacks_memory = true;
}

bool cvet_run_tasks(cvet_deployment *d, size_t count, cvet_deployment_task *task, void *context)
{
    cvet_run_in_parallel(d->jobs, count, run_task, &(task_run){d, task, context});
    return !d->lacks_memory;
}

typedef struct {
    cvet_deployment *deployment;
    cvet_outline_depth depth;
    bool is_loose_only;
    const char *file_name; /* of those in a directory, or NULL for all */
    atomic_size_t next_entry;
} first_pass;

static bool is_wanted(const first_pass *pass, const cvet_class_entry *entry)
{
    if (!pass->is_loose_only || !entry->is_loose)
        return !pass->is_loose_only;
    return !pass->file_name || !entry->container->is_directory
           || cvet_equal(cvet_last_part(cvet_bytes_of(entry->source->path)),
                         cvet_bytes_of(pass->file_name));
}

/* Gives the size of the next batch, or 0 if none is left. */
static size_t claim_batch(first_pass *pass, size_t *start)
{
    const cvet_deployment *d = pass->deployment;
    size_t size;
    *start = pass->next_entry;
    do {
        size_t left = d->layout->entry_count - *start;
        size = left / SHARES_PER_THREAD / d->jobs;
        size = size < FEWEST_ENTRIES_PER_READ ? FEWEST_ENTRIES_PER_READ : size;
        size = size < MOST_ENTRIES_PER_READ ? size : MOST_ENTRIES_PER_READ;
        size = size < left ? size : left;
    } while (!atomic_compare_exchange_weak(&pass->next_entry, start, *start + size));
    return size;
}

static bool read_batch(void *context, cvet_worker *worker, unsigned thread, size_t task)
{
    (void)thread;
    (void)task;
    first_pass *pass = context;
    cvet_deployment *d = pass->deployment;
    size_t start;
    size_t size = claim_batch(pass, &start);
    for (size_t i = start; i < start + size; i++) {
        cvet_class_entry *entry = &d->layout->entries[i];
        if (!is_wanted(pass, entry))
            continue;
        cvet_prefetch((uintptr_t)entry + 2 * sizeof *entry);
        cvet_outline *outline =
            cvet_read_outline(worker, d->heap, cvet_origin_of(entry), (cvet_bytes){0},
                              entry->is_module ? CVET_OUTLINE_MODULE : pass->depth);
        if (!outline)
            return false;
        atomic_store_explicit(&entry->outline, outline, memory_order_relaxed);
    }
    if (size > 0 && d->observer->progress && !pass->is_loose_only) {
        pthread_mutex_lock(&d->progress_lock);
        d->entries_read += size;
        d->observer->progress(d->observer->context, d->entries_read, d->layout->entry_count);
        pthread_mutex_unlock(&d->progress_lock);
    }
    return true;
}

static bool run_first_pass(first_pass pass)
{
    cvet_deployment *d = pass.deployment;
    cvet_layout *layout = d->layout;
    size_t most_batches =
        (layout->entry_count + FEWEST_ENTRIES_PER_READ - 1) / FEWEST_ENTRIES_PER_READ;
    if (!cvet_run_tasks(d, most_batches, read_batch, &pass))
        return false;
    for (size_t i = 0; i < layout->entry_count; i++) {
        cvet_class_entry *entry = &layout->entries[i];
        if (!entry->is_loose || !entry->outline)
            continue;
        const cvet_symbol *name = entry->outline->name;
        if (!cvet_layout_name_loose_class(layout, entry,
                                          name ? cvet_symbol_text(name) : (cvet_bytes){0}))
            return has_memory(d, false);
    }
    return true;
}

bool cvet_read_inputs(cvet_deployment *d, cvet_outline_depth depth)
{
    return run_first_pass((first_pass){.deployment = d, .depth = depth});
}

bool cvet_read_loose_inputs(cvet_deployment *d, cvet_bytes sought)
{
    const char *file_name =
        sought.data
            ? cvet_format(d->arena, "%s.class", cvet_to_utf8(d->arena, cvet_last_part(sought)))
            : NULL;
    return run_first_pass((first_pass){d, CVET_OUTLINE_FORMAT, true, file_name, 0});
}
