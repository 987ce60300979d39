#include "hls/circuit/streams.h"

#include "hls/circuit/operators.h"
#include "translator/analysis/trips.h"
#include "translator/ir/tokens.h"

enum {
    WORTHWHILE_TRIPS = 16,
    BEYOND_REACH = 1024, /* iterations: more than a pipeline and a FIFO hold together */
};

static bool can_run_ahead(Alias *alias, NodeId load, const GArray *orders, uint32_t proving_edges)
{
    const Node *node = graph_node(induction_graph(alias_induction(alias)), load);
    if (node->op != OP_LOAD || node->patient)
        return false;
    FOR_EACH (Order, order, orders)
        if (order->later == load && order->distance < BEYOND_REACH &&
            (order->edge == NO_EDGE || !(proving_edges >> order->edge & 1)))
            return false;
    const Footprint *footprint = alias_footprint(alias, load);
    return footprint->is_strided && footprint->is_exact && footprint->stride != 0;
}

/* How often the loop will go back, from the values that it starts with. Only a hint. */
static NodeId find_count(Induction *induction, unsigned loop)
{
    Graph *graph = induction_graph(induction);
    induction_set_scope(induction, induction_shape(induction)->vertices[loop].outer);
    g_autoptr(GArray) candidates = trips_find(induction, loop);
    induction_set_scope(induction, NO_VERTEX);
    FOR_EACH (Trips, trips, candidates) {
        if (linear_counts_loops(&trips->distance))
            continue;
        /* Rounding the stride up spares a multiplier, and leaves the last loads unstreamed. */
        return trips_divide(graph, linear_to_node(graph, &trips->distance),
                            1U << bits_length(trips->stride - 1));
    }
    return NO_NODE;
}

/* Of loads that follow each other through one array, only the first misses the cache. */
static bool leads(Alias *alias, const GArray *effects, NodeId load)
{
    enum { SAME_ARRAY = 256 };
    const Graph *graph = induction_graph(alias_induction(alias));
    const Footprint *own = alias_footprint(alias, load);
    FOR_EACH (NodeId, id, effects) {
        const Footprint *other = alias_footprint(alias, *id);
        int64_t ahead = (int64_t)(int32_t)(other->from - own->from) * (own->stride > 0 ? 1 : -1);
        if (graph_node(graph, *id)->op == OP_LOAD && linear_same_terms(&own->core, &other->core) &&
            ahead > 0 && ahead < SAME_ARRAY)
            return false;
    }
    return true;
}

/* The lines of a wide table's column share a few sets of the cache. Those that a stream fetched
 * ahead would be gone again before a store to the same column came to them. */
static bool would_evict_for_store(Alias *alias, const GArray *effects, NodeId load)
{
    enum { WIDE_ROW = 1024 };
    const Graph *graph = induction_graph(alias_induction(alias));
    const Footprint *own = alias_footprint(alias, load);
    FOR_EACH (NodeId, id, effects)
        if (graph_node(graph, *id)->op == OP_STORE && own->stride % WIDE_ROW == 0 &&
            linear_same_terms(&own->core, &alias_footprint(alias, *id)->core))
            return true;
    return false;
}

GArray *streams_choose(Alias *alias, unsigned hyperblock, const GArray *orders,
                       uint32_t proving_edges, unsigned interval)
{
    const Graph *graph = induction_graph(alias_induction(alias));
    const Hyperblock *loop = graph_hyperblock(graph, hyperblock);
    GArray *plans = ARRAY_OF(StreamPlan);
    double repeats = graph_back_branch(graph, hyperblock)->weight;
    if (repeats < (WORTHWHILE_TRIPS - 1) * (hyperblock_weight(loop) - repeats))
        return plans;
    NodeId count = find_count(alias_induction(alias), hyperblock);
    const Node *known = graph_node(graph, count);
    if (!count || (known->op == OP_CONST && known->number < WORTHWHILE_TRIPS - 1))
        return plans;

    FOR_EACH (NodeId, id, loop->effects) {
        unsigned streams = plans->len + 1;
        if (streams <= SHELL_PORTS &&
            loop->effects->len - streams <= (SHELL_PORTS - streams) * interval &&
            can_run_ahead(alias, *id, orders, proving_edges) && leads(alias, loop->effects, *id) &&
            !would_evict_for_store(alias, loop->effects, *id))
            APPEND(plans, StreamPlan, {*id, count, alias_footprint(alias, *id)->stride});
    }
    return plans;
}

void streams_add(Graph *graph, unsigned hyperblock, const GArray *plans)
{
    FOR_EACH (StreamPlan, plan, plans)
        graph_add(graph, (Node){.op = OP_STREAM,
                                .in = {plan->load, plan->count},
                                .number = (uint32_t)plan->stride,
                                .hyperblock = hyperblock,
                                .origin = graph_node(graph, plan->load)->origin});
}
