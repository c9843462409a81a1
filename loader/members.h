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
    cvet_bytes nest_host; /* NULL data if the class names none */
} cvet_member_table;

/* What to look for, with any `access_flags`. */
cvet_declared_member cvet_member_named(cvet_bytes name, cvet_bytes descriptor);

static inline bool cvet_have_same_signature(const cvet_declared_member *a,
                                            const cvet_declared_member *b)
{
    return cvet_equal(a->name, b->name) && cvet_equal(a->descriptor, b->descriptor);
}

/* What an outline keeps of a method that can override. */
uint32_t cvet_member_sample(const cvet_declared_member *member);

static inline bool cvet_can_override(const cvet_declared_member *method)
{
    return cvet_takes_part_in_overriding(method->name, method->access_flags);
}

static inline bool cvet_is_final_method(const cvet_declared_member *method)
{
    return method->access_flags & CVET_ACC_FINAL && cvet_can_override(method);
}

/* Gives the outline the table of its own view, sparing a second read. NULL when memory runs out. */
const cvet_member_table *cvet_keep_members(cvet_arena *scratch, cvet_outline *outline,
                                           const cvet_class *view);

/* For a sound outline. May use the worker's `loading` arena. CVET_OK, CVET_UNREADABLE or
 * CVET_NO_MEMORY. */
CVET_MUST_USE cvet_status cvet_members_of(cvet_worker *worker, cvet_outline *outline,
                                          const cvet_member_table **table);

/* The same, but a table that has to be read is put in `heap`, and not kept with the outline. */
CVET_MUST_USE cvet_status cvet_members_in(cvet_worker *worker, const cvet_outline *outline,
                                          cvet_heap *heap, const cvet_member_table **table);

const cvet_declared_member *cvet_find_member(const cvet_member_table *table,
                                             const cvet_declared_member *sought);

bool cvet_lists_nest_member(const cvet_member_table *table, cvet_bytes class_name);

#endif
