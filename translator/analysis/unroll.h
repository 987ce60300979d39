/* Unrolls the short inner loops of a nest in full, for a target that runs only single loops.
 *
 * The profile tells how often such a loop goes round. Every copy keeps its test, and leaves the
 * region if the loop would end sooner or later than that, so nothing is taken on trust.
 *
 * Needs:   the profiled region of a loop, with its blocks in order, its shape and its weights.
 * Leaves:  the order, the shape and the sites to be found again.
 * Returns false, and changes nothing, unless it can unroll all inner loops. */
#pragma once

#include "translator/analysis/region.h"

bool unroll_inner_loops(Region *region);
