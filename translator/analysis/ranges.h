/* Access ranges (Oh and Kim, section 4.2): for each access of a region, the bytes that it can touch
 * in one entry, as expressions in run-time constants. Loops bound their induction variables by
 * their trip counts, and known bits bound the index of a table. */
#pragma once

#include "translator/analysis/induction.h"
#include "translator/analysis/overlap.h"

typedef struct Ranges Ranges;

/* Takes over a graph with one way into each loop (GROUP_BY_SHAPE). */
Ranges *ranges_new(Graph *graph, unsigned site_count);
void ranges_free(Ranges *ranges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ranges, ranges_free)

Graph *ranges_graph(const Ranges *ranges);
Induction *ranges_induction(const Ranges *ranges);
const Node *ranges_access(const Ranges *ranges, unsigned site); /* NULL if it never happens */
Range ranges_of_site(const Ranges *ranges, unsigned site);

/* How often at most a loop goes back. Returns NO_NODE if that is not known at the entry. */
NodeId ranges_trips(Ranges *ranges, unsigned loop, NodeId *holds);
