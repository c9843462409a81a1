/* A Flink distribution as a host. */
#ifndef CVET_LOADER_SCAN_FLINK_H
#define CVET_LOADER_SCAN_FLINK_H

#include "loader/scan/host.h"

/* Lists the host's jars and plugins, and sets its delegations as they are configured. Opens no jar.
 * Fails as cvet_host_open does, but leaves running out of memory to the arena. */
CVET_MUST_USE cvet_status cvet_plan_flink(cvet_host *host, const cvet_scan_options *options,
                                          cvet_arena *arena, const char **failure);

#endif
