/* What the etas of a whole graph tell about its mus. */
#pragma once

#include "translator/ir/graph.h"

/* For each node, the node that can stand for it: another one for a copy, for a mu that only ever
 * receives one value, and for a mu that always receives what an earlier one does. */
NodeId *mu_find_replacements(Graph *graph, const Shape *shape);

/* For each node, its known bits, with the mus solved together from an optimistic start. */
Bits *mu_solve_bits(const Graph *graph, const Shape *shape);
