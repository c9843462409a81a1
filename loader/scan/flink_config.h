/* The settings of Flink that decide where classes come from. */
#ifndef CVET_LOADER_SCAN_FLINK_CONFIG_H
#define CVET_LOADER_SCAN_FLINK_CONFIG_H

#include "loader/scan/host.h"

enum {
    CVET_LARGEST_FLINK_CONFIG = 1 << 20
};

typedef struct {
    cvet_order_choice order;
    cvet_yarn_choice yarn; /* CVET_YARN_AS_CONFIGURED if nothing speaks of YARN */
    cvet_string_list job_patterns, plugin_patterns; /* with the defaults that still apply */
} cvet_flink_config;

/* Reads a config.yaml, or a flink-conf.yaml if `is_flat`. Gives NULL, or what is wrong with it.
 * The arena is exhausted when memory runs out. */
const char *cvet_parse_flink_config(cvet_arena *arena, cvet_bytes text, bool is_flat,
                                    cvet_flink_config *config);

#endif
