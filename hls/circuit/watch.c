#include "hls/circuit/watch.h"

#include "translator/ir/fold.h"

/* Comparing only the low bits is safe: a false match costs one restart. */
enum { COMPARED_MASK = 0xffff, MAX_COMPARISONS = 48, NEAR = 256 };

/* Accesses at small offsets from one base, which are compared as one. */
typedef struct {
    NodeId base;
    int32_t from, to;
    NodeId first;   /* in program order */
    NodeId happens; /* for the earlier side: the predicate that any of them does */
    GArray *trail;  /* Sighting: for the earlier side, by distance - 1 */
} Span;

typedef struct {
    NodeId start, is_valid;
} Sighting;

typedef struct {
    unsigned earlier, later; /* spans */
    unsigned reach;
} Comparison;

typedef struct {
    GArray *earlier, *later; /* Span */
    GArray *comparisons;
} Watch;

bool *watch_find_early(const Graph *graph, unsigned hyperblock, const GArray *orders)
{
    bool *is_early = g_new0(bool, graph->node_count);
    g_autofree bool *waits = g_new0(bool, graph->node_count);
    FOR_EACH (Order, order, orders)
        waits[order->later] |= order->distance == 0;
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        for (unsigned i = 0; node->hyperblock == hyperblock && i < op_arity(node->op); i++)
            waits[id] |= waits[node->in[i]];
        is_early[id] = op_has(node->op, OPF_ACCESS) && !waits[node->in[IN_ADDRESS]];
    }
    return is_early;
}

static unsigned add_to_span(const Graph *graph, GArray *spans, NodeId id)
{
    const Node *access = graph_node(graph, id);
    int32_t offset = (int32_t)access->number;
    for (unsigned index = 0; index < spans->len; index++) {
        Span *span = AT(spans, Span, index);
        if (span->base == access->in[IN_ADDRESS] && offset + NEAR >= span->to &&
            offset - NEAR <= span->from) {
            span->from = MIN(span->from, offset);
            span->to = MAX(span->to, offset + access->bytes);
            span->first = MIN(span->first, id);
            if (span->happens != access->in[IN_PREDICATE])
                span->happens = NO_NODE;
            return index;
        }
    }
    APPEND(spans, Span,
           {access->in[IN_ADDRESS], offset, offset + access->bytes, id, access->in[IN_PREDICATE],
            ARRAY_OF(Sighting)});
    return spans->len - 1;
}

static void clear_span(void *span)
{
    g_array_unref(((Span *)span)->trail);
}

static void watch_init(Watch *watch, const Graph *graph, const GArray *watched)
{
    *watch = (Watch){ARRAY_OF(Span), ARRAY_OF(Span), ARRAY_OF(Comparison)};
    g_array_set_clear_func(watch->earlier, clear_span);
    g_array_set_clear_func(watch->later, clear_span);
    FOR_EACH (Order, order, watched) {
        Comparison wanted = {add_to_span(graph, watch->earlier, order->earlier),
                             add_to_span(graph, watch->later, order->later), order->distance - 1};
        Comparison *same = NULL;
        FOR_EACH (Comparison, comparison, watch->comparisons)
            if (comparison->earlier == wanted.earlier && comparison->later == wanted.later)
                same = comparison;
        if (same)
            same->reach = MAX(same->reach, wanted.reach);
        else
            g_array_append_val(watch->comparisons, wanted);
    }
}

static void watch_clear(Watch *watch)
{
    g_array_unref(watch->earlier);
    g_array_unref(watch->later);
    g_array_unref(watch->comparisons);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Watch, watch_clear)

bool watch_pays(const Graph *graph, const GArray *watched, unsigned interval,
                unsigned fixed_interval)
{
    g_auto(Watch) watch;
    watch_init(&watch, graph, watched);
    unsigned comparisons = 0;
    FOR_EACH (Comparison, comparison, watch.comparisons)
        comparisons += comparison->reach;
    return comparisons <= MAX_COMPARISONS && 4 * interval <= 3 * fixed_interval;
}

/* A mu that holds what a value was in the iteration before. */
static NodeId previous(Graph *graph, unsigned loop, NodeId value)
{
    NodeId mu = graph_mu(graph, loop, graph_node(graph, value)->bits);
    APPEND(graph_back_branch(graph, loop)->etas, Eta, {mu, value});
    return mu;
}

