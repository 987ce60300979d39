#include "hls/circuit/timetable.h"

#include "hls/circuit/ports.h"
#include "translator/ir/predicate.h"

/* By hyperblock: the values (a set of NodeId) from elsewhere that are needed from its start on. */
typedef GHashTable **LiveValues;

ScheduleProblem timetable_problem(const Timetable *timetable, unsigned hyperblock)
{
    return (ScheduleProblem){timetable->graph, timetable->widths, hyperblock,
                             timetable->passages[hyperblock].orders, timetable->limits};
}

bool timetable_shares_multiplier(const Timetable *timetable, NodeId id)
{
    return graph_node(timetable->graph, id)->hyperblock != NO_VERTEX &&
           multiplier_plan_units(&timetable->limits.multipliers, timetable->graph,
                                 timetable->widths, id);
}

unsigned timetable_final_step(const Timetable *timetable, NodeId value)
{
    const Node *node = graph_node(timetable->graph, value);
    const Timing *timing = &timetable->timings[value];
    unsigned decision = timetable->passages[node->hyperblock].pace.decision;
    if (node->op != OP_MU)
        return MAX(timing->step, decision) + 1;
    return schedule_mu_varies(timetable->graph, value) ? MAX(timing->written, decision) + 1 : 0;
}

static void mark_live(const Graph *graph, const Shape *shape, LiveValues live, NodeId value,
                      unsigned user)
{
    unsigned home = graph_node(graph, value)->hyperblock;
    if (home == NO_VERTEX || home == user || !g_hash_table_add(live[user], GUINT_TO_POINTER(value)))
        return;
    FOR_EACH (unsigned, from, shape->vertices[user].predecessors)
        mark_live(graph, shape, live, value, *from);
}

static LiveValues find_live_values(const Graph *graph)
{
    g_autoptr(Shape) shape = graph_shape(graph);
    LiveValues live = g_new(GHashTable *, shape->count);
    for (unsigned h = 0; h < shape->count; h++)
        live[h] = g_hash_table_new(NULL, NULL);
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        for (unsigned i = 0; node->hyperblock != NO_VERTEX && i < op_arity(node->op); i++)
            mark_live(graph, shape, live, node->in[i], node->hyperblock);
    }
    for (unsigned h = 0; h < shape->count; h++) {
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches) {
            mark_live(graph, shape, live, branch->predicate, h);
            FOR_EACH (Eta, eta, branch->etas)
                mark_live(graph, shape, live, eta->value, h);
        }
    }
    return live;
}

static unsigned completion_of(const Timetable *timetable, NodeId access)
{
    const Node *node = graph_node(timetable->graph, access);
    const Timing *timing = &timetable->timings[access];
    return node->op == OP_LOAD ? timing->checked : timing->issue;
}

static unsigned token_step(const Timetable *timetable, NodeId token)
{
    g_autoptr(GArray) accesses = tokens_accesses(timetable->graph, token);
    unsigned step = 0;
    FOR_EACH (NodeId, access, accesses)
        step = MAX(step, completion_of(timetable, *access));
    return step;
}

/* A loop is left once the decision is made and the iteration before has finished its accesses. */
static unsigned drained_step(const Timetable *timetable, unsigned h)
{
    const Graph *graph = timetable->graph;
    const Branch *back = graph_back_branch(graph, h);
    Pace pace = timetable->passages[h].pace;
    unsigned step = pace.decision;
    FOR_EACH (NodeId, id, graph_hyperblock(graph, h)->effects) {
        const Node *node = graph_node(graph, *id);
        if (back && op_has(node->op, OPF_ACCESS) &&
            completion_of(timetable, *id) > step + pace.interval &&
            !predicates_exclude(graph, back->predicate, node->in[IN_PREDICATE]))
            step = completion_of(timetable, *id) - pace.interval;
    }
    return step;
}

