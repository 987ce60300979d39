/* Chooses the loads of a counted loop that a port's stream engine fetches ahead, so that their
 * cache misses overlap with the loop's work. A stream takes a whole port, so a loop gets only as
 * many as leave its interval unchanged. */
#pragma once

#include "translator/analysis/alias.h"

typedef struct {
    NodeId load, count;
    int32_t stride;
} StreamPlan;

/* A load that waits for a store is no stream, unless all those orders are on `proving_edges`. */
GArray *streams_choose(Alias *alias, unsigned hyperblock, const GArray *orders,
                       uint32_t proving_edges, unsigned interval);
void streams_add(Graph *graph, unsigned hyperblock, const GArray *plans);