static Sighting sighting_at(Graph *graph, unsigned loop, Span *span, unsigned distance)
{
    while (span->trail->len < distance) {
        Sighting latest = {span->base, span->happens ? span->happens : graph_constant(graph, 1)};
        if (span->trail->len)
            latest = *AT(span->trail, Sighting, span->trail->len - 1);
        APPEND(span->trail, Sighting,
               {previous(graph, loop, latest.start), previous(graph, loop, latest.is_valid)});
    }
    return *AT(span->trail, Sighting, distance - 1);
}

static NodeId collides(Graph *graph, unsigned loop, const Watch *watch,
                       const Comparison *comparison)
{
    Span *earlier = AT(watch->earlier, Span, comparison->earlier);
    const Span *later = AT(watch->later, Span, comparison->later);
    uint32_t lengths = (uint32_t)(earlier->to - earlier->from + later->to - later->from);
    NodeId last_byte =
        fold_with(graph, OP_ADD, later->base, (uint32_t)(later->to - 1 - earlier->from));
    NodeId collision = graph_constant(graph, 0);
    for (unsigned distance = 1; distance <= comparison->reach; distance++) {
        Sighting seen = sighting_at(graph, loop, earlier, distance);
        NodeId gap = fold_with(graph, OP_AND, fold_binary(graph, OP_SUB, last_byte, seen.start),
                               COMPARED_MASK);
        NodeId meets =
            fold_binary(graph, OP_AND, seen.is_valid, fold_with(graph, OP_ULT, gap, lengths - 1));
        collision = fold_binary(graph, OP_OR, collision, meets);
    }
    return collision;
}

static void restrict_to(Graph *graph, NodeId *predicate, NodeId condition)
{
    *predicate = fold_binary(graph, OP_AND, *predicate, condition);
}

static void add_restart(Graph *graph, unsigned loop, unsigned own_mus, NodeId collision)
{
    const double guessed_share = 0.01;
    const Hyperblock *hyperblock = graph_hyperblock(graph, loop);
    double weight = guessed_share * graph_back_branch(graph, loop)->weight;
    FOR_EACH (Branch, branch, hyperblock->branches)
        restrict_to(graph, &branch->predicate, fold_not(graph, collision));
    unsigned restart = graph_add_hyperblock(graph, hyperblock->address);
    graph_add_branch(graph, loop, restart, collision, weight);
    Branch *again = graph_add_branch(graph, restart, loop, graph_constant(graph, 1), weight);
    for (unsigned i = 0; i < own_mus; i++) {
        NodeId mu = *AT(hyperblock->mus, NodeId, i);
        if (graph_node(graph, mu)->op == OP_MU)
            APPEND(again->etas, Eta, {mu, mu});
    }
}

static void start_with_empty_trails(Graph *graph, unsigned loop, const Watch *watch)
{
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
            FOR_EACH (Span, span, watch->earlier)
                FOR_EACH (Sighting, sighting, span->trail)
                    if (branch->target == loop && h != loop)
                        APPEND(branch->etas, Eta, {sighting->is_valid, graph_constant(graph, 0)});
}

void watch_add(Graph *graph, unsigned hyperblock, const GArray *watched)
{
    const Hyperblock *loop = graph_hyperblock(graph, hyperblock);
    unsigned own_mus = loop->mus->len;
    g_auto(Watch) watch;
    watch_init(&watch, graph, watched);

    /* A load is only real if nothing before it has collided; a store, if nothing at all has. */
    NodeId collision = graph_constant(graph, 0);
    FOR_EACH (NodeId, id, loop->effects) {
        Node *access = graph_node(graph, *id);
        graph->origin = access->origin;
        FOR_EACH (Comparison, comparison, watch.comparisons)
            if (AT(watch.later, Span, comparison->later)->first == *id)
                collision = fold_binary(graph, OP_OR, collision,
                                        collides(graph, hyperblock, &watch, comparison));
        if (access->op == OP_LOAD)
            restrict_to(graph, &access->in[IN_PREDICATE], fold_not(graph, collision));
    }
    FOR_EACH (NodeId, id, loop->effects)
        if (graph_node(graph, *id)->op == OP_STORE)
            restrict_to(graph, &graph_node(graph, *id)->in[IN_PREDICATE],
                        fold_not(graph, collision));
    add_restart(graph, hyperblock, own_mus, collision);
    start_with_empty_trails(graph, hyperblock, &watch);
}
