/* Encodes bodies as the phases of a loop table, with their hints, and gives the run-time values
 * that they need their words in the block. */
#pragma once

#include "hls/veal/body.h"
#include "runtime/veal/map.h"

typedef struct {
    Progression value; /* the CPU sets the word to this before each run */
    NodeId mu;         /* unless it stands for this: it then sets only the first value */
    bool is_scratch;   /* or else the word is the address of the scratch memory */
} Argument;

/* Appends a phase to a table, and its new arguments (Argument). Fails if the body exceeds the
 * format's limits. A stream whose first address is NO_NODE lies in the scratch memory. */
bool table_add_phase(GByteArray *table, GArray *arguments, const Body *body, VealHints hints,
                     bool must_finish);

/* What the mapper will make of a body on one geometry. */
VealMapping table_try(const Body *body, VealHints hints, const VealGeometry *geometry);

/* The word of the block that holds a mu, or 0. */
unsigned table_word_of(const GArray *arguments, NodeId mu);
