#include "hls/veal/exceptions.h"

#include "common/addresses.h"
#include "translator/ir/fold.h"

/* Marks a word and its terms. Fails if one is anything but 0, the mu or an operator's exceptions.
 */
static bool mark_terms(const Graph *graph, NodeId id, NodeId mu, bool *marks)
{
    const Node *node = graph_node(graph, id);
    if (marks[id])
        return true;
    marks[id] = true;
    if (node->op != OP_OR && node->op != OP_MUX)
        return id == mu || node->op == OP_RAISED || graph_is_constant(graph, id, 0);
    const NodeId *words = node->in + (node->op == OP_MUX);
    return mark_terms(graph, words[0], mu, marks) && mark_terms(graph, words[1], mu, marks);
}

/* The predicate under which a word includes a term. `found` is by node. */
static NodeId includes(Graph *graph, NodeId id, NodeId term, NodeId *found)
{
    const Node *node = graph_node(graph, id);
    if (found[id])
        return found[id];
    if (node->op != OP_OR && node->op != OP_MUX)
        return graph_constant(graph, id == term);
    const NodeId *words = node->in + (node->op == OP_MUX);
    NodeId first = includes(graph, words[0], term, found);
    NodeId second = includes(graph, words[1], term, found);
    return found[id] = node->op == OP_OR ? fold_binary(graph, OP_OR, first, second)
                                         : fold(graph, OP_MUX, node->in[0], first, second);
}

static NodeId predicate_of(Graph *graph, NodeId word, NodeId term)
{
    g_autofree NodeId *found = g_new0(NodeId, graph->node_count);
    return includes(graph, word, term, found);
}

Exceptions exceptions_find(Graph *graph, unsigned loop)
{
    Exceptions exceptions = {NO_NODE, ARRAY_OF(Raiser)};
    FOR_EACH (Eta, eta, graph_back_branch(graph, loop)->etas) {
        NodeId count = graph->node_count;
        g_autofree bool *is_term = g_new0(bool, count);
        if (!mark_terms(graph, eta->value, eta->mu, is_term) ||
            !graph_is_constant(graph, predicate_of(graph, eta->value, eta->mu), 1))
            continue;
        for (NodeId id = 1; id < count; id++)
            if (is_term[id] && graph_node(graph, id)->op == OP_RAISED)
                APPEND(exceptions.raisers, Raiser,
                       {graph_node(graph, id)->in[0], predicate_of(graph, eta->value, id)});
        if (exceptions.raisers->len) {
            exceptions.mu = eta->mu;
            break;
        }
    }
    G_STATIC_ASSERT(offsetof(Raiser, node) == 0);
    g_array_sort(exceptions.raisers, addresses_compare);
    return exceptions;
}

void exceptions_clear(Exceptions *exceptions)
{
    g_clear_pointer(&exceptions->raisers, g_array_unref);
}
