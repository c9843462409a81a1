/* Class files end to end, defined and linked together against the built-in platform. */
#include "fuzz/class_input.h"
#include "parser/report.h"

enum {
    TURNS = 15
};

typedef struct {
    cvet_status worst;
    uint64_t digest;
} summary;

static void add_record(void *context, const cvet_record *record)
{
    summary *all = context;
    all->worst = cvet_worse(all->worst, record->status);
    if (record->kind == CVET_RECORD_FAILURE) {
        CVET_REQUIRE(record->status > CVET_INVALID && record->failure);
        return;
    }
    cvet_check_verdict(record->status, record->findings);
    CVET_REQUIRE(record->status != CVET_INCOMPLETE || record->missing.count > 0);
    all->digest = cvet_digest_text(all->digest + record->status, record->class_name);
    all->digest = cvet_digest_findings(all->digest, record->findings);
    for (size_t i = 0; i < record->missing.count; i++)
        all->digest = cvet_digest_text(all->digest, record->missing.items[i]);
}

static summary scan(const cvet_scan_options *options)
{
    summary all = {0};
    cvet_status status =
        cvet_scan(options, &(cvet_scan_observer){.context = &all, .record = add_record});
    CVET_REQUIRE(status == all.worst);
    return all;
}

static cvet_status scan_with(void *context, const cvet_allocator *allocator)
{
    cvet_scan_options options = *(const cvet_scan_options *)context;
    options.allocator = allocator;
    return scan(&options).worst;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_bytes input = {data, size};
    cvet_input inputs[CVET_MOST_FUZZED_CLASSES];
    cvet_scan_options options = cvet_fuzzed_application(input, inputs);
    summary first = scan(&options);
    if (cvet_has_turn(input, 0, TURNS))
        CVET_REQUIRE(scan(&options).digest == first.digest);
    /* Even a replay starves only some inputs, since each such scan opens a platform of its own. */
    if (size % 64 == 0 && cvet_has_turn(input, 2, TURNS))
        cvet_starve(input, scan_with, &options);
    if (cvet_has_turn(input, 1, TURNS)) {
        options.strict = true;
        CVET_REQUIRE(scan(&options).worst >= first.worst);
    }
    return 0;
}
