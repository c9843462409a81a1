#include "cli/suggestion.h"

#include "parser/spelling.h"

#include <ctype.h>

enum {
    LONGEST_WORD = 64,
    SHORTEST_PART = 4,
};

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Levenshtein's, ignoring case. `b` is at most LONGEST_WORD long. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t size = strlen(b);
    size_t row[LONGEST_WORD + 1];
    for (size_t j = 0; j <= LONGEST_WORD; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;
        for (size_t j = 1; j <= size; j++) {
            bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            size_t replacing = diagonal + differs;
            diagonal = row[j];
            row[j] = least(replacing, least(row[j], row[j - 1]) + 1);
        }
    }
    return row[size];
}

void cvet_consider(cvet_suggestion *suggestion, const char *candidate)
{
    size_t size = strlen(suggestion->typed);
    if (size > LONGEST_WORD)
        return;
    size_t distance = edit_distance(candidate, suggestion->typed);
    bool is_near = distance <= (size + 1) / 3
                   || (size >= SHORTEST_PART && strcasestr(candidate, suggestion->typed));
    if (is_near && (!suggestion->nearest || distance < suggestion->distance)) {
        suggestion->nearest = candidate;
        suggestion->distance = distance;
    }
}

const char *cvet_did_you_mean(cvet_arena *arena, const cvet_suggestion *suggestion)
{
    return suggestion->nearest ? cvet_format(arena, "; did you mean '%s'?", suggestion->nearest)
                               : "";
}
