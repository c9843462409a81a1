#include "loader/worker.h"

bool cvet_worker_start(cvet_worker *worker, const cvet_settings *settings)
{
    *worker = (cvet_worker){
        .settings = settings,
        .linking = cvet_arena_create(settings->allocator),
        .verifying = cvet_arena_create(settings->allocator),
        .defining = cvet_arena_create(settings->allocator),
        .loading = cvet_arena_create(settings->allocator),
    };
    return worker->linking && worker->verifying && worker->defining && worker->loading;
}

void cvet_worker_end(cvet_worker *worker)
{
    cvet_reading_end(&worker->reading);
    cvet_arena_destroy(worker->linking);
    cvet_arena_destroy(worker->verifying);
    cvet_arena_destroy(worker->defining);
    cvet_arena_destroy(worker->loading);
}

cvet_status cvet_read_class(cvet_worker *worker, cvet_arena *arena, const cvet_origin *origin,
                            cvet_bytes name, cvet_read_mode mode, cvet_parse_result *result)
{
    const cvet_settings *settings = worker->settings;
    cvet_report report = {.arena = arena};
    cvet_reading *reading = &worker->reading;
    cvet_bytes bytes;
    reading->report = &report;
    cvet_status status =
        origin->source
            ? origin->source->kind->read(origin->source, origin->entry, reading, &bytes)
            : cvet_platform_read(settings->platform, origin->package, name, reading, &bytes);
    reading->report = NULL;
    if (status == CVET_UNREADABLE)
        cvet_report_message(&report, CVET_RULE_ENTRY_UNREADABLE, reading->failure);
    if (status != CVET_OK) {
        *result = (cvet_parse_result){NULL, report.first};
        return arena->exhausted ? CVET_NO_MEMORY : status;
    }
    if (mode == CVET_READ_TRUSTED)
        return cvet_decode(arena, bytes, result);
    cvet_parse_options options = settings->parsing;
    options.as_module = mode == CVET_READ_MODULE;
    /* No JVM older than N loads an entry for release N. */
    if (options.release && origin->release > options.release)
        options.release = origin->release;
    return cvet_parse(arena, bytes, &options, result);
}
