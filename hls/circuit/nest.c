#include "hls/circuit/nest.h"

#include "hls/circuit/operators.h"
#include "translator/analysis/induction.h"
#include "translator/analysis/sharing.h"

enum { MAX_LANES = 4 };

static Branch *only_branch(const Graph *graph, unsigned from, unsigned to)
{
    Branch *only = NULL;
    FOR_EACH (Branch, branch, graph_hyperblock(graph, from)->branches) {
        if (branch->target == to && only)
            return NULL;
        only = branch->target == to ? branch : only;
    }
    return only;
}

static bool find_ring(const Graph *graph, unsigned inner, Nest *nest)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    const GArray *branches = graph_hyperblock(graph, inner)->branches;
    *nest = (Nest){.head = shape->vertices[inner].outer,
                   .inner = inner,
                   .back = graph_back_branch(graph, inner)};
    if (!nest->back || branches->len != 2 || nest->head == NO_VERTEX ||
        shape->vertices[inner].predecessors->len != 2)
        return false;
    nest->out = AT(branches, Branch, AT(branches, Branch, 0) == nest->back);
    nest->tail = nest->out->target;
    nest->into = only_branch(graph, nest->head, inner);
    nest->around = only_branch(graph, nest->tail, nest->head);
    return nest->into && nest->around && nest->tail != nest->head &&
           !graph_back_branch(graph, nest->head) && !graph_back_branch(graph, nest->tail);
}

/* The longest latency from a mu to a value, or -1 if there is no path. `found` holds that plus 2.
 */
static int latency_from(const Graph *graph, const FloatPlan *floats, NodeId mu, NodeId id,
                        int *found)
{
    const Node *node = graph_node(graph, id);
    if (id == mu || !node_floats(node))
        return id == mu ? 0 : -1;
    if (!found[id]) {
        int longest = -1;
        for (unsigned i = 0; i < op_arity(node->op); i++) {
            int latency = latency_from(graph, floats, mu, node->in[i], found);
            longest = MAX(longest, latency);
        }
        if (longest >= 0 && op_has(node->op, OPF_FLOAT))
            longest += (int)float_plan_latency(floats, node);
        found[id] = longest + 2;
    }
    return found[id] - 2;
}

/* As many as the recurrence leaves steps for, and the ports can feed. */
static unsigned count_lanes(const Graph *graph, const FloatPlan *floats, const Nest *nest)
{
    int interval = 1;
    FOR_EACH (Eta, eta, nest->back->etas) {
        g_autofree int *found = g_new0(int, graph->node_count);
        int latency = latency_from(graph, floats, eta->mu, eta->value, found);
        interval = MAX(interval, latency + 1);
    }
    unsigned loads = MAX(graph_hyperblock(graph, nest->inner)->effects->len, 1);
    return MIN(MIN((unsigned)interval, MAX_LANES), (unsigned)interval * SHELL_PORTS / loads);
}

static void mark_inner_uses(const Graph *graph, const Nest *nest, bool *marks)
{
    graph_mark_sources(graph, nest->back->predicate, marks);
    FOR_EACH (NodeId, id, graph_hyperblock(graph, nest->inner)->effects) {
        graph_mark_sources(graph, graph_node(graph, *id)->in[IN_ADDRESS], marks);
        graph_mark_sources(graph, graph_node(graph, *id)->in[IN_PREDICATE], marks);
    }
}

static void find_gatherers(const Graph *graph, Nest *nest)
{
    g_autofree bool *used = g_new0(bool, graph->node_count);
    mark_inner_uses(graph, nest, used);
    FOR_EACH (Eta, eta, nest->back->etas) {
        const Node *next = graph_node(graph, eta->value);
        bool gathers = next->op == OP_OR && (next->in[0] == eta->mu || next->in[1] == eta->mu);
        graph_mark_sources(graph, gathers ? next->in[next->in[0] == eta->mu] : eta->value, used);
        if (gathers)
            g_array_append_val(nest->gatherers, eta->mu);
    }
    for (unsigned i = nest->gatherers->len; i-- > 0;)
        if (used[*AT(nest->gatherers, NodeId, i)])
            g_array_remove_index(nest->gatherers, i);
}

bool nest_gathers(const Nest *nest, NodeId mu)
{
    FOR_EACH (NodeId, gatherer, nest->gatherers)
        if (*gatherer == mu)
            return true;
    return false;
}

