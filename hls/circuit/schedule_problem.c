#include "hls/circuit/schedule_problem.h"

/* Memory serves a step's loads before its stores, and those by port, which ports.c gives out in
 * program order. */
unsigned schedule_problem_gap(const Graph *graph, const Order *order)
{
    return graph_node(graph, order->later)->op == OP_LOAD ||
           (order->distance > 0 && graph_node(graph, order->earlier)->op == OP_STORE);
}

/* A load goes ahead without its predicate, unless it is patient. */
static bool waits_for(const Node *node, unsigned operand)
{
    char kind = op_operand_kinds(node->op)[operand];
    return kind != 't' && !(node->op == OP_LOAD && kind == 'p' && !node->patient);
}

static unsigned lead_of(const ScheduleLimits *limits, const Node *node, OperatorDelay own,
                        unsigned operand)
{
    if (op_has(node->op, OPF_ACCESS) && operand == IN_ADDRESS)
        return DELAY_REQUEST;
    if (op_has(node->op, OPF_FLOAT)) {
        bool is_registered = limits->floats.registered & float_kind_of(node_float_operation(node));
        return is_registered ? DELAY_REQUEST : DELAY_FLOAT_OPERAND;
    }
    if (!op_has(node->op, OPF_COMPUTES) || operator_divides(node->op))
        return op_operand_kinds(node->op)[operand] == 'p' ? DELAY_CONTROL : DELAY_DATA;
    return own.first;
}

static void time_result(const ScheduleLimits *limits, const Node *node, OperatorDelay own,
                        ScheduleTask *task)
{
    if (op_has(node->op, OPF_FLOAT)) {
        task->latency = float_plan_latency(&limits->floats, node);
        task->delay = limits->floats.is_shared ? DELAY_RESPONSE : DELAY_FLOAT_RESULT;
    } else if (node->op == OP_LOAD || operator_divides(node->op)) {
        unsigned relay = relay_latency(limits->period);
        task->latency = (node->op == OP_LOAD ? LOAD_LATENCY : DIVIDE_LATENCY) + relay;
        task->delay = relay ? DELAY_RELAY : DELAY_RESPONSE;
    } else {
        task->latency = task->shares + (own.second != 0);
        task->delay = own.second ? own.second : own.first;
    }
}

static void find_units(const ScheduleProblem *problem, ScheduleTask *task)
{
    const Node *node = graph_node(problem->graph, task->id);
    unsigned multipliers = multiplier_plan_units(&problem->limits.multipliers, problem->graph,
                                                 problem->widths, task->id);
    task->shares = multipliers || op_has(node->op, OPF_FLOAT);
    if (multipliers)
        task->units = (SharedUnits){NULL, product_kind(problem->graph, problem->widths, task->id),
                                    multipliers};
    else if (task->shares)
        task->units = (SharedUnits){.float_unit = float_unit(node_float_operation(node)),
                                    .most = problem->limits.floats.most_units};
}

static ScheduleTask task_of(const ScheduleProblem *problem, NodeId id)
{
    const Graph *graph = problem->graph;
    const Node *node = graph_node(graph, id);
    ScheduleTask task = {.id = id};
    find_units(problem, &task);
    bool shares_multiplier = task.shares && !task.units.float_unit;
    OperatorDelay own = {0};
    if (op_has(node->op, OPF_PURE))
        own = operator_delay(shares_multiplier ? multiplier_unit_cost(task.units.product)
                                               : operator_cost(graph, problem->widths, id),
                             problem->limits.period);
    time_result(&problem->limits, node, own, &task);
    for (unsigned i = 0; i < op_arity(node->op); i++)
        if (waits_for(node, i) && graph_node(graph, node->in[i])->hyperblock == node->hyperblock)
            task.operands[task.operand_count++] = (TaskOperand){
                node->in[i],
                shares_multiplier ? DELAY_DATA : lead_of(&problem->limits, node, own, i)};
    return task;
}

static int taller_first(const void *left, const void *right, void *data)
{
    const unsigned *heights = data;
    NodeId a = ((const ScheduleTask *)left)->id;
    NodeId b = ((const ScheduleTask *)right)->id;
    return heights[a] != heights[b] ? COMPARE(heights[b], heights[a]) : COMPARE(a, b);
}

/* A task's height is the delay of the longest path that starts with it. */
static void sort_by_height(const ScheduleProblem *problem, GArray *tasks)
{
    unsigned period = problem->limits.period;
    g_autofree unsigned *heights = g_new0(unsigned, problem->graph->node_count);
    for (unsigned t = tasks->len; t-- > 0;) {
        const ScheduleTask *task = AT(tasks, ScheduleTask, t);
        unsigned height = heights[task->id] += task->latency * period;
        for (unsigned i = 0; i < task->operand_count; i++) {
            TaskOperand operand = task->operands[i];
            heights[operand.id] = MAX(heights[operand.id], height + operand.lead);
        }
        if (task->orders)
            FOR_EACH (Order, order, task->orders)
                heights[order->earlier] =
                    MAX(heights[order->earlier],
                        height + schedule_problem_gap(problem->graph, order) * period);
    }
    g_array_sort_with_data(tasks, taller_first, heights);
}

static void clear_task(void *task)
{
    g_clear_pointer(&((ScheduleTask *)task)->orders, g_array_unref);
}

GArray *schedule_problem_tasks(const ScheduleProblem *problem)
{
    GArray *tasks = ARRAY_OF(ScheduleTask);
    g_array_set_clear_func(tasks, clear_task);
    g_autofree unsigned *index_of = g_new0(unsigned, problem->graph->node_count);
    FOR_EACH_NODE (id, problem->graph) {
        const Node *node = graph_node(problem->graph, id);
        if (node->hyperblock != problem->hyperblock || op_has(node->op, OPF_TOKEN))
            continue;
        index_of[id] = tasks->len;
        APPEND(tasks, ScheduleTask, task_of(problem, id));
    }
    FOR_EACH (Order, order, problem->orders) {
        if (order->distance > 0)
            continue;
        ScheduleTask *later = AT(tasks, ScheduleTask, index_of[order->later]);
        if (!later->orders)
            later->orders = ARRAY_OF(Order);
        g_array_append_val(later->orders, *order);
    }
    sort_by_height(problem, tasks);
    return tasks;
}
