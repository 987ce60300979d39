#include "translator/analysis/ranges.h"

#include "translator/analysis/trips.h"
#include "translator/ir/fold.h"

/* No term spans this much, so that a whole form spans less than 2^31. */
#define TERM_LIMIT (1U << 27)
G_STATIC_ASSERT((uint64_t)TERM_LIMIT *LINEAR_MAX_TERMS <= 1U << 30);

/* The values from low up to low + extent + spread. */
typedef struct {
    Linear low;
    NodeId extent;
    uint32_t spread;
    NodeId holds;
    bool is_loose, is_sure;
} Interval;

typedef struct {
    bool is_asked;
    NodeId count, holds; /* the count is NO_NODE if unknown */
    bool is_sure;
} LoopBound;

struct Ranges {
    Graph *graph;
    Induction *induction;
    unsigned site_count;
    const Node **accesses; /* by site */
    Range *of_site;
    LoopBound *loops; /* by header */
};

static const LoopBound *bound_of(Ranges *ranges, unsigned loop);

static void require(Graph *graph, NodeId *holds, NodeId condition)
{
    *holds = fold_binary(graph, OP_AND, *holds, condition);
}

static NodeId at_most(Graph *graph, NodeId a, NodeId b)
{
    return fold_not(graph, fold_binary(graph, OP_ULT, b, a));
}

static bool add_bits_term(const Ranges *ranges, Interval *interval, Term term)
{
    uint32_t least = 0;
    uint32_t spread = 0;
    if (!linear_bound_term(term, graph_node(ranges->graph, term.atom)->bits, TERM_LIMIT, &least,
                           &spread))
        return false;
    interval->low.constant += least;
    interval->spread += spread;
    interval->is_loose = true;
    return true;
}

/* Widens an interval by all multiples of a stride up to a loop's count. */
static bool add_sweep(Ranges *ranges, Interval *interval, const Linear *stride, unsigned loop)
{
    Graph *graph = ranges->graph;
    const LoopBound *bound = bound_of(ranges, loop);
    if (!bound->count)
        return false;
    NodeId step = linear_to_node(graph, stride);
    NodeId descends = fold_with(graph, OP_SLT, step, 0);
    NodeId zero = graph_constant(graph, 0);
    NodeId size = fold(graph, OP_MUX, descends, fold_binary(graph, OP_SUB, zero, step), step);
    NodeId sweep = fold_binary(graph, OP_MUL, bound->count, size);
    require(graph, &interval->holds, bound->holds);
    if (stride->count == 0) {
        /* A power of two is a constant that the ARM need not load. */
        uint32_t limit = TERM_LIMIT >> MIN(bits_length(graph_node(graph, size)->number - 1), 31);
        require(graph, &interval->holds, fold_with(graph, OP_ULT, bound->count, limit));
    } else {
        NodeId overflow = fold_binary(graph, OP_UMULH, bound->count, size);
        require(graph, &interval->holds, fold_with(graph, OP_EQ, overflow, 0));
        require(graph, &interval->holds, fold_with(graph, OP_ULT, sweep, TERM_LIMIT));
    }
    interval->is_sure &= bound->is_sure;

    NodeId below = fold(graph, OP_MUX, descends, sweep, zero);
    if (graph_node(graph, sweep)->op == OP_CONST)
        interval->spread += graph_node(graph, sweep)->number;
    else
        interval->extent = fold_binary(graph, OP_ADD, interval->extent, sweep);
    if (graph_node(graph, below)->op != OP_CONST)
        return linear_add_term(&interval->low, (Term){below, NO_VERTEX, UINT32_MAX});
    interval->low.constant -= graph_node(graph, below)->number;
    return true;
}

