/* Lists the tasks by priority, each with all that the mapper would otherwise have to look up. A
 * group comes just before its members, and the mapper skips either it or them. */
#include "runtime/veal/hinter.h"

static VealUnit unit_of(unsigned code)
{
    if (code < VEAL_LOAD)
        return code < VEAL_OP_UDIV ? VEAL_UNIT_INTEGER : VEAL_UNIT_DIVIDER;
    if (code == VEAL_DECIDE)
        return VEAL_UNIT_DECIDE;
    return code == VEAL_LOAD ? VEAL_UNIT_LOAD : VEAL_UNIT_STORE;
}

static void begin_task(const Hinter *hinter, unsigned op, VealUnit unit, unsigned latency,
                       VealTask *task)
{
    int depth = hinter->depths[hinter->task_of[op]];
    task->unit = (uint8_t)unit;
    task->latency = (uint8_t)latency;
    task->group = op < hinter->gate ? hinter->group_of[op] : VEAL_NONE;
    task->depth = (uint8_t)(depth < UINT8_MAX ? depth : UINT8_MAX);
    task->out[0] = task->out[1] = op < hinter->gate ? (uint8_t)op : hinter->phase->value_count;
    task->detail = task->operand_count = task->need_count = 0;
    task->constants = task->immediates[0] = task->immediates[1] = 0;
}

static void add_need(VealTask *task, unsigned value, unsigned distance, unsigned position,
                     unsigned lead)
{
    task->needs[task->need_count++] =
        (VealNeed){(uint8_t)value, (uint8_t)distance, (uint8_t)position, (uint8_t)lead};
}

/* A control word can name 0 and 1, and has `room` for so many other constants. */
static void add_operands(const Hinter *hinter, const uint8_t *in, unsigned count, unsigned carried,
                         unsigned room, VealTask *task)
{
    enum { FIRST_IMMEDIATE = VEAL_FROM_CONSTANT + 2 };
    unsigned taken = 0;
    for (unsigned i = 0; i < count; i++) {
        if (in[i] == VEAL_NONE)
            continue;
        const VealOp *operand = &hinter->ops[in[i]];
        if (operand->code == VEAL_CONSTANT && operand->number <= 1) {
            task->constants |= operand->number << 8 * i;
        } else if (operand->code == VEAL_CONSTANT && taken < room) {
            task->constants |= (FIRST_IMMEDIATE + taken) << 8 * i;
            task->immediates[taken++] = operand->number;
        } else {
            add_need(task, in[i], carried >> i & 1, 8 * i, 0);
        }
    }
    task->operand_count = task->need_count;
}

static void wait_for_gate(const Hinter *hinter, VealTask *task)
{
    if (follows_gate(&hinter->ops[task->out[0]]) || follows_gate(&hinter->ops[task->out[1]]))
        add_need(task, hinter->phase->value_count, 0, 0, 0);
}

static void add_orders(const Hinter *hinter, unsigned access, VealTask *task)
{
    const VealOrder *order = veal_orders(hinter->phase);
    for (const VealOrder *end = order + hinter->phase->order_count; order < end; order++)
        if (order->later == access)
            add_need(task, order->earlier, order->distance, 0,
                     latency_of_code(hinter->ops[order->earlier].code) -
                         latency_of_order(hinter->ops, order));
}

static void describe_op(const Hinter *hinter, unsigned index, VealTask *task)
{
    const VealOp *op = &hinter->ops[index];
    bool computes = op->code < VEAL_LOAD;
    begin_task(hinter, index, unit_of(op->code), latency_of_code(op->code), task);
    task->detail = (uint16_t)((computes ? op->code : op->detail) << VEAL_HEAD_DETAIL);
    add_operands(hinter, op->in, VEAL_OPERANDS, op->carried, computes, task);
    wait_for_gate(hinter, task);
    if (!computes)
        add_orders(hinter, index, task);
}

static void describe_group(const Hinter *hinter, const VealGroup *group, VealTask *task)
{
    begin_task(hinter, group->out[0], VEAL_UNIT_CCA, VEAL_CCA_LATENCY, task);
    if (group->out[1] != VEAL_NONE)
        task->out[1] = group->out[1];
    add_operands(hinter, group->in, VEAL_CCA_INPUTS, group->carried, 2, task);
    wait_for_gate(hinter, task);
}

static void describe_gate(const Hinter *hinter, VealTask *task)
{
    begin_task(hinter, hinter->gate, VEAL_UNIT_NONE, 0, task);
    for (unsigned op = 0; op < hinter->gate; op++)
        if (precedes_gate(&hinter->ops[op]))
            add_need(task, op, 0, 0, 0);
}

VealTask *agenda_write(const Hinter *hinter, VealTask *agenda)
{
    VealTask *task = agenda;
    unsigned last_group = VEAL_NONE;
    for (unsigned next = 0; next <= hinter->gate; next++) {
        unsigned op = hinter->priority[next];
        if (hinter_uses_group(hinter, op) && hinter->group_of[op] != last_group) {
            last_group = hinter->group_of[op];
            describe_group(hinter, &hinter->groups[last_group], task);
            task = (VealTask *)veal_next_task(task);
        }
        if (op == hinter->gate)
            describe_gate(hinter, task);
        else
            describe_op(hinter, op, task);
        task = (VealTask *)veal_next_task(task);
    }
    return task;
}