static unsigned leaving_step(const Timetable *timetable, unsigned h, const Branch *branch,
                             GHashTable *live)
{
    ScheduleProblem problem = timetable_problem(timetable, h);
    unsigned step =
        MAX(token_step(timetable, branch->token),
            schedule_use(&problem, timetable->timings, branch->predicate, DELAY_CONTROL));
    FOR_EACH (Eta, eta, branch->etas)
        step = MAX(step, schedule_use(&problem, timetable->timings, eta->value, DELAY_ETA));

    GHashTableIter values;
    void *key = NULL;
    g_hash_table_iter_init(&values, live);
    while (g_hash_table_iter_next(&values, &key, NULL))
        if (graph_node(timetable->graph, GPOINTER_TO_UINT(key))->hyperblock == h)
            step = MAX(step + 1, timetable_final_step(timetable, GPOINTER_TO_UINT(key))) - 1;
    return step;
}

static void time_branches(Timetable *timetable, unsigned h, LiveValues live)
{
    const GArray *branches = graph_hyperblock(timetable->graph, h)->branches;
    Passage *passage = &timetable->passages[h];
    unsigned drained = drained_step(timetable, h);
    passage->leave = g_new0(unsigned, branches->len);
    for (unsigned b = 0; b < branches->len; b++) {
        const Branch *branch = AT(branches, Branch, b);
        passage->leave[b] = passage->pace.decision;
        if (branch->target != h)
            passage->leave[b] =
                MAX(drained, leaving_step(timetable, h, branch, live[branch->target]));
        passage->depth = MAX(passage->depth, passage->leave[b] + 1);
    }
}

static void time_node(Timetable *timetable, NodeId id)
{
    const Node *node = graph_node(timetable->graph, id);
    Timing *timing = &timetable->timings[id];
    if (node->op == OP_FINISH)
        timing->step = timing->issue = MAX(timing->issue, token_step(timetable, node->in[1]));
    Passage *passage = &timetable->passages[node->hyperblock];
    passage->depth =
        MAX(passage->depth, MAX(timing->step, MAX(timing->written, timing->checked)) + 1);
}

Timetable *timetable_new(const Graph *graph, ScheduleLimits limits)
{
    unsigned count = graph->hyperblocks->len;
    Timetable *timetable = g_new(Timetable, 1);
    *timetable = (Timetable){.graph = graph,
                             .limits = limits,
                             .widths = widths_find(graph),
                             .timings = g_new0(Timing, graph->node_count),
                             .passages = g_new0(Passage, count)};
    g_autofree LiveValues live = find_live_values(graph);
    for (unsigned h = 0; h < count; h++) {
        timetable->passages[h].orders = tokens_orders(graph, h);
        ScheduleProblem problem = timetable_problem(timetable, h);
        timetable->passages[h].pace = schedule_hyperblock(&problem, timetable->timings);
        time_branches(timetable, h, live);
    }
    for (unsigned h = 0; h < count; h++)
        g_hash_table_unref(live[h]);
    FOR_EACH_NODE (id, graph)
        if (graph_node(graph, id)->hyperblock != NO_VERTEX)
            time_node(timetable, id);
    timetable->ports = ports_assign(timetable);
    return timetable;
}

void timetable_free(Timetable *timetable)
{
    for (unsigned h = 0; h < timetable->graph->hyperblocks->len; h++) {
        g_free(timetable->passages[h].leave);
        g_array_unref(timetable->passages[h].orders);
    }
    g_free(timetable->passages);
    g_free(timetable->ports);
    g_free(timetable->timings);
    g_free(timetable->widths);
    g_free(timetable);
}

double timetable_steps(const Timetable *timetable)
{
    enum { TYPICAL_DIVISION_STALL = 6 };
    const Graph *graph = timetable->graph;
    double steps = 0;
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        const GArray *branches = graph_hyperblock(graph, h)->branches;
        const Passage *passage = &timetable->passages[h];
        for (unsigned b = 0; b < branches->len; b++) {
            const Branch *branch = AT(branches, Branch, b);
            const Passage *next = &timetable->passages[branch->target];
            bool finishes = graph_hyperblock(graph, branch->target)->branches->len == 0;
            unsigned own = branch->target == h ? passage->pace.interval : passage->leave[b] + 1;
            steps += branch->weight * (own + (finishes ? next->depth : 0));
        }
    }
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (operator_divides(node->op) && node->hyperblock != NO_VERTEX)
            steps += TYPICAL_DIVISION_STALL *
                     hyperblock_weight(graph_hyperblock(graph, node->hyperblock));
    }
    return steps;
}
