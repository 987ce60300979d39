/* Which floating-point units a circuit may have, and how long they take. */
#pragma once

#include "hls/circuit/float_instance.h"
#include "translator/ir/graph.h"

typedef struct {
    unsigned most_units; /* of each kind; 0 for as many as the intervals need */
    bool is_shared;      /* they lie outside the region, for all regions to use */
    /* Their operands come a long way, or through a large multiplexer, and so get a cycle more. */
    FloatKinds registered;
} FloatPlan;

FloatPlan float_plan(const Graph *graph, unsigned most_units, bool is_shared);

unsigned float_plan_latency(const FloatPlan *plan, const Node *node);
