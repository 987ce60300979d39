/* Compares addresses in flight, for accesses of which nothing is known until they happen.
 *
 * Each iteration hands the addresses that a younger one could overtake down a chain of mus. An
 * iteration that finds one of its own addresses there stores nothing, and leaves by a branch that
 * leads straight back in: the pipeline drains, and the iteration runs again with nothing ahead of
 * it. It is all ordinary dataflow, so scheduling and Verilog need to know nothing of it. */
#pragma once

#include "translator/ir/tokens.h"

/* By node: the accesses whose address is known without waiting for any store of the iteration. */
bool *watch_find_early(const Graph *graph, unsigned hyperblock, const GArray *orders);

/* In `watched`, each order is to be checked at all distances below its own. */
bool watch_pays(const Graph *graph, const GArray *watched, unsigned interval,
                unsigned fixed_interval);
void watch_add(Graph *graph, unsigned hyperblock, const GArray *watched);
