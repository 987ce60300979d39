#include "translator/ir/fold.h"

#include "translator/ir/predicate.h"

/* An operator about to be made. Each rule returns something better, or NO_NODE. */
typedef struct {
    Graph *graph;
    Op op;
    NodeId a, b, c;
    const Node *left, *right;
} Request;

NodeId fold_binary(Graph *graph, Op op, NodeId a, NodeId b)
{
    return fold(graph, op, a, b, NO_NODE);
}

NodeId fold_with(Graph *graph, Op op, NodeId a, uint32_t constant)
{
    return fold_binary(graph, op, a, graph_constant(graph, constant));
}

NodeId fold_not(Graph *graph, NodeId predicate)
{
    return fold_with(graph, OP_XOR, predicate, 1);
}

NodeId fold_at_most(Graph *graph, NodeId a, NodeId b)
{
    return fold_not(graph, fold_binary(graph, OP_ULT, b, a));
}

NodeId fold_smaller(Graph *graph, NodeId a, NodeId b)
{
    return fold(graph, OP_MUX, fold_binary(graph, OP_ULT, a, b), a, b);
}

/* Is the node `x op constant`? */
static bool is_with(const Graph *graph, const Node *node, Op op, uint32_t *constant)
{
    const Node *second = graph_node(graph, node->in[1]);
    *constant = second->number;
    return node->op == op && second->op == OP_CONST;
}

/* Splits a value into a term, which is NO_NODE for a constant, and an addend. */
static NodeId split_addend(const Graph *graph, NodeId id, uint32_t *addend)
{
    const Node *node = graph_node(graph, id);
    if (is_with(graph, node, OP_ADD, addend))
        return node->in[0];
    *addend = node->op == OP_CONST ? node->number : 0;
    return node->op == OP_CONST ? NO_NODE : id;
}

static NodeId shift_by_constant(const Request *r, uint32_t amount)
{
    Graph *graph = r->graph;
    NodeId inner = r->left->in[0];
    uint32_t first = 0;
    if (amount == 0)
        return r->a;
    if (amount >= 32 && (r->op == OP_SAR || r->op == OP_ROR))
        return fold_with(graph, r->op, r->a, r->op == OP_SAR ? 31 : amount % 32);
    if (is_with(graph, r->left, r->op, &first))
        return fold_with(graph, r->op, inner, first + MIN(amount, 32));
    if (r->op == OP_SHL && is_with(graph, r->left, OP_SHR, &first) && first == amount)
        return fold_with(graph, OP_AND, inner, UINT32_MAX << amount);
    if (!is_with(graph, r->left, OP_SHL, &first) || first > amount || amount >= 32)
        return NO_NODE;
    if (r->op == OP_SHR)
        return fold_with(graph, OP_AND, fold_with(graph, OP_SHR, inner, amount - first),
                         UINT32_MAX >> amount);
    if (r->op == OP_SAR && graph_node(graph, inner)->bits.sign_bits > first)
        return fold_with(graph, OP_SAR, inner, amount - first);
    return NO_NODE;
}

static NodeId equal_to_constant(const Request *r, uint32_t constant)
{
    Graph *graph = r->graph;
    const Node *left = r->left;
    uint32_t addend = 0;
    if (constant & ~left->bits.mask)
        return graph_constant(graph, 0);
    if (left->bits.mask == 1)
        return constant ? r->a : fold_not(graph, r->a);
    if (is_with(graph, left, OP_ADD, &addend))
        return fold_with(graph, OP_EQ, left->in[0], constant - addend);
    if (constant == 0 && (left->op == OP_SUB || left->op == OP_XOR))
        return fold_binary(graph, OP_EQ, left->in[0], left->in[1]);
    return NO_NODE;
}

/* (x | y) & constant, where the constant leaves nothing of one of them. */
static NodeId mask_off_part(const Request *r, uint32_t constant)
{
    for (unsigned i = 0; r->left->op == OP_OR && i < 2; i++)
        if (!(graph_node(r->graph, r->left->in[i])->bits.mask & constant))
            return fold_with(r->graph, OP_AND, r->left->in[1 - i], constant);
    return NO_NODE;
}

