/* Clusters (Oh and Kim, section 4.3): accesses of one loop whose addresses differ only by small
 * constants, a table's index or a few rows. The run-time test treats each as one range. */
#pragma once

#include "translator/analysis/alias.h"

typedef struct {
    GArray *accesses;    /* NodeId */
    Footprint footprint; /* of the first row */
    GArray *rows;        /* Range, in the whole entry: one, or several as rows.h joins them */
    bool has_stores;
} Cluster;

/* Appends the clusters of a hyperblock. Sets cluster_of, by node, for its accesses. */
void clusters_find(Alias *alias, const Analysis *analysis, unsigned hyperblock, GArray *clusters,
                   unsigned *cluster_of);
GArray *clusters_new(void);

/* "2 loads, stride 4, first at 0x8400" */
char *cluster_describe(const Graph *graph, const Cluster *cluster);
