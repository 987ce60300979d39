#pragma once

#include "translator/ir/graph.h"

/* A placed graph for Graphviz. `clusters` gives, by site, the memory cluster of each access, or
 * NO_VERTEX. Tokens are dashed, predicates dotted, and switchable edges bold. */
char *graph_dot(const Graph *graph, const unsigned *clusters);
