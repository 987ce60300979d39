/* Decides which basic blocks share a hyperblock.
 *
 * Any grouping is correct, since a hyperblock may have several ways in: an iteration then starts
 * at the one that the last branch named. That one device covers irreducible loops, a cold path
 * that leaves a pipeline and rejoins it, and a flattened nest, whose outer code runs in the first
 * and last iterations of the inner loop without draining the pipeline. */
#pragma once

#include "translator/analysis/region.h"

typedef enum {
    GROUP_BY_SHAPE, /* one way into each hyperblock where the code allows: the form to analyse */
    GROUP_FOR_SPEED,
} GroupingAim;

/* By block: its hyperblock, numbered from 0, or NO_VERTEX for an exit. `flattened`, which may be
 * NULL, tells by header which loops take in their inner loops. */
unsigned *grouping_choose(const Region *region, GroupingAim aim, const bool *flattened);

/* Whether a loop has inner loops, all of them innermost or flattened. */
bool grouping_can_flatten(const Region *region, unsigned header, const bool *flattened);
