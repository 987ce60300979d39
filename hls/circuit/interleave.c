#include "hls/circuit/interleave.h"

#include "hls/circuit/nest.h"
#include "translator/ir/fold.h"
#include "translator/ir/simplify.h"

/* A lane's state is a row of words: one for each of the inner loop's own mus, and then the least
 * and the greatest address of each of its loads. */
typedef struct {
    NodeId *values;   /* by original node: what it is in this lane's outer iteration */
    NodeId is_wanted; /* that iteration will come, and will enter the inner loop */
    NodeId *running;  /* the state, as mus of the inner loop */
    NodeId *kept;     /* as mus of the head, for the lane before it to go on from */
    NodeId is_kept;   /* whether that still holds, as the inner loop is entered */
} Lane;

typedef struct {
    Graph *graph;
    const Nest *nest;
    GArray *mus, *loads; /* NodeId: the inner loop's own */
    unsigned words;
    Lane *lanes;
} Weaver;

static NodeId load_in_lane(const Weaver *weaver, unsigned lane, Node load)
{
    load.in[IN_PREDICATE] =
        fold_binary(weaver->graph, OP_AND, load.in[IN_PREDICATE], weaver->lanes[lane].is_wanted);
    return fold_access(weaver->graph, load);
}

static NodeId in_lane(const Weaver *weaver, unsigned lane, NodeId id)
{
    const Nest *nest = weaver->nest;
    NodeId *value = &weaver->lanes[lane].values[id];
    Node node = *graph_node(weaver->graph, id);
    if (*value)
        return *value;
    if (node.op == OP_MU && node.hyperblock == nest->tail)
        return *value = in_lane(weaver, lane, branch_value(nest->out, id));
    if (node.op == OP_MU && node.hyperblock == nest->head && lane > 0)
        return *value = in_lane(weaver, lane - 1, branch_value(nest->around, id));
    if (node_floats(&node) ? op_arity(node.op) == 0 : node.hyperblock != nest->inner)
        return id;
    for (unsigned i = 0; i < op_arity(node.op); i++)
        node.in[i] = in_lane(weaver, lane, node.in[i]);
    weaver->graph->origin = node.origin;
    return *value = node.op == OP_LOAD ? load_in_lane(weaver, lane, node)
                                       : fold_node(weaver->graph, node);
}

static NodeId address_of(Graph *graph, const Node *access, uint32_t byte)
{
    return fold_with(graph, OP_ADD, access->in[IN_ADDRESS], access->number + byte);
}

static void widen_hull(const Weaver *weaver, unsigned lane, unsigned index)
{
    Graph *graph = weaver->graph;
    const NodeId *hull = weaver->lanes[lane].running + weaver->mus->len + 2 * (size_t)index;
    const Node *load = graph_node(graph, in_lane(weaver, lane, *AT(weaver->loads, NodeId, index)));
    NodeId address = address_of(graph, load, 0);
    APPEND(weaver->nest->back->etas, Eta, {hull[0], fold_smaller(graph, address, hull[0])});
    APPEND(weaver->nest->back->etas, Eta,
           {hull[1],
            fold(graph, OP_MUX, fold_binary(graph, OP_ULT, hull[1], address), address, hull[1])});
}

static void run_lane(const Weaver *weaver, unsigned lane)
{
    Graph *graph = weaver->graph;
    const Nest *nest = weaver->nest;
    Lane *own = &weaver->lanes[lane];
    NodeId goes_on = fold_binary(graph, OP_AND, in_lane(weaver, lane - 1, nest->around->predicate),
                                 in_lane(weaver, lane, nest->into->predicate));
    own->is_wanted = fold_binary(graph, OP_AND, weaver->lanes[lane - 1].is_wanted, goes_on);
    for (unsigned word = 0; word < weaver->words; word++)
        own->running[word] = graph_mu(graph, nest->inner, BITS_UNKNOWN);
    for (unsigned word = 0; word < weaver->mus->len; word++) {
        NodeId mu = *AT(weaver->mus, NodeId, word);
        graph_node(graph, own->running[word])->bits = graph_node(graph, mu)->bits;
        own->values[mu] = own->running[word];
    }

    for (unsigned load = 0; load < weaver->loads->len; load++)
        widen_hull(weaver, lane, load);
    NodeId repeats = in_lane(weaver, lane, nest->back->predicate);
    for (unsigned word = 0; word < weaver->mus->len; word++) {
        NodeId next = branch_value(nest->back, *AT(weaver->mus, NodeId, word));
        next = fold(graph, OP_MUX, repeats, in_lane(weaver, lane, next), own->running[word]);
        APPEND(nest->back->etas, Eta, {own->running[word], next});
    }
}

/* A new mu of the branch's target, which any other way there sets to `otherwise`, if that is one.
 */
static NodeId hand_over(Graph *graph, Branch *branch, NodeId value, NodeId otherwise)
{
    NodeId mu = graph_mu(graph, branch->target, graph_node(graph, value)->bits);
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        FOR_EACH (Branch, other, graph_hyperblock(graph, h)->branches)
            if (other == branch || (other->target == branch->target && otherwise))
                APPEND(other->etas, Eta, {mu, other == branch ? value : otherwise});
    return mu;
}

