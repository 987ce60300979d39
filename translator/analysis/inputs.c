#include "translator/analysis/inputs.h"

#include "translator/ir/fold.h"

NodeId inputs_stack_address(Graph *graph, int32_t offset)
{
    return fold_with(graph, OP_ADD, graph_leaf(graph, OP_REGISTER, LOC_SP), (uint32_t)offset);
}

NodeId inputs_run_time_address(Graph *graph, const Image *image, uint32_t address)
{
    if (!image_is_position_independent(image))
        return graph_constant(graph, address);
    return fold_with(graph, OP_ADD, graph_leaf(graph, OP_BIAS, 0), address);
}

NodeId inputs_location(Graph *graph, Location location)
{
    ContextField field = context_field(location);
    NodeId word = graph_leaf(graph, OP_REGISTER, field.word);
    return fold_with(graph, OP_AND, fold_with(graph, OP_SHR, word, field.shift), field.mask);
}

NodeId inputs_literal(Graph *graph, const Image *image, NodeId address, unsigned bytes)
{
    NodeId origin = inputs_run_time_address(graph, image, 0);
    const Node *link_time = graph_node(graph, fold_binary(graph, OP_SUB, address, origin));
    uint32_t value = 0;
    /* Only literals. A compiler folds other constants itself, unless they are volatile, as a page
     * of flash may be. */
    if (link_time->op != OP_CONST || !image_is_code(image, link_time->number) ||
        !image_read_constant(image, link_time->number, bytes, &value))
        return NO_NODE;
    return graph_constant(graph, value);
}

bool inputs_is_on_stack(const Node *node)
{
    return op_has(node->op, OPF_INPUT) && !(node->op == OP_REGISTER && node->number == LOC_SP);
}

int32_t inputs_offset(const Node *input, const Context *context)
{
    switch (input->op) {
    case OP_REGISTER: return context_offset(context, input->number);
    case OP_BIAS: return context_bias_offset(context);
    case OP_SLACK: return context_slack_offset(context, input->number);
    default: return (int32_t)input->number;
    }
}

uint8_t inputs_bytes(const Node *input)
{
    return input->op == OP_SLOT ? input->bytes : 4;
}

void inputs_note(const Node *node, Context *context)
{
    if (node->op == OP_REGISTER && inputs_is_on_stack(node))
        context->inputs |= LOCATION_BIT(node->number);
    context->needs_bias |= node->op == OP_BIAS;
}

void inputs_note_sources(const Graph *graph, NodeId id, Context *context)
{
    g_autofree bool *sources = g_new0(bool, graph->node_count);
    graph_mark_sources(graph, id, sources);
    FOR_EACH_NODE (source, graph)
        if (sources[source])
            inputs_note(graph_node(graph, source), context);
}
