#include "hls/veal/operations.h"

#include "common/error.h"
#include "hls/veal/selection.h"
#include "translator/ir/fold.h"
#include "translator/ir/predicate.h"

void selection_remember(Selection *selection, NodeId id, Use use)
{
    g_hash_table_insert(selection->uses, GUINT_TO_POINTER(id), g_memdup2(&use, sizeof use));
}

const Use *selection_known(const Selection *selection, NodeId id)
{
    return g_hash_table_lookup(selection->uses, GUINT_TO_POINTER(id));
}

/* If the node extends the sign of another's low byte or halfword: that other, and the bytes. */
static NodeId extended_by(const Graph *graph, const Node *node, unsigned *bytes)
{
    const Node *inner = graph_node(graph, node->in[0]);
    const Node *amount = graph_node(graph, node->in[1]);
    *bytes = (32 - amount->number) / 8;
    bool extends = node->op == OP_SAR && inner->op == OP_SHL && inner->in[1] == node->in[1] &&
                   amount->op == OP_CONST && (amount->number == 16 || amount->number == 24);
    return extends ? inner->in[0] : NO_NODE;
}

typedef struct {
    NodeId base;
    uint32_t factor;
    unsigned ops;
} Multiple;

/* Compilers spell a constant factor as shifts and sums. */
static Multiple multiple_of(const Graph *graph, NodeId id, unsigned depth)
{
    const Node *node = graph_node(graph, id);
    const Node *second = graph_node(graph, node->in[1]);
    bool scales = (node->op == OP_SHL || node->op == OP_MUL) && second->op == OP_CONST;
    if (depth == 0 || !(scales || node->op == OP_ADD || node->op == OP_SUB))
        return (Multiple){id, 1, 0};
    Multiple left = multiple_of(graph, node->in[0], depth - 1);
    if (scales)
        return (Multiple){left.base, op_evaluate(node->op, left.factor, second->number, 0),
                          left.ops + 1};
    Multiple right = multiple_of(graph, node->in[1], depth - 1);
    if (left.base != right.base)
        return (Multiple){id, 1, 0};
    return (Multiple){left.base, op_evaluate(node->op, left.factor, right.factor, 0),
                      left.ops + right.ops + 1};
}

static Use select_pure(Selection *selection, NodeId id)
{
    enum { DEEPEST_FACTOR = 10 };
    static const unsigned codes[] = {
        [OP_ADD] = VEAL_OP_ADD,     [OP_SUB] = VEAL_OP_SUB,     [OP_MUL] = VEAL_OP_MUL,
        [OP_UMULH] = VEAL_OP_UMULH, [OP_SMULH] = VEAL_OP_SMULH, [OP_AND] = VEAL_OP_AND,
        [OP_OR] = VEAL_OP_OR,       [OP_XOR] = VEAL_OP_XOR,     [OP_SHL] = VEAL_OP_SHL,
        [OP_SHR] = VEAL_OP_SHR,     [OP_SAR] = VEAL_OP_SAR,     [OP_ROR] = VEAL_OP_ROR,
        [OP_CLZ] = VEAL_OP_CLZ,     [OP_EQ] = VEAL_OP_EQ,       [OP_ULT] = VEAL_OP_ULT,
        [OP_SLT] = VEAL_OP_SLT,     [OP_MUX] = VEAL_OP_SELECT,  [OP_UDIV] = VEAL_OP_UDIV,
        [OP_SDIV] = VEAL_OP_SDIV,
    };
    Graph *graph = selection->graph;
    const Node *node = graph_node(graph, id);
    unsigned code = codes[node->op];
    NodeId in[VEAL_OPERANDS] = {node->in[0], node->in[1]};
    unsigned bytes = 0;
    NodeId extended = extended_by(graph, node, &bytes);
    Multiple multiple = multiple_of(graph, id, DEEPEST_FACTOR);
    /* A product takes three steps, which a recurrence would feel. */
    unsigned least_ops = graph_node(graph, multiple.base)->op == OP_MU ? VEAL_MULTIPLY_LATENCY : 2;
    if (extended) {
        code = bytes == 1 ? VEAL_OP_EXTEND_BYTE : VEAL_OP_EXTEND_HALF;
        in[0] = extended;
        in[1] = NO_NODE;
    } else if (multiple.ops >= least_ops) {
        code = VEAL_OP_MUL;
        in[0] = multiple.base;
        in[1] = graph_constant(graph, multiple.factor);
    } else if (node->op == OP_MUX) {
        in[0] = node->in[1];
        in[1] = node->in[2];
        in[2] = node->in[0];
    }
    BodyOp op = body_blank(code, node->origin);
    for (unsigned i = 0; i < VEAL_OPERANDS; i++)
        op.in[i] = in[i] ? selection_value(selection, in[i]) : NO_USE;
    return body_add(selection->body, op);
}

