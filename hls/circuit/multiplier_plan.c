#include "hls/circuit/multiplier_plan.h"

typedef struct {
    unsigned products;
    unsigned most_at_once; /* in one hyperblock: further units would stand idle */
    double runs;
} Demand;

ProductKind product_kind(const Graph *graph, const Width *widths, NodeId id)
{
    const Node *node = graph_node(graph, id);
    if (node->op != OP_MUL)
        return node->op == OP_SMULH ? PRODUCT_UPPER_SIGNED : PRODUCT_UPPER_UNSIGNED;
    return PRODUCT_NARROW + (factor_bits(graph, widths, id, 0) > MULTIPLIER_BITS) +
           (factor_bits(graph, widths, id, 1) > MULTIPLIER_BITS);
}

OperatorCost multiplier_unit_cost(ProductKind kind)
{
    return multiplier_cost(kind == PRODUCT_NARROW ? MULTIPLIER_BITS : 32,
                           kind <= PRODUCT_HALF_WIDE ? MULTIPLIER_BITS : 32,
                           kind <= PRODUCT_WIDE ? 32 : 64);
}

unsigned multiplier_plan_units(const MultiplierPlan *plan, const Graph *graph, const Width *widths,
                               NodeId id)
{
    return operator_multiplies(graph_node(graph, id)->op)
               ? plan->units[product_kind(graph, widths, id)]
               : 0;
}

/* Returns the chip's multipliers that the products take if none is shared. */
static unsigned find_demands(const Graph *graph, Demand *demands)
{
    g_autofree Width *widths = NULL;
    g_autofree unsigned *counts = g_new0(unsigned, (size_t)graph->hyperblocks->len *PRODUCT_KINDS);
    unsigned multipliers = 0;
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (!operator_multiplies(node->op) || node->hyperblock == NO_VERTEX)
            continue;
        widths = widths ? widths : widths_find(graph);
        ProductKind kind = product_kind(graph, widths, id);
        unsigned count = ++counts[node->hyperblock * PRODUCT_KINDS + kind];
        demands[kind].products++;
        demands[kind].most_at_once = MAX(demands[kind].most_at_once, count);
        demands[kind].runs += hyperblock_weight(graph_hyperblock(graph, node->hyperblock));
        multipliers += operator_cost(graph, widths, id).multipliers;
    }
    return multipliers;
}

/* The kind whose units are busiest, of those that can have another; PRODUCT_KINDS if none can. */
static ProductKind neediest_kind(const MultiplierPlan *plan, const Demand *demands, int spare)
{
    ProductKind neediest = PRODUCT_KINDS;
    double highest = -1;
    for (ProductKind kind = 0; kind < PRODUCT_KINDS; kind++) {
        if (plan->units[kind] == demands[kind].most_at_once ||
            (int)multiplier_unit_cost(kind).multipliers > spare)
            continue;
        double load = demands[kind].runs / plan->units[kind];
        neediest = load > highest ? kind : neediest;
        highest = MAX(highest, load);
    }
    return neediest;
}

MultiplierPlan multiplier_plan(const Graph *graph, unsigned budget)
{
    MultiplierPlan plan = {0};
    Demand demands[PRODUCT_KINDS] = {0};
    if (find_demands(graph, demands) <= budget)
        return plan;
    int spare = (int)budget;
    for (ProductKind kind = 0; kind < PRODUCT_KINDS; kind++) {
        plan.units[kind] = demands[kind].products > 0;
        spare -= (int)(plan.units[kind] * multiplier_unit_cost(kind).multipliers);
    }
    for (ProductKind kind; (kind = neediest_kind(&plan, demands, spare)) != PRODUCT_KINDS;) {
        plan.units[kind]++;
        spare -= (int)multiplier_unit_cost(kind).multipliers;
    }
    for (ProductKind kind = 0; kind < PRODUCT_KINDS; kind++)
        if (plan.units[kind] == demands[kind].products)
            plan.units[kind] = 0;
    return plan;
}
