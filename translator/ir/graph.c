#include "translator/ir/graph.h"

#include <string.h>

static guint hash_node(const void *key)
{
    const Node *node = key;
    guint hash = node->op * 31 + node->number;
    for (unsigned i = 0; i < MAX_OPERANDS; i++)
        hash = hash * 0x9e3779b1U + node->in[i];
    return hash;
}

static gboolean nodes_equal(const void *left, const void *right)
{
    const Node *a = left;
    const Node *b = right;
    return a->op == b->op && a->number == b->number && a->bytes == b->bytes &&
           memcmp(a->in, b->in, sizeof a->in) == 0;
}

static void free_hyperblock(void *data)
{
    Hyperblock *hyperblock = data;
    FOR_EACH (Branch, branch, hyperblock->branches)
        g_array_unref(branch->etas);
    g_array_unref(hyperblock->branches);
    g_array_unref(hyperblock->effects);
    g_array_unref(hyperblock->mus);
    g_free(hyperblock);
}

static NodeId append(Graph *graph, Node node)
{
    if (graph->node_count % GRAPH_CHUNK_NODES == 0)
        g_ptr_array_add(graph->chunks, g_new(Node, GRAPH_CHUNK_NODES));
    *graph_node(graph, graph->node_count) = node;
    return graph->node_count++;
}

Graph *graph_new(void)
{
    Graph *graph = g_new0(Graph, 1);
    graph->chunks = g_ptr_array_new_with_free_func(g_free);
    graph->shared = g_hash_table_new(hash_node, nodes_equal);
    graph->deductions = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref);
    graph->hyperblocks = g_ptr_array_new_with_free_func(free_hyperblock);
    append(graph, (Node){.op = OP_UNDEF, .bits = BITS_ZERO, .hyperblock = NO_VERTEX});
    return graph;
}

void graph_free(Graph *graph)
{
    g_ptr_array_unref(graph->hyperblocks);
    g_hash_table_unref(graph->deductions);
    g_hash_table_unref(graph->shared);
    g_ptr_array_unref(graph->chunks);
    g_free(graph);
}

Bits graph_derive_bits(const Graph *graph, const Node *node, const Bits operands[3])
{
    if (op_has(node->op, OPF_PURE)) {
        const Node *second = graph_node(graph, node->in[1]);
        return bits_of_result(node->op, operands, second->op == OP_CONST ? &second->number : NULL);
    }
    if (node->op == OP_CONST)
        return bits_of_constant(node->number);
    if (node->op == OP_LOAD || node->op == OP_SLOT)
        return bits_of_mask(bits_low_mask(8 * node->bytes));
    if (node->op == OP_FCMP || node->op == OP_FCMPE)
        return bits_of_mask(bits_low_mask(4));
    if (node->op == OP_RAISED)
        return bits_of_mask(FLOAT_EXCEPTIONS);
    return op_has(node->op, OPF_INPUT | OPF_COMPUTES) ? BITS_UNKNOWN : BITS_ZERO;
}

NodeId graph_add(Graph *graph, Node node)
{
    if (node_floats(&node)) {
        NodeId existing = GPOINTER_TO_UINT(g_hash_table_lookup(graph->shared, &node));
        if (existing)
            return existing;
        node.hyperblock = NO_VERTEX;
    }
    if (!node.origin)
        node.origin = graph->origin;
    if (node.op != OP_MU) {
        Bits operands[3];
        for (unsigned i = 0; i < 3; i++)
            operands[i] = graph_node(graph, node.in[i])->bits;
        node.bits = graph_derive_bits(graph, &node, operands);
    }

    NodeId id = append(graph, node);
    if (node_floats(&node)) {
        g_hash_table_insert(graph->shared, graph_node(graph, id), GUINT_TO_POINTER(id));
    } else {
        Hyperblock *hyperblock = graph_hyperblock(graph, node.hyperblock);
        g_array_append_val(node_is_mu(&node) ? hyperblock->mus : hyperblock->effects, id);
    }
    return id;
}

NodeId graph_leaf(Graph *graph, Op op, uint32_t number)
{
    return graph_add(graph, (Node){.op = op, .number = number});
}

NodeId graph_constant(Graph *graph, uint32_t value)
{
    return graph_leaf(graph, OP_CONST, value);
}

NodeId graph_mu(Graph *graph, unsigned hyperblock, Bits bits)
{
    return graph_add(graph, (Node){.op = OP_MU, .hyperblock = hyperblock, .bits = bits});
}

bool graph_is_constant(const Graph *graph, NodeId id, uint32_t value)
{
    const Node *node = graph_node(graph, id);
    return node->op == OP_CONST && node->number == value;
}

void graph_replace(Graph *graph, NodeId old, NodeId replacement)
{
    Node *node = graph_node(graph, old);
    if (node_floats(node))
        g_hash_table_remove(graph->shared, node);
    *node = (Node){.op = OP_COPY,
                   .in = {replacement},
                   .bits = node->bits,
                   .hyperblock = node->hyperblock,
                   .origin = node->origin};
}

void graph_mark_sources(const Graph *graph, NodeId id, bool *marks)
{
    const Node *node = graph_node(graph, id);
    if (marks[id])
        return;
    marks[id] = true;
    for (unsigned i = 0; i < (node->op == OP_LOAD ? 1 : op_arity(node->op)); i++)
        graph_mark_sources(graph, node->in[i], marks);
}

unsigned graph_add_hyperblock(Graph *graph, CodeAddress address)
{
    Hyperblock *hyperblock = g_new(Hyperblock, 1);
    *hyperblock = (Hyperblock){address, ARRAY_OF(NodeId), ARRAY_OF(NodeId), ARRAY_OF(Branch), 1};
    g_ptr_array_add(graph->hyperblocks, hyperblock);
    return graph->hyperblocks->len - 1;
}

Branch *graph_add_branch(Graph *graph, unsigned from, unsigned target, NodeId predicate,
                         double weight)
{
    GArray *branches = graph_hyperblock(graph, from)->branches;
    APPEND(branches, Branch,
           {target, predicate, graph_leaf(graph, OP_READY, 0), ARRAY_OF(Eta), weight});
    return AT(branches, Branch, branches->len - 1);
}

Branch *graph_back_branch(const Graph *graph, unsigned hyperblock)
{
    FOR_EACH (Branch, branch, graph_hyperblock(graph, hyperblock)->branches)
        if (branch->target == hyperblock)
            return branch;
    return NULL;
}

NodeId branch_value(const Branch *branch, NodeId mu)
{
    FOR_EACH (Eta, eta, branch->etas)
        if (eta->mu == mu)
            return eta->value;
    return NO_NODE;
}

bool branch_can_be_taken(const Graph *graph, const Branch *branch)
{
    return !graph_is_constant(graph, branch->predicate, 0);
}

double hyperblock_weight(const Hyperblock *hyperblock)
{
    double weight = 0;
    FOR_EACH (Branch, branch, hyperblock->branches)
        weight += branch->weight;
    return weight;
}

Shape *graph_shape(const Graph *graph)
{
    Shape *shape = shape_new(graph->hyperblocks->len);
    for (unsigned h = 0; h < shape->count; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
            if (branch_can_be_taken(graph, branch))
                shape_add_edge(shape, h, branch->target);
    shape_analyse(shape);
    return shape;
}
