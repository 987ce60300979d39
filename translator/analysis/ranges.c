#include "translator/analysis/ranges.h"

#include "translator/analysis/trips.h"
#include "translator/ir/fold.h"

/* Each term of a form is one part, and the whole spans less than 2^31. */
G_STATIC_ASSERT(RANGE_PART_LIMIT <= (1U << 30) / LINEAR_MAX_TERMS);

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

static bool add_bits_term(const Ranges *ranges, Interval *interval, Term term)
{
    uint32_t least = 0;
    uint32_t spread = 0;
    if (!linear_bound_term(term, graph_node(ranges->graph, term.atom)->bits, RANGE_PART_LIMIT,
                           &least, &spread))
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
        uint32_t limit =
            RANGE_PART_LIMIT >> MIN(bits_length(graph_node(graph, size)->number - 1), 31);
        require(graph, &interval->holds, fold_with(graph, OP_ULT, bound->count, limit));
    } else {
        NodeId overflow = fold_binary(graph, OP_UMULH, bound->count, size);
        require(graph, &interval->holds, fold_with(graph, OP_EQ, overflow, 0));
        require(graph, &interval->holds, fold_with(graph, OP_ULT, sweep, RANGE_PART_LIMIT));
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
    require(graph, &bound->holds, fold_at_most(graph, low, high));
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
        require(graph, &bound->holds, fold_with(graph, OP_ULT, distance, RANGE_PART_LIMIT));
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
