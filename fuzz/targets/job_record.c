/* Any bytes as a store's job record: as they are, and sealed, so that the seal hides no fault. */
#include "fuzz/harness.h"
#include "store/record.h"

static void parse(cvet_arena *arena, cvet_bytes file)
{
    cvet_name_list keys = {0};
    cvet_name_list again = {0};
    if (cvet_parse_job_record(arena, file, "job-1", &keys) != 0) {
        CVET_REQUIRE(keys.count == 0);
        return;
    }
    file = cvet_spell_job_record(arena, "job-1", &keys);
    CVET_REQUIRE(cvet_parse_job_record(arena, file, "job-1", &again) == 0);
    CVET_REQUIRE(again.count == keys.count);
    for (size_t i = 0; i < keys.count; i++) {
        CVET_REQUIRE(cvet_is_key(cvet_bytes_of(keys.items[i])));
        CVET_REQUIRE(strcmp(keys.items[i], again.items[i]) == 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_arena *arena = cvet_reused_arena(0);
    cvet_bytes input = size ? (cvet_bytes){data, size} : CVET_LITERAL("");
    parse(arena, input);
    parse(arena, cvet_seal(arena, input));
    return 0;
}
