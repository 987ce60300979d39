/* Chooses the circuits that together save most cycles within the fabric.
 *
 * It is a knapsack whose items overlap: a region that holds another's entry takes over that share
 * of its work. We put a price on area, climb to a good choice at that price, and search for the
 * lowest price at which the choice still fits. Multipliers are priced in several ways. */
#pragma once

#include "hls/partition/candidate.h"

/* The cycles that a circuit has to save if it takes all the room, even if nothing else wants any.
 */
double selection_lowest_price(uint64_t profiled_cycles);

/* Sets `chosen`, `outside`, `inside` and `around` of each Candidate. They have to be sorted by
 * their cycles, the most first, so that a region comes before those that it holds. */
void selection_choose(GArray *candidates, AreaEstimate room, uint64_t profiled_cycles);
