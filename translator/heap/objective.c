#include "translator/heap/objective.h"

double objective_score(const Objective *objective, const HeapCost *cost, const HeapCost *yardstick)
{
    double sum = 0, weight = 0;
    for (CostKind kind = 0; kind < COST_KINDS; kind++) {
        sum += objective->weights[kind] * cost->of[kind] / MAX(yardstick->of[kind], 1);
        weight += objective->weights[kind];
    }
    return sum / weight;
}

double objective_excess(const Objective *objective, const HeapCost *cost, double part)
{
    double excess = 0;
    for (CostKind kind = 0; kind < COST_KINDS; kind++)
        if (objective->limits[kind] > 0)
            excess += MAX(cost->of[kind] / objective->limits[kind] - part, 0);
    return excess;
}

double objective_handicap(const HeapPlan *plan)
{
    const double per_selector = 0.003, per_risk = 0.03;
    const HeapBase *base = &plan->base;
    unsigned selectors = plan->slabs.range_count + plan->list_count;
    /* Each of these lets memory, or the time of a search, grow without bound. */
    unsigned risks = (base->header != HEAP_HEADER_TAGS) + !base->split +
                     (base->kind == HEAP_BASE_SINGLE) + (base->fit == HEAP_FIT_EXACT) +
                     (selectors > 0 && !base->reclaim);
    for (unsigned i = 0; i < plan->list_count; i++)
        risks += plan->lists[i].fit != HEAP_FIT_FIXED;
    return 1 + selectors * per_selector + risks * per_risk;
}

bool cost_dominates(const HeapCost *cost, const HeapCost *other)
{
    for (CostKind kind = 0; kind < COST_KINDS; kind++)
        if (cost->of[kind] > other->of[kind])
            return false;
    return true;
}