static NodeId with_constant(const Request *r, uint32_t constant)
{
    Graph *graph = r->graph;
    uint32_t mask = r->left->bits.mask;
    uint32_t first = 0;
    bool associates =
        op_has(r->op, OPF_COMMUTES) && r->op != OP_EQ && r->op != OP_UMULH && r->op != OP_SMULH;
    if (associates && is_with(graph, r->left, r->op, &first))
        return fold_with(graph, r->op, r->left->in[0], op_evaluate(r->op, first, constant, 0));

    bool is_power = constant && !(constant & (constant - 1));
    switch (r->op) {
    case OP_ADD:
    case OP_XOR: return constant ? NO_NODE : r->a;
    case OP_SUB: return fold_with(graph, OP_ADD, r->a, -constant);
    case OP_MUL:
        return is_power ? fold_with(graph, OP_SHL, r->a, bits_trailing_zeros(constant)) : NO_NODE;
    case OP_UDIV:
        return is_power ? fold_with(graph, OP_SHR, r->a, bits_trailing_zeros(constant)) : NO_NODE;
    case OP_AND: return mask & ~constant ? mask_off_part(r, constant) : r->a;
    case OP_OR:
        if (constant == 0)
            return r->a;
        return mask & ~constant ? NO_NODE : r->b;
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
    case OP_ROR: return shift_by_constant(r, constant);
    case OP_EQ: return equal_to_constant(r, constant);
    case OP_ULT:
        if (constant == 0 || mask < constant)
            return graph_constant(graph, constant != 0);
        return constant == 1 ? fold_with(graph, OP_EQ, r->a, 0) : NO_NODE;
    default: return NO_NODE;
    }
}

static NodeId same_operands(const Request *r)
{
    switch (r->op) {
    case OP_AND:
    case OP_OR: return r->a;
    case OP_EQ: return graph_constant(r->graph, 1);
    case OP_SUB:
    case OP_XOR:
    case OP_ULT:
    case OP_SLT: return graph_constant(r->graph, 0);
    case OP_ADD: return fold_with(r->graph, OP_SHL, r->a, 1);
    default: return NO_NODE;
    }
}

/* (x + y) - y, (x - y) + y and (x ^ y) ^ y, given the outer operator's operands in one order. */
static NodeId cancel(const Request *r, const Node *compound, NodeId other)
{
    bool either_side =
        (r->op == OP_SUB && compound->op == OP_ADD) || (r->op == OP_XOR && compound->op == OP_XOR);
    if (either_side && compound->in[0] == other)
        return compound->in[1];
    if ((either_side || (r->op == OP_ADD && compound->op == OP_SUB)) && compound->in[1] == other)
        return compound->in[0];
    return NO_NODE;
}

/* x + y < x, which is how an overflow is told, is just y < 0 if the sum cannot overflow. */
static NodeId compare_with_addend(const Request *r)
{
    if (r->op != OP_SLT || r->left->op != OP_ADD || r->right->bits.sign_bits < 2)
        return NO_NODE;
    NodeId other = r->left->in[0] == r->b ? r->left->in[1] : NO_NODE;
    other = r->left->in[1] == r->b ? r->left->in[0] : other;
    return other && graph_node(r->graph, other)->bits.sign_bits >= 2
               ? fold_with(r->graph, OP_SLT, other, 0)
               : NO_NODE;
}

static NodeId arithmetic(const Request *r)
{
    Graph *graph = r->graph;
    NodeId cancelled = cancel(r, r->left, r->b);
    if (!cancelled && op_has(r->op, OPF_COMMUTES))
        cancelled = cancel(r, r->right, r->a);
    if (!cancelled)
        cancelled = compare_with_addend(r);
    if (cancelled)
        return cancelled;

    uint32_t left_addend = 0;
    uint32_t right_addend = 0;
    if ((r->op == OP_SUB || r->op == OP_EQ) &&
        split_addend(graph, r->a, &left_addend) == split_addend(graph, r->b, &right_addend))
        return graph_constant(graph, op_evaluate(r->op, left_addend, right_addend, 0));

    bool left_natural = r->left->bits.mask <= INT32_MAX;
    if (r->op == OP_SAR && left_natural)
        return fold_binary(graph, OP_SHR, r->a, r->b);
    if (r->op == OP_SLT && left_natural && r->right->bits.mask <= INT32_MAX)
        return fold_binary(graph, OP_ULT, r->a, r->b);
    if (r->op == OP_ULT && graph_is_constant(graph, r->a, 0))
        return fold_not(graph, fold_with(graph, OP_EQ, r->b, 0));
    return NO_NODE;
}

