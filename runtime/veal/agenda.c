/* Lists the tasks by priority, each with all that the mapper would otherwise have to look up. A
 * group comes just before its members, and the mapper skips either it or them. */
#include "runtime/veal/hinter.h"

typedef struct {
    const Hinter *hinter;
    VealTask *task; /* that is being described */
    TaskSet listed; /* the operations before it, and the gate. A group never parts its members, so
                       these are placed by then whichever groups are in use */
} Lister;

static VealUnit unit_of(const VealOp *op)
{
    unsigned code = op->code;
    if (code == VEAL_FLOAT)
        return veal_needs_first_float(op->detail) ? VEAL_UNIT_FIRST_FLOAT : VEAL_UNIT_FLOAT;
    if (code < VEAL_LOAD)
        return code < VEAL_OP_UDIV ? VEAL_UNIT_INTEGER : VEAL_UNIT_DIVIDER;
    if (code == VEAL_DECIDE)
        return VEAL_UNIT_DECIDE;
    return code == VEAL_LOAD ? VEAL_UNIT_LOAD : VEAL_UNIT_STORE;
}

static unsigned value_of(const Hinter *hinter, unsigned op)
{
    return op == hinter->gate ? hinter->phase->value_count : op;
}

static void begin_task(const Lister *lister, unsigned op, VealUnit unit, unsigned latency)
{
    const Hinter *hinter = lister->hinter;
    VealTask *task = lister->task;
    int depth = hinter->depths[hinter->task_of[op]];
    task->unit = (uint8_t)unit;
    task->latency = (uint8_t)latency;
    task->depth = (uint8_t)(depth < UINT8_MAX ? depth : UINT8_MAX);
    task->out[0] = task->out[1] = (uint8_t)value_of(hinter, op);
    task->least_groups = task->follows = task->operand_count = 0;
    task->placed_count = task->wait_count = task->detail = 0;
    task->constants = task->immediates[0] = task->immediates[1] = 0;
}

static void set_need(VealNeed *need, unsigned value, unsigned distance, unsigned position,
                     unsigned lead)
{
    need->value = (uint8_t)value;
    need->distance = (uint8_t)distance;
    need->position = (uint8_t)position;
    need->lead = (uint8_t)lead;
}

static void add_operand(const Lister *lister, unsigned value, unsigned distance, unsigned position)
{
    VealTask *task = lister->task;
    VealNeed *need = &task->needs[task->operand_count++];
    if (value < lister->hinter->gate && set_has(&lister->listed, value)) {
        VealNeed *unplaced = &task->needs[task->placed_count++];
        if (unplaced != need)
            set_need(need, unplaced->value, unplaced->distance, unplaced->position, 0);
        need = unplaced;
        task->follows |= distance == 0;
    }
    set_need(need, value, distance, position, 0);
}

static void add_wait(const Lister *lister, unsigned op, unsigned distance, unsigned lead)
{
    VealTask *task = lister->task;
    set_need(&task->needs[task->operand_count + task->wait_count++], value_of(lister->hinter, op),
             distance, 0, lead);
    task->follows |= distance == 0 && set_has(&lister->listed, op);
}

/* A control word can name 0 and 1, and has `room` for so many other constants. */
static void add_operands(const Lister *lister, const uint8_t *in, unsigned count, unsigned carried,
                         unsigned room)
{
    enum { FIRST_IMMEDIATE = VEAL_FROM_CONSTANT + 2 };
    VealTask *task = lister->task;
    unsigned taken = 0;
    for (unsigned i = 0; i < count; i++) {
        if (in[i] == VEAL_NONE)
            continue;
        const VealOp *operand = &lister->hinter->ops[in[i]];
        if (operand->code == VEAL_CONSTANT && operand->number <= 1) {
            task->constants |= operand->number << 8 * i;
        } else if (operand->code == VEAL_CONSTANT && taken < room) {
            task->constants |= (FIRST_IMMEDIATE + taken) << 8 * i;
            task->immediates[taken++] = operand->number;
        } else {
            add_operand(lister, in[i], carried >> i & 1, 8 * i);
        }
    }
}

