/* What makes one allocator better than another. */
#pragma once

#include "translator/heap/replay.h"

typedef struct {
    double weights[COST_KINDS]; /* not all 0 */
    double limits[COST_KINDS];  /* 0 for none */
} Objective;

/* The weighted mean of the costs, each as a share of the yardstick's. Lower is better. */
double objective_score(const Objective *objective, const HeapCost *cost, const HeapCost *yardstick);

/* By what share a cost passes that part of its limit, added up. */
double objective_excess(const Objective *objective, const HeapCost *cost, double part);

/* A factor, a little above 1, for what a replay does not show: the tests that each selector adds,
 * and what could go badly on another input. */
double objective_handicap(const HeapPlan *plan);

bool cost_dominates(const HeapCost *cost, const HeapCost *other);