/* Conditions that the flags spell out as "not less and not equal" are one comparison. */
static NodeId join_comparisons(const Request *r, NodeId less_id, NodeId equal_id)
{
    Graph *graph = r->graph;
    if (r->op == OP_AND) {
        less_id = predicate_negated(graph, less_id);
        equal_id = predicate_negated(graph, equal_id);
    }
    const Node *less = graph_node(graph, less_id);
    if ((less->op != OP_ULT && less->op != OP_SLT) || graph_node(graph, equal_id)->op != OP_EQ ||
        fold_binary(graph, OP_EQ, less->in[0], less->in[1]) != equal_id)
        return NO_NODE;
    NodeId greater = fold_binary(graph, less->op, less->in[1], less->in[0]);
    return r->op == OP_AND ? greater : fold_not(graph, greater);
}

static NodeId logic(const Request *r)
{
    Graph *graph = r->graph;
    NodeId reduced = predicate_reduce(graph, r->op, r->a, r->b);
    if (reduced)
        return reduced;
    if (r->op != OP_XOR) {
        NodeId joined = join_comparisons(r, r->a, r->b);
        return joined ? joined : join_comparisons(r, r->b, r->a);
    }
    /* N ^ V after a conditional compare: let each side cancel for itself. */
    const NodeId *left = r->left->in;
    const NodeId *right = r->right->in;
    if (r->left->op == OP_MUX && r->right->op == OP_MUX && left[0] == right[0])
        return fold(graph, OP_MUX, left[0], fold_binary(graph, OP_XOR, left[1], right[1]),
                    fold_binary(graph, OP_XOR, left[2], right[2]));
    return NO_NODE;
}

static NodeId multiplexer(const Request *r)
{
    Graph *graph = r->graph;
    const Node *chosen = r->right;
    const Node *other = graph_node(graph, r->c);
    if (r->left->op == OP_CONST)
        return r->left->number ? r->b : r->c;
    if (r->b == r->c || other->op == OP_UNDEF)
        return r->b;
    if (chosen->op == OP_UNDEF)
        return r->c;
    NodeId negated = predicate_negated(graph, r->a);
    if (negated)
        return fold(graph, OP_MUX, negated, r->c, r->b);
    if (chosen->op == OP_MUX && chosen->in[0] == r->a)
        return fold(graph, OP_MUX, r->a, chosen->in[1], r->c);
    if (other->op == OP_MUX && other->in[0] == r->a)
        return fold(graph, OP_MUX, r->a, r->b, other->in[2]);
    if ((chosen->bits.mask | other->bits.mask) > 1)
        return NO_NODE;
    if (other->op == OP_CONST)
        return other->number ? fold_binary(graph, OP_OR, fold_not(graph, r->a), r->b)
                             : fold_binary(graph, OP_AND, r->a, r->b);
    if (chosen->op == OP_CONST)
        return chosen->number ? fold_binary(graph, OP_OR, r->a, r->c)
                              : fold_binary(graph, OP_AND, fold_not(graph, r->a), r->c);
    return NO_NODE;
}

static NodeId apply_rules(const Request *r)
{
    bool left_constant = r->left->op == OP_CONST;
    bool right_constant = r->right->op == OP_CONST;
    if (r->op == OP_COPY)
        return r->a;
    if (r->op == OP_MUX)
        return multiplexer(r);
    if (left_constant && (right_constant || r->op == OP_CLZ))
        return graph_constant(r->graph, op_evaluate(r->op, r->left->number, r->right->number, 0));

    NodeId result = r->a == r->b ? same_operands(r) : NO_NODE;
    if (!result && right_constant)
        result = with_constant(r, r->right->number);
    if (!result)
        result = arithmetic(r);
    if (!result && !right_constant && predicate_is_logic(r->op) &&
        (r->left->bits.mask | r->right->bits.mask) == 1)
        result = logic(r);
    return result;
}

/* Any value will do for one that is undefined, and 0 folds best. */
static NodeId defined(Graph *graph, NodeId id)
{
    return id && graph_node(graph, id)->op == OP_UNDEF ? graph_constant(graph, 0) : id;
}

