/* Selects the operations of the floating-point units. In the graph a double is two words. Here it
 * is one value for as long as it stays among those units, and moves take it apart or join it. */
#include "hls/veal/selection.h"

#include "hls/float_units.h"

static BodyOp blank_float(unsigned operation, unsigned latency, CodeAddress origin)
{
    g_assert(latency <= VEAL_MAX_FLOAT_LATENCY);
    BodyOp op = body_blank(VEAL_FLOAT, origin);
    op.detail = operation << VEAL_DETAIL_OPERATION | latency << VEAL_DETAIL_LATENCY;
    return op;
}

static bool does(const BodyOp *op, unsigned operation)
{
    return op->code == VEAL_FLOAT && veal_float_operation(op->detail) == operation;
}

static bool is_same_use(Use a, Use b)
{
    return a.op == b.op && a.is_carried == b.is_carried;
}

/* A join or an invariant double, unless the body has it already. */
static Use add_double(Body *body, BodyOp wanted)
{
    wanted.is_double = true;
    for (unsigned index = 0; index < body->ops->len; index++) {
        const BodyOp *op = body_op(body, index);
        if (op->is_double && op->code == wanted.code && op->detail == wanted.detail &&
            is_same_use(op->in[0], wanted.in[0]) && is_same_use(op->in[1], wanted.in[1]) &&
            op->value.first == wanted.value.first && op->high.first == wanted.high.first)
            return (Use){index, false};
    }
    return body_add(body, wanted);
}

static bool is_argument(const Selection *selection, NodeId id)
{
    return graph_node(selection->graph, id)->op != OP_UNDEF &&
           induction_is_invariant(selection->induction, id, NO_VERTEX);
}

static Use select_double(Selection *selection, NodeId low, NodeId high)
{
    const Node *node = graph_node(selection->graph, high);
    if (node->op == OP_HIGH && node->in[0] == low)
        return selection_value(selection, low);
    if (is_argument(selection, low) && is_argument(selection, high)) {
        BodyOp leaf = body_blank(VEAL_INVARIANT, node->origin);
        leaf.value.first = low;
        leaf.high.first = high;
        return add_double(selection->body, leaf);
    }
    BodyOp join = blank_float(VEAL_FLOAT_JOIN, 1, node->origin);
    join.in[0] = selection_value(selection, low);
    join.in[1] = selection_value(selection, high);
    return add_double(selection->body, join);
}

static unsigned operation_for(FloatKind kind)
{
    static const unsigned operations[FLOAT_KINDS] = {
        [FLOAT_ADD] = VEAL_FLOAT_ADD,
        [FLOAT_SUBTRACT] = VEAL_FLOAT_ADD,
        [FLOAT_MULTIPLY] = VEAL_FLOAT_MULTIPLY,
        [FLOAT_FUSED] = VEAL_FLOAT_FUSED,
        [FLOAT_DIVIDE] = VEAL_FLOAT_DIVIDE,
        [FLOAT_ROOT] = VEAL_FLOAT_ROOT,
        [FLOAT_COMPARE] = VEAL_FLOAT_COMPARE,
        [FLOAT_COMPARE_SIGNALLING] = VEAL_FLOAT_COMPARE,
        [FLOAT_RESIZE] = VEAL_FLOAT_RESIZE,
        [FLOAT_FROM_SIGNED] = VEAL_FLOAT_FROM_INTEGER,
        [FLOAT_FROM_UNSIGNED] = VEAL_FLOAT_FROM_INTEGER,
        [FLOAT_TRUNCATE_SIGNED] = VEAL_FLOAT_TO_INTEGER,
        [FLOAT_TRUNCATE_UNSIGNED] = VEAL_FLOAT_TO_INTEGER,
        [FLOAT_ROUND_SIGNED] = VEAL_FLOAT_TO_INTEGER,
        [FLOAT_ROUND_UNSIGNED] = VEAL_FLOAT_TO_INTEGER,
    };
    return operations[kind];
}

