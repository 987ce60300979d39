#include "translator/analysis/lower.h"

#include "translator/analysis/inputs.h"
#include "translator/ir/fold.h"
#include "translator/ir/simplify.h"
#include "translator/ir/tokens.h"

static unsigned last_hyperblock(const Graph *graph)
{
    unsigned h = 0;
    while (graph_hyperblock(graph, h)->branches->len)
        h++;
    return h;
}

/* Makes one output of all that changes in a word which several locations share. */
static void pack_outputs(Graph *graph, unsigned last, Location word, const NodeId *values)
{
    NodeId packed = graph_constant(graph, 0);
    uint32_t changed = 0;
    for (Location location = word; location < LOC_S0; location++) {
        ContextField field = context_field(location);
        if (field.word != word || !values[location])
            continue;
        packed = fold_binary(graph, OP_OR, packed,
                             fold_with(graph, OP_SHL, values[location], field.shift));
        changed |= field.mask << field.shift;
    }
    if (!changed)
        return;
    NodeId kept = fold_with(graph, OP_AND, graph_leaf(graph, OP_REGISTER, word), ~changed);
    graph_add(graph, (Node){.op = OP_OUTPUT,
                            .in = {fold_binary(graph, OP_OR, kept, packed)},
                            .number = word,
                            .hyperblock = last});
}

void lower_settle_outputs(Graph *graph, Context *context)
{
    unsigned last = last_hyperblock(graph);
    GArray *effects = graph_hyperblock(graph, last)->effects;
    NodeId values[LOC_TEMPORARY] = {NO_NODE};
    for (unsigned i = effects->len; i-- > 0;) {
        const Node *node = graph_node(graph, *AT(effects, NodeId, i));
        if (node->op != OP_OUTPUT)
            continue;
        bool changes = graph_node(graph, node->in[0])->op != OP_UNDEF &&
                       node->in[0] != inputs_location(graph, node->number);
        if (changes) {
            context->outputs |= LOCATION_BIT(node->number);
            values[node->number] = node->in[0];
        }
        if (!changes || context_field(node->number).mask != UINT32_MAX)
            g_array_remove_index(effects, i);
    }
    pack_outputs(graph, last, LOC_N, values);
    pack_outputs(graph, last, LOC_FPSCR, values);
    graph_simplify(graph);
}

static NodeId add_access(Graph *graph, unsigned hyperblock, int32_t offset, uint8_t bytes,
                         NodeId data)
{
    return fold_access(graph, (Node){.op = data ? OP_STORE : OP_LOAD,
                                     .in = {inputs_stack_address(graph, offset),
                                            graph_constant(graph, 1), NO_NODE, data},
                                     .bytes = bytes,
                                     .hyperblock = hyperblock,
                                     .site = NO_SITE});
}

/* Turns each output into a store, and has the region finish once all stores are done. */
static void store_outputs(Graph *graph, const Context *context)
{
    unsigned last = last_hyperblock(graph);
    GArray *effects = graph_hyperblock(graph, last)->effects;
    g_autoptr(GArray) old = g_array_copy(effects);
    NodeId finish = NO_NODE;
    NodeId stored = graph_leaf(graph, OP_READY, 0);
    g_array_set_size(effects, 0);
    FOR_EACH (NodeId, id, old) {
        const Node *node = graph_node(graph, *id);
        if (node->op == OP_OUTPUT)
            add_access(graph, last, context_offset(context, node->number), 4, node->in[0]);
        else if (node->op == OP_FINISH)
            finish = *id;
        else
            g_array_append_val(effects, *id);
    }
    FOR_EACH (NodeId, id, effects)
        stored = tokens_combine(graph, stored, *id);
    graph_node(graph, finish)->in[1] = stored;
    g_array_append_val(effects, finish);
}

void lower_graph(Graph *graph, Context *context)
{
    lower_settle_outputs(graph, context);
    FOR_EACH_NODE (id, graph)
        inputs_note(graph_node(graph, id), context);

    graph->origin = 0;
    store_outputs(graph, context);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (inputs_is_on_stack(node))
            graph_replace(
                graph, id,
                add_access(graph, 0, inputs_offset(node, context), inputs_bytes(node), NO_NODE));
    }
    graph_simplify(graph);
}
