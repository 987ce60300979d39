#include "translator/ir/place.h"

#include <math.h>

static bool needs_home(const Node *node)
{
    return node_floats(node) && !node_is_leaf(node);
}

/* Operands all dominate their user, so the last in the order is dominated by the others. */
static unsigned *find_earliest(const Graph *graph)
{
    unsigned *earliest = g_new0(unsigned, graph->node_count);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (!node_floats(node))
            earliest[id] = node->hyperblock;
        for (unsigned i = 0; needs_home(node) && i < op_arity(node->op); i++)
            earliest[id] = MAX(earliest[id], earliest[node->in[i]]);
    }
    return earliest;
}

/* Until a node is placed, its hyperblock is the latest that dominates all its users so far. */
static void note_use(Graph *graph, const Shape *shape, NodeId id, unsigned user)
{
    Node *node = graph_node(graph, id);
    if (needs_home(node))
        node->hyperblock = shape_common_dominator(shape, node->hyperblock, user);
}

static void note_branch_uses(Graph *graph, const Shape *shape, unsigned h)
{
    FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches) {
        note_use(graph, shape, branch->predicate, h);
        note_use(graph, shape, branch->token, h);
        FOR_EACH (Eta, eta, branch->etas)
            note_use(graph, shape, eta->value, h);
    }
}

static double cost_of(const Graph *graph, unsigned h)
{
    const Hyperblock *hyperblock = graph_hyperblock(graph, h);
    if (graph_back_branch(graph, h))
        return INFINITY;
    return hyperblock_weight(hyperblock);
}

static unsigned cheapest(const Graph *graph, const Shape *shape, unsigned latest, unsigned earliest)
{
    const double clearly_less = 0.9;
    unsigned best = latest;
    for (unsigned h = latest; h != earliest;) {
        h = shape->vertices[h].dominator;
        if (cost_of(graph, h) < clearly_less * cost_of(graph, best))
            best = h;
    }
    return best;
}

void graph_place(Graph *graph)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    g_autofree unsigned *earliest = find_earliest(graph);
    FOR_EACH_NODE (id, graph)
        if (needs_home(graph_node(graph, id)))
            graph_node(graph, id)->hyperblock = NO_VERTEX;
    FOR_EACH (unsigned, h, shape->order)
        note_branch_uses(graph, shape, *h);

    for (NodeId id = graph->node_count - 1; id > 0; id--) {
        Node *node = graph_node(graph, id);
        if (node->hyperblock == NO_VERTEX)
            continue;
        if (op_has(node->op, OPF_COMPUTES))
            node->hyperblock = cheapest(graph, shape, node->hyperblock, earliest[id]);
        for (unsigned i = 0; i < op_arity(node->op); i++)
            note_use(graph, shape, node->in[i], node->hyperblock);
    }
    /* All results of an operator appear together. */
    FOR_EACH_NODE (id, graph) {
        Node *node = graph_node(graph, id);
        if (op_has(node->op, OPF_PART) && node->hyperblock != NO_VERTEX)
            node->hyperblock = graph_node(graph, node->in[0])->hyperblock;
    }
}
