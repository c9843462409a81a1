/* Which entry a class name finds, at each release. */
#ifndef CVET_LOADER_LAYOUT_NAME_INDEX_H
#define CVET_LOADER_LAYOUT_NAME_INDEX_H

#include "loader/layout/layout.h"
#include "loader/name_map.h"

/* Zero is empty. Entries may be added in any order. */
typedef struct {
    cvet_name_map first_choices;
} cvet_name_index;

typedef struct {
    cvet_class_entry *entry;
    bool wins_ties;
} cvet_filed_entry;

enum {
    CVET_MOST_FILED_AT_ONCE = 64 /* their waits for memory overlap */
};

/* Files each entry under its filed_name. The lowest rank is chosen, then the highest release that
 * applies, then the lowest demerit, and then the entry added first unless `wins_ties`. False when
 * memory runs out. */
CVET_MUST_USE bool cvet_index_entries(cvet_arena *arena, cvet_name_index *index,
                                      const cvet_filed_entry *filed, size_t count);

/* NULL if there is none. */
cvet_class_entry *cvet_index_find(const cvet_name_index *index, cvet_bytes name, unsigned release);

#endif