static Use select_leaf(Selection *selection, NodeId id)
{
    const Node *node = graph_node(selection->graph, id);
    bool is_constant = node->op == OP_CONST || node->op == OP_UNDEF;
    BodyOp op = body_blank(is_constant ? VEAL_CONSTANT : VEAL_INVARIANT, node->origin);
    op.number = is_constant ? node->number : 0;
    op.value.first = is_constant ? NO_NODE : id;
    return body_add(selection->body, op);
}

Use selection_value(Selection *selection, NodeId id)
{
    const Use *known = selection_known(selection, id);
    if (known)
        return *known;
    const Node *node = graph_node(selection->graph, id);
    Use use;
    if (induction_is_invariant(selection->induction, id, NO_VERTEX)) {
        use = select_leaf(selection, id);
    } else if (node->op == OP_RAISED || id == selection->exceptions->mu) {
        selection->refusal = "it reads or clears the floating-point exceptions";
        use = selection_value(selection, graph_constant(selection->graph, 0));
    } else if (op_has(node->op, OPF_FLOAT | OPF_PART)) {
        use = floats_select(selection, id);
    } else if (node->op == OP_MU) {
        use = (Use){body_add(selection->body, body_blank(VEAL_OP_OR, node->origin)).op, true};
        g_array_append_val(selection->mus, id);
    } else if (node->op == OP_LOAD) {
        /* Only an iteration that leaves makes this load, so its value is of no interest. */
        use = selection_value(selection, graph_constant(selection->graph, 0));
    } else {
        use = select_pure(selection, id);
    }
    selection_remember(selection, id, use);
    return use;
}

/* The conjunction of some predicates, or its negation if that spares an operation. */
static Use select_condition(Selection *selection, const GArray *conjuncts, uint32_t *detail)
{
    Graph *graph = selection->graph;
    NodeId all = graph_constant(graph, 1);
    NodeId any_fails = graph_constant(graph, 0);
    FOR_EACH (NodeId, conjunct, conjuncts) {
        NodeId failure = predicate_negated(graph, *conjunct);
        if (failure)
            any_fails = fold_binary(graph, OP_OR, any_fails, failure);
        else
            all = fold_binary(graph, OP_AND, all, *conjunct);
    }
    if (graph_is_constant(graph, any_fails, 0))
        return selection_value(selection, all);
    if (graph_is_constant(graph, all, 1)) {
        *detail |= 1U << VEAL_DETAIL_NEGATED;
        return selection_value(selection, any_fails);
    }
    return selection_value(selection, fold_binary(graph, OP_ULT, any_fails, all));
}

/* The parts of a predicate that may fail although the loop goes round. */
static GArray *conditions_of(const Selection *selection, NodeId predicate)
{
    GArray *conditions = ARRAY_OF(NodeId);
    predicate_conjuncts(selection->graph, predicate, conditions);
    for (unsigned i = conditions->len; i-- > 0;)
        if (predicate_implies(selection->graph, selection->back->predicate,
                              *AT(conditions, NodeId, i)))
            g_array_remove_index(conditions, i);
    return conditions;
}

Use selection_predicate(Selection *selection, NodeId predicate, uint32_t *detail)
{
    g_autoptr(GArray) conditions = conditions_of(selection, predicate);
    return select_condition(selection, conditions, detail);
}

