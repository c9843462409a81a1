#include "store/judge.h"

#include "loader/source/jimage.h"
#include "parser/report.h"
#include "parser/spelling.h"

#include <unistd.h>

typedef struct {
    cvet_arena *arena; /* for one record */
    const cvet_candidates *jars;
    const cvet_scan_observer *observer;
    size_t latest; /* records come in the order of the jars */
    cvet_status verdict;
} judgement;

static const cvet_candidate *jar_of(judgement *work, const char *source)
{
    for (size_t tried = 0; source && tried < work->jars->count; tried++) {
        const cvet_candidate *jar = &work->jars->items[work->latest];
        if (cvet_starts_with(cvet_bytes_of(source), cvet_bytes_of(jar->path)))
            return jar;
        work->latest = (work->latest + 1) % work->jars->count;
    }
    return NULL;
}

static void pass_on(void *context, const cvet_record *record)
{
    judgement *work = context;
    const cvet_candidate *jar = jar_of(work, record->source);
    if (jar && !jar->is_uploaded && record->status <= CVET_INCOMPLETE)
        return;
    cvet_record shown = *record;
    cvet_arena_mark mark = cvet_mark(work->arena);
    if (jar)
        shown.source =
            cvet_format(work->arena, "%s%s", jar->label, record->source + strlen(jar->path));
    work->verdict = cvet_worse(work->verdict, record->status);
    if (work->observer && work->observer->record)
        work->observer->record(work->observer->context, &shown);
    cvet_rewind(work->arena, mark);
}

/* A scan also takes class files and JDK images, which a job's loader would pass over. */
static void reject_if_no_jar(judgement *work, const char *path)
{
    uint8_t start[4] = {0};
    cvet_bytes first = {start, sizeof start};
    int descriptor;
    if (cvet_open_to_read(path, &descriptor) != 0)
        return; /* the scan says why */
    bool is_no_jar =
        read(descriptor, start, sizeof start) == sizeof start
        && (cvet_is_jimage(first) || cvet_equal(first, CVET_LITERAL("\xca\xfe\xba\xbe")));
    close(descriptor);
    if (!is_no_jar)
        return;
    cvet_report report = {.arena = work->arena};
    cvet_report_message(&report, CVET_RULE_UNRECOGNISED_INPUT,
                        "the store keeps jars, and this is a class file or a JDK image");
    pass_on(work,
            &(cvet_record){CVET_RECORD_ARCHIVE, CVET_INVALID, path, .findings = report.first});
}

bool cvet_judge_jars(cvet_session *session, const cvet_candidates *jars,
                     const cvet_scan_observer *observer)
{
    cvet_store *store = session->store;
    judgement work = {cvet_scratch_of(store->arena), jars, .observer = observer};
    cvet_input *inputs = CVET_NEW(store->arena, cvet_input, jars->count);
    if (store->arena->exhausted)
        return cvet_has_memory(session, false);
    for (size_t i = 0; i < jars->count; i++) {
        inputs[i] = (cvet_input){.path = jars->items[i].path};
        reject_if_no_jar(&work, inputs[i].path);
    }
    cvet_scan_options options = store->judging;
    options.inputs = inputs;
    options.input_count = jars->count;
    options.each = false;
    options.allow_no_class = true; /* a job may well hold a jar of resources */
    options.ignore_manifest_class_path = true;
    if (work.verdict == CVET_OK) {
        cvet_status status = cvet_scan(&options, &(cvet_scan_observer){&work, .record = pass_on});
        if (status > CVET_INCOMPLETE)
            work.verdict = cvet_worse(work.verdict, status);
    }
    if (work.arena->exhausted)
        return cvet_has_memory(session, false);
    session->status = work.verdict;
    return work.verdict <= CVET_INCOMPLETE;
}
