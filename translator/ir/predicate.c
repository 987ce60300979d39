#include "translator/ir/predicate.h"

#include "translator/ir/fold.h"

enum { MAX_ATOMS = 6, TABLE_DEPTH = 4 };

typedef enum { TRUTH_UNASKED, TRUTH_FALSE, TRUTH_TRUE, TRUTH_OPEN } Truth;

typedef struct {
    const Graph *graph;
    NodeId atoms[MAX_ATOMS];
    unsigned atom_count; /* past MAX_ATOMS once there are too many */
} Table;

static const uint64_t atom_columns[MAX_ATOMS] = {0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc,
                                                 0xf0f0f0f0f0f0f0f0, 0xff00ff00ff00ff00,
                                                 0xffff0000ffff0000, 0xffffffff00000000};

static bool joins_predicates(const Graph *graph, const Node *node)
{
    return predicate_is_logic(node->op) && graph_node(graph, node->in[0])->bits.mask <= 1 &&
           graph_node(graph, node->in[1])->bits.mask <= 1;
}

NodeId predicate_negated(const Graph *graph, NodeId predicate)
{
    const Node *node = graph_node(graph, predicate);
    bool negates = node->op == OP_XOR && joins_predicates(graph, node) &&
                   graph_is_constant(graph, node->in[1], 1);
    return negates ? node->in[0] : NO_NODE;
}

static uint64_t join_columns(Op op, uint64_t a, uint64_t b)
{
    if (op == OP_XOR)
        return a ^ b;
    return op == OP_AND ? a & b : a | b;
}

static uint64_t column_of(Table *table, NodeId id, unsigned depth)
{
    const Node *node = graph_node(table->graph, id);
    NodeId negated = predicate_negated(table->graph, id);
    if (negated)
        return ~column_of(table, negated, depth);
    if (depth && joins_predicates(table->graph, node)) {
        uint64_t left = column_of(table, node->in[0], depth - 1);
        return join_columns(node->op, left, column_of(table, node->in[1], depth - 1));
    }
    for (unsigned i = 0; i < MIN(table->atom_count, MAX_ATOMS); i++)
        if (table->atoms[i] == id)
            return atom_columns[i];
    if (table->atom_count++ >= MAX_ATOMS)
        return 0;
    table->atoms[table->atom_count - 1] = id;
    return atom_columns[table->atom_count - 1];
}

NodeId predicate_reduce(Graph *graph, Op op, NodeId a, NodeId b)
{
    /* Shallow tables first: a deep one may have too many inputs. */
    for (unsigned depth = 0; depth <= TABLE_DEPTH; depth++) {
        Table table = {.graph = graph};
        uint64_t left = column_of(&table, a, depth);
        uint64_t right = column_of(&table, b, depth);
        uint64_t result = join_columns(op, left, right);
        if (table.atom_count > MAX_ATOMS)
            break;
        if (result == 0 || result == UINT64_MAX)
            return graph_constant(graph, result & 1);
        for (unsigned i = 0; i < table.atom_count; i++) {
            if (result == atom_columns[i])
                return table.atoms[i];
            if (result == ~atom_columns[i])
                return fold_not(graph, table.atoms[i]);
        }
        if (result == left || result == right)
            return result == left ? a : b;
    }
    return NO_NODE;
}

void predicate_conjuncts(const Graph *graph, NodeId predicate, GArray *conjuncts)
{
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) work = ARRAY_OF(NodeId);
    g_array_append_val(work, predicate);
    for (unsigned i = 0; i < work->len; i++) {
        NodeId id = *AT(work, NodeId, i);
        const Node *node = graph_node(graph, id);
        if (!g_hash_table_add(seen, GUINT_TO_POINTER(id)) || graph_is_constant(graph, id, 1))
            continue;
        if (node->op == OP_AND && joins_predicates(graph, node))
            g_array_append_vals(work, node->in, 2);
        else
            g_array_append_val(conjuncts, id);
    }
}

static Truth truth_of(bool value)
{
    return value ? TRUTH_TRUE : TRUTH_FALSE;
}

/* `known` is a Truth for each node. */
static void assume(const Graph *graph, NodeId id, bool value, uint8_t *known)
{
    if (known[id] != TRUTH_UNASKED)
        return;
    known[id] = truth_of(value);
    const Node *node = graph_node(graph, id);
    NodeId negated = predicate_negated(graph, id);
    if (negated) {
        assume(graph, negated, !value, known);
    } else if (node->op == (value ? OP_AND : OP_OR) && joins_predicates(graph, node)) {
        assume(graph, node->in[0], value, known);
        assume(graph, node->in[1], value, known);
    }
}

static Truth deduce(const Graph *graph, NodeId id, uint8_t *known)
{
    const Node *node = graph_node(graph, id);
    if (node->op == OP_CONST)
        return truth_of(node->number);
    if (known[id] != TRUTH_UNASKED)
        return known[id];
    if (!joins_predicates(graph, node))
        return TRUTH_OPEN;

    Truth a = deduce(graph, node->in[0], known);
    Truth b = deduce(graph, node->in[1], known);
    Truth decisive = truth_of(node->op == OP_OR);
    if (node->op != OP_XOR && (a == decisive || b == decisive))
        known[id] = decisive;
    else if (a == TRUTH_OPEN || b == TRUTH_OPEN)
        known[id] = TRUTH_OPEN;
    else
        known[id] = node->op == OP_XOR ? truth_of(a != b) : a;
    return known[id];
}

/* Passes ask about every pair of accesses, so the graph remembers what each predicate tells. */
static Truth truth_given(const Graph *graph, NodeId given, NodeId asked)
{
    GArray *known = g_hash_table_lookup(graph->deductions, GUINT_TO_POINTER(given));
    if (!known) {
        known = g_array_set_size(ARRAY_OF(uint8_t), graph->node_count);
        g_hash_table_insert(graph->deductions, GUINT_TO_POINTER(given), known);
        assume(graph, given, true, AT(known, uint8_t, 0));
    }
    g_array_set_size(known, graph->node_count);
    return deduce(graph, asked, AT(known, uint8_t, 0));
}

bool predicate_implies(const Graph *graph, NodeId given, NodeId wanted)
{
    return given == wanted || truth_given(graph, given, wanted) == TRUTH_TRUE;
}

bool predicates_exclude(const Graph *graph, NodeId a, NodeId b)
{
    return a != b &&
           (truth_given(graph, a, b) == TRUTH_FALSE || truth_given(graph, b, a) == TRUTH_FALSE);
}
