#include "translator/analysis/clusters.h"

enum { NEAR = 4096 };

static void clear_cluster(void *cluster)
{
    g_array_unref(((Cluster *)cluster)->accesses);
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
    if (!linear_same_terms(&all->core, &footprint->core) || from > length + NEAR || to < -NEAR ||
        MAX(to, length) - MIN(from, 0) > 1 << 28)
        return false;
    all->to = all->from + (uint32_t)MAX(to, length);
    all->from += (uint32_t)MIN(from, 0);
    all->is_exact &= footprint->is_exact;
    if (!range_absorb(tests, &cluster->range, range))
        cluster->range = (Range){0};
    return true;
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
        if (index == clusters->len)
            APPEND(clusters, Cluster, {ARRAY_OF(NodeId), *footprint, range, false});
        Cluster *cluster = AT(clusters, Cluster, index);
        g_array_append_val(cluster->accesses, *id);
        cluster->has_stores |= access->op == OP_STORE;
        cluster_of[*id] = index;
    }
}

static void append_count(GString *text, unsigned count, const char *noun)
{
    if (count)
        g_string_append_printf(text, "%u %s%s, ", count, noun, count == 1 ? "" : "s");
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
    if (!footprint->is_strided)
        g_string_append(text, "irregular");
    else if (!footprint->is_exact)
        g_string_append_printf(text, "within %u bytes", footprint->to - footprint->from);
    else
        g_string_append_printf(text, "stride %d", footprint->stride);
    const Node *first = graph_node(graph, *AT(cluster->accesses, NodeId, 0));
    g_string_append_printf(text, ", first at 0x%x", address_of_bytes(first->origin));
    return g_string_free(text, FALSE);
}
