/* A scan has two passes over each application, both on every thread. The first reads each class
 * once and verifies it without a hierarchy. The second defines and links them, and reports. */
#include "loader/parallel.h"
#include "loader/platform_loader.h"
#include "loader/scan/judge.h"

#include <pthread.h>

enum {
    ENTRIES_PER_READ = 32,
    ENTRIES_PER_REPORT = 256,
    /* Large classes can have large findings, so a batch is also reported once it has this many. */
    MOST_FINDINGS_HELD = 4096,
};

typedef struct {
    cvet_worker worker;
    cvet_arena *records;
    char apart[64]; /* keeps each thread to its own cache lines */
} scan_thread;

typedef struct {
    const cvet_scan_options *options;
    const cvet_scan_observer *observer;
    cvet_settings settings;
    cvet_arena *arena;
    unsigned jobs, release;
    scan_thread *threads;
    cvet_loader *platform;
    cvet_class_path *class_path;

    cvet_layout *layout;
    cvet_application *application;
    atomic_bool lacks_memory;

    pthread_mutex_t lock; /* over the observer, and what follows */
    pthread_cond_t turn_ended;
    size_t entries_read, batches_reported, notes_reported;
    bool has_found_any;
    cvet_status status;
} scan;

static void emit(scan *s, const cvet_record *record)
{
    s->status = cvet_worse(s->status, record->status);
    s->has_found_any |= record->kind == CVET_RECORD_CLASS || record->status != CVET_OK;
    if (s->observer->record)
        s->observer->record(s->observer->context, record);
}

static void emit_failure(scan *s, cvet_status status, const char *failure)
{
    emit(s, &(cvet_record){.kind = CVET_RECORD_FAILURE, .status = status, .failure = failure});
}

static void emit_notes_before(scan *s, size_t position)
{
    const cvet_layout *layout = s->layout;
    while (s->notes_reported < layout->note_count
           && layout->notes[s->notes_reported].position <= position)
        emit(s, &layout->notes[s->notes_reported++].record);
}

/* A thread's memory is set up when it gets its first task, so a small scan pays for one. */
static scan_thread *thread_for(scan *s, unsigned number)
{
    scan_thread *thread = &s->threads[number];
    if (!s->lacks_memory && !thread->worker.settings
        && !(cvet_worker_start(&thread->worker, &s->settings)
             && (thread->records = cvet_arena_create(s->settings.allocator))))
        s->lacks_memory = true;
    return thread;
}

static size_t batch_end(const scan *s, size_t start, size_t batch_size)
{
    return s->layout->entry_count - start < batch_size ? s->layout->entry_count
                                                       : start + batch_size;
}

static void read_batch(void *context, unsigned thread_number, size_t batch)
{
    scan *s = context;
    cvet_worker *worker = &thread_for(s, thread_number)->worker;
    size_t start = batch * ENTRIES_PER_READ;
    size_t end = batch_end(s, start, ENTRIES_PER_READ);
    for (size_t i = start; i < end && !s->lacks_memory; i++)
        if (!cvet_read_entry(s->application, worker, &s->layout->entries[i]))
            s->lacks_memory = true;
    if (!s->observer->progress)
        return;
    pthread_mutex_lock(&s->lock);
    s->entries_read += end - start;
    s->observer->progress(s->observer->context, s->entries_read, s->layout->entry_count);
    pthread_mutex_unlock(&s->lock);
}

/* Waits until every earlier batch has been reported. */
static void emit_in_turn(scan *s, size_t batch, size_t start, const cvet_record *records,
                         size_t count, bool ends_batch)
{
    pthread_mutex_lock(&s->lock);
    while (s->batches_reported != batch)
        pthread_cond_wait(&s->turn_ended, &s->lock);
    for (size_t i = 0; i < count && !s->lacks_memory; i++) {
        emit_notes_before(s, start + i);
        emit(s, &records[i]);
    }
    s->batches_reported += ends_batch;
    pthread_cond_broadcast(&s->turn_ended);
    pthread_mutex_unlock(&s->lock);
}

static void report_batch(void *context, unsigned thread_number, size_t batch)
{
    scan *s = context;
    scan_thread *thread = thread_for(s, thread_number);
    cvet_judge judge = {s->application, &thread->worker, thread->records, s->options->strict,
                        s->observer};
    cvet_record records[ENTRIES_PER_REPORT];
    size_t start = batch * ENTRIES_PER_REPORT;
    size_t end = batch_end(s, start, ENTRIES_PER_REPORT);
    for (bool is_last = false; !is_last;) {
        size_t count = 0;
        size_t findings = 0;
        cvet_arena_reset(thread->records);
        for (; start + count < end && findings < MOST_FINDINGS_HELD && !s->lacks_memory; count++) {
            if (!cvet_judge_entry(&judge, &s->layout->entries[start + count], &records[count])) {
                s->lacks_memory = true;
                break;
            }
            for (const cvet_finding *f = records[count].findings; f; f = f->next)
                findings++;
        }
        is_last = start + count == end || s->lacks_memory;
        emit_in_turn(s, batch, start, records, count, is_last);
        start += count;
    }
}

