#include "loader/layout/name_index.h"

#include "loader/layout/filing.h"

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
bool cvet_index_entry(cvet_arena *arena, cvet_name_index *index, cvet_class_entry *entry,
                      bool wins_ties)
{
    void **first = cvet_name_map_insert(arena, &index->first_choices, entry->filed_name);
    if (!first)
        return false;
    cvet_class_entry *before = NULL;
    cvet_class_entry *after = *first;
    if (after) {
        entry->next_copy = after->next_copy ? after->next_copy : after;
        after->next_copy = entry;
    }
    for (; after && !precedes(entry, after, wins_ties); after = after->next_choice) {
        if (after->release <= entry->release)
            return true;
        before = after;
    }
    while (after && after->release >= entry->release)
        after = after->next_choice;
    entry->next_choice = after;
    if (before)
        before->next_choice = entry;
    else
        *first = entry;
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
