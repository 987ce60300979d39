#include "translator/analysis/rows.h"

#include "translator/ir/fold.h"

bool rows_alike(const Graph *graph, const Range *a, const Range *b)
{
    return a->is_known && b->is_known && a->extent == b->extent && a->holds == b->holds &&
           a->to - a->from == b->to - b->from && graph_node(graph, a->extent)->op != OP_CONST;
}

Range rows_hull(Graph *graph, const GArray *rows)
{
    Range hull = *AT(rows, Range, 0);
    if (rows->len == 1)
        return hull;
    NodeId highest = hull.base;
    FOR_EACH (Range, row, rows) {
        NodeId base = fold_with(graph, OP_ADD, row->base, row->from - hull.from);
        hull.base = fold_smaller(graph, base, hull.base);
        highest = fold(graph, OP_MUX, fold_binary(graph, OP_ULT, highest, base), base, highest);
    }
    NodeId spread = fold_binary(graph, OP_SUB, highest, hull.base);
    hull.extent = fold_binary(graph, OP_ADD, hull.extent, spread);
    hull.holds =
        fold_binary(graph, OP_AND, hull.holds, fold_with(graph, OP_ULT, spread, RANGE_PART_LIMIT));
    return hull;
}

static NodeId any_may_overlap(Graph *graph, const GArray *rows, const Range *other)
{
    NodeId any = graph_constant(graph, 0);
    FOR_EACH (Range, row, rows)
        any = fold_binary(graph, OP_OR, any, range_may_overlap(graph, row, other));
    return any;
}

NodeId rows_may_overlap(Graph *graph, const GArray *a, const GArray *b)
{
    Range a_hull = rows_hull(graph, a);
    Range b_hull = rows_hull(graph, b);
    NodeId overlap = range_may_overlap(graph, &a_hull, &b_hull);
    if (a->len > 1)
        overlap = fold_binary(graph, OP_AND, overlap, any_may_overlap(graph, a, &b_hull));
    if (b->len > 1)
        overlap = fold_binary(graph, OP_AND, overlap, any_may_overlap(graph, b, &a_hull));
    return overlap;
}
