/* The order of an unpacked Spring Boot jar's libraries. */
#ifndef CVET_LOADER_LAYOUT_CLASS_PATH_INDEX_H
#define CVET_LOADER_LAYOUT_CLASS_PATH_INDEX_H

#include "loader/layout/container.h"
#include "loader/layout/walk.h"

/* If the directory has a classpath.idx, moves the files that it lists to the end, in its order.
 * False when memory runs out. */
CVET_MUST_USE bool cvet_apply_class_path_index(cvet_arena *arena, const cvet_container *directory,
                                               cvet_path_list *files);

#endif