NodeId fold(Graph *graph, Op op, NodeId a, NodeId b, NodeId c)
{
    if (op != OP_COPY && op != OP_MUX) {
        a = defined(graph, a);
        b = defined(graph, b);
    }
    bool left_constant = graph_node(graph, a)->op == OP_CONST;
    bool right_constant = graph_node(graph, b)->op == OP_CONST;
    if (op_has(op, OPF_COMMUTES) && !right_constant && (left_constant || a > b))
        return fold(graph, op, b, a, c);

    NodeId result =
        apply_rules(&(Request){graph, op, a, b, c, graph_node(graph, a), graph_node(graph, b)});
    if (result)
        return result;
    result = graph_add(graph, (Node){.op = op, .in = {a, b, c}});
    return graph_node(graph, result)->bits.mask ? result : graph_constant(graph, 0);
}

NodeId fold_node(Graph *graph, Node node)
{
    return op_has(node.op, OPF_PURE) ? fold(graph, node.op, node.in[0], node.in[1], node.in[2])
                                     : graph_add(graph, node);
}

static NodeId import(Graph *graph, const Graph *from, NodeId id, NodeId *imported)
{
    if (imported[id])
        return imported[id];
    Node node = *graph_node(from, id);
    g_assert(node_floats(&node));
    for (unsigned i = 0; i < op_arity(node.op); i++)
        node.in[i] = import(graph, from, node.in[i], imported);
    return imported[id] = fold_node(graph, node);
}

NodeId fold_import(Graph *graph, const Graph *from, NodeId id)
{
    g_autofree NodeId *imported = g_new0(NodeId, from->node_count);
    return import(graph, from, id, imported);
}

typedef struct {
    Graph *graph;
    MuValue *value_of;
    void *data;
    NodeId *results; /* by node */
} Substitution;

static NodeId substitute(const Substitution *substitution, NodeId id)
{
    Node node = *graph_node(substitution->graph, id);
    if (node.op == OP_MU)
        return substitution->value_of(substitution->data, id);
    if (!op_has(node.op, OPF_COMPUTES))
        return id;
    if (!substitution->results[id]) {
        for (unsigned i = 0; i < op_arity(node.op); i++)
            node.in[i] = substitute(substitution, node.in[i]);
        substitution->results[id] = fold_node(substitution->graph, node);
    }
    return substitution->results[id];
}

NodeId fold_substitute(Graph *graph, NodeId id, MuValue *value_of, void *data)
{
    g_autofree NodeId *results = g_new0(NodeId, graph->node_count);
    return substitute(&(Substitution){graph, value_of, data, results}, id);
}

/* The value less the constants that are added into it, which go to *offset. */
static NodeId peel_offset(Graph *graph, NodeId id, uint32_t *offset, unsigned depth)
{
    const Node *node = graph_node(graph, id);
    uint32_t constant = 0;
    if (depth == 0)
        return id;
    if (is_with(graph, node, OP_ADD, &constant) && (int32_t)constant == (int16_t)constant) {
        *offset += constant;
        return peel_offset(graph, node->in[0], offset, depth - 1);
    }
    if (is_with(graph, node, OP_SHL, &constant)) {
        uint32_t inner_offset = 0;
        NodeId inner = peel_offset(graph, node->in[0], &inner_offset, depth - 1);
        *offset += inner_offset << constant;
        return fold_with(graph, OP_SHL, inner, constant);
    }
    if (node->op != OP_ADD)
        return id;
    NodeId left = peel_offset(graph, node->in[0], offset, depth - 1);
    return fold_binary(graph, OP_ADD, left, peel_offset(graph, node->in[1], offset, depth - 1));
}

NodeId fold_access(Graph *graph, Node access)
{
    enum { DEPTH = 3 };
    uint32_t offset = access.number;
    NodeId base = peel_offset(graph, access.in[IN_ADDRESS], &offset, DEPTH);
    if ((int32_t)offset == (int16_t)offset) {
        access.in[IN_ADDRESS] = base;
        access.number = offset;
    }
    if (!access.in[IN_TOKEN])
        access.in[IN_TOKEN] = graph_leaf(graph, OP_READY, 0);
    return graph_add(graph, access);
}
