/* A class's fields and methods by name. Few classes need them, so they are read on demand. */
#ifndef CVET_LOADER_MEMBERS_H
#define CVET_LOADER_MEMBERS_H

#include "loader/outline.h"
#include "parser/index_set.h"

typedef struct {
    cvet_bytes name, descriptor;
    uint32_t hash;
    uint16_t access_flags;
} cvet_declared_member;

typedef struct cvet_member_table {
    const cvet_declared_member *items; /* the fields, then the methods, in the file's order */
    size_t field_count, count;
    cvet_index_set index;
} cvet_member_table;

/* What to look for, with any `access_flags`. */
cvet_declared_member cvet_member_named(cvet_bytes name, cvet_bytes descriptor);

/* For a sound outline. May use the worker's `loading` arena. CVET_OK, CVET_UNREADABLE or
 * CVET_NO_MEMORY. */
CVET_MUST_USE cvet_status cvet_members_of(cvet_worker *worker, cvet_outline *outline,
                                          const cvet_member_table **table);

const cvet_declared_member *cvet_find_member(const cvet_member_table *table,
                                             const cvet_declared_member *sought);

#endif
