#include "translator/analysis/dependence.h"

#include "translator/analysis/rows.h"
#include "translator/ir/fold.h"

NodeId dependence_slack(Graph *graph, NodeId gap, uint32_t earlier_bytes, uint32_t later_bytes,
                        int32_t stride)
{
    if (stride < 0) {
        NodeId mirrored =
            fold_binary(graph, OP_SUB, graph_constant(graph, earlier_bytes - later_bytes), gap);
        return dependence_slack(graph, mirrored, earlier_bytes, later_bytes, -stride);
    }
    /* How far `later` has to move before it meets `earlier`, and whether one move takes it past. */
    NodeId shortfall = fold_binary(graph, OP_SUB, graph_constant(graph, -later_bytes), gap);
    NodeId lags = fold_with(graph, OP_SLT,
                            fold_with(graph, OP_ADD, gap, (uint32_t)stride - earlier_bytes), 0);
    NodeId most = graph_constant(graph, DEPENDENCE_MAX_SLACK);

    /* Rounding the stride up to a power of two errs on the safe side, and saves a division. */
    NodeId moves = fold_with(graph, OP_SHR, shortfall, bits_length((uint32_t)stride - 1));
    NodeId until_met =
        fold(graph, OP_MUX, fold_with(graph, OP_SLT, shortfall, 0), graph_constant(graph, 1),
             fold_smaller(graph, fold_with(graph, OP_ADD, moves, 1), most));
    return fold(graph, OP_MUX, lags, until_met, most);
}

/* The address of b less that of a, if that is the same in every iteration of every entry. */
static NodeId gap_between(Alias *alias, Graph *tests, const Footprint *a, const Footprint *b)
{
    Induction *induction = alias_induction(alias);
    Linear gap = b->core;
    gap.constant = b->from - a->from;
    if (!a->is_strided || !b->is_strided || a->stride == 0 ||
        !linear_add(&gap, &a->core, UINT32_MAX) || linear_counts_loops(&gap))
        return NO_NODE;
    for (unsigned i = 0; i < gap.count; i++)
        if (!induction_is_invariant(induction, gap.terms[i].atom, NO_VERTEX))
            return NO_NODE;
    Graph *graph = induction_graph(induction);
    return fold_import(tests, graph, linear_to_node(graph, &gap));
}

static NodeId slack_of(Graph *tests, NodeId gap, const Footprint *a, const Footprint *b,
                       const bool overtakes[2])
{
    NodeId slack = graph_constant(tests, DEPENDENCE_MAX_SLACK);
    if (overtakes[0])
        slack = dependence_slack(tests, gap, a->to - a->from, b->to - b->from, a->stride);
    if (!overtakes[1])
        return slack;
    NodeId reversed = fold_binary(tests, OP_SUB, graph_constant(tests, 0), gap);
    NodeId other = dependence_slack(tests, reversed, b->to - b->from, a->to - a->from, a->stride);
    return overtakes[0] ? fold_smaller(tests, slack, other) : other;
}

bool dependence_test(Alias *alias, const Analysis *analysis, const Cluster *a, const Cluster *b,
                     const bool overtakes[2], DependenceTest *test)
{
    Graph *tests = ranges_graph(analysis->ranges);
    NodeId gap = a->rows->len == 1 && b->rows->len == 1
                     ? gap_between(alias, tests, &a->footprint, &b->footprint)
                     : NO_NODE;
    NodeId overlap = rows_may_overlap(tests, a->rows, b->rows);
    /* Parts of one array would be found to overlap nearly every time. */
    NodeId base = AT(a->rows, Range, 0)->base;
    bool same_array =
        base == AT(b->rows, Range, 0)->base && graph_node(tests, base)->op != OP_CONST;
    bool has_ranges = !graph_is_constant(tests, overlap, 1) && !same_array;
    *test = (DependenceTest){overlap, NO_NODE, has_ranges};
    if (gap)
        test->slack = slack_of(tests, gap, &a->footprint, &b->footprint, overtakes);
    if (gap && !has_ranges)
        test->is_needed = fold_with(tests, OP_ULT, test->slack, DEPENDENCE_MAX_SLACK);
    return gap || has_ranges;
}
