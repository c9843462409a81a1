/* Any bytes as Flink's config.yaml, and as its flink-conf.yaml. */
#include "loader/scan/flink_config.h"
#include "fuzz/harness.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int is_flat = 0; is_flat < 2; is_flat++) {
        cvet_arena *arena = cvet_reused_arena(0);
        cvet_flink_config config;
        cvet_digest_text(
            0, cvet_parse_flink_config(arena, (cvet_bytes){data, size}, is_flat, &config));
        CVET_REQUIRE(!arena->exhausted);
        CVET_REQUIRE(config.order < CVET_ORDER_BOTH && config.yarn <= CVET_YARN_DISABLED);
        for (size_t i = 0; i < config.job_patterns.count; i++)
            cvet_digest_text(0, config.job_patterns.items[i]);
        for (size_t i = 0; i < config.plugin_patterns.count; i++)
            cvet_digest_text(0, config.plugin_patterns.items[i]);
    }
    return 0;
}