static bool run_pass(scan *s, size_t batch_size, void (*task)(void *, unsigned, size_t))
{
    cvet_run_in_parallel(s->jobs, (s->layout->entry_count + batch_size - 1) / batch_size, task, s);
    return !s->lacks_memory;
}

static bool scan_application(scan *s, const cvet_input *inputs, size_t count)
{
    s->entries_read = s->batches_reported = s->notes_reported = 0;
    s->layout =
        cvet_layout_open(s->options, inputs, count, s->class_path, s->settings.platform, s->jobs);
    s->application = s->layout
                         ? cvet_application_create(&s->settings, s->layout, s->platform, s->release)
                         : NULL;
    bool had_memory = s->application && run_pass(s, ENTRIES_PER_READ, read_batch)
                      && cvet_start_loading(s->application)
                      && run_pass(s, ENTRIES_PER_REPORT, report_batch);
    if (had_memory)
        emit_notes_before(s, SIZE_MAX);
    cvet_application_destroy(s->application);
    cvet_layout_close(s->layout);
    return had_memory;
}

/* Gives false only when memory runs out; any other failure leaves the scan without a platform. */
static bool open_platform(scan *s)
{
    const cvet_scan_options *options = s->options;
    cvet_reading reading = {.report = &(cvet_report){.arena = s->arena}};
    cvet_platform *platform;
    cvet_status status = cvet_platform_open(options, &reading, &platform);
    cvet_reading_end(&reading);
    if (status != CVET_OK) {
        if (status != CVET_NO_MEMORY)
            emit_failure(s, status, reading.failure);
        return status != CVET_NO_MEMORY;
    }
    s->settings.platform = platform;
    s->release = options->release ? options->release : cvet_platform_release(platform);
    s->settings.parsing.release = options->release || options->platform.jdk ? s->release : 0;
    return true;
}

static bool scan_inputs(scan *s)
{
    const cvet_scan_options *options = s->options;
    if (!(s->arena = cvet_arena_create(options->allocator))
        || !(s->threads = CVET_NEW_ZEROED(s->arena, scan_thread, s->jobs)) || !open_platform(s))
        return false;
    if (!s->settings.platform)
        return true;
    if (!(s->platform = cvet_platform_loader_create(options->allocator))
        || !(s->class_path = cvet_class_path_open(options, s->jobs)))
        return false;
    size_t step = options->each ? 1 : options->input_count;
    for (size_t i = 0; i < options->input_count; i += step)
        if (!scan_application(s, options->inputs + i, step))
            return false;
    if (!s->has_found_any)
        emit_failure(s, CVET_BAD_ARGUMENT, "the inputs hold no class");
    return true;
}

static void end_scan(scan *s)
{
    for (unsigned i = 0; s->threads && i < s->jobs; i++) {
        cvet_worker_end(&s->threads[i].worker);
        cvet_arena_destroy(s->threads[i].records);
    }
    cvet_class_path_close(s->class_path);
    cvet_heap_destroy(s->platform ? s->platform->heap : NULL);
    cvet_platform_close(s->settings.platform);
    cvet_arena_destroy(s->arena);
    pthread_cond_destroy(&s->turn_ended);
    pthread_mutex_destroy(&s->lock);
}

cvet_status cvet_scan(const cvet_scan_options *options, const cvet_scan_observer *observer)
{
    static const cvet_scan_observer silent = {0};
    scan s = {
        .options = options,
        .observer = observer ? observer : &silent,
        .settings = {.parsing = {.enable_preview = options->enable_preview,
                                 .limits = cvet_limits_or_default(&options->limits)},
                     .allocator = options->allocator},
        .jobs = options->jobs ? options->jobs : cvet_available_cores(),
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .turn_ended = PTHREAD_COND_INITIALIZER,
    };
    /* Frames are shown as they are found, which only one thread can do in order. */
    s.jobs = s.observer->show_frame ? 1 : s.jobs < CVET_MOST_JOBS ? s.jobs : CVET_MOST_JOBS;
    if (!scan_inputs(&s))
        emit_failure(&s, CVET_NO_MEMORY, "out of memory");
    end_scan(&s);
    return s.status;
}
