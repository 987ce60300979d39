/* The dependence test of two clusters, as expressions in run-time constants. They are nodes of the
 * graph of the ranges, from which entry_test.h prints C. */
#pragma once

#include "translator/analysis/clusters.h"

enum { DEPENDENCE_MAX_SLACK = 255 };

typedef struct {
    NodeId is_needed;  /* a predicate: the token edge has to be on */
    NodeId slack;      /* how many iterations may then overlap; NO_NODE for just one */
    bool proves_apart; /* if the edge is off, the clusters share no byte at all */
} DependenceTest;

/* Fails if nothing can be computed at the entry. `overtakes[0]` says that b of a later iteration
 * could overtake a, and `overtakes[1]` that a could overtake b. */
bool dependence_test(Alias *alias, const Analysis *analysis, const Cluster *a, const Cluster *b,
                     const bool overtakes[2], DependenceTest *test);

/* How many iterations may overlap if `later` starts `gap` bytes beyond `earlier` in each, and both
 * move by the same stride. No dependence is nearer than that. */
NodeId dependence_slack(Graph *graph, NodeId gap, uint32_t earlier_bytes, uint32_t later_bytes,
                        int32_t stride);
