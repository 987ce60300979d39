#include "hls/circuit/schedule.h"

#include "common/numbers.h"

/* An attempt is a list schedule, made again with later lower bounds for as long as it breaks a
 * constraint that runs backwards. If the interval is too short, the bounds never settle. */
enum { MAX_ROUNDS = 24 };

typedef struct {
    SharedUnits units;
    unsigned users;
    GArray *taken; /* unsigned, by step modulo the interval */
} Pool;

typedef struct {
    const ScheduleProblem *problem;
    const Graph *graph;
    const Hyperblock *hyperblock;
    const Branch *back;
    Timing *timings;
    GArray *tasks;        /* ScheduleTask */
    unsigned *not_before; /* by node */
    bool *is_streamed;    /* by node */
    unsigned shared_ports, port_users, divisions;
    Pace pace;
    GArray *ports_taken, *divider_taken; /* unsigned, by step modulo the interval */
    GArray *pools;
    bool keeps_order;       /* from one iteration to the next */
    CodeAddress culprit[2]; /* of the latest broken recurrence or order */
} Scheduler;

bool schedule_mu_varies(const Graph *graph, NodeId mu)
{
    const Node *node = graph_node(graph, mu);
    const Branch *back = graph_back_branch(graph, node->hyperblock);
    NodeId next = back && node->op == OP_MU ? branch_value(back, mu) : NO_NODE;
    return next && next != mu;
}

const Node *schedule_stream_of(const Graph *graph, NodeId load)
{
    FOR_EACH (NodeId, id, graph_hyperblock(graph, graph_node(graph, load)->hyperblock)->effects) {
        const Node *node = graph_node(graph, *id);
        if (node->op == OP_STREAM && node->in[0] == load)
            return node;
    }
    return NULL;
}

static unsigned first_use(const Timing *timing, unsigned delay, unsigned period)
{
    return timing->step + (timing->settled && timing->settled + delay > period);
}

unsigned schedule_use(const ScheduleProblem *problem, const Timing *timings, NodeId value,
                      unsigned delay)
{
    if (graph_node(problem->graph, value)->hyperblock != problem->hyperblock)
        return 0;
    return first_use(&timings[value], delay, problem->limits.period);
}

/* The first step that is safely after an order's earlier access, in that access's iteration. */
static unsigned step_after(const Graph *graph, const Timing *timings, const Order *order)
{
    return timings[order->earlier].issue + schedule_problem_gap(graph, order);
}

int schedule_lead(const Graph *graph, const Timing *timings, const Order *order)
{
    return (int)step_after(graph, timings, order) - (int)timings[order->later].issue;
}

static Pool *pool_of(const Scheduler *scheduler, SharedUnits units)
{
    FOR_EACH (Pool, pool, scheduler->pools)
        if (pool->units.float_unit == units.float_unit && pool->units.product == units.product)
            return pool;
    APPEND(scheduler->pools, Pool, {units, 0, ARRAY_OF(unsigned)});
    return AT(scheduler->pools, Pool, scheduler->pools->len - 1);
}

static void count_users(Scheduler *scheduler)
{
    FOR_EACH (ScheduleTask, task, scheduler->tasks) {
        const Node *node = graph_node(scheduler->graph, task->id);
        if (task->shares)
            pool_of(scheduler, task->units)->users++;
        scheduler->divisions += operator_divides(node->op);
        scheduler->port_users += op_has(node->op, OPF_ACCESS);
        if (node->op == OP_STREAM) {
            scheduler->is_streamed[node->in[0]] = true;
            scheduler->port_users--;
            scheduler->shared_ports--;
        }
    }
}

static void scheduler_init(Scheduler *scheduler, const ScheduleProblem *problem, Timing *timings)
{
    const Graph *graph = problem->graph;
    *scheduler = (Scheduler){
        .problem = problem,
        .graph = graph,
        .hyperblock = graph_hyperblock(graph, problem->hyperblock),
        .back = graph_back_branch(graph, problem->hyperblock),
        .timings = timings,
        .tasks = schedule_problem_tasks(problem),
        .not_before = g_new0(unsigned, graph->node_count),
        .is_streamed = g_new0(bool, graph->node_count),
        .shared_ports = SHELL_PORTS,
        .ports_taken = ARRAY_OF(unsigned),
        .divider_taken = ARRAY_OF(unsigned),
        .pools = ARRAY_OF(Pool),
        .keeps_order = true,
    };
    count_users(scheduler);
}

