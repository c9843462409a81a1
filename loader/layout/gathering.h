/* The containers of an application or a class path: found, opened in parallel, and put in the order
 * in which a JVM would search them. */
#ifndef CVET_LOADER_LAYOUT_GATHERING_H
#define CVET_LOADER_LAYOUT_GATHERING_H

#include "loader/layout/container.h"
#include "loader/name_map.h"

typedef CVET_VECTOR(cvet_container *) cvet_container_list;

typedef struct {
    cvet_arena *arena; /* borrowed */
    cvet_opening opening;
    unsigned jobs;
    bool follows_class_path;
    bool may_miss_target;        /* a JVM might follow some Class-Path elsewhere than we do */
    struct cvet_opener *openers; /* one for each job */
    cvet_name_map by_identity;   /* to containers */
    cvet_name_map walked;        /* the INPUT directories and those below them */

    cvet_container_list files; /* and directories: those added, then what their manifests name */
    cvet_container_list roots; /* the same and all nested in them, in the order of the search */
} cvet_gathering;

void cvet_gathering_start(cvet_gathering *gathering, cvet_arena *arena,
                          const cvet_scan_options *options, unsigned jobs);
void cvet_gathering_end(cvet_gathering *gathering);

/* All are false when memory runs out. These three borrow their argument's strings. */
CVET_MUST_USE bool cvet_gather_input(cvet_gathering *gathering, const cvet_input *input);
CVET_MUST_USE bool cvet_gather_class_path(cvet_gathering *gathering, const char *class_path);
CVET_MUST_USE bool cvet_gather_file(cvet_gathering *gathering, const char *element);

/* Opens all that was added, follows manifests, and gives each container its rank. */
CVET_MUST_USE bool cvet_open_gathered(cvet_gathering *gathering);

#endif
