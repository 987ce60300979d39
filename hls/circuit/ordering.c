#include "hls/circuit/ordering.h"

#include "hls/circuit/streams.h"
#include "hls/circuit/watch.h"
#include "translator/analysis/dependence.h"
#include "translator/analysis/entry_test.h"
#include "translator/analysis/sharing.h"
#include "translator/ir/place.h"
#include "translator/ir/simplify.h"

/* The dependence test takes any greater distance for no dependence. */
enum { MAX_SWITCHED_REACH = DEPENDENCE_MAX_SLACK / 2 };

typedef struct {
    Graph *graph;
    const Analysis *analysis;
    Alias *alias;
    const Width *widths;
    ScheduleLimits limits;
    bool keep_all;
    Ordering *result;
    GArray *clusters;
    unsigned *cluster_of;   /* by node */
    uint32_t proving_edges; /* those that, when off, show their clusters to be apart */
} Orderer;

/* What is to be done to one hyperblock. Nothing changes until all are planned. */
typedef struct {
    GArray *orders;  /* Order: decided */
    GArray *open;    /* Order: between iterations, at a distance that is not known */
    GArray *watched; /* Order: to be compared at distances below theirs */
    GArray *streams; /* StreamPlan */
} Plan;

static void find_orders(Orderer *orderer, unsigned h, Plan *plan)
{
    const GArray *effects = graph_hyperblock(orderer->graph, h)->effects;
    bool is_loop = graph_back_branch(orderer->graph, h);
    FOR_EACH (NodeId, a, effects) {
        FOR_EACH (NodeId, b, effects) {
            const Node *earlier = graph_node(orderer->graph, *a);
            const Node *later = graph_node(orderer->graph, *b);
            if (!op_has(earlier->op, OPF_ACCESS) || !op_has(later->op, OPF_ACCESS) || a == b ||
                (earlier->op == OP_LOAD && later->op == OP_LOAD))
                continue;
            /* An order within the iteration holds between iterations as well. */
            if (a < b && alias_within(orderer->alias, *a, *b)) {
                APPEND(plan->orders, Order, {*a, *b, 0, NO_EDGE, NO_NODE});
                continue;
            }
            unsigned distance = is_loop ? alias_distance(orderer->alias, *a, *b) : ALIAS_NEVER;
            if (distance == ALIAS_UNKNOWN)
                APPEND(plan->open, Order, {*a, *b, 1, NO_EDGE, NO_NODE});
            else if (distance != ALIAS_NEVER)
                APPEND(plan->orders, Order, {*a, *b, distance, NO_EDGE, NO_NODE});
        }
    }
}

/* Schedules with the decided orders and some more. */
static Pace try_orders(const Orderer *orderer, unsigned h, const Plan *plan, const GArray *more,
                       Timing *timings)
{
    g_autoptr(GArray) orders = g_array_copy(plan->orders);
    if (more)
        g_array_append_vals(orders, more->data, more->len);
    return schedule_hyperblock(
        &(ScheduleProblem){orderer->graph, orderer->widths, h, orders, orderer->limits}, timings);
}

/* The greatest distance at which a schedule breaks an order; 0 if it keeps it. */
static unsigned reach_of(const Orderer *orderer, const Order *order, const Timing *timings,
                         Pace pace, unsigned margin)
{
    int lead = schedule_lead(orderer->graph, timings, order) + (int)margin;
    return lead > 0 ? (unsigned)(lead - 1) / pace.interval : 0;
}

/* 0 if the order runs from cluster a to cluster b, 1 if from b to a, and -1 otherwise. */
static int direction_of(const Orderer *orderer, const Order *order, unsigned a, unsigned b)
{
    unsigned from = orderer->cluster_of[order->earlier];
    unsigned to = orderer->cluster_of[order->later];
    if (from == a && to == b)
        return 0;
    return from == b && to == a ? 1 : -1;
}

static Order add_edge(Orderer *orderer, unsigned a, unsigned b, DependenceTest test)
{
    Ordering *result = orderer->result;
    if (orderer->keep_all)
        test = (DependenceTest){graph_constant(ranges_graph(orderer->analysis->ranges), 1), NO_NODE,
                                false};
    Order order = {.distance = 1, .edge = result->edges->len};
    order.slack = test.slack ? graph_leaf(orderer->graph, OP_SLACK, result->slack_count)
                             : graph_constant(orderer->graph, 1);
    APPEND(result->edges, EntryEdge,
           {g_strdup_printf("c%u_c%u", a, b), test.is_needed, test.slack, result->slack_count});
    result->slack_count += test.slack != NO_NODE;
    orderer->proving_edges |= (uint32_t)test.proves_apart << order.edge;
    return order;
}

