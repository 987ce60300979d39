#include "translator/analysis/polling.h"

/* Marks, by node, all that decides whether the loop ends. */
static bool *exit_sources(Induction *induction, unsigned loop)
{
    const Graph *graph = induction_graph(induction);
    const Shape *shape = induction_shape(induction);
    bool *sources = g_new0(bool, graph->node_count);
    for (unsigned h = loop; h < shape->count; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
            if (shape_loop_holds(shape, loop, h) && !shape_loop_holds(shape, loop, branch->target))
                graph_mark_sources(graph, branch->predicate, sources);
    return sources;
}

static bool loop_stores_to(Induction *induction, unsigned loop, const Node *load)
{
    const Graph *graph = induction_graph(induction);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (node->op == OP_STORE && node->in[IN_ADDRESS] == load->in[IN_ADDRESS] &&
            node->number == load->number &&
            shape_loop_holds(induction_shape(induction), loop, node->hyperblock))
            return true;
    }
    return false;
}

static bool makes_progress(Induction *induction, unsigned loop)
{
    const Graph *graph = induction_graph(induction);
    g_autofree bool *sources = exit_sources(induction, loop);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (!sources[id] || node_floats(node) || induction_is_invariant(induction, id, loop))
            continue;
        if (node->op == OP_MU || loop_stores_to(induction, loop, node))
            return true;
    }
    return false;
}

bool polling_find(Induction *induction, CodeAddress *header)
{
    const Shape *shape = induction_shape(induction);
    for (unsigned h = shape->count; h-- > 0;) {
        if (shape_is_header(shape, h) && !makes_progress(induction, h)) {
            *header = graph_hyperblock(induction_graph(induction), h)->address;
            return true;
        }
    }
    return false;
}
