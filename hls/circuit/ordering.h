/* Orders a graph's memory accesses, each pair by the cheapest means that is sound.
 *
 * Within an iteration, accesses that may meet keep their program order. Between iterations:
 *
 *   what is known                               the token edge
 *   they never meet, or both only read          none
 *   the distance at which they meet             fixed, at that distance
 *   the schedule keeps them in order anyway     fixed, and free
 *   their ranges or their gap, at the entry     switched by the dependence test, with slack
 *   nothing                                     addresses are compared in flight (watch.h), if
 *                                               that gains enough; otherwise fixed
 *
 * Needs:   a simplified and placed graph without tokens, not yet lowered.
 * Ensures: the same with tokens, and with stream hints where nothing can overtake a load. */
#pragma once

#include "hls/circuit/schedule.h"
#include "translator/analysis/analysis.h"

enum { ORDERING_MAX_EDGES = 32 };

typedef struct {
    char *name, *description;
} ClusterNote;

typedef struct {
    GArray *edges;             /* EntryEdge, by bit */
    GArray *clusters;          /* ClusterNote */
    unsigned *cluster_of_site; /* NO_VERTEX outside loops */
    unsigned slack_count;
} Ordering;

/* With `keep_all`, every edge is always on and no address is compared: the paper's baseline. */
Ordering *ordering_apply(Graph *graph, const Analysis *analysis, ScheduleLimits limits,
                         bool keep_all);
void ordering_free(Ordering *ordering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ordering, ordering_free)
