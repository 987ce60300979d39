/* Trip counts: how often a loop can go round, from a comparison that must hold for it to do so. */
#pragma once

#include "translator/analysis/induction.h"

/* Provided that the condition below is met, the loop goes back at most distance / stride times,
 * rounded down, with the distance taken as unsigned. The forms are invariant in the loop. */
typedef struct {
    Linear distance;
    uint32_t stride;
    /* If set, the loop runs until two values are equal, and the stride must divide the distance.
     * Otherwise `limit`, taken as unsigned, must be at most `highest_limit`, or the induction
     * variable could wrap round without passing it. */
    bool must_divide;
    Linear limit;
    uint32_t highest_limit;
} Trips;

/* From one condition that holds whenever the loop goes round. Fails if it bounds nothing. */
bool trips_of_condition(Induction *induction, unsigned loop, NodeId condition, Trips *trips);

/* One for each comparison that bounds the loop. */
GArray *trips_find(Induction *induction, unsigned loop);

/* At least distance / stride, and just that for any distance below 2^32 / stride. */
NodeId trips_divide(Graph *graph, NodeId distance, uint32_t stride);
