/* Several ranges of the same run-time length are likely to be rows of one array. One hull round
 * them all is far cheaper to test, and only if that fails does each row have to be. */
#pragma once

#include "translator/analysis/overlap.h"

enum { ROWS_LEAST = 4 };

bool rows_alike(const Graph *graph, const Range *a, const Range *b);

/* Round the ranges (Range), which have to be alike. Of one, it is that range. */
Range rows_hull(Graph *graph, const GArray *rows);

/* The predicate that some row of `a` may overlap some row of `b`. */
NodeId rows_may_overlap(Graph *graph, const GArray *a, const GArray *b);