static void switch_pair(Orderer *orderer, Plan *plan, unsigned a, unsigned b, const Timing *timings,
                        Pace pace)
{
    bool overtakes[2] = {false, false};
    FOR_EACH (Order, order, plan->open) {
        int direction = direction_of(orderer, order, a, b);
        unsigned reach = direction < 0 ? 0 : reach_of(orderer, order, timings, pace, 0);
        if (reach > MAX_SWITCHED_REACH)
            return;
        if (reach)
            overtakes[direction] = true;
    }
    DependenceTest test;
    if (!(overtakes[0] || overtakes[1]) || orderer->result->edges->len == ORDERING_MAX_EDGES ||
        !dependence_test(orderer->alias, orderer->analysis, AT(orderer->clusters, Cluster, a),
                         AT(orderer->clusters, Cluster, b), overtakes, &test))
        return;

    bool is_never_needed =
        graph_is_constant(ranges_graph(orderer->analysis->ranges), test.is_needed, 0) &&
        test.proves_apart;
    Order switched = is_never_needed ? (Order){0} : add_edge(orderer, a, b, test);
    for (unsigned i = plan->open->len; i-- > 0;) {
        Order order = *AT(plan->open, Order, i);
        int direction = direction_of(orderer, &order, a, b);
        if (direction < 0)
            continue;
        if (overtakes[direction])
            order = (Order){order.earlier, order.later, 1, switched.edge, switched.slack};
        if (!is_never_needed)
            g_array_append_val(plan->orders, order);
        g_array_remove_index_fast(plan->open, i);
    }
}

static void fix_orders(Plan *plan, GArray *orders)
{
    g_array_append_vals(plan->orders, orders->data, orders->len);
    g_array_set_size(orders, 0);
}

/* Fixes the open orders that cannot be watched, and those of stores if that costs nothing. */
static Pace narrow_open_orders(Orderer *orderer, unsigned h, Plan *plan, Timing *timings)
{
    g_autofree bool *is_early = watch_find_early(orderer->graph, h, plan->orders);
    g_autoptr(GArray) of_stores = ARRAY_OF(Order);
    for (unsigned i = plan->open->len; i-- > 0;) {
        Order order = *AT(plan->open, Order, i);
        if (is_early[order.later] && graph_node(orderer->graph, order.later)->op == OP_LOAD)
            continue;
        g_array_append_val(is_early[order.later] ? of_stores : plan->orders, order);
        g_array_remove_index_fast(plan->open, i);
    }
    Pace pace = try_orders(orderer, h, plan, NULL, timings);
    if (of_stores->len == 0)
        return pace;
    Pace with_stores = try_orders(orderer, h, plan, of_stores, timings);
    if (with_stores.interval <= pace.interval) {
        fix_orders(plan, of_stores);
        return with_stores;
    }
    g_array_append_vals(plan->open, of_stores->data, of_stores->len);
    return try_orders(orderer, h, plan, NULL, timings);
}

static void watch_open_orders(Orderer *orderer, unsigned h, Plan *plan, Timing *timings)
{
    /* Stores will wait for the comparisons, which may take one more step. */
    const unsigned margin = 1;
    unsigned fixed_interval = try_orders(orderer, h, plan, plan->open, timings).interval;
    Pace pace = narrow_open_orders(orderer, h, plan, timings);
    FOR_EACH (Order, order, plan->open) {
        unsigned reach = reach_of(orderer, order, timings, pace, margin);
        if (reach)
            APPEND(plan->watched, Order,
                   {order->earlier, order->later, reach + 1, NO_EDGE, NO_NODE});
    }
    if (!watch_pays(orderer->graph, plan->watched, pace.interval, fixed_interval)) {
        g_array_set_size(plan->watched, 0);
        return;
    }
    FOR_EACH (Order, order, plan->open)
        order->distance = reach_of(orderer, order, timings, pace, margin) + 1;
}

