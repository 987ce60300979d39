#include "translator/ir/verify.h"

typedef struct {
    const Graph *graph;
    const Shape *shape;
    GError **error;
} Verifier;

static bool verify_use(const Verifier *verifier, NodeId id, char kind, unsigned user)
{
    const Node *node = graph_node(verifier->graph, id);
    const char *name = op_name(node->op);
    bool is_token = op_has(node->op, OPF_TOKEN | OPF_ACCESS);
    bool is_value = node->op == OP_LOAD || !op_has(node->op, OPF_TOKEN | OPF_EFFECT);
    if (id == NO_NODE || (kind == 't' ? !is_token : !is_value))
        return fail(verifier->error, "'%s' is used as a %s", name, kind == 't' ? "token" : "value");
    if (kind == 'p' && node->bits.mask > 1)
        return fail(verifier->error, "'%s' is used as a predicate but may exceed 1", name);
    if (node_is_leaf(node))
        return true;
    if (node->hyperblock == NO_VERTEX || !shape_dominates(verifier->shape, node->hyperblock, user))
        return fail(verifier->error, "'%s' is used where it may not have been computed", name);
    if (kind == 't' && node->hyperblock != user)
        return fail(verifier->error, "the token of '%s' leaves its hyperblock", name);
    return true;
}

static bool verify_node(const Verifier *verifier, NodeId id)
{
    const Node *node = graph_node(verifier->graph, id);
    const char *kinds = op_operand_kinds(node->op);
    for (unsigned i = 0; kinds[i]; i++) {
        if (node->in[i] >= id)
            return fail(verifier->error, "'%s' comes before its operand", op_name(node->op));
        if (!verify_use(verifier, node->in[i], kinds[i], node->hyperblock))
            return false;
    }
    return true;
}

static bool verify_branch(const Verifier *verifier, unsigned from, const Branch *branch)
{
    if (branch->target == 0)
        return fail(verifier->error, "a branch goes to the entry");
    if (branch->target == from && branch != graph_back_branch(verifier->graph, from))
        return fail(verifier->error, "two branches go back");
    FOR_EACH (Eta, eta, branch->etas) {
        const Node *mu = graph_node(verifier->graph, eta->mu);
        if (!node_is_mu(mu) || mu->hyperblock != branch->target)
            return fail(verifier->error, "an eta does not go to a mu of its target");
        if (mu->op == OP_CARRY && branch->target != from)
            return fail(verifier->error, "a token is carried into another hyperblock");
        if (!verify_use(verifier, eta->value, mu->op == OP_CARRY ? 't' : 'w', from))
            return false;
    }
    return verify_use(verifier, branch->predicate, 'p', from) &&
           verify_use(verifier, branch->token, 't', from);
}

static bool verify_hyperblock(const Verifier *verifier, unsigned h)
{
    const Hyperblock *hyperblock = graph_hyperblock(verifier->graph, h);
    bool finishes = false;
    FOR_EACH (NodeId, id, hyperblock->effects)
        finishes |= graph_node(verifier->graph, *id)->op == OP_FINISH;
    if (finishes == (hyperblock->branches->len > 0))
        return fail(verifier->error, "it must either branch or finish");
    FOR_EACH (Branch, branch, hyperblock->branches)
        if (!verify_branch(verifier, h, branch))
            return false;
    FOR_EACH_NODE (id, verifier->graph)
        if (graph_node(verifier->graph, id)->hyperblock == h && !verify_node(verifier, id))
            return false;
    return true;
}

bool graph_verify(const Graph *graph, GError **error)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    if (shape->order->len != shape->count)
        return fail(error, "a hyperblock cannot be reached");
    for (unsigned h = 0; h < shape->count; h++) {
        if (!verify_hyperblock(&(Verifier){graph, shape, error}, h)) {
            g_prefix_error(error, "hyperblock %u: ", h);
            return false;
        }
    }
    return true;
}
