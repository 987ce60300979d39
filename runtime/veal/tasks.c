/* The dependence graph of the tasks, and what its recurrences demand. */
#include "runtime/veal/mapper.h"

static void describe_task(const Mapper *mapper, unsigned index, Task *task)
{
    unsigned code = index < mapper->gate ? mapper->ops[index].code : VEAL_NONE;
    task->first_in = task->first_out = MAPPER_NO_EDGE;
    task->waiting = 0;
    task->latency = 1;
    if (mapper_uses_group(mapper, index)) {
        task->kind = UNIT_CCA;
        task->latency = VEAL_CCA_LATENCY;
    } else if (code < VEAL_OP_MUL) {
        task->kind = UNIT_INTEGER;
    } else if (code < VEAL_LOAD) {
        task->kind = code < VEAL_OP_UDIV ? UNIT_INTEGER : UNIT_DIVIDER;
        task->latency = VEAL_MULTIPLY_LATENCY;
    } else if (code == VEAL_LOAD) {
        task->kind = UNIT_LOAD;
        task->latency = VEAL_LOAD_LATENCY;
    } else if (code == VEAL_NONE) {
        task->kind = UNIT_NONE;
        task->latency = 0;
    } else {
        task->kind = code == VEAL_STORE ? UNIT_STORE : UNIT_DECIDE;
    }
}

static void add_dependence(Mapper *mapper, unsigned from, unsigned to, unsigned latency,
                           unsigned distance)
{
    Task *source = &mapper->tasks[from];
    Task *target = &mapper->tasks[to];
    Dependence *edge = &mapper->dependences[mapper->dependence_count];
    edge->from = (uint8_t)from;
    edge->to = (uint8_t)to;
    edge->latency = (uint8_t)latency;
    edge->distance = (uint8_t)distance;
    edge->next_in = target->first_in;
    edge->next_out = source->first_out;
    target->first_in = source->first_out = (uint16_t)mapper->dependence_count++;
    target->waiting += distance == 0;
    mapper->carried_count += distance != 0;
}

Inputs tasks_inputs(const Mapper *mapper, unsigned task)
{
    unsigned kind = mapper->tasks[task].kind;
    if (kind == UNIT_CCA) {
        const VealGroup *group = &mapper->groups[mapper->group_of[task]];
        return (Inputs){group->in, VEAL_CCA_INPUTS, group->carried, 2};
    }
    const VealOp *op = &mapper->ops[task];
    return (Inputs){op->in, VEAL_OPERANDS, op->carried, kind < UNIT_CCA};
}

static void add_dependences_of(Mapper *mapper, unsigned op)
{
    unsigned task = mapper->homes[op].task;
    unsigned kind = mapper->tasks[task].kind;
    if (kind == UNIT_STORE || mapper->ops[op].is_result)
        add_dependence(mapper, mapper->gate, task, 0, 0);
    if (task != op)
        return;
    if (kind == UNIT_LOAD || kind == UNIT_DECIDE)
        add_dependence(mapper, task, mapper->gate, mapper->tasks[task].latency, 0);
    Inputs inputs = tasks_inputs(mapper, task);
    for (unsigned i = 0; i < inputs.count; i++) {
        if (inputs.in[i] >= mapper->gate)
            continue;
        unsigned from = mapper->homes[inputs.in[i]].task;
        add_dependence(mapper, from, task, mapper->tasks[from].latency, inputs.carried >> i & 1);
    }
}

/* Kahn's algorithm. */
static bool sort_tasks(Mapper *mapper)
{
    unsigned count = 0;
    for (unsigned task = 0; task <= mapper->gate; task++)
        if (mapper->homes[task].task == task && mapper->tasks[task].waiting == 0)
            mapper->sorted[count++] = (uint8_t)task;
    for (unsigned next = 0; next < count; next++)
        FOR_EACH_DEPENDENCE(edge, mapper, mapper->sorted[next], out)
    if (edge->distance == 0 && --mapper->tasks[edge->to].waiting == 0)
        mapper->sorted[count++] = edge->to;
    return count == mapper->task_count;
}

bool tasks_build(Mapper *mapper)
{
    mapper->dependence_count = mapper->carried_count = mapper->task_count = 0;
    for (unsigned op = 0; op <= mapper->gate; op++) {
        unsigned task =
            mapper_uses_group(mapper, op) ? mapper->groups[mapper->group_of[op]].out[0] : op;
        mapper->homes[op].task = (uint8_t)task;
        mapper->task_count += task == op;
        describe_task(mapper, op, &mapper->tasks[op]);
    }
    for (unsigned op = 0; op < mapper->gate; op++)
        add_dependences_of(mapper, op);
    /* Memory serves a step's loads before its stores. */
    const VealOrder *order = veal_orders(mapper->phase);
    for (const VealOrder *end = order + mapper->phase->order_count; order < end; order++)
        add_dependence(mapper, order->earlier, order->later,
                       mapper->ops[order->earlier].code == VEAL_STORE ||
                           mapper->ops[order->later].code == VEAL_LOAD,
                       order->distance);
    return sort_tasks(mapper);
}

/* One pass of Bellman and Ford's. Returns whether a task moved after its turn was over. */
static bool push_later(Mapper *mapper, unsigned interval, const TaskSet *within)
{
    bool has_moved = false;
    for (unsigned next = 0; next < mapper->task_count; next++) {
        unsigned task = mapper->sorted[next];
        if (within && !set_has(within, task))
            continue;
        int start = mapper->tasks[task].earliest;
        FOR_EACH_DEPENDENCE(edge, mapper, task, out)
        {
            int time = start + edge->latency - (int)(edge->distance * interval);
            if (time > mapper->tasks[edge->to].earliest) {
                mapper->tasks[edge->to].earliest = (int16_t)time;
                has_moved |= edge->distance != 0;
            }
        }
    }
    return has_moved;
}

unsigned tasks_least_interval(Mapper *mapper, unsigned interval, const TaskSet *within)
{
    /* A longest path seldom goes round the loop more often than this. */
    enum { MAX_PASSES = 5 };
    for (; interval <= VEAL_MAX_INTERVAL; interval++) {
        for (unsigned next = 0; next < mapper->task_count; next++)
            mapper->tasks[mapper->sorted[next]].earliest = 0;
        for (unsigned pass = 0; pass <= mapper->carried_count && pass < MAX_PASSES; pass++)
            if (!push_later(mapper, interval, within))
                return interval;
    }
    return interval;
}

void tasks_find_reach(const Mapper *mapper, bool across, TaskSet *reach)
{
    for (unsigned task = 0; task <= mapper->gate; task++)
        set_clear(&reach[task]);
    for (bool has_grown = true; has_grown; has_grown &= across) {
        has_grown = false;
        for (unsigned next = mapper->task_count; next-- > 0;) {
            unsigned task = mapper->sorted[next];
            FOR_EACH_DEPENDENCE(edge, mapper, task, out)
            {
                if (edge->distance && !across)
                    continue;
                has_grown |= !set_has(&reach[task], edge->to);
                set_add(&reach[task], edge->to);
                has_grown |= set_join(&reach[task], &reach[edge->to]);
            }
        }
    }
}