/* Selects the operands. Like any unit's, the result can be used a step after it is there. */
static BodyOp describe_operator(Selection *selection, NodeId id)
{
    const Node *node = graph_node(selection->graph, id);
    FloatOperation operation = node_float_operation(node);
    const FloatUnit *unit = float_unit(operation);
    BodyOp op = blank_float(operation_for(operation.kind), unit->latency + 1, node->origin);
    op.detail |= (operation.is_double ? 1U : 0) << VEAL_DETAIL_DOUBLE;
    op.is_double = float_op_yields_double(operation);
    for (size_t i = 0; i < unit->operands; i++)
        op.in[i] = float_op_takes_double(operation)
                       ? select_double(selection, node->in[2 * i], node->in[2 * i + 1])
                       : selection_value(selection, node->in[2 * i]);
    if (unit->mode_bits > 1)
        op.in[1] = selection_value(selection,
                                   graph_constant(selection->graph, float_unit_mode(operation)));
    else
        op.detail |= float_unit_mode(operation) << VEAL_DETAIL_MODE;
    return op;
}

Use floats_select(Selection *selection, NodeId id)
{
    const Node *node = graph_node(selection->graph, id);
    if (node->op != OP_HIGH)
        return body_add(selection->body, describe_operator(selection, id));
    BodyOp high = blank_float(VEAL_FLOAT_HIGH, 1, node->origin);
    high.in[0] = selection_value(selection, node->in[0]);
    return body_add(selection->body, high);
}

static bool is_computed_from(const Body *body, Use value, unsigned source)
{
    g_autofree bool *is_source = g_new0(bool, body->ops->len);
    if (!value.is_carried)
        body_mark_sources(body, value.op, false, is_source);
    return is_source[source];
}

/* An operation that is selected already is replaced, unless its predicate needs its value. A second
 * copy of it then raises the exceptions. */
void floats_select_raisers(Selection *selection)
{
    FOR_EACH (Raiser, raiser, selection->exceptions->raisers) {
        uint32_t detail = 1U << VEAL_DETAIL_RAISES;
        Use predicate = selection_predicate(selection, raiser->predicate, &detail);
        const BodyOp *condition = body_op(selection->body, predicate.op);
        bool is_certain = condition->code == VEAL_CONSTANT && condition->number == 1;
        BodyOp op = describe_operator(selection, raiser->node);
        op.detail |= detail;
        op.exceptions = selection->exceptions->mu;
        if (!does(&op, VEAL_FLOAT_FUSED))
            op.in[VEAL_PREDICATE] = predicate;
        else if (!is_certain || detail >> VEAL_DETAIL_NEGATED & 1)
            selection->refusal = "it has a fused multiply-add under a condition";
        const Use *known = selection_known(selection, raiser->node);
        if (known && !is_computed_from(selection->body, predicate, known->op))
            *body_op(selection->body, known->op) = op;
        else if (known)
            body_add(selection->body, op);
        else
            selection_remember(selection, raiser->node, body_add(selection->body, op));
    }
}

/* A double that goes round the loop would otherwise be taken apart and joined on its recurrence. */
void floats_carry_doubles(Body *body)
{
    for (unsigned index = 0; index < body->ops->len; index++) {
        const BodyOp *join = body_op(body, index);
        if (!does(join, VEAL_FLOAT_JOIN) || !join->in[0].is_carried || !join->in[1].is_carried)
            continue;
        Use whole = join->in[0];
        const BodyOp *high = body_op(body, join->in[1].op);
        if (!does(high, VEAL_FLOAT_HIGH) || !is_same_use(high->in[0], (Use){whole.op, false}))
            continue;
        body_op(body, whole.op)->high = high->value;
        body_op(body, whole.op)->high_mu = high->mu;
        FOR_EACH (BodyOp, user, body->ops)
            for (Use *use = user->in; use < user->in + VEAL_OPERANDS; use++)
                *use = use->op == index ? whole : *use;
    }
}