static void wait_for_gate(const Lister *lister)
{
    const VealOp *ops = lister->hinter->ops;
    if (follows_gate(&ops[lister->task->out[0]]) || follows_gate(&ops[lister->task->out[1]]))
        add_wait(lister, lister->hinter->gate, 0, 0);
}

static void wait_for_accesses(const Lister *lister, unsigned access)
{
    const Hinter *hinter = lister->hinter;
    const VealOrder *order = veal_orders(hinter->phase);
    for (const VealOrder *end = order + hinter->phase->order_count; order < end; order++)
        if (order->later == access)
            add_wait(lister, order->earlier, order->distance,
                     latency_of_op(&hinter->ops[order->earlier]) -
                         latency_of_order(hinter->ops, order));
}

static void describe_op(const Lister *lister, unsigned index)
{
    const VealOp *op = &lister->hinter->ops[index];
    bool computes = op->code < VEAL_LOAD;
    begin_task(lister, index, unit_of(op), latency_of_op(op));
    lister->task->detail =
        (uint16_t)((op->code < VEAL_FLOAT ? op->code : op->detail) << VEAL_HEAD_DETAIL);
    add_operands(lister, op->in, VEAL_OPERANDS, op->carried, computes);
    wait_for_gate(lister);
    if (!computes)
        wait_for_accesses(lister, index);
}

static void describe_group(const Lister *lister, unsigned number)
{
    const VealGroup *group = &lister->hinter->groups[number];
    begin_task(lister, group->out[0], VEAL_UNIT_CCA, VEAL_CCA_LATENCY);
    lister->task->least_groups = (uint8_t)(number + 1);
    if (group->out[1] != VEAL_NONE)
        lister->task->out[1] = group->out[1];
    add_operands(lister, group->in, VEAL_CCA_INPUTS, group->carried, 2);
    wait_for_gate(lister);
}

static void describe_gate(const Lister *lister)
{
    const Hinter *hinter = lister->hinter;
    begin_task(lister, hinter->gate, VEAL_UNIT_NONE, 0);
    for (unsigned op = 0; op < hinter->gate; op++)
        if (precedes_gate(&hinter->ops[op]))
            add_wait(lister, op, 0, 0);
}

static void end_task(const Lister *lister, VealTask *task)
{
    task->bytes = (uint16_t)((uint8_t *)lister->task - (uint8_t *)task);
}

static void list_op(Lister *lister, unsigned op)
{
    VealTask *task = lister->task;
    if (op == lister->hinter->gate)
        describe_gate(lister);
    else
        describe_op(lister, op);
    set_add(&lister->listed, op);
    lister->task = (VealTask *)veal_next_task(task);
    end_task(lister, task);
}

/* Returns how many members it has. They are the next in the priority. */
static unsigned list_group(Lister *lister, const uint8_t *members)
{
    VealTask *task = lister->task;
    unsigned number = lister->hinter->group_of[members[0]];
    unsigned size = lister->hinter->groups[number].size;
    describe_group(lister, number);
    lister->task = (VealTask *)veal_next_task(task);
    for (unsigned m = 0; m < size; m++)
        list_op(lister, members[m]);
    end_task(lister, task);
    return size;
}

VealTask *agenda_write(const Hinter *hinter, VealTask *agenda)
{
    Lister lister;
    lister.hinter = hinter;
    lister.task = agenda;
    set_clear(&lister.listed);
    for (const uint8_t *next = hinter->priority; next <= hinter->priority + hinter->gate;) {
        if (hinter_uses_group(hinter, *next))
            next += list_group(&lister, next);
        else
            list_op(&lister, *next++);
    }
    return lister.task;
}
