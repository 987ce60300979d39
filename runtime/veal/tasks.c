/* The dependence graph of the tasks, and what its recurrences demand. */
#include "runtime/veal/hinter.h"

static unsigned latency_of(const Hinter *hinter, unsigned task)
{
    if (task == hinter->gate)
        return 0;
    return hinter_uses_group(hinter, task) ? VEAL_CCA_LATENCY : latency_of_op(&hinter->ops[task]);
}

static void add_dependence(Hinter *hinter, unsigned from, unsigned to, unsigned latency,
                           unsigned distance)
{
    Vertex *source = &hinter->vertices[from];
    Vertex *target = &hinter->vertices[to];
    Dependence *edge = &hinter->dependences[hinter->dependence_count];
    edge->from = (uint8_t)from;
    edge->to = (uint8_t)to;
    edge->latency = (uint8_t)latency;
    edge->distance = (uint8_t)distance;
    edge->next_in = target->first_in;
    edge->next_out = source->first_out;
    target->first_in = source->first_out = (uint16_t)hinter->dependence_count++;
    target->waiting += distance == 0;
    hinter->carried_count += distance != 0;
}

static void depend_on_operands(Hinter *hinter, unsigned task, const uint8_t *in, unsigned count,
                               unsigned carried)
{
    for (unsigned i = 0; i < count; i++) {
        if (in[i] >= hinter->gate)
            continue;
        unsigned from = hinter->task_of[in[i]];
        add_dependence(hinter, from, task, hinter->vertices[from].latency, carried >> i & 1);
    }
}

static void add_dependences_of(Hinter *hinter, unsigned index)
{
    const VealOp *op = &hinter->ops[index];
    unsigned task = hinter->task_of[index];
    if (follows_gate(op))
        add_dependence(hinter, hinter->gate, task, 0, 0);
    if (precedes_gate(op))
        add_dependence(hinter, task, hinter->gate, hinter->vertices[task].latency, 0);
    if (!hinter_uses_group(hinter, index)) {
        depend_on_operands(hinter, task, op->in, VEAL_OPERANDS, op->carried);
    } else if (task == index) {
        const VealGroup *group = &hinter->groups[hinter->group_of[task]];
        depend_on_operands(hinter, task, group->in, VEAL_CCA_INPUTS, group->carried);
    }
}

/* Kahn's algorithm. */
static bool sort_tasks(Hinter *hinter)
{
    unsigned count = 0;
    for (unsigned task = 0; task <= hinter->gate; task++)
        if (hinter->task_of[task] == task && hinter->vertices[task].waiting == 0)
            hinter->sorted[count++] = (uint8_t)task;
    for (unsigned next = 0; next < count; next++)
        FOR_EACH_DEPENDENCE (edge, hinter, hinter->sorted[next], out)
            if (edge->distance == 0 && --hinter->vertices[edge->to].waiting == 0)
                hinter->sorted[count++] = edge->to;
    return count == hinter->task_count;
}

bool tasks_build(Hinter *hinter)
{
    hinter->dependence_count = hinter->carried_count = hinter->task_count = 0;
    for (unsigned op = 0; op <= hinter->gate; op++) {
        unsigned task =
            hinter_uses_group(hinter, op) ? hinter->groups[hinter->group_of[op]].out[0] : op;
        hinter->task_of[op] = (uint8_t)task;
        hinter->task_count += task == op;
        hinter->vertices[op] =
            (Vertex){HINTER_NO_EDGE, HINTER_NO_EDGE, 0, (uint8_t)latency_of(hinter, op), 0};
    }
    for (unsigned op = 0; op < hinter->gate; op++)
        add_dependences_of(hinter, op);
    const VealOrder *order = veal_orders(hinter->phase);
    for (const VealOrder *end = order + hinter->phase->order_count; order < end; order++)
        add_dependence(hinter, order->earlier, order->later, latency_of_order(hinter->ops, order),
                       order->distance);
    return sort_tasks(hinter);
}

/* One pass of Bellman and Ford's. Returns whether a task moved after its turn was over. */
static bool push_later(Hinter *hinter, unsigned interval, const TaskSet *within)
{
    bool has_moved = false;
    for (unsigned next = 0; next < hinter->task_count; next++) {
        unsigned task = hinter->sorted[next];
        if (within && !set_has(within, task))
            continue;
        int start = hinter->vertices[task].earliest;
        FOR_EACH_DEPENDENCE (edge, hinter, task, out) {
            int time = start + edge->latency - (int)(edge->distance * interval);
            if (time > hinter->vertices[edge->to].earliest) {
                hinter->vertices[edge->to].earliest = (int16_t)time;
                has_moved |= edge->distance != 0;
            }
        }
    }
    return has_moved;
}

unsigned tasks_least_interval(Hinter *hinter, unsigned interval, const TaskSet *within)
{
    /* A longest path seldom goes round the loop more often than this. */
    enum { MAX_PASSES = 5 };
    for (; interval <= VEAL_MAX_INTERVAL; interval++) {
        for (unsigned next = 0; next < hinter->task_count; next++)
            hinter->vertices[hinter->sorted[next]].earliest = 0;
        for (unsigned pass = 0; pass <= hinter->carried_count && pass < MAX_PASSES; pass++)
            if (!push_later(hinter, interval, within))
                return interval;
    }
    return interval;
}

void tasks_find_reach(const Hinter *hinter, bool across, TaskSet *reach)
{
    for (unsigned task = 0; task <= hinter->gate; task++)
        set_clear(&reach[task]);
    for (bool has_grown = true; has_grown; has_grown &= across) {
        has_grown = false;
        for (unsigned next = hinter->task_count; next-- > 0;) {
            unsigned task = hinter->sorted[next];
            FOR_EACH_DEPENDENCE (edge, hinter, task, out) {
                if (edge->distance && !across)
                    continue;
                has_grown |= !set_has(&reach[task], edge->to);
                set_add(&reach[task], edge->to);
                has_grown |= set_join(&reach[task], &reach[edge->to]);
            }
        }
    }
}