/* A store looks only at its low bytes. */
static NodeId stored_value(const Graph *graph, const Node *store)
{
    uint32_t stored = bits_low_mask(8 * store->bytes);
    for (NodeId id = store->in[IN_DATA];;) {
        const Node *node = graph_node(graph, id);
        const Node *mask = graph_node(graph, node->in[1]);
        unsigned bytes = 0;
        NodeId extended = extended_by(graph, node, &bytes);
        if (extended && bytes >= store->bytes)
            id = extended;
        else if (node->op == OP_AND && mask->op == OP_CONST && !(stored & ~mask->number))
            id = node->in[0];
        else
            return id;
    }
}

static NodeId extension_of(const Graph *graph, NodeId load)
{
    FOR_EACH_NODE (id, graph) {
        unsigned bytes = 0;
        if (extended_by(graph, graph_node(graph, id), &bytes) == load &&
            bytes == graph_node(graph, load)->bytes)
            return id;
    }
    return NO_NODE;
}

static void select_load(Selection *selection, NodeId id, BodyOp op)
{
    NodeId extension = extension_of(selection->graph, id);
    op.detail |= (extension ? 1U : 0) << VEAL_DETAIL_SIGNED;
    Use loaded = body_add(selection->body, op);
    if (extension) {
        uint32_t mask = bits_low_mask(8 * graph_node(selection->graph, id)->bytes);
        selection_remember(selection, extension, loaded);
        loaded =
            body_add_binary(selection->body, VEAL_OP_AND, op.origin, loaded,
                            selection_value(selection, graph_constant(selection->graph, mask)));
    }
    selection_remember(selection, id, loaded);
}

static void select_access(Selection *selection, NodeId id)
{
    const Node *node = graph_node(selection->graph, id);
    if (predicates_exclude(selection->graph, selection->back->predicate, node->in[IN_PREDICATE]))
        return;
    StreamAddress address = pace_address(selection->induction, node);
    g_autoptr(GArray) conditions = conditions_of(selection, node->in[IN_PREDICATE]);
    BodyOp op = body_blank(node->op == OP_LOAD ? VEAL_LOAD : VEAL_STORE, node->origin);
    op.value = address.stream;
    op.number = address.offset;
    op.access = id;
    op.is_certain = conditions->len == 0;
    op.detail = bits_trailing_zeros(node->bytes) << VEAL_DETAIL_SIZE;
    if (address.index) {
        op.in[VEAL_INDEX] = selection_value(selection, address.index);
        op.detail |= address.shift << VEAL_DETAIL_SHIFT;
    }
    if (node->op == OP_LOAD) {
        select_load(selection, id, op);
        return;
    }
    op.in[VEAL_DATA] = selection_value(selection, stored_value(selection->graph, node));
    op.in[VEAL_PREDICATE] = select_condition(selection, conditions, &op.detail);
    body_add(selection->body, op);
}

Body *operations_select(Induction *induction, const GArray *conditions, bool regroups,
                        GError **error)
{
    Graph *graph = induction_graph(induction);
    const Hyperblock *loop = graph_hyperblock(graph, LOOP_HYPERBLOCK);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) mus = ARRAY_OF(NodeId);
    g_auto(Exceptions) exceptions = exceptions_find(graph, LOOP_HYPERBLOCK);
    Selection selection = {.induction = induction,
                           .graph = graph,
                           .back = graph_back_branch(graph, LOOP_HYPERBLOCK),
                           .body = body_new(graph),
                           .uses = uses,
                           .regroups = regroups,
                           .mus = mus,
                           .exceptions = &exceptions};
    FOR_EACH (NodeId, id, loop->effects)
        select_access(&selection, *id);
    if (conditions->len) {
        BodyOp decision = body_blank(VEAL_DECIDE, loop->address);
        decision.in[0] = select_condition(&selection, conditions, &decision.detail);
        body_add(selection.body, decision);
    }
    FOR_EACH (NodeId, mu, loop->mus) {
        Progression progression;
        if (*mu != exceptions.mu && !pace_progression(induction, *mu, &progression))
            selection_value(&selection, *mu);
    }
    floats_select_raisers(&selection);
    mus_close(&selection);
    if (selection.refusal) {
        body_free(selection.body);
        fail(error, "[does-not-fit] %s", selection.refusal);
        return NULL;
    }
    floats_carry_doubles(selection.body);
    mus_mark_results(&selection);
    body_prune(selection.body);
    body_sort(selection.body);
    return selection.body;
}
