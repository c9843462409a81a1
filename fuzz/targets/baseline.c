/* Any bytes as a baseline; then as a symbol, which must come back from the baseline that has it. */
#include "linker/link/baseline.h"
#include "fuzz/harness.h"
#include "parser/spelling.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    cvet_arena *arena = cvet_reused_arena(0);
    cvet_name_map entries = {0};
    cvet_digest_text(0, cvet_read_baseline(arena, (cvet_bytes){data, size}, &entries));
    if (size == 0)
        return 0;
    cvet_link_finding finding = {CVET_RULE_MISSING_CLASS, CVET_SEVERITY_ERROR,
                                 .symbol = cvet_to_utf8(arena, (cvet_bytes){data, size})};
    cvet_bytes text = cvet_write_baseline(arena, &(cvet_link_report){&finding, .finding_count = 1});
    entries = (cvet_name_map){0};
    CVET_REQUIRE(!cvet_read_baseline(arena, text, &entries) && entries.count == 1);
    CVET_REQUIRE(cvet_name_map_find(&entries, cvet_bytes_of(cvet_baseline_entry(arena, &finding))));
    return 0;
}