/* That no store of a hyperblock touches what a lane in this state has read. */
static NodeId is_spared(const Weaver *weaver, unsigned hyperblock, const NodeId *state)
{
    Graph *graph = weaver->graph;
    NodeId spared = graph_constant(graph, 1);
    FOR_EACH (NodeId, id, graph_hyperblock(graph, hyperblock)->effects) {
        const Node *store = graph_node(graph, *id);
        const NodeId *hull = state + weaver->mus->len;
        for (unsigned i = 0; store->op == OP_STORE && i < weaver->loads->len; i++, hull += 2) {
            unsigned bytes = graph_node(graph, *AT(weaver->loads, NodeId, i))->bytes;
            NodeId misses = fold_binary(
                graph, OP_OR,
                fold_binary(graph, OP_ULT, address_of(graph, store, store->bytes - 1U), hull[0]),
                fold_binary(graph, OP_ULT, fold_with(graph, OP_ADD, hull[1], bytes - 1),
                            address_of(graph, store, 0)));
            misses = fold_binary(graph, OP_OR, misses, fold_not(graph, store->in[IN_PREDICATE]));
            spared = fold_binary(graph, OP_AND, spared, misses);
        }
    }
    return spared;
}

/* Takes a lane's state through the tail and round to the head. */
static void keep_lane(const Weaver *weaver, Lane *lane)
{
    Graph *graph = weaver->graph;
    const Nest *nest = weaver->nest;
    NodeId never = graph_constant(graph, 0);
    for (unsigned word = 0; word < weaver->words; word++)
        lane->kept[word] = hand_over(graph, nest->out, lane->running[word], NO_NODE);
    NodeId holds = fold_binary(graph, OP_AND, hand_over(graph, nest->out, lane->is_wanted, never),
                               is_spared(weaver, nest->tail, lane->kept));
    for (unsigned word = 0; word < weaver->words; word++)
        lane->kept[word] = hand_over(graph, nest->around, lane->kept[word], NO_NODE);
    lane->is_kept = fold_binary(graph, OP_AND, hand_over(graph, nest->around, holds, never),
                                is_spared(weaver, nest->head, lane->kept));
}

/* A word of a lane's state, if no work has been done ahead for it. */
static NodeId fresh_word(const Weaver *weaver, unsigned lane, unsigned word)
{
    Graph *graph = weaver->graph;
    if (word >= weaver->mus->len)
        return graph_constant(graph, (word - weaver->mus->len) % 2 ? 0 : UINT32_MAX);
    NodeId mu = *AT(weaver->mus, NodeId, word);
    NodeId first = branch_value(weaver->nest->into, mu);
    if (!first || nest_gathers(weaver->nest, mu))
        return graph_constant(graph, 0);
    return in_lane(weaver, lane, first);
}

static NodeId starting_word(const Weaver *weaver, unsigned lane, unsigned word)
{
    NodeId fresh = fresh_word(weaver, lane, word);
    if (lane + 1 == weaver->nest->lanes)
        return fresh;
    const Lane *ahead = &weaver->lanes[lane + 1];
    return fold(weaver->graph, OP_MUX, ahead->is_kept, ahead->kept[word], fresh);
}

static void start_lanes(const Weaver *weaver)
{
    const Nest *nest = weaver->nest;
    GArray *etas = ARRAY_OF(Eta);
    for (unsigned word = 0; word < weaver->mus->len; word++) {
        NodeId mu = *AT(weaver->mus, NodeId, word);
        NodeId start = starting_word(weaver, 0, word);
        if (nest_gathers(nest, mu) && branch_value(nest->into, mu))
            start = fold_binary(weaver->graph, OP_OR, start, branch_value(nest->into, mu));
        APPEND(etas, Eta, {mu, start});
    }
    for (unsigned lane = 1; lane < nest->lanes; lane++)
        for (unsigned word = 0; word < weaver->words; word++)
            APPEND(etas, Eta,
                   {weaver->lanes[lane].running[word], starting_word(weaver, lane, word)});
    g_array_unref(nest->into->etas);
    nest->into->etas = etas;
}

static void weave(Graph *graph, const Nest *nest)
{
    const Hyperblock *inner = graph_hyperblock(graph, nest->inner);
    g_autoptr(GArray) mus = g_array_copy(inner->mus);
    g_autoptr(GArray) loads = g_array_copy(inner->effects);
    g_autoptr(GPtrArray) owned = g_ptr_array_new_with_free_func(g_free);
    g_autofree Lane *lanes = g_new(Lane, nest->lanes);
    Weaver weaver = {graph, nest, mus, loads, mus->len + 2 * loads->len, lanes};
    NodeId always = graph_constant(graph, 1);
    for (Lane *lane = lanes; lane < lanes + nest->lanes; lane++) {
        NodeId *memory = g_new0(NodeId, graph->node_count + 2 * (size_t)weaver.words);
        g_ptr_array_add(owned, memory);
        *lane = (Lane){.values = memory + 2 * (size_t)weaver.words,
                       .is_wanted = always,
                       .running = memory,
                       .kept = memory + weaver.words};
    }
    for (unsigned lane = 1; lane < nest->lanes; lane++) {
        run_lane(&weaver, lane);
        keep_lane(&weaver, &lanes[lane]);
    }
    start_lanes(&weaver);
    nest->back->weight /= nest->lanes;
}

bool interleave_nests(Graph *graph, const Analysis *analysis, FloatPlan floats)
{
    bool has_changed = false;
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        Nest nest;
        if (!nest_find(graph, analysis, &floats, h, &nest))
            continue;
        weave(graph, &nest);
        nest_clear(&nest);
        has_changed = true;
    }
    if (has_changed)
        graph_simplify(graph);
    return has_changed;
}
