#include "hls/veal/operations.h"

#include "translator/ir/fold.h"
#include "translator/ir/predicate.h"

typedef struct {
    Induction *induction;
    Graph *graph;
    const Branch *back;
    Body *body;
    GHashTable *uses; /* NodeId -> Use, for what has been selected */
    bool regroups;
    GArray *mus; /* NodeId: each is a placeholder, until its next value is selected */
} Selector;

static Use select_value(Selector *selector, NodeId id);

static Use add_op(Selector *selector, unsigned code, CodeAddress origin, Use a, Use b, Use c)
{
    BodyOp op = body_blank(code, origin);
    op.in[0] = a;
    op.in[1] = b;
    op.in[2] = c;
    return body_add(selector->body, op);
}

static void remember(Selector *selector, NodeId id, Use use)
{
    g_hash_table_insert(selector->uses, GUINT_TO_POINTER(id), g_memdup2(&use, sizeof use));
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

static Use select_pure(Selector *selector, NodeId id)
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
    Graph *graph = selector->graph;
    const Node *node = graph_node(graph, id);
    unsigned code = codes[node->op];
    NodeId in[VEAL_OPERANDS] = {node->in[0], node->in[1]};
    unsigned bytes = 0;
    Multiple multiple = multiple_of(graph, id, DEEPEST_FACTOR);
    /* A product takes three steps, which a recurrence would feel. */
    unsigned least_ops = graph_node(graph, multiple.base)->op == OP_MU ? VEAL_MULTIPLY_LATENCY : 2;
    if (extended_by(graph, node, &bytes)) {
        code = bytes == 1 ? VEAL_OP_EXTEND_BYTE : VEAL_OP_EXTEND_HALF;
        in[0] = extended_by(graph, node, &bytes);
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
    Use uses[VEAL_OPERANDS];
    for (unsigned i = 0; i < VEAL_OPERANDS; i++)
        uses[i] = in[i] ? select_value(selector, in[i]) : NO_USE;
    return add_op(selector, code, node->origin, uses[0], uses[1], uses[2]);
}

static Use select_leaf(Selector *selector, NodeId id)
{
    const Node *node = graph_node(selector->graph, id);
    bool is_constant = node->op == OP_CONST || node->op == OP_UNDEF;
    BodyOp op = body_blank(is_constant ? VEAL_CONSTANT : VEAL_INVARIANT, node->origin);
    op.number = is_constant ? node->number : 0;
    op.value.first = is_constant ? NO_NODE : id;
    return body_add(selector->body, op);
}

static Use select_value(Selector *selector, NodeId id)
{
    const Use *known = g_hash_table_lookup(selector->uses, GUINT_TO_POINTER(id));
    if (known)
        return *known;
    const Node *node = graph_node(selector->graph, id);
    Use use;
    if (induction_is_invariant(selector->induction, id, NO_VERTEX)) {
        use = select_leaf(selector, id);
    } else if (node->op == OP_MU) {
        use = (Use){body_add(selector->body, body_blank(VEAL_OP_OR, node->origin)).op, true};
        g_array_append_val(selector->mus, id);
    } else if (node->op == OP_LOAD) {
        /* Only an iteration that leaves makes this load, so its value is of no interest. */
        use = select_value(selector, graph_constant(selector->graph, 0));
    } else {
        use = select_pure(selector, id);
    }
    remember(selector, id, use);
    return use;
}

/* The conjunction of some predicates, or its negation if that spares an operation. */
static Use select_condition(Selector *selector, const GArray *conjuncts, uint32_t *detail)
{
    Graph *graph = selector->graph;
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
        return select_value(selector, all);
    if (graph_is_constant(graph, all, 1)) {
        *detail |= 1U << VEAL_DETAIL_NEGATED;
        return select_value(selector, any_fails);
    }
    return select_value(selector, fold_binary(graph, OP_ULT, any_fails, all));
}

/* The parts of an access's predicate that may fail although the loop goes round. */
static GArray *conditions_of(const Selector *selector, const Node *access)
{
    GArray *conditions = ARRAY_OF(NodeId);
    predicate_conjuncts(selector->graph, access->in[IN_PREDICATE], conditions);
    for (unsigned i = conditions->len; i-- > 0;)
        if (predicate_implies(selector->graph, selector->back->predicate,
                              *AT(conditions, NodeId, i)))
            g_array_remove_index(conditions, i);
    return conditions;
}

/* A store looks only at its low bytes. */
static NodeId stored_value(const Graph *graph, const Node *store)
{
    uint32_t stored = bits_low_mask(8 * store->bytes);
    for (NodeId id = store->in[IN_DATA];;) {
        const Node *node = graph_node(graph, id);
        const Node *mask = graph_node(graph, node->in[1]);
        unsigned bytes = 0;
        if (extended_by(graph, node, &bytes) && bytes >= store->bytes)
            id = extended_by(graph, node, &bytes);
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

static void select_load(Selector *selector, NodeId id, BodyOp op)
{
    NodeId extension = extension_of(selector->graph, id);
    op.detail |= (extension ? 1U : 0) << VEAL_DETAIL_SIGNED;
    Use loaded = body_add(selector->body, op);
    if (extension) {
        uint32_t mask = bits_low_mask(8 * graph_node(selector->graph, id)->bytes);
        remember(selector, extension, loaded);
        loaded = add_op(selector, VEAL_OP_AND, op.origin, loaded,
                        select_value(selector, graph_constant(selector->graph, mask)), NO_USE);
    }
    remember(selector, id, loaded);
}

static void select_access(Selector *selector, NodeId id)
{
    const Node *node = graph_node(selector->graph, id);
    if (predicates_exclude(selector->graph, selector->back->predicate, node->in[IN_PREDICATE]))
        return;
    StreamAddress address = pace_address(selector->induction, node);
    g_autoptr(GArray) conditions = conditions_of(selector, node);
    BodyOp op = body_blank(node->op == OP_LOAD ? VEAL_LOAD : VEAL_STORE, node->origin);
    op.value = address.stream;
    op.number = address.offset;
    op.access = id;
    op.is_certain = conditions->len == 0;
    op.detail = bits_trailing_zeros(node->bytes) << VEAL_DETAIL_SIZE;
    if (address.index) {
        op.in[VEAL_INDEX] = select_value(selector, address.index);
        op.detail |= address.shift << VEAL_DETAIL_SHIFT;
    }
    if (node->op == OP_LOAD) {
        select_load(selector, id, op);
        return;
    }
    op.in[VEAL_DATA] = select_value(selector, stored_value(selector->graph, node));
    op.in[VEAL_PREDICATE] = select_condition(selector, conditions, &op.detail);
    body_add(selector->body, op);
}

static Use copy_of(Selector *selector, Use value, CodeAddress origin)
{
    return add_op(selector, VEAL_OP_OR, origin, value, value, NO_USE);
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

static int by_age(const void *left, const void *right)
{
    NodeId a = *(const NodeId *)left;
    NodeId b = *(const NodeId *)right;
    return (a > b) - (a < b);
}

/* A sticky flag, such as Q, takes in one term after another. With its old value as the last term,
 * only one operation lies on its recurrence, and the others can be in any phase. */
static Use select_next(Selector *selector, NodeId mu, NodeId next)
{
    Graph *graph = selector->graph;
    g_autofree bool *is_seen = g_new0(bool, graph->node_count);
    g_autoptr(GArray) terms = ARRAY_OF(NodeId);
    find_disjuncts(graph, next, is_seen, terms);
    if (!selector->regroups || !is_seen[mu] || terms->len <= 2)
        return select_value(selector, next);
    g_array_sort(terms, by_age);
    CodeAddress origin = graph_node(graph, next)->origin;
    Use any = NO_USE;
    FOR_EACH (NodeId, term, terms) {
        if (*term == mu)
            continue;
        Use use = select_value(selector, *term);
        any = any.op == NO_OP ? use : add_op(selector, VEAL_OP_OR, origin, any, use, NO_USE);
    }
    return add_op(selector, VEAL_OP_OR, origin, any, select_value(selector, mu), NO_USE);
}

/* Points a mu's users at the operation that gives its next value. That needs a register of its own,
 * which holds the first value, so a load, a leaf or one that serves another mu is copied. */
static void close_mu(Selector *selector, NodeId mu)
{
    Body *body = selector->body;
    unsigned placeholder = select_value(selector, mu).op;
    NodeId next = branch_value(selector->back, mu);
    Use source = select_next(selector, mu, next ? next : mu);
    if (source.is_carried || body_op(body, source.op)->code >= VEAL_LOAD ||
        body_op(body, source.op)->value.first)
        source = copy_of(selector, source, graph_node(selector->graph, mu)->origin);
    BodyOp *op = body_op(body, source.op);
    if (!pace_progression(selector->induction, mu, &op->value))
        op->mu = mu;
    FOR_EACH (BodyOp, user, body->ops)
        for (Use *use = user->in; use < user->in + VEAL_OPERANDS; use++)
            use->op = use->op == placeholder ? source.op : use->op;
    remember(selector, mu, (Use){source.op, true});
}

static void mark_results(Selector *selector)
{
    Body *body = selector->body;
    unsigned count = body->ops->len;
    g_autofree bool *is_early = g_new0(bool, count + 1);
    for (unsigned index = 0; index < count; index++)
        if (body_op(body, index)->code == VEAL_LOAD || body_op(body, index)->code == VEAL_DECIDE)
            body_mark_sources(body, index, false, is_early);
    for (unsigned index = 0; index < count; index++) {
        BodyOp op = *body_op(body, index);
        if (!op.mu)
            continue;
        BodyOp *result = body_op(
            body, is_early[index] ? copy_of(selector, (Use){index, false}, op.origin).op : index);
        result->value = op.value;
        result->mu = op.mu;
        result->is_result = true;
    }
}

Body *operations_select(Induction *induction, const GArray *conditions, bool regroups)
{
    Graph *graph = induction_graph(induction);
    const Hyperblock *loop = graph_hyperblock(graph, LOOP_HYPERBLOCK);
    g_autoptr(GHashTable) uses = g_hash_table_new_full(NULL, NULL, NULL, g_free);
    g_autoptr(GArray) mus = ARRAY_OF(NodeId);
    Selector selector = {
        induction, graph, graph_back_branch(graph, LOOP_HYPERBLOCK), body_new(graph), uses,
        regroups,  mus};
    FOR_EACH (NodeId, id, loop->effects)
        select_access(&selector, *id);
    if (conditions->len) {
        BodyOp decision = body_blank(VEAL_DECIDE, loop->address);
        decision.in[0] = select_condition(&selector, conditions, &decision.detail);
        body_add(selector.body, decision);
    }
    FOR_EACH (NodeId, mu, loop->mus) {
        Progression progression;
        if (!pace_progression(induction, *mu, &progression))
            select_value(&selector, *mu);
    }
    for (unsigned i = 0; i < mus->len; i++)
        close_mu(&selector, *AT(mus, NodeId, i));
    mark_results(&selector);
    body_prune(selector.body);
    return selector.body;
}
