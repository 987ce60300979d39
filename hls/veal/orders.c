#include "hls/veal/orders.h"

#include "hls/veal/pace.h"
#include "translator/analysis/dependence.h"
#include "translator/analysis/sharing.h"
#include "translator/ir/fold.h"

/* No schedule holds more iterations than it has stages, but a phase runs a whole strip ahead. */
enum { FARTHEST = VEAL_STRIP, MAX_TESTS = 32 };

typedef struct {
    Alias *alias;
    const Analysis *analysis;
    GArray *clusters;
    unsigned *cluster_of;
    GHashTable *verdicts; /* by pair of clusters: whether the entry tests it */
    unsigned tests_left;
    NodeId are_apart;
} Orderer;

static bool is_tested(Orderer *orderer, NodeId a, NodeId b)
{
    unsigned first = MIN(orderer->cluster_of[a], orderer->cluster_of[b]);
    unsigned second = MAX(orderer->cluster_of[a], orderer->cluster_of[b]);
    void *pair = GUINT_TO_POINTER(first * orderer->clusters->len + second);
    if (!g_hash_table_contains(orderer->verdicts, pair)) {
        Graph *tests = ranges_graph(orderer->analysis->ranges);
        DependenceTest test;
        bool can_test =
            first != second && orderer->tests_left &&
            dependence_test(orderer->alias, orderer->analysis,
                            AT(orderer->clusters, Cluster, first),
                            AT(orderer->clusters, Cluster, second), (bool[2]){false}, &test) &&
            test.proves_apart;
        if (can_test) {
            orderer->are_apart =
                fold_binary(tests, OP_AND, orderer->are_apart, fold_not(tests, test.is_needed));
            orderer->tests_left--;
        }
        g_hash_table_insert(orderer->verdicts, pair, GUINT_TO_POINTER(can_test));
    }
    return g_hash_table_lookup(orderer->verdicts, pair);
}

/* The predicate that a load does not read what a store of its own iteration has written. */
static NodeId misses_store(Induction *induction, const Node *load, const Node *store)
{
    Graph *graph = induction_graph(induction);
    Linear form = induction_address(induction, load);
    Linear of_store = induction_address(induction, store);
    bool is_plain = linear_add(&form, &of_store, UINT32_MAX) && !linear_counts_loops(&form);
    NodeId gap =
        is_plain
            ? linear_to_node(graph, &form)
            : fold_with(graph, OP_ADD,
                        fold_binary(graph, OP_SUB, load->in[IN_ADDRESS], store->in[IN_ADDRESS]),
                        load->number - store->number);
    return fold_not(graph, fold_with(graph, OP_ULT, fold_with(graph, OP_ADD, gap, load->bytes - 1U),
                                     load->bytes + store->bytes - 1U));
}

static void order_pair(Orderer *orderer, Body *body, unsigned a, unsigned b, GArray *misses)
{
    NodeId earlier = body_op(body, a)->access;
    NodeId later = body_op(body, b)->access;
    bool meet_within = earlier < later && alias_within(orderer->alias, earlier, later);
    unsigned distance = alias_distance(orderer->alias, earlier, later);
    if ((!meet_within && distance == ALIAS_NEVER) || is_tested(orderer, earlier, later))
        return;
    if (meet_within && body_op(body, b)->code == VEAL_STORE) {
        APPEND(body->orders, BodyOrder, {a, b, 0});
        return;
    }
    if (meet_within)
        APPEND(misses, NodeId,
               misses_store(alias_induction(orderer->alias), graph_node(body->graph, later),
                            graph_node(body->graph, earlier)));
    if (distance == ALIAS_UNKNOWN || (distance != ALIAS_NEVER && distance <= FARTHEST))
        APPEND(body->orders, BodyOrder, {a, b, distance == ALIAS_UNKNOWN ? 1 : distance});
}

static unsigned op_of_access(const Body *body, NodeId access)
{
    for (unsigned index = 0; index < body->ops->len; index++)
        if (body_op(body, index)->access == access)
            return index;
    return NO_OP;
}

static void order_shared(Body *body, const Analysis *analysis)
{
    g_autoptr(GArray) orders = sharing_orders(body->graph, analysis, LOOP_HYPERBLOCK);
    FOR_EACH (Order, order, orders) {
        BodyOrder own = {op_of_access(body, order->earlier), op_of_access(body, order->later),
                         order->distance};
        if (own.earlier != NO_OP && own.later != NO_OP)
            g_array_append_val(body->orders, own);
    }
}

NodeId orders_find(Body *body, Alias *alias, const Analysis *analysis, bool keep_all,
                   GArray *misses)
{
    g_autoptr(GArray) clusters = clusters_new();
    g_autofree unsigned *cluster_of = g_new0(unsigned, body->graph->node_count);
    g_autoptr(GHashTable) verdicts = g_hash_table_new(NULL, NULL);
    Orderer orderer = {alias,
                       analysis,
                       clusters,
                       cluster_of,
                       verdicts,
                       keep_all ? 0 : MAX_TESTS,
                       graph_constant(ranges_graph(analysis->ranges), 1)};
    clusters_find(alias, analysis, LOOP_HYPERBLOCK, clusters, cluster_of);
    for (unsigned a = 0; a < body->ops->len; a++) {
        for (unsigned b = 0; b < body->ops->len; b++) {
            const BodyOp *earlier = body_op(body, a);
            const BodyOp *later = body_op(body, b);
            if (a != b && body_op_accesses(earlier) && body_op_accesses(later) &&
                (earlier->code == VEAL_STORE || later->code == VEAL_STORE))
                order_pair(&orderer, body, a, b, misses);
        }
    }
    order_shared(body, analysis);
    return orderer.are_apart;
}
