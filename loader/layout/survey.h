/* Going through the names of an open archive: for its classes, manifest and nested archives. */
#ifndef CVET_LOADER_LAYOUT_SURVEY_H
#define CVET_LOADER_LAYOUT_SURVEY_H

#include "loader/layout/container.h"

/* Counted against limits.archive_entries and limits.inflated_bytes. */
typedef struct {
    uint64_t entries, bytes;
} cvet_allowance;

typedef struct {
    cvet_allowance needs; /* by declared sizes, so it is known before anything is inflated */
    size_t class_count, nested_count;
    size_t manifest; /* its entry, if `has_manifest` */
    bool has_manifest, has_signature_file, has_signature_block, is_ear;
} cvet_survey;

/* Reads nothing and allocates nothing. */
cvet_survey cvet_survey_archive(const cvet_container *container, const cvet_limits *limits);

/* Applies the manifest, and puts the nested archives, not yet opened, after the container. They and
 * the findings live in the report's arena. */
CVET_MUST_USE cvet_status cvet_list_archive(cvet_container *container, const cvet_survey *survey,
                                            const cvet_limits *limits, cvet_reading *reading);

#endif