static void scheduler_clear(Scheduler *scheduler)
{
    g_array_unref(scheduler->tasks);
    g_free(scheduler->not_before);
    g_free(scheduler->is_streamed);
    g_array_unref(scheduler->ports_taken);
    g_array_unref(scheduler->divider_taken);
    FOR_EACH (Pool, pool, scheduler->pools)
        g_array_unref(pool->taken);
    g_array_unref(scheduler->pools);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scheduler, scheduler_clear)

static unsigned divide_up(unsigned a, unsigned b)
{
    return (a + b - 1) / b;
}

/* Puts the issue off until one of `capacity` units is free. */
static void reserve(const Scheduler *scheduler, GArray *taken, unsigned capacity, Timing *timing)
{
    for (unsigned interval = scheduler->pace.interval;; timing->issue++) {
        unsigned slot = interval ? timing->issue % interval : timing->issue;
        if (slot >= taken->len)
            g_array_set_size(taken, slot + 1);
        if (*AT(taken, unsigned, slot) < capacity) {
            timing->unit = (*AT(taken, unsigned, slot))++;
            return;
        }
    }
}

/* Floating-point units are large, so a hyperblock takes as few as it can. */
static unsigned capacity_of(const Pool *pool, unsigned interval)
{
    if (!pool->units.float_unit)
        return pool->units.most;
    return interval ? divide_up(pool->users, interval) : 1;
}

static void reserve_unit(const Scheduler *scheduler, const ScheduleTask *task, Timing *timing)
{
    const Node *node = graph_node(scheduler->graph, task->id);
    if (task->shares) {
        const Pool *pool = pool_of(scheduler, task->units);
        reserve(scheduler, pool->taken, capacity_of(pool, scheduler->pace.interval), timing);
    } else if (operator_divides(node->op)) {
        reserve(scheduler, scheduler->divider_taken, 1, timing);
    } else if (op_has(node->op, OPF_ACCESS) && !scheduler->is_streamed[task->id]) {
        reserve(scheduler, scheduler->ports_taken, scheduler->shared_ports, timing);
    }
}

static unsigned use(const Scheduler *scheduler, NodeId value, unsigned delay)
{
    return schedule_use(scheduler->problem, scheduler->timings, value, delay);
}

static unsigned earliest_issue(const Scheduler *scheduler, const ScheduleTask *task)
{
    const Timing *timings = scheduler->timings;
    unsigned issue = scheduler->not_before[task->id];
    for (unsigned i = 0; i < task->operand_count; i++)
        issue = MAX(issue, first_use(&timings[task->operands[i].id], task->operands[i].lead,
                                     scheduler->problem->limits.period));
    if (task->orders)
        FOR_EACH (Order, order, task->orders)
            issue = MAX(issue, step_after(scheduler->graph, timings, order));
    return issue;
}

/* When the last operand settles of those that appear in this very step. */
static unsigned chained_delay(const Scheduler *scheduler, const ScheduleTask *task, unsigned step)
{
    unsigned settled = 0;
    for (unsigned i = 0; i < task->operand_count; i++) {
        const Timing *operand = &scheduler->timings[task->operands[i].id];
        if (operand->step == step)
            settled = MAX(settled, operand->settled);
    }
    return settled;
}

static void place_task(const Scheduler *scheduler, const ScheduleTask *task)
{
    const Node *node = graph_node(scheduler->graph, task->id);
    Timing *timing = &scheduler->timings[task->id];
    /* A unit shows all its results for one step only, however short the period is. */
    if (op_has(node->op, OPF_PART)) {
        const Timing *whole = &scheduler->timings[node->in[0]];
        *timing = (Timing){.issue = whole->step, .step = whole->step, .settled = whole->settled};
        return;
    }
    unsigned issue = earliest_issue(scheduler, task);
    *timing = (Timing){.issue = issue, .settled = task->delay};
    reserve_unit(scheduler, task, timing);
    timing->step = timing->issue + task->latency;
    if (op_has(node->op, OPF_PURE) && task->latency == 0)
        timing->settled += chained_delay(scheduler, task, timing->issue);
}

