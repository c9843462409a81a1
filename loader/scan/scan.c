/* A scan has two passes over each application, both on every thread. The first reads each class
 * once and verifies it without a hierarchy. The second defines and links them, and reports. */
#include "loader/parallel.h"
#include "loader/scan/judge.h"

enum {
    ENTRIES_PER_REPORT = 256,
    /* Large classes can have large findings, so a batch is also reported once it is this large. */
    MOST_BYTES_HELD = 8 << 20,
};

typedef struct {
    cvet_deployment deployment;
    cvet_arena *records[CVET_MOST_JOBS]; /* each thread's, made on first use */

    pthread_mutex_t lock; /* over the observer, and what follows */
    pthread_cond_t turn_ended;
    size_t batches_reported;
    bool has_found_class;
} scan;

/* Waits until every earlier batch has been reported. */
static void emit_in_turn(scan *s, size_t batch, size_t start, const cvet_record *records,
                         size_t count, bool ends_batch)
{
    cvet_deployment *d = &s->deployment;
    pthread_mutex_lock(&s->lock);
    while (s->batches_reported != batch && !d->lacks_memory)
        pthread_cond_wait(&s->turn_ended, &s->lock);
    for (size_t i = 0; i < count && !d->lacks_memory; i++) {
        cvet_report_notes(d, start + i);
        cvet_emit_record(d, &records[i]);
        s->has_found_class = true;
    }
    s->batches_reported += ends_batch;
    pthread_cond_broadcast(&s->turn_ended);
    pthread_mutex_unlock(&s->lock);
}

/* Every batch takes its turn, even once memory has run out, since another may be waiting. */
static void report_batch(void *context, unsigned thread, size_t batch)
{
    scan *s = context;
    cvet_deployment *d = &s->deployment;
    if (!s->records[thread] && !(s->records[thread] = cvet_arena_create(d->settings.allocator)))
        d->lacks_memory = true;
    cvet_judge judge = {d, cvet_worker_of(d, thread), s->records[thread]};
    cvet_record records[ENTRIES_PER_REPORT];
    size_t start = batch * ENTRIES_PER_REPORT;
    size_t left = d->layout->entry_count - start;
    size_t end = start + (left < ENTRIES_PER_REPORT ? left : ENTRIES_PER_REPORT);
    cvet_prefetch_entries(&d->layout->entries[start], end - start);
    for (bool is_last = false; !is_last;) {
        size_t count = 0;
        if (judge.arena)
            cvet_arena_reset(judge.arena);
        for (; start + count < end && !d->lacks_memory
               && cvet_arena_size(judge.arena) < MOST_BYTES_HELD;
             count++) {
            if (!cvet_judge_entry(&judge, &d->layout->entries[start + count], &records[count])) {
                d->lacks_memory = true;
                break;
            }
        }
        is_last = start + count == end || d->lacks_memory;
        emit_in_turn(s, batch, start, records, count, is_last);
        start += count;
    }
}

static bool scan_application(scan *s, const cvet_input *inputs, size_t count)
{
    cvet_deployment *d = &s->deployment;
    if (!cvet_deploy(d, inputs, count) || !cvet_read_inputs(d, CVET_OUTLINE_CODE))
        return false;
    /* What Tomcat would not load from a WAR is verified too, and needs its neighbours. */
    d->tree.application->is_web = false;
    s->batches_reported = 0;
    size_t batches = (d->layout->entry_count + ENTRIES_PER_REPORT - 1) / ENTRIES_PER_REPORT;
    cvet_run_in_parallel(d->jobs, batches, report_batch, s);
    if (!d->lacks_memory)
        cvet_report_notes(d, SIZE_MAX);
    return !d->lacks_memory;
}

static void scan_inputs(scan *s)
{
    cvet_deployment *d = &s->deployment;
    const cvet_scan_options *options = d->options;
    size_t step = options->each ? 1 : options->input_count;
    for (size_t i = 0; i < options->input_count; i += step)
        if (!scan_application(s, options->inputs + i, step))
            return;
    if (!s->has_found_class && d->status == CVET_OK && !options->allow_no_class)
        cvet_emit_failure(d, CVET_BAD_ARGUMENT, "the inputs hold no class");
}

cvet_status cvet_scan(const cvet_scan_options *options, const cvet_scan_observer *observer)
{
    scan s = {.lock = PTHREAD_MUTEX_INITIALIZER, .turn_ended = PTHREAD_COND_INITIALIZER};
    if (cvet_deployment_start(&s.deployment, options, observer))
        scan_inputs(&s);
    for (unsigned i = 0; i < s.deployment.jobs; i++)
        cvet_arena_destroy(s.records[i]);
    pthread_cond_destroy(&s.turn_ended);
    pthread_mutex_destroy(&s.lock);
    return cvet_deployment_end(&s.deployment);
}
