#include "translator/analysis/clusters.h"

#include "common/numbers.h"
#include "translator/analysis/rows.h"

static void clear_cluster(void *cluster)
{
    g_array_unref(((Cluster *)cluster)->accesses);
    g_array_unref(((Cluster *)cluster)->rows);
}

GArray *clusters_new(void)
{
    GArray *clusters = ARRAY_OF(Cluster);
    g_array_set_clear_func(clusters, clear_cluster);
    return clusters;
}

static bool admit(Cluster *cluster, const Footprint *footprint, Graph *tests, const Range *range)
{
    Footprint *all = &cluster->footprint;
    int64_t length = all->to - all->from;
    int64_t from = (int32_t)(footprint->from - all->from);
    int64_t to = from + (footprint->to - footprint->from);
    if (!linear_same_terms(&all->core, &footprint->core) || from > length + RANGE_NEAR ||
        to < -RANGE_NEAR || MAX(to, length) - MIN(from, 0) > 1 << 28)
        return false;
    all->to = all->from + (uint32_t)MAX(to, length);
    all->from += (uint32_t)MIN(from, 0);
    all->is_exact &= footprint->is_exact;
    Range *row = AT(cluster->rows, Range, 0);
    if (!range_absorb(tests, row, range, RANGE_NEAR))
        *row = (Range){0};
    return true;
}

/* Rows that are read stay apart from those that are written, which is what has to be tested. */
static bool is_further_row(const Graph *tests, const Cluster *first, const Cluster *other)
{
    return first->has_stores == other->has_stores &&
           rows_alike(tests, AT(first->rows, Range, 0), AT(other->rows, Range, 0));
}

static void join_rows(const Graph *tests, GArray *clusters, unsigned leader)
{
    Cluster *first = AT(clusters, Cluster, leader);
    unsigned rows = 1;
    for (unsigned c = leader + 1; c < clusters->len; c++)
        rows += is_further_row(tests, first, AT(clusters, Cluster, c));
    for (unsigned c = clusters->len - 1; rows >= ROWS_LEAST && c > leader; c--) {
        const Cluster *other = AT(clusters, Cluster, c);
        if (!is_further_row(tests, first, other))
            continue;
        g_array_append_vals(first->accesses, other->accesses->data, other->accesses->len);
        g_array_append_vals(first->rows, other->rows->data, 1);
        g_array_remove_index(clusters, c);
    }
}

void clusters_find(Alias *alias, const Analysis *analysis, unsigned hyperblock, GArray *clusters,
                   unsigned *cluster_of)
{
    const Graph *graph = induction_graph(alias_induction(alias));
    unsigned first = clusters->len;
    FOR_EACH (NodeId, id, graph_hyperblock(graph, hyperblock)->effects) {
        const Node *access = graph_node(graph, *id);
        const Footprint *footprint = alias_footprint(alias, *id);
        Range range = ranges_of_site(analysis->ranges, access->site);
        unsigned index = first;
        while (index < clusters->len && !admit(AT(clusters, Cluster, index), footprint,
                                               ranges_graph(analysis->ranges), &range))
            index++;
        if (index == clusters->len) {
            APPEND(clusters, Cluster, {ARRAY_OF(NodeId), *footprint, ARRAY_OF(Range), false});
            g_array_append_val(AT(clusters, Cluster, index)->rows, range);
        }
        Cluster *cluster = AT(clusters, Cluster, index);
        g_array_append_val(cluster->accesses, *id);
        cluster->has_stores |= access->op == OP_STORE;
    }
    for (unsigned index = first; index < clusters->len; index++) {
        join_rows(ranges_graph(analysis->ranges), clusters, index);
        FOR_EACH (NodeId, id, AT(clusters, Cluster, index)->accesses)
            cluster_of[*id] = index;
    }
}

static void append_count(GString *text, unsigned count, const char *noun)
{
    if (count)
        g_string_append_printf(text, "%s, ", COUNTED(count, noun));
}

char *cluster_describe(const Graph *graph, const Cluster *cluster)
{
    const Footprint *footprint = &cluster->footprint;
    GString *text = g_string_new(NULL);
    unsigned stores = 0;
    FOR_EACH (NodeId, id, cluster->accesses)
        stores += graph_node(graph, *id)->op == OP_STORE;
    append_count(text, cluster->accesses->len - stores, "load");
    append_count(text, stores, "store");
    if (cluster->rows->len > 1)
        append_count(text, cluster->rows->len, "row");
    if (!footprint->is_strided)
        g_string_append(text, "irregular");
    else if (!footprint->is_exact)
        g_string_append_printf(text, "within %s", COUNTED(footprint->to - footprint->from, "byte"));
    else
        g_string_append_printf(text, "stride %d", footprint->stride);
    const Node *first = graph_node(graph, *AT(cluster->accesses, NodeId, 0));
    g_string_append_printf(text, ", first at 0x%x", address_of_bytes(first->origin));
    return g_string_free(text, FALSE);
}