/* The step that lies this many iterations before another, as a later iteration counts it. */
static unsigned seen_later(const Scheduler *scheduler, unsigned step, unsigned iterations)
{
    uint64_t lag = (uint64_t)iterations * scheduler->pace.interval;
    return scheduler->back && step > lag ? step - (unsigned)lag : 0;
}

/* Returns whether the node was early. */
static bool postpone(Scheduler *scheduler, NodeId id, unsigned step)
{
    if (scheduler->timings[id].issue >= step)
        return false;
    scheduler->not_before[id] = MAX(scheduler->not_before[id], step);
    return true;
}

static bool keep_recurrences(Scheduler *scheduler)
{
    bool moved = false;
    FOR_EACH (Eta, eta, scheduler->back->etas) {
        Timing *timing = &scheduler->timings[eta->mu];
        if (graph_node(scheduler->graph, eta->mu)->op != OP_MU || eta->value == eta->mu)
            continue;
        timing->written = MAX(timing->step, use(scheduler, eta->value, DELAY_ETA));
        if (postpone(scheduler, eta->mu, seen_later(scheduler, timing->written + 1, 1))) {
            scheduler->culprit[0] = graph_node(scheduler->graph, eta->value)->origin;
            moved = true;
        }
    }
    return moved;
}

static bool keep_carried_orders(Scheduler *scheduler)
{
    bool moved = false;
    FOR_EACH (Order, order, scheduler->problem->orders) {
        if (order->distance == 0 || order->edge != NO_EDGE)
            continue;
        const Node *earlier = graph_node(scheduler->graph, order->earlier);
        unsigned done = step_after(scheduler->graph, scheduler->timings, order);
        if (postpone(scheduler, order->later, seen_later(scheduler, done, order->distance))) {
            scheduler->culprit[0] = earlier->origin;
            scheduler->culprit[1] = graph_node(scheduler->graph, order->later)->origin;
            moved = true;
        }
    }
    return moved;
}

/* A store may be computed from a poisoned load, so it also waits until each load before it is
 * known to be real or not: the fault then comes first. */
static bool keep_certainty(Scheduler *scheduler)
{
    unsigned certain = seen_later(scheduler, scheduler->pace.decision + 1, 1);
    unsigned loads_known = 0;
    bool moved = false;
    FOR_EACH (NodeId, id, scheduler->hyperblock->effects) {
        const Node *node = graph_node(scheduler->graph, *id);
        Timing *timing = &scheduler->timings[*id];
        if (node->op == OP_STORE) {
            moved |= postpone(scheduler, *id, MAX(certain, loads_known));
        } else if (node->op == OP_LOAD) {
            unsigned known = use(scheduler, node->in[IN_PREDICATE], DELAY_CONTROL);
            timing->checked = MAX(use(scheduler, *id, DELAY_CONTROL), MAX(known, certain));
            loads_known = MAX(loads_known, known);
        }
    }
    FOR_EACH (NodeId, id, scheduler->hyperblock->effects)
        if (graph_node(scheduler->graph, *id)->op == OP_STORE)
            moved |= postpone(scheduler, *id, seen_later(scheduler, loads_known, 1));
    return moved;
}

static bool attempt(Scheduler *scheduler, unsigned interval)
{
    scheduler->pace = (Pace){interval, 0};
    FOR_EACH (ScheduleTask, task, scheduler->tasks)
        scheduler->not_before[task->id] = 0;
    /* Without a loop, a bound only ever comes from an earlier access, and so the bounds settle. */
    for (unsigned round = 0; round < MAX_ROUNDS || !scheduler->back; round++) {
        g_array_set_size(scheduler->ports_taken, 0);
        g_array_set_size(scheduler->divider_taken, 0);
        FOR_EACH (Pool, pool, scheduler->pools)
            g_array_set_size(pool->taken, 0);
        FOR_EACH (ScheduleTask, task, scheduler->tasks)
            place_task(scheduler, task);

        bool moved = false;
        if (scheduler->back) {
            scheduler->pace.decision = use(scheduler, scheduler->back->predicate, DELAY_CONTROL);
            moved |= keep_recurrences(scheduler);
            moved |= scheduler->keeps_order && keep_carried_orders(scheduler);
        }
        if (!keep_certainty(scheduler) && !moved)
            return true;
    }
    return false;
}

