/* Any bytes as the log that `diagnose` reads. */
#include "linker/diagnose/log.h"
#include "classvet/inquiry.h"
#include "fuzz/harness.h"

static cvet_status read_log(void *context, const cvet_allocator *allocator)
{
    const cvet_bytes *text = context;
    cvet_arena *arena = cvet_arena_create(allocator);
    if (!arena)
        return CVET_NO_MEMORY;
    cvet_log log = cvet_read_log(arena, *text);
    CVET_REQUIRE(log.errors.count <= CVET_MOST_DIAGNOSES);
    for (size_t i = 0; i < log.errors.count; i++) {
        const cvet_logged_error *e = &log.errors.items[i];
        const cvet_bytes parts[] = {e->message, e->class_name, e->other,
                                    e->member,  e->descriptor, e->caller};
        for (size_t k = 0; k < CVET_COUNT_OF(parts); k++)
            cvet_digest_bytes(0, parts[k]);
        CVET_REQUIRE(e->error && e->count > 0 && e->line <= text->size);
    }
    cvet_status status = arena->exhausted ? CVET_NO_MEMORY : CVET_OK;
    cvet_arena_destroy(arena);
    return status;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_bytes text = {data, size};
    CVET_REQUIRE(read_log(&text, NULL) == CVET_OK);
    if (cvet_has_turn(text, 0, 8))
        cvet_starve(text, read_log, &text);
    return 0;
}
