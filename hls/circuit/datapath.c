#include "hls/circuit/datapath.h"

static bool share_a_step(const Timetable *timetable, NodeId a, NodeId b)
{
    const Graph *graph = timetable->graph;
    return graph_node(graph, a)->hyperblock == graph_node(graph, b)->hyperblock &&
           timetable->timings[a].step == timetable->timings[b].step;
}

/* Yosys takes a comparison from the borrow of a subtraction of the same two values. */
static bool rides_on_subtraction(const Timetable *timetable, const GArray *subtractions, NodeId id)
{
    const Node *node = graph_node(timetable->graph, id);
    if (node->op != OP_ULT && node->op != OP_SLT)
        return false;
    FOR_EACH (NodeId, subtraction, subtractions) {
        const NodeId *in = graph_node(timetable->graph, *subtraction)->in;
        if (MIN(in[0], in[1]) == MIN(node->in[0], node->in[1]) &&
            MAX(in[0], in[1]) == MAX(node->in[0], node->in[1]) &&
            share_a_step(timetable, id, *subtraction))
            return true;
    }
    return false;
}

static bool is_gate(Op op)
{
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

/* By node: its only user, or NO_NODE if it has several. */
static NodeId *find_sole_users(const Graph *graph)
{
    NodeId *users = g_new0(NodeId, graph->node_count);
    g_autofree unsigned *counts = g_new0(unsigned, graph->node_count);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        for (unsigned i = 0; node->hyperblock != NO_VERTEX && i < op_arity(node->op); i++)
            users[node->in[i]] = counts[node->in[i]]++ ? NO_NODE : id;
    }
    return users;
}

/* A multiplexer leaves one of its LUT's four inputs free for a gate before it. */
static bool fits_in_multiplexer(const Timetable *timetable, NodeId id, NodeId user)
{
    return is_gate(graph_node(timetable->graph, id)->op) && user &&
           graph_node(timetable->graph, user)->op == OP_MUX && share_a_step(timetable, id, user);
}

AreaEstimate datapath_area(const Timetable *timetable)
{
    const Graph *graph = timetable->graph;
    g_autofree NodeId *sole_users = find_sole_users(graph);
    g_autoptr(GArray) subtractions = ARRAY_OF(NodeId);
    FOR_EACH_NODE (id, graph)
        if (graph_node(graph, id)->op == OP_SUB)
            g_array_append_val(subtractions, id);

    double luts = 0;
    unsigned multipliers = 0;
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (node->hyperblock == NO_VERTEX || !op_has(node->op, OPF_PURE) ||
            timetable_shares_multiplier(timetable, id) ||
            rides_on_subtraction(timetable, subtractions, id) ||
            fits_in_multiplexer(timetable, id, sole_users[id]))
            continue;
        OperatorCost cost = operator_cost(graph, timetable->widths, id);
        luts += cost.luts;
        multipliers += cost.multipliers;
    }
    return (AreaEstimate){.luts = (unsigned)luts, .multipliers = multipliers};
}