static bool interval_of(Ranges *ranges, const Linear *form, Interval *interval)
{
    Graph *graph = ranges->graph;
    *interval = (Interval){.low = {.constant = form->constant},
                           .extent = graph_constant(graph, 0),
                           .holds = graph_constant(graph, 1),
                           .is_sure = true};
    Linear stride = {0};
    const Term *end = form->terms + form->count;
    for (const Term *term = form->terms; term < end; term++) {
        bool is_fixed = induction_is_invariant(ranges->induction, term->atom, NO_VERTEX);
        if (term->loop == NO_VERTEX) {
            if (is_fixed ? !linear_add_term(&interval->low, *term)
                         : !add_bits_term(ranges, interval, *term))
                return false;
            continue;
        }
        if (!is_fixed)
            return false;
        if (term->atom)
            linear_add_term(&stride, (Term){term->atom, NO_VERTEX, term->coefficient});
        else
            stride.constant = term->coefficient;
        if (term + 1 == end || term[1].loop != term->loop) {
            if (!add_sweep(ranges, interval, &stride, term->loop))
                return false;
            stride = (Linear){0};
        }
    }
    return !graph_is_constant(graph, interval->holds, 0);
}

/* The largest value of a form, taken as unsigned. */
static NodeId highest_of(Ranges *ranges, const Linear *form, LoopBound *bound)
{
    Graph *graph = ranges->graph;
    Interval interval;
    if (!interval_of(ranges, form, &interval))
        return NO_NODE;
    NodeId low = linear_to_node(graph, &interval.low);
    NodeId high =
        fold_binary(graph, OP_ADD, low, fold_with(graph, OP_ADD, interval.extent, interval.spread));
    require(graph, &bound->holds, interval.holds);
    require(graph, &bound->holds, at_most(graph, low, high));
    /* Known bits allow a count of 0, which a branch before the loop rules out. The lowest value
     * then wraps round although no real one does. */
    bool may_seem_to_wrap = interval.is_loose && (int32_t)interval.low.constant < 0;
    bound->is_sure &= interval.is_sure && !may_seem_to_wrap;
    return high;
}

static bool require_division(Ranges *ranges, const Trips *trips, LoopBound *bound)
{
    /* Terms that the stride divides can be left out, so long as the sum has not wrapped. */
    Graph *graph = ranges->graph;
    bool is_power = !(trips->stride & (trips->stride - 1));
    Linear rest = {.constant = trips->distance.constant};
    for (unsigned i = 0; i < trips->distance.count; i++) {
        Term term = trips->distance.terms[i];
        if (is_power && term.coefficient % trips->stride == 0)
            continue;
        if (term.loop != NO_VERTEX ||
            !induction_is_invariant(ranges->induction, term.atom, NO_VERTEX))
            return false;
        linear_add_term(&rest, term);
    }
    NodeId distance = linear_to_node(graph, &rest);
    NodeId remainder = is_power
                           ? fold_with(graph, OP_AND, distance, trips->stride - 1)
                           : fold_binary(graph, OP_SUB, distance,
                                         fold_with(graph, OP_MUL, bound->count, trips->stride));
    require(graph, &bound->holds, fold_with(graph, OP_EQ, remainder, 0));
    /* The product above must not wrap either. */
    if (!is_power)
        require(graph, &bound->holds, fold_with(graph, OP_ULT, distance, TERM_LIMIT));
    return true;
}

static bool bound_by_trips(Ranges *ranges, const Trips *trips, LoopBound *bound)
{
    Graph *graph = ranges->graph;
    *bound = (LoopBound){.is_asked = true, .holds = graph_constant(graph, 1), .is_sure = true};
    NodeId distance = highest_of(ranges, &trips->distance, bound);
    if (!distance)
        return false;
    bound->count = trips_divide(graph, distance, trips->stride);
    if (trips->must_divide) {
        if (!require_division(ranges, trips, bound))
            return false;
    } else if (trips->highest_limit != UINT32_MAX) {
        NodeId limit = highest_of(ranges, &trips->limit, bound);
        if (!limit)
            return false;
        require(graph, &bound->holds, fold_with(graph, OP_ULT, limit, trips->highest_limit + 1));
    }
    return !graph_is_constant(graph, bound->holds, 0);
}

