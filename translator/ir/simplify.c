#include "translator/ir/simplify.h"

#include "translator/ir/fold.h"
#include "translator/ir/mu.h"

/* The copy is driven by demand, starting from effects and branch predicates, so what is dead is
 * never reached. A mu that is reached asks for its etas later, which breaks the cycles. */
typedef struct {
    const Graph *old;
    Graph *new;
    const Shape *shape;
    const NodeId *replacement;
    const Bits *bits;
    NodeId *copies;
    bool *used; /* by old node: something that stays needs its value */
} Copy;

static NodeId copy_value(Copy *copy, NodeId old_id);

static unsigned new_index(const Copy *copy, unsigned hyperblock)
{
    return copy->shape->vertices[hyperblock].rank;
}

static NodeId copy_token(Copy *copy, NodeId old_id)
{
    NodeId id = copy_value(copy, old_id);
    const Node *old = graph_node(copy->old, old_id);
    bool access_is_gone = op_has(old->op, OPF_ACCESS) && graph_node(copy->new, id)->op != old->op;
    return access_is_gone ? copy_token(copy, old->in[IN_TOKEN]) : id;
}

static NodeId copy_node(Copy *copy, NodeId old_id)
{
    Node node = *graph_node(copy->old, old_id);
    const char *kinds = op_operand_kinds(node.op);
    for (unsigned i = 0; kinds[i]; i++)
        node.in[i] = kinds[i] == 't' ? copy_token(copy, node.in[i]) : copy_value(copy, node.in[i]);
    copy->new->origin = node.origin;
    if (op_has(node.op, OPF_COMPUTES))
        return fold_node(copy->new, node);
    if (!node_floats(&node))
        node.hyperblock = new_index(copy, node.hyperblock);
    if (op_has(node.op, OPF_ACCESS))
        return graph_is_constant(copy->new, node.in[IN_PREDICATE], 0)
                   ? graph_leaf(copy->new, OP_UNDEF, 0)
                   : fold_access(copy->new, node);
    node.bits = copy->bits[old_id];
    return graph_add(copy->new, node);
}

static NodeId copy_value(Copy *copy, NodeId old_id)
{
    old_id = copy->replacement[old_id];
    if (!copy->copies[old_id])
        copy->copies[old_id] = copy_node(copy, old_id);
    return copy->copies[old_id];
}

static void mark_used(Copy *copy, NodeId id)
{
    id = copy->replacement[id];
    if (copy->used[id])
        return;
    copy->used[id] = true;
    const Node *node = graph_node(copy->old, id);
    for (unsigned i = 0; i < op_arity(node->op); i++)
        mark_used(copy, node->in[i]);
}

static void mark_roots(Copy *copy, const Hyperblock *hyperblock)
{
    FOR_EACH (NodeId, id, hyperblock->effects) {
        const Node *node = graph_node(copy->old, *id);
        if (op_has(node->op, OPF_EFFECT) && !node->optional)
            mark_used(copy, *id);
    }
    FOR_EACH (Branch, branch, hyperblock->branches) {
        mark_used(copy, branch->predicate);
        mark_used(copy, branch->token);
    }
}

static bool mark_etas(Copy *copy, const Hyperblock *hyperblock)
{
    bool changed = false;
    FOR_EACH (Branch, branch, hyperblock->branches) {
        FOR_EACH (Eta, eta, branch->etas) {
            if (copy->used[eta->mu] && !copy->used[copy->replacement[eta->value]]) {
                mark_used(copy, eta->value);
                changed = true;
            }
        }
    }
    return changed;
}

static void find_used(Copy *copy)
{
    const GArray *order = copy->shape->order;
    FOR_EACH (unsigned, h, order)
        mark_roots(copy, graph_hyperblock(copy->old, *h));
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned rank = order->len; rank-- > 0;)
            changed |= mark_etas(copy, graph_hyperblock(copy->old, *AT(order, unsigned, rank)));
    }
}

static void copy_used(Copy *copy, const GArray *ids)
{
    FOR_EACH (NodeId, id, ids)
        if (copy->used[*id])
            copy_value(copy, *id);
}

static void copy_branch(Copy *copy, unsigned from, const Branch *old)
{
    if (!branch_can_be_taken(copy->old, old))
        return;
    NodeId predicate = copy_value(copy, old->predicate);
    Branch *branch =
        graph_add_branch(copy->new, from, new_index(copy, old->target), predicate, old->weight);
    branch->token = copy_token(copy, old->token);
    FOR_EACH (Eta, eta, old->etas) {
        if (!copy->used[eta->mu])
            continue;
        bool is_token = graph_node(copy->old, eta->mu)->op == OP_CARRY;
        NodeId value = is_token ? copy_token(copy, eta->value) : copy_value(copy, eta->value);
        if (graph_node(copy->new, value)->op != OP_UNDEF)
            APPEND(branch->etas, Eta, {copy_value(copy, eta->mu), value});
    }
}

static void copy_once(Graph *graph)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    g_autofree NodeId *replacement = mu_find_replacements(graph, shape);
    g_autofree Bits *bits = mu_solve_bits(graph, shape);
    g_autofree NodeId *copies = g_new0(NodeId, graph->node_count);
    g_autofree bool *used = g_new0(bool, graph->node_count);
    g_autoptr(Graph) new = graph_new();
    Copy copy = {graph, new, shape, replacement, bits, copies, used};
    find_used(&copy);

    FOR_EACH (unsigned, h, shape->order) {
        const Hyperblock *old = graph_hyperblock(graph, *h);
        graph_hyperblock(new, graph_add_hyperblock(new, old->address))->iterations =
            old->iterations;
    }
    FOR_EACH (unsigned, h, shape->order) {
        const Hyperblock *hyperblock = graph_hyperblock(graph, *h);
        copy_used(&copy, hyperblock->mus);
        copy_used(&copy, hyperblock->effects);
        FOR_EACH (Branch, branch, hyperblock->branches)
            copy_branch(&copy, new_index(&copy, *h), branch);
    }

    Graph old = *graph;
    *graph = *new;
    *new = old;
}

static size_t size_of(const Graph *graph)
{
    size_t size = graph->node_count;
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        size += graph_hyperblock(graph, h)->branches->len;
    return size;
}

void graph_simplify(Graph *graph)
{
    /* What one round folds away, the next one drops. */
    size_t before = 0;
    copy_once(graph);
    do {
        before = size_of(graph);
        copy_once(graph);
    } while (size_of(graph) < before);
}
