#include "translator/ir/tokens.h"

#include "translator/ir/predicate.h"

NodeId tokens_combine(Graph *graph, NodeId a, NodeId b)
{
    if (graph_node(graph, a)->op == OP_READY)
        return b;
    return graph_add(graph, (Node){.op = OP_COMBINE, .in = {a, b}});
}

/* The token as the next iteration receives it. */
static NodeId carry(Graph *graph, unsigned hyperblock, NodeId token)
{
    Branch *back = graph_back_branch(graph, hyperblock);
    FOR_EACH (Eta, eta, back->etas)
        if (eta->value == token && graph_node(graph, eta->mu)->op == OP_CARRY)
            return eta->mu;
    NodeId mu = graph_add(graph, (Node){.op = OP_CARRY, .hyperblock = hyperblock});
    APPEND(back->etas, Eta, {mu, token});
    return mu;
}

/* Applies an order's distance and switch to the combined tokens of its earlier accesses. */
static NodeId delay(Graph *graph, unsigned hyperblock, NodeId token, const Order *order)
{
    if (order->distance == 0)
        return token;
    NodeId mu = carry(graph, hyperblock, token);
    if (order->edge != NO_EDGE)
        return graph_add(graph,
                         (Node){.op = OP_SWITCH, .in = {mu, order->slack}, .number = order->edge});
    if (order->distance > 1)
        return graph_add(graph, (Node){.op = OP_LAG, .in = {mu}, .number = order->distance});
    return mu;
}

static int compare_kinds(const Order *a, const Order *b)
{
    if (a->later != b->later)
        return COMPARE(a->later, b->later);
    if (a->distance != b->distance)
        return COMPARE(a->distance, b->distance);
    return COMPARE(a->edge, b->edge);
}

/* The latest of the earlier accesses come first, since they may imply the others. */
static int compare_orders(const void *left, const void *right)
{
    const Order *a = left;
    const Order *b = right;
    int kinds = compare_kinds(a, b);
    return kinds ? kinds : COMPARE(b->earlier, a->earlier);
}

/* Adds to a set the accesses of this iteration that come before a token, and those it names. */
static void cover(const Graph *graph, NodeId token, GHashTable *covered)
{
    const Node *node = graph_node(graph, token);
    if (!g_hash_table_add(covered, GUINT_TO_POINTER(token)))
        return;
    if (op_has(node->op, OPF_ACCESS)) {
        cover(graph, node->in[IN_TOKEN], covered);
    } else if (node->op == OP_COMBINE) {
        cover(graph, node->in[0], covered);
        cover(graph, node->in[1], covered);
    }
}

/* Wires a run of sorted orders that differ only in their earlier access, and returns its end. */
static const Order *wire_run(Graph *graph, unsigned hyperblock, const Order *run, const Order *end)
{
    g_autoptr(GHashTable) covered = g_hash_table_new(NULL, NULL);
    NodeId token = graph_leaf(graph, OP_READY, 0);
    const Order *order = run;
    graph->origin = graph_node(graph, run->later)->origin;
    for (; order < end && compare_kinds(order, run) == 0; order++) {
        if (g_hash_table_contains(covered, GUINT_TO_POINTER(order->earlier)))
            continue;
        token = tokens_combine(graph, token, order->earlier);
        if (run->distance == 0)
            cover(graph, order->earlier, covered);
    }
    NodeId *input = &graph_node(graph, run->later)->in[IN_TOKEN];
    *input = tokens_combine(graph, *input, delay(graph, hyperblock, token, run));
    return order;
}

static NodeId accesses_on_way(Graph *graph, const Hyperblock *hyperblock, NodeId predicate)
{
    NodeId token = graph_leaf(graph, OP_READY, 0);
    FOR_EACH (NodeId, id, hyperblock->effects) {
        const Node *node = graph_node(graph, *id);
        if (op_has(node->op, OPF_ACCESS) &&
            !predicates_exclude(graph, predicate, node->in[IN_PREDICATE]))
            token = tokens_combine(graph, token, *id);
    }
    return token;
}

void tokens_wire(Graph *graph, unsigned hyperblock, const GArray *orders)
{
    const Hyperblock *block = graph_hyperblock(graph, hyperblock);
    FOR_EACH (NodeId, id, block->effects) {
        Node *node = graph_node(graph, *id);
        if (op_has(node->op, OPF_ACCESS))
            node->in[IN_TOKEN] = graph_leaf(graph, OP_READY, 0);
        else if (node->op == OP_FINISH)
            node->in[1] = accesses_on_way(graph, block, graph_constant(graph, 1));
    }
    FOR_EACH (Branch, branch, block->branches)
        if (branch->target != hyperblock)
            branch->token = accesses_on_way(graph, block, branch->predicate);
    if (orders->len == 0)
        return;

    g_autoptr(GArray) sorted = g_array_copy((GArray *)orders);
    g_array_sort(sorted, compare_orders);
    const Order *end = AT(sorted, Order, sorted->len);
    for (const Order *run = AT(sorted, Order, 0); run < end;)
        run = wire_run(graph, hyperblock, run, end);
}

static void collect(const Graph *graph, NodeId token, Order order, GArray *orders)
{
    const Node *node = graph_node(graph, token);
    switch (node->op) {
    case OP_READY: return;
    case OP_COMBINE:
        collect(graph, node->in[0], order, orders);
        collect(graph, node->in[1], order, orders);
        return;
    case OP_CARRY: {
        const Branch *back = graph_back_branch(graph, node->hyperblock);
        order.distance = MAX(order.distance, 1);
        if (back)
            collect(graph, branch_value(back, token), order, orders);
        return;
    }
    case OP_LAG:
        order.distance = node->number;
        collect(graph, node->in[0], order, orders);
        return;
    case OP_SWITCH:
        order.edge = node->number;
        order.slack = node->in[1];
        collect(graph, node->in[0], order, orders);
        return;
    default: order.earlier = token; g_array_append_val(orders, order);
    }
}

GArray *tokens_orders(const Graph *graph, unsigned hyperblock)
{
    GArray *orders = ARRAY_OF(Order);
    FOR_EACH (NodeId, id, graph_hyperblock(graph, hyperblock)->effects) {
        const Node *node = graph_node(graph, *id);
        if (op_has(node->op, OPF_ACCESS))
            collect(graph, node->in[IN_TOKEN], (Order){.later = *id, .edge = NO_EDGE}, orders);
    }
    return orders;
}

GArray *tokens_accesses(const Graph *graph, NodeId token)
{
    g_autoptr(GArray) orders = ARRAY_OF(Order);
    collect(graph, token, (Order){.edge = NO_EDGE}, orders);
    GArray *accesses = ARRAY_OF(NodeId);
    FOR_EACH (Order, order, orders)
        if (order->distance == 0)
            g_array_append_val(accesses, order->earlier);
    return accesses;
}
