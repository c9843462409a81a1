/* A class file of its own, as a source with one entry, whose name is empty. */
#ifndef CVET_LOADER_SOURCE_LOOSE_H
#define CVET_LOADER_SOURCE_LOOSE_H

#include "loader/source/file.h"

/* Borrows and keeps as cvet_archive_open does. NULL when memory runs out. */
cvet_source *cvet_loose_open(cvet_arena *arena, const cvet_file *file, const char *path,
                             const cvet_limits *limits);

bool cvet_is_loose_source(const cvet_source *source);

#endif
