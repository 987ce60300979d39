#include "hls/circuit/float_plan.h"

/* A multiplexer with more inputs takes more than a unit's first cycle can spare. */
enum { MAX_DIRECT_USERS = 8 };

FloatPlan float_plan(const Graph *graph, unsigned most_units, bool is_shared)
{
    FloatPlan plan = {is_shared ? 1 : most_units, is_shared, 0};
    unsigned users[2 * FLOAT_KINDS] = {0};
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        FloatKinds kind =
            op_has(node->op, OPF_FLOAT) ? float_kind_of(node_float_operation(node)) : 0;
        if (kind && (++users[bits_trailing_zeros(kind)] > MAX_DIRECT_USERS || is_shared))
            plan.registered |= kind;
    }
    return plan;
}

unsigned float_plan_latency(const FloatPlan *plan, const Node *node)
{
    FloatOperation operation = node_float_operation(node);
    return float_unit(operation)->latency + ((plan->registered & float_kind_of(operation)) != 0);
}