static double entries_of(const Ranges *ranges, unsigned loop)
{
    double entries = 0;
    for (unsigned h = 0; h < loop; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(ranges->graph, h)->branches)
            entries += branch->target == loop ? branch->weight : 0;
    return entries;
}

/* Whether, by the weights, the loop runs in nearly every iteration of the loops around it, and
 * those in nearly every entry. */
static bool nearly_always_runs(const Ranges *ranges, unsigned loop)
{
    const double nearly_all = 0.8;
    unsigned outer = induction_shape(ranges->induction)->vertices[loop].outer;
    double chances =
        hyperblock_weight(graph_hyperblock(ranges->graph, outer == NO_VERTEX ? 0 : outer));
    return entries_of(ranges, loop) >= nearly_all * chances &&
           (outer == NO_VERTEX || nearly_always_runs(ranges, outer));
}

static const LoopBound *bound_of(Ranges *ranges, unsigned loop)
{
    LoopBound *bound = &ranges->loops[loop];
    if (bound->is_asked)
        return bound;
    bound->is_asked = true;
    g_autoptr(GArray) candidates = trips_find(ranges->induction, loop);
    FOR_EACH (Trips, trips, candidates) {
        LoopBound found;
        if (!bound_by_trips(ranges, trips, &found))
            continue;
        bool is_constant = graph_node(ranges->graph, found.count)->op == OP_CONST;
        found.is_sure &= is_constant || nearly_always_runs(ranges, loop);
        if (!bound->count || is_constant)
            *bound = found;
    }
    return bound;
}

NodeId ranges_trips(Ranges *ranges, unsigned loop, NodeId *holds)
{
    const LoopBound *bound = bound_of(ranges, loop);
    *holds = bound->holds;
    return bound->count;
}

static Range range_of_access(Ranges *ranges, const Node *access)
{
    Linear address = induction_address(ranges->induction, access);
    Interval interval;
    if (!interval_of(ranges, &address, &interval))
        return (Range){0};
    uint32_t from = interval.low.constant;
    interval.low.constant = 0;
    return (Range){true,
                   linear_to_node(ranges->graph, &interval.low),
                   interval.extent,
                   from,
                   from + interval.spread + access->bytes,
                   interval.holds,
                   interval.is_loose,
                   interval.is_sure};
}

Ranges *ranges_new(Graph *graph, unsigned site_count)
{
    Ranges *ranges = g_new(Ranges, 1);
    *ranges = (Ranges){graph,
                       induction_new(graph),
                       site_count,
                       g_new0(const Node *, site_count),
                       g_new0(Range, site_count),
                       g_new0(LoopBound, graph->hyperblocks->len)};
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        FOR_EACH (NodeId, id, graph_hyperblock(graph, h)->effects) {
            const Node *node = graph_node(graph, *id);
            if (op_has(node->op, OPF_ACCESS) && node->site != NO_SITE) {
                ranges->accesses[node->site] = node;
                ranges->of_site[node->site] = range_of_access(ranges, node);
            }
        }
    }
    return ranges;
}

void ranges_free(Ranges *ranges)
{
    induction_free(ranges->induction);
    graph_free(ranges->graph);
    g_free(ranges->accesses);
    g_free(ranges->of_site);
    g_free(ranges->loops);
    g_free(ranges);
}

Graph *ranges_graph(const Ranges *ranges)
{
    return ranges->graph;
}

Induction *ranges_induction(const Ranges *ranges)
{
    return ranges->induction;
}

const Node *ranges_access(const Ranges *ranges, unsigned site)
{
    return site < ranges->site_count ? ranges->accesses[site] : NULL;
}

Range ranges_of_site(const Ranges *ranges, unsigned site)
{
    return site < ranges->site_count ? ranges->of_site[site] : (Range){0};
}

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
        MAX(to, length) - MIN(from, 0) > TERM_LIMIT)
        return false;
    range->to = range->from + (uint32_t)MAX(to, length);
    range->from += (uint32_t)MIN(from, 0);
    require(graph, &range->holds, other->holds);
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
    return fold_binary(graph, OP_AND, starts_inside, at_most(graph, length_of(graph, range), room));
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
