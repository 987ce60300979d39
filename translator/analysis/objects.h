/* Finds the parts of the stack that have to stay in memory, from a graph of the region: arrays that
 * it indexes, objects whose address it passes on, and flags that it may be watching. */
#pragma once

#include "translator/analysis/ranges.h"
#include "translator/analysis/stack.h"

/* Adds to `objects` (StackObject), and says whether there were any new ones. */
bool objects_find(const Region *region, const Stack *stack, Ranges *ranges, GArray *objects);
