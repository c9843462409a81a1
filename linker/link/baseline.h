/* The errors that a project has accepted, each as its rule and symbol. */
#ifndef CVET_LINKER_LINK_BASELINE_H
#define CVET_LINKER_LINK_BASELINE_H

#include "classvet/link.h"
#include "loader/name_map.h"

/* Fills `entries`, and gives NULL or else what is wrong with the text. */
const char *cvet_read_baseline(cvet_arena *arena, cvet_bytes text, cvet_name_map *entries);

/* The finding's line, which is its key among the entries. */
const char *cvet_baseline_entry(cvet_arena *arena, const cvet_link_finding *finding);

#endif
