#include "loader/layout/name_index.h"

#include "loader/layout/filing.h"
#include "parser/hash.h"

static bool precedes(const cvet_class_entry *a, const cvet_class_entry *b, bool wins_ties)
{
    if (a->rank != b->rank)
        return a->rank < b->rank;
    if (a->release != b->release)
        return a->release > b->release;
    return a->demerit != b->demerit ? a->demerit < b->demerit : wins_ties;
}

/* A name's choices hold only entries that some release would get. Their releases fall from one to
 * the next, so the list is short however many copies there are. */
static void add_choice(void **first, cvet_class_entry *entry, bool wins_ties)
{
    cvet_class_entry *before = NULL;
    cvet_class_entry *after = *first;
    if (after) {
        entry->next_copy = after->next_copy ? after->next_copy : after;
        after->next_copy = entry;
    }
    for (; after && !precedes(entry, after, wins_ties); after = after->next_choice) {
        if (after->release <= entry->release)
            return;
        before = after;
    }
    while (after && after->release >= entry->release)
        after = after->next_choice;
    entry->next_choice = after;
    if (before)
        before->next_choice = entry;
    else
        *first = entry;
}

bool cvet_index_entries(cvet_arena *arena, cvet_name_index *index, const cvet_filed_entry *filed,
                        size_t count)
{
    uint32_t hashes[CVET_MOST_FILED_AT_ONCE];
    for (size_t i = 0; i < count; i++)
        hashes[i] = cvet_hash(filed[i].entry->filed_name);
    for (size_t i = 0; i < count; i++)
        cvet_name_map_prefetch(&index->first_choices, hashes[i]);
    for (size_t i = 0; i < count; i++) {
        void **first = cvet_name_map_insert_hashed(arena, &index->first_choices,
                                                   filed[i].entry->filed_name, hashes[i]);
        if (!first)
            return false;
        add_choice(first, filed[i].entry, filed[i].wins_ties);
    }
    return true;
}

cvet_class_entry *cvet_index_find(const cvet_name_index *index, cvet_bytes name, unsigned release)
{
    unsigned highest = cvet_highest_version(release);
    cvet_class_entry *choice = cvet_name_map_find(&index->first_choices, name);
    while (choice && choice->release > highest)
        choice = choice->next_choice;
    return choice;
}
