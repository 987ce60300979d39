#include "tests/unit/support/evaluation.h"

void evaluate_nodes(const Graph *graph, const uint32_t *inputs, uint32_t *values)
{
    values[NO_NODE] = 0;
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        const NodeId *in = node->in;
        if (op_has(node->op, OPF_PURE))
            values[id] = op_evaluate(node->op, values[in[0]], values[in[1]], values[in[2]]);
        else if (op_has(node->op, OPF_INPUT))
            values[id] = inputs[node->number] & node->bits.mask;
        else
            values[id] = node->op == OP_CONST ? node->number : 0;
    }
}

Graph *parsed_graph(const char *text)
{
    g_autoptr(GError) error = NULL;
    Graph *graph = graph_parse(text, &error);
    if (!graph)
        fail_msg("%s, in:\n%s", error->message, text);
    return graph;
}
