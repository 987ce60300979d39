#include "runtime/veal/hinter.h"

/* Each operation depends on its operands and on the gate, or the gate on it. */
static unsigned most_dependences(const VealPhase *phase)
{
    return (VEAL_OPERANDS + 1U) * phase->op_count + phase->order_count;
}

/* Each operation may also be a group. */
static unsigned most_agenda_bytes(const VealPhase *phase)
{
    return (2U * phase->op_count + 1) * sizeof(VealTask) +
           (most_dependences(phase) + (VEAL_CCA_INPUTS + 1U) * phase->op_count) * sizeof(VealNeed);
}

unsigned hints_workspace_bytes(const VealPhase *phase)
{
    enum { BYTE_ARRAYS = 5, ROUNDING = 32, OWN_BYTES = 128 };
    /* The host sizes the ARM's workspace, and has larger pointers. */
    _Static_assert(sizeof(Hinter) <= OWN_BYTES, "it lies in the workspace");
    if (phase->hints == VEAL_HINTS_STATIC)
        return 0;
    unsigned by_task =
        sizeof(Vertex) + sizeof(VealGroup) + sizeof(TaskSet) + 2 * sizeof(int16_t) + BYTE_ARRAYS;
    return OWN_BYTES + (phase->op_count + 1U) * by_task +
           most_dependences(phase) * sizeof(Dependence) + most_agenda_bytes(phase) + ROUNDING;
}

void *hinter_take(Hinter *hinter, unsigned bytes)
{
    void *taken = hinter->spare;
    hinter->spare += (bytes + 3) & ~3U;
    return taken;
}

/* Out of line, so that its frame and its code are no burden to a program with static hints. */
static __attribute__((noinline)) void *work_out(Hints *hints, const VealPhase *phase,
                                                Hinter *hinter)
{
    unsigned count = phase->op_count + 1U;
    hinter->phase = phase;
    hinter->ops = veal_ops(phase);
    hinter->gate = phase->op_count;
    hinter->spare = (uint8_t *)(hinter + 1);
    hinter->vertices = hinter_take(hinter, count * sizeof(Vertex));
    hinter->task_of = hinter_take(hinter, count);
    hinter->sorted = hinter_take(hinter, count);
    hinter->dependences = hinter_take(hinter, most_dependences(phase) * sizeof(Dependence));
    groups_find(hinter);
    if (phase->hints == VEAL_HINTS_HEIGHT)
        priority_by_height(hinter);
    else
        priority_by_swing(hinter);
    VealTask *agenda = (VealTask *)hinter->spare;
    VealTask *end = agenda_write(hinter, agenda);
    *hints = (Hints){hinter->groups, hinter->group_count, agenda, end, hinter};
    return end;
}

void *hints_get(Hints *hints, const VealPhase *phase, void *workspace)
{
    if (phase->hints != VEAL_HINTS_STATIC)
        return work_out(hints, phase, workspace);
    const VealGroup *groups = (const VealGroup *)(veal_orders(phase) + phase->order_count);
    const uint8_t *agenda = (const uint8_t *)(groups + phase->group_count);
    *hints = (Hints){groups, phase->group_count, (const VealTask *)agenda,
                     (const VealTask *)(agenda + phase->agenda_bytes), 0};
    return workspace;
}

unsigned hints_recurrence(const Hints *hints, unsigned groups_used)
{
    if (!hints->hinter)
        return ((const uint8_t *)hints->end)[groups_used];
    hints->hinter->groups_used = groups_used;
    tasks_build(hints->hinter);
    return tasks_least_interval(hints->hinter, 1, 0);
}
