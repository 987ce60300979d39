/* How often each block runs and each edge is taken, and what that costs the CPU.
 *
 * Needs:   blocks in order, and their shape.
 * Ensures: weights that count only the runs in hardware. The first block's is the number of
 * entries. */
#pragma once

#include "translator/analysis/region.h"

/* With a profile, derives how often the region is entered and each exit is taken. Without one,
 * guesses all weights and cycles from the shape of the code. */
void weights_complete(Region *region);
