#include "translator/ir/mu.h"

#include <string.h>

/* One value for each branch to the mu's hyperblock. */
typedef struct {
    NodeId *values;
    unsigned count;
} Received;

typedef struct {
    const Graph *graph;
    NodeId undefined;
    NodeId *replacement;
    Received *received; /* by mu */
    NodeId *seen_from;
    NodeId *work; /* room for every node */
} Search;

static NodeId resolve(const Search *search, NodeId id)
{
    while (search->replacement[id] != id)
        id = search->replacement[id];
    return id;
}

/* Returns the one block that holds all the values. */
static NodeId *make_room(Search *search, const Shape *shape)
{
    const Graph *graph = search->graph;
    g_autofree unsigned *ways_in = g_new0(unsigned, shape->count);
    size_t total = 0;
    FOR_EACH (unsigned, h, shape->order) {
        FOR_EACH (Branch, branch, graph_hyperblock(graph, *h)->branches) {
            ways_in[branch->target]++;
            total += graph_hyperblock(graph, branch->target)->mus->len;
        }
    }
    NodeId *block = g_new(NodeId, total);
    NodeId *next = block;
    FOR_EACH (unsigned, h, shape->order) {
        FOR_EACH (NodeId, mu, graph_hyperblock(graph, *h)->mus) {
            search->received[*mu].values = next;
            next += ways_in[*h];
        }
    }
    return block;
}

static void gather_received(Search *search, const Shape *shape)
{
    const Graph *graph = search->graph;
    FOR_EACH (unsigned, h, shape->order) {
        FOR_EACH (Branch, branch, graph_hyperblock(graph, *h)->branches) {
            if (!branch_can_be_taken(graph, branch))
                continue;
            FOR_EACH (NodeId, mu, graph_hyperblock(graph, branch->target)->mus) {
                Received *received = &search->received[*mu];
                received->values[received->count++] = search->undefined;
            }
            FOR_EACH (Eta, eta, branch->etas) {
                Received received = search->received[eta->mu];
                received.values[received.count - 1] = eta->value;
            }
        }
    }
}

/* The one value that reaches a mu, or the mu itself. Looking through other mus finds the cycles
 * of them that irreducible loops leave. */
static NodeId only_value(Search *search, NodeId mu, bool through_mus)
{
    NodeId only = search->undefined;
    bool partly_undefined = false;
    search->work[0] = mu;
    for (unsigned i = 0, found = 1; i < found; i++) {
        Received received = search->received[search->work[i]];
        for (unsigned r = 0; r < received.count; r++) {
            NodeId value = resolve(search, received.values[r]);
            if (value == mu || value == only || value == search->undefined) {
                partly_undefined |= value == search->undefined;
            } else if (through_mus && graph_node(search->graph, value)->op == OP_MU) {
                if (search->seen_from[value] != mu)
                    search->work[found++] = value;
                search->seen_from[value] = mu;
            } else if (only == search->undefined) {
                only = value;
            } else {
                return mu;
            }
        }
    }
    /* A value that came by only some of the ways in need not exist on the others. */
    return partly_undefined && !node_is_leaf(graph_node(search->graph, only)) ? mu : only;
}

static bool receive_alike(const Search *search, NodeId a, NodeId b)
{
    for (unsigned i = 0; i < search->received[a].count; i++) {
        NodeId to_a = resolve(search, search->received[a].values[i]);
        NodeId to_b = resolve(search, search->received[b].values[i]);
        if (to_a != to_b && (to_a != a || to_b != b))
            return false;
    }
    return true;
}

static bool is_unreplaced_mu(const Search *search, NodeId id)
{
    return search->replacement[id] == id && graph_node(search->graph, id)->op == OP_MU;
}

static bool replace_trivial(Search *search, const Shape *shape, bool through_mus)
{
    bool changed = false;
    FOR_EACH (unsigned, h, shape->order) {
        FOR_EACH (NodeId, mu, graph_hyperblock(search->graph, *h)->mus) {
            if (!is_unreplaced_mu(search, *mu))
                continue;
            search->replacement[*mu] = only_value(search, *mu, through_mus);
            changed |= search->replacement[*mu] != *mu;
        }
    }
    return changed;
}

static void replace_twins(Search *search, const Hyperblock *hyperblock)
{
    g_autoptr(GArray) kept = ARRAY_OF(NodeId);
    FOR_EACH (NodeId, mu, hyperblock->mus) {
        FOR_EACH (NodeId, earlier, kept)
            if (is_unreplaced_mu(search, *mu) && receive_alike(search, *earlier, *mu))
                search->replacement[*mu] = *earlier;
        if (is_unreplaced_mu(search, *mu))
            g_array_append_val(kept, *mu);
    }
}

NodeId *mu_find_replacements(Graph *graph, const Shape *shape)
{
    NodeId undefined = graph_leaf(graph, OP_UNDEF, 0);
    NodeId count = graph->node_count;
    g_autofree Received *received = g_new0(Received, count);
    g_autofree NodeId *work = g_new(NodeId, count);
    g_autofree NodeId *seen_from = g_new0(NodeId, count);
    Search search = {graph, undefined, g_new0(NodeId, count), received, seen_from, work};
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        search.replacement[id] = node->op == OP_COPY ? node->in[0] : id;
    }
    NodeId *values = make_room(&search, shape);
    gather_received(&search, shape);

    while (replace_trivial(&search, shape, false))
        ;
    replace_trivial(&search, shape, true);
    FOR_EACH (unsigned, h, shape->order)
        replace_twins(&search, graph_hyperblock(graph, *h));
    g_free(values);

    FOR_EACH_NODE (id, graph)
        search.replacement[id] = resolve(&search, id);
    return search.replacement;
}

static Bits derive(const Graph *graph, NodeId id, Bits *bits, bool *derived)
{
    const Node *node = graph_node(graph, id);
    if (node->op == OP_MU || derived[id])
        return bits[id];
    Bits operands[3] = {0};
    for (unsigned i = 0; op_has(node->op, OPF_PURE) && i < 3; i++)
        operands[i] = derive(graph, node->in[i], bits, derived);
    derived[id] = true;
    return bits[id] = graph_derive_bits(graph, node, operands);
}

/* A counter would gain one bit in each round. Let it have them all, and keep its alignment. */
static Bits widen(Bits bits)
{
    return bits.mask == 1 ? bits : bits_of_mask(~bits_low_mask(bits_trailing_zeros(bits.mask)));
}

Bits *mu_solve_bits(const Graph *graph, const Shape *shape)
{
    enum { EXACT_ROUNDS = 6 };
    Bits *bits = g_new(Bits, graph->node_count);
    g_autofree bool *derived = g_new(bool, graph->node_count);
    for (NodeId id = 0; id < graph->node_count; id++)
        bits[id] = BITS_ZERO;

    bool changed = true;
    for (unsigned round = 0; changed; round++) {
        changed = false;
        memset(derived, 0, graph->node_count * sizeof *derived);
        FOR_EACH (unsigned, h, shape->order) {
            FOR_EACH (Branch, branch, graph_hyperblock(graph, *h)->branches) {
                FOR_EACH (Eta, eta, branch->etas) {
                    Bits old = bits[eta->mu];
                    Bits joined = bits_join(old, derive(graph, eta->value, bits, derived));
                    if (graph_node(graph, eta->mu)->op != OP_MU ||
                        (joined.mask == old.mask && joined.sign_bits == old.sign_bits))
                        continue;
                    bits[eta->mu] = round < EXACT_ROUNDS || !old.mask ? joined : widen(joined);
                    changed = true;
                }
            }
        }
    }
    return bits;
}