static unsigned port_bound(const Scheduler *scheduler)
{
    if (scheduler->port_users == 0)
        return 1;
    return divide_up(scheduler->port_users, scheduler->shared_ports);
}

static unsigned pool_bound(const Pool *pool)
{
    return pool->units.most ? divide_up(pool->users, pool->units.most) : 1;
}

static unsigned resource_bound(const Scheduler *scheduler)
{
    unsigned bound = MAX(port_bound(scheduler), scheduler->divisions);
    FOR_EACH (Pool, pool, scheduler->pools)
        bound = MAX(bound, pool_bound(pool));
    return bound;
}

static char *describe_pool(const Pool *pool)
{
    if (pool->units.float_unit)
        return g_strdup_printf("its floating-point units, %u of each kind", pool->units.most);
    return g_strdup_printf("%u products on %s", pool->users,
                           COUNTED(pool->units.most, "shared multiplier"));
}

/* Leaves the schedule of the shortest interval that it finds, from `fits` on. */
static void shorten(Scheduler *scheduler, unsigned fits)
{
    unsigned too_short = fits - 1;
    for (unsigned stride = 1; !attempt(scheduler, fits); stride *= 2) {
        too_short = fits;
        fits += stride;
    }
    while (fits - too_short > 1) {
        unsigned middle = (too_short + fits) / 2;
        *(attempt(scheduler, middle) ? &fits : &too_short) = middle;
    }
    if (scheduler->pace.interval != fits)
        attempt(scheduler, fits);
}

Pace schedule_hyperblock(const ScheduleProblem *problem, Timing *timings)
{
    g_auto(Scheduler) scheduler;
    scheduler_init(&scheduler, problem, timings);
    if (scheduler.back)
        shorten(&scheduler, resource_bound(&scheduler));
    else
        attempt(&scheduler, 0);
    return scheduler.pace;
}

IntervalBounds schedule_bounds(const ScheduleProblem *problem, Pace pace)
{
    g_autofree Timing *timings = g_new0(Timing, problem->graph->node_count);
    g_auto(Scheduler) scheduler;
    scheduler_init(&scheduler, problem, timings);
    IntervalBounds bounds = {resource_bound(&scheduler), pace.interval};
    scheduler.keeps_order = false;
    if (pace.interval > bounds.by_ports && attempt(&scheduler, pace.interval - 1)) {
        shorten(&scheduler, bounds.by_ports);
        bounds.by_recurrences = MIN(scheduler.pace.interval, pace.interval);
    }
    return bounds;
}

char *schedule_limit(const ScheduleProblem *problem, Pace pace)
{
    g_autofree Timing *timings = g_new0(Timing, problem->graph->node_count);
    g_auto(Scheduler) scheduler;
    scheduler_init(&scheduler, problem, timings);
    if (pace.interval == 1)
        return g_strdup("the clock");
    if (pace.interval == port_bound(&scheduler))
        return g_strdup_printf("%u memory accesses on %d ports",
                               scheduler.port_users + SHELL_PORTS - scheduler.shared_ports,
                               SHELL_PORTS);
    if (pace.interval == scheduler.divisions)
        return g_strdup_printf("%u divisions on one divider", scheduler.divisions);
    FOR_EACH (Pool, pool, scheduler.pools)
        if (pace.interval == pool_bound(pool))
            return describe_pool(pool);

    scheduler.keeps_order = false;
    if (!attempt(&scheduler, pace.interval - 1))
        return g_strdup_printf("a recurrence through 0x%x", address_of_bytes(scheduler.culprit[0]));
    scheduler.keeps_order = true;
    attempt(&scheduler, pace.interval - 1);
    return g_strdup_printf("memory order from 0x%x to 0x%x", address_of_bytes(scheduler.culprit[0]),
                           address_of_bytes(scheduler.culprit[1]));
}
