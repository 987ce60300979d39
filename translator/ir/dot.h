#pragma once

#include "translator/ir/graph.h"

/* A placed graph for Graphviz. `clusters` gives, by node, the memory cluster of each access, or is
 * NO_VERTEX there. Tokens are dashed, predicates dotted, and switchable edges bold. */
char *graph_dot(const Graph *graph, const unsigned *clusters);