/* A lane may have read stale data, which must not lead it to an address that faults. */
static bool is_steered_by_memory(const Graph *graph, const Nest *nest)
{
    g_autofree bool *steers = g_new0(bool, graph->node_count);
    mark_inner_uses(graph, nest, steers);
    for (unsigned round = 0; round < nest->back->etas->len; round++)
        FOR_EACH (Eta, eta, nest->back->etas)
            if (steers[eta->mu])
                graph_mark_sources(graph, eta->value, steers);
    FOR_EACH (NodeId, id, graph_hyperblock(graph, nest->inner)->effects)
        if (steers[*id])
            return true;
    return false;
}

typedef struct {
    const Graph *graph;
    const Nest *nest;
    bool *seen[2]; /* by node: outside the inner loop, and inside */
} Foresight;

static bool is_foreseeable(const Foresight *foresight, NodeId id, bool is_inside)
{
    const Nest *nest = foresight->nest;
    const Node *node = graph_node(foresight->graph, id);
    if (foresight->seen[is_inside][id])
        return true;
    foresight->seen[is_inside][id] = true;
    if (node_floats(node)) {
        for (unsigned i = 0; i < op_arity(node->op); i++)
            if (!is_foreseeable(foresight, node->in[i], is_inside))
                return false;
        return true;
    }
    if (node->hyperblock == nest->inner)
        return is_inside;
    if (node->hyperblock != nest->head && node->hyperblock != nest->tail)
        return true;
    const Branch *way_in = node->hyperblock == nest->head ? nest->around : nest->out;
    NodeId sent = node->op == OP_MU ? branch_value(way_in, id) : NO_NODE;
    return sent && is_foreseeable(foresight, sent, false);
}

static bool can_run_ahead(const Graph *graph, const Nest *nest)
{
    g_autofree bool *outside = g_new0(bool, graph->node_count);
    g_autofree bool *inside = g_new0(bool, graph->node_count);
    Foresight foresight = {graph, nest, {outside, inside}};
    bool can = is_foreseeable(&foresight, nest->into->predicate, false) &&
               is_foreseeable(&foresight, nest->around->predicate, false) &&
               is_foreseeable(&foresight, nest->back->predicate, true);
    FOR_EACH (Eta, eta, nest->into->etas)
        can &= nest_gathers(nest, eta->mu) || is_foreseeable(&foresight, eta->value, false);
    FOR_EACH (NodeId, mu, graph_hyperblock(graph, nest->inner)->mus) {
        NodeId next = branch_value(nest->back, *mu);
        can &= next && is_foreseeable(&foresight, next, true);
    }
    FOR_EACH (NodeId, id, graph_hyperblock(graph, nest->inner)->effects)
        for (unsigned i = IN_ADDRESS; i <= IN_PREDICATE; i++)
            can &= is_foreseeable(&foresight, graph_node(graph, *id)->in[i], true);
    return can;
}

static bool only_loads_arrays(Graph *graph, const Analysis *analysis, unsigned inner)
{
    FOR_EACH (NodeId, id, graph_hyperblock(graph, inner)->effects)
        if (graph_node(graph, *id)->op != OP_LOAD || sharing_is_static(graph, analysis, *id))
            return false;
    return true;
}

/* A pointer may run on from one inner loop into the next. Where that loop ends is known, though. */
static void settle_running_pointers(Graph *graph, const Nest *nest)
{
    g_autoptr(Induction) induction = induction_new(graph);
    induction_set_scope(induction, nest->head);
    FOR_EACH (Eta, eta, nest->around->etas) {
        if (induction_is_invariant(induction, eta->value, nest->inner))
            continue;
        Linear form = induction_form(induction, eta->value, nest->tail);
        if (!linear_counts_loops(&form))
            eta->value = linear_to_node(graph, &form);
    }
}

bool nest_find(Graph *graph, const Analysis *analysis, const FloatPlan *floats, unsigned inner,
               Nest *nest)
{
    if (!find_ring(graph, inner, nest) || !only_loads_arrays(graph, analysis, inner))
        return false;
    nest->lanes = count_lanes(graph, floats, nest);
    if (nest->lanes < 2 || is_steered_by_memory(graph, nest))
        return false;
    nest->gatherers = ARRAY_OF(NodeId);
    find_gatherers(graph, nest);
    g_autoptr(GArray) etas = g_array_copy(nest->around->etas);
    settle_running_pointers(graph, nest);
    if (can_run_ahead(graph, nest))
        return true;
    memcpy(nest->around->etas->data, etas->data, etas->len * sizeof(Eta));
    nest_clear(nest);
    return false;
}

void nest_clear(Nest *nest)
{
    g_array_unref(nest->gatherers);
}
