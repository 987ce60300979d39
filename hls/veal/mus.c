/* Closes the loop's mus. While the operators are selected, each mu is a placeholder. Its users then
 * become carried uses of the operation that gives its next value. */
#include "hls/veal/selection.h"

#include "common/addresses.h"

static Use copy_of(Selection *selection, Use value, CodeAddress origin)
{
    return body_add_binary(selection->body, VEAL_OP_OR, origin, value, value);
}

static void find_disjuncts(const Graph *graph, NodeId id, bool *is_seen, GArray *disjuncts)
{
    const Node *node = graph_node(graph, id);
    if (is_seen[id])
        return;
    is_seen[id] = true;
    if (node->op != OP_OR) {
        g_array_append_val(disjuncts, id);
        return;
    }
    find_disjuncts(graph, node->in[0], is_seen, disjuncts);
    find_disjuncts(graph, node->in[1], is_seen, disjuncts);
}

/* A sticky flag, such as Q, takes in one term after another. With its old value as the last term,
 * only one operation lies on its recurrence, and the others can be in any phase. */
static Use select_next(Selection *selection, NodeId mu, NodeId next)
{
    Graph *graph = selection->graph;
    Body *body = selection->body;
    g_autofree bool *is_seen = g_new0(bool, graph->node_count);
    g_autoptr(GArray) terms = ARRAY_OF(NodeId);
    find_disjuncts(graph, next, is_seen, terms);
    if (!selection->regroups || !is_seen[mu] || terms->len <= 2)
        return selection_value(selection, next);
    g_array_sort(terms, addresses_compare); /* the oldest nodes first */
    CodeAddress origin = graph_node(graph, next)->origin;
    Use any = NO_USE;
    FOR_EACH (NodeId, term, terms) {
        if (*term == mu)
            continue;
        Use use = selection_value(selection, *term);
        any = any.op == NO_OP ? use : body_add_binary(body, VEAL_OP_OR, origin, any, use);
    }
    return body_add_binary(body, VEAL_OP_OR, origin, any, selection_value(selection, mu));
}

/* Points a mu's users at the operation that gives its next value. That needs a register of its own,
 * which holds the first value, so a load, a leaf or one that serves another mu is copied. */
static void close_mu(Selection *selection, NodeId mu)
{
    Body *body = selection->body;
    unsigned placeholder = selection_value(selection, mu).op;
    NodeId next = branch_value(selection->back, mu);
    Use source = select_next(selection, mu, next ? next : mu);
    if (source.is_carried || body_op(body, source.op)->code >= VEAL_LOAD ||
        body_op(body, source.op)->value.first)
        source = copy_of(selection, source, graph_node(selection->graph, mu)->origin);
    BodyOp *op = body_op(body, source.op);
    if (!pace_progression(selection->induction, mu, &op->value))
        op->mu = mu;
    FOR_EACH (BodyOp, user, body->ops)
        for (Use *use = user->in; use < user->in + VEAL_OPERANDS; use++)
            use->op = use->op == placeholder ? source.op : use->op;
    selection_remember(selection, mu, (Use){source.op, true});
}

void mus_close(Selection *selection)
{
    /* Selecting one's next value may bring further mus to light. */
    for (unsigned i = 0; i < selection->mus->len; i++)
        close_mu(selection, *AT(selection->mus, NodeId, i));
}

/* A result waits for the loads and the decision, so what feeds those hands its value to a copy. */
void mus_mark_results(Selection *selection)
{
    Body *body = selection->body;
    unsigned count = body->ops->len;
    g_autofree bool *is_early = g_new0(bool, count + 1);
    for (unsigned index = 0; index < count; index++)
        if (body_op(body, index)->code == VEAL_LOAD || body_op(body, index)->code == VEAL_DECIDE)
            body_mark_sources(body, index, true, is_early);
    for (unsigned index = 0; index < count; index++) {
        BodyOp op = *body_op(body, index);
        if (!op.mu)
            continue;
        Use own = {index, false};
        Use handed = is_early[index] ? copy_of(selection, own, op.origin) : own;
        BodyOp *result = body_op(body, handed.op);
        result->value = op.value;
        result->mu = op.mu;
        result->is_result = true;
    }
}
