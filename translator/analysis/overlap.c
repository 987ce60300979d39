#include "translator/analysis/overlap.h"

#include "translator/ir/fold.h"

Range range_fixed(Graph *graph, NodeId base, uint32_t from, uint32_t to)
{
    return (Range){.is_known = true,
                   .base = base,
                   .extent = graph_constant(graph, 0),
                   .from = from,
                   .to = to,
                   .holds = graph_constant(graph, 1),
                   .is_sure = true};
}

bool range_absorb(Graph *graph, Range *range, const Range *other, uint32_t near)
{
    /* Relative to the start of the first range. */
    int64_t length = range->to - range->from;
    int64_t from = (int32_t)(other->from - range->from);
    int64_t to = from + (other->to - other->from);
    if (!range->is_known || !other->is_known || range->base != other->base ||
        range->extent != other->extent || from > length + near || to < -(int64_t)near ||
        MAX(to, length) - MIN(from, 0) > RANGE_PART_LIMIT)
        return false;
    range->to = range->from + (uint32_t)MAX(to, length);
    range->from += (uint32_t)MIN(from, 0);
    range->holds = fold_binary(graph, OP_AND, range->holds, other->holds);
    range->is_loose |= other->is_loose;
    range->is_sure &= other->is_sure;
    return true;
}

static NodeId length_of(Graph *graph, const Range *range)
{
    return fold_with(graph, OP_ADD, range->extent, range->to - range->from);
}

NodeId range_may_overlap(Graph *graph, const Range *a, const Range *b)
{
    if (!a->is_known || !b->is_known)
        return graph_constant(graph, 1);
    /* They overlap if the last byte of b lies less than both lengths beyond the start of a. */
    NodeId gap =
        fold_binary(graph, OP_ADD, fold_binary(graph, OP_SUB, b->base, a->base), b->extent);
    NodeId reach = fold_binary(graph, OP_ADD, a->extent, b->extent);
    NodeId overlap =
        fold_binary(graph, OP_ULT, fold_with(graph, OP_ADD, gap, b->to - 1 - a->from),
                    fold_with(graph, OP_ADD, reach, a->to - a->from + b->to - b->from - 1));
    NodeId holds = fold_binary(graph, OP_AND, a->holds, b->holds);
    return fold_binary(graph, OP_OR, fold_not(graph, holds), overlap);
}

static NodeId is_in_part(Graph *graph, const Range *range, PlatformRange part)
{
    NodeId offset = fold_with(graph, OP_ADD, range->base, range->from - part.start);
    const Node *length = graph_node(graph, length_of(graph, range));
    if (length->op == OP_CONST)
        return fold_with(graph, OP_ULT, offset,
                         length->number <= part.size ? part.size - length->number + 1 : 0);
    NodeId starts_inside = fold_with(graph, OP_ULT, offset, part.size);
    NodeId room = fold_binary(graph, OP_SUB, graph_constant(graph, part.size), offset);
    return fold_binary(graph, OP_AND, starts_inside,
                       fold_at_most(graph, length_of(graph, range), room));
}

NodeId range_is_inside(Graph *graph, const Range *range, const PlatformRange *parts, unsigned count)
{
    NodeId inside = graph_constant(graph, 0);
    if (!range->is_known)
        return inside;
    for (unsigned i = 0; i < count; i++)
        inside = fold_binary(graph, OP_OR, inside, is_in_part(graph, range, parts[i]));
    return fold_binary(graph, OP_AND, range->holds, inside);
}
