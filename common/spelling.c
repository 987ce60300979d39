#include "common/spelling.h"

#include <glib.h>
#include <stdbool.h>

enum { MAX_COMPARED = 128, SHORTEST_ABBREVIATION = 3 };

/* Levenshtein's distance, ignoring case. */
static unsigned edit_distance(const char *typed, size_t typed_length, const char *candidate,
                              size_t length)
{
    unsigned row[MAX_COMPARED + 1];
    for (unsigned j = 0; j <= length; j++)
        row[j] = j;
    for (unsigned i = 0; i < typed_length; i++) {
        unsigned diagonal = row[0]++;
        for (unsigned j = 0; j < length; j++) {
            unsigned replaced =
                diagonal + (g_ascii_tolower(typed[i]) != g_ascii_tolower(candidate[j]));
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], row[j + 1]) + 1);
        }
    }
    return row[length];
}

static unsigned most_edits(const char *typed)
{
    return 2 + strnlen(typed, MAX_COMPARED) / 6;
}

Guess guess_begin(const char *typed)
{
    return (Guess){typed, NULL, most_edits(typed) + 1};
}

void guess_offer(Guess *guess, const char *candidate, size_t length)
{
    size_t typed_length = strnlen(guess->typed, MAX_COMPARED);
    unsigned distance =
        edit_distance(guess->typed, typed_length, candidate, MIN(length, MAX_COMPARED));
    bool abbreviates =
        typed_length >= SHORTEST_ABBREVIATION && g_str_has_prefix(candidate, guess->typed);
    if (abbreviates)
        distance = MIN(distance, most_edits(guess->typed));
    if (distance < guess->distance) {
        guess->distance = distance;
        guess->nearest = candidate;
    }
}