static void plan_loop(Orderer *orderer, unsigned h, Plan *plan)
{
    unsigned first = orderer->clusters->len;
    unsigned known_orders = plan->orders->len;
    g_autofree Timing *timings = g_new0(Timing, orderer->graph->node_count);
    Pace pace = try_orders(orderer, h, plan, NULL, timings);
    clusters_find(orderer->alias, orderer->analysis, h, orderer->clusters, orderer->cluster_of);
    for (unsigned b = first; b < orderer->clusters->len; b++)
        for (unsigned a = first; a < b; a++)
            switch_pair(orderer, plan, a, b, timings, pace);

    timings = g_renew(Timing, timings, orderer->graph->node_count);
    if (plan->open->len && !orderer->keep_all)
        watch_open_orders(orderer, h, plan, timings);
    fix_orders(plan, plan->open);
    if (plan->orders->len > known_orders)
        pace = try_orders(orderer, h, plan, NULL, timings);
    plan->streams =
        streams_choose(orderer->alias, h, plan->orders, orderer->proving_edges, pace.interval);
}

static void note_clusters(Orderer *orderer)
{
    Ordering *result = orderer->result;
    for (unsigned c = 0; c < orderer->clusters->len; c++) {
        const Cluster *cluster = AT(orderer->clusters, Cluster, c);
        APPEND(result->clusters, ClusterNote,
               {g_strdup_printf("c%u", c), cluster_describe(orderer->graph, cluster)});
        FOR_EACH (NodeId, id, cluster->accesses)
            result->cluster_of_site[graph_node(orderer->graph, *id)->site] = c;
    }
}

static void carry_out(Graph *graph, unsigned h, Plan *plan)
{
    tokens_wire(graph, h, plan->orders);
    if (plan->watched->len)
        watch_add(graph, h, plan->watched);
    if (plan->streams) {
        streams_add(graph, h, plan->streams);
        g_array_unref(plan->streams);
    }
    g_array_unref(plan->orders);
    g_array_unref(plan->open);
    g_array_unref(plan->watched);
}

static Ordering *ordering_new(unsigned site_count)
{
    Ordering *ordering = g_new(Ordering, 1);
    *ordering =
        (Ordering){ARRAY_OF(EntryEdge), ARRAY_OF(ClusterNote), g_new(unsigned, site_count), 0};
    for (unsigned site = 0; site < site_count; site++)
        ordering->cluster_of_site[site] = NO_VERTEX;
    return ordering;
}

Ordering *ordering_apply(Graph *graph, const Analysis *analysis, ScheduleLimits limits,
                         bool keep_all)
{
    unsigned count = graph->hyperblocks->len;
    g_autoptr(Alias) alias = alias_new(graph, analysis);
    g_autofree Plan *plans = g_new(Plan, count);
    for (unsigned h = 0; h < count; h++)
        plans[h] =
            (Plan){sharing_orders(graph, analysis, h), ARRAY_OF(Order), ARRAY_OF(Order), NULL};
    g_autofree Width *widths = widths_find(graph);
    g_autofree unsigned *cluster_of = g_new0(unsigned, graph->node_count);
    g_autoptr(GArray) clusters = clusters_new();
    Orderer orderer = {.graph = graph,
                       .analysis = analysis,
                       .alias = alias,
                       .widths = widths,
                       .limits = limits,
                       .keep_all = keep_all,
                       .result = ordering_new(analysis->region->site_count),
                       .clusters = clusters,
                       .cluster_of = cluster_of};
    for (unsigned h = 0; h < count; h++) {
        find_orders(&orderer, h, &plans[h]);
        if (graph_back_branch(graph, h))
            plan_loop(&orderer, h, &plans[h]);
    }
    note_clusters(&orderer);
    for (unsigned h = 0; h < count; h++)
        carry_out(graph, h, &plans[h]);
    graph_simplify(graph);
    graph_place(graph);
    return orderer.result;
}

void ordering_free(Ordering *ordering)
{
    FOR_EACH (EntryEdge, edge, ordering->edges)
        g_free(edge->name);
    FOR_EACH (ClusterNote, cluster, ordering->clusters) {
        g_free(cluster->name);
        g_free(cluster->description);
    }
    g_array_unref(ordering->edges);
    g_array_unref(ordering->clusters);
    g_free(ordering->cluster_of_site);
    g_free(ordering);
}
