/* Finds what a user may have meant by a name that nothing has. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *typed;
    const char *nearest; /* borrowed; NULL while no candidate was near enough */
    unsigned distance;
} Guess;

Guess guess_begin(const char *typed);

/* Compares the candidate's first `length` bytes. Of equally near ones, the first stays. */
void guess_offer(Guess *guess, const char *candidate, size_t length);
