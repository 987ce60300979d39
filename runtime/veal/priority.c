/* The order in which tasks are scheduled.
 *
 * Llosa's swing order takes the recurrences first, the most critical of them at the start. It then
 * sweeps up and down the graph, so that a task's neighbours that are already placed lie all before
 * it or all after it. It is worked out with every group in use, and lists a group's members
 * together in the direction of the sweep, so it also serves where they run one by one. */
#include "runtime/veal/hinter.h"

typedef enum { UPWARD, DOWNWARD } Sweep;

typedef struct {
    Hinter *hinter;
    uint8_t *order;
    unsigned length;
    int16_t *paths[2]; /* by sweep and task: the longest path that lies ahead */
    TaskSet ordered;
    TaskSet next[2]; /* by sweep: the neighbours of the ordered tasks */
} Orderer;

static void find_paths(const Orderer *orderer)
{
    const Hinter *hinter = orderer->hinter;
    for (unsigned next = 0; next < hinter->task_count; next++) {
        unsigned first = hinter->sorted[next];
        unsigned last = hinter->sorted[hinter->task_count - 1 - next];
        int depth = 0;
        int height = 0;
        FOR_EACH_DEPENDENCE (edge, hinter, first, in)
            if (edge->distance == 0 && orderer->paths[UPWARD][edge->from] + edge->latency > depth)
                depth = orderer->paths[UPWARD][edge->from] + edge->latency;
        FOR_EACH_DEPENDENCE (edge, hinter, last, out)
            if (edge->distance == 0 && orderer->paths[DOWNWARD][edge->to] + edge->latency > height)
                height = orderer->paths[DOWNWARD][edge->to] + edge->latency;
        orderer->paths[UPWARD][first] = (int16_t)depth;
        orderer->paths[DOWNWARD][last] = (int16_t)height;
    }
}

static void begin_order(Orderer *orderer, Hinter *hinter)
{
    unsigned count = hinter->gate + 1;
    orderer->hinter = hinter;
    hinter->priority = orderer->order = hinter_take(hinter, count);
    orderer->length = 0;
    set_clear(&orderer->ordered);
    for (Sweep sweep = UPWARD; sweep <= DOWNWARD; sweep++) {
        orderer->paths[sweep] = hinter_take(hinter, count * sizeof(int16_t));
        set_clear(&orderer->next[sweep]);
    }
    hinter->depths = orderer->paths[UPWARD];
    hinter->groups_used = hinter->group_count;
    tasks_build(hinter);
    find_paths(orderer);
}

static void append_task(Orderer *orderer, unsigned task, Sweep sweep)
{
    const Hinter *hinter = orderer->hinter;
    set_add(&orderer->ordered, task);
    if (!hinter_uses_group(hinter, task))
        orderer->order[orderer->length++] = (uint8_t)task;
    for (unsigned i = 0; hinter_uses_group(hinter, task) && i < hinter->gate; i++) {
        unsigned op = sweep == DOWNWARD ? i : hinter->gate - 1 - i;
        if (hinter->task_of[op] == task)
            orderer->order[orderer->length++] = (uint8_t)op;
    }
    FOR_EACH_DEPENDENCE (edge, hinter, task, in)
        if (edge->distance == 0)
            set_add(&orderer->next[UPWARD], edge->from);
    FOR_EACH_DEPENDENCE (edge, hinter, task, out)
        if (edge->distance == 0)
            set_add(&orderer->next[DOWNWARD], edge->to);
}

/* The task with the longest path ahead. Of equals, the one that the sweep meets first. */
static unsigned pick_task(const Orderer *orderer, const TaskSet *within, const TaskSet *among,
                          Sweep sweep)
{
    const Hinter *hinter = orderer->hinter;
    unsigned best = VEAL_NONE;
    for (unsigned next = 0; next < hinter->task_count; next++) {
        unsigned task = hinter->sorted[sweep == DOWNWARD ? next : hinter->task_count - 1 - next];
        if (!set_has(&orderer->ordered, task) && set_has(within, task) && set_has(among, task) &&
            (best == VEAL_NONE || orderer->paths[sweep][task] > orderer->paths[sweep][best]))
            best = task;
    }
    return best;
}

static void swing_through(Orderer *orderer, const TaskSet *within)
{
    for (Sweep sweep = UPWARD;;) {
        unsigned task = pick_task(orderer, within, &orderer->next[sweep], sweep);
        if (task == VEAL_NONE) {
            sweep = sweep == UPWARD ? DOWNWARD : UPWARD;
            task = pick_task(orderer, within, &orderer->next[sweep], sweep);
        }
        if (task == VEAL_NONE) {
            sweep = UPWARD;
            task = pick_task(orderer, within, within, sweep);
        }
        if (task == VEAL_NONE)
            return;
        append_task(orderer, task, sweep);
    }
}

static void fill_set(TaskSet *set)
{
    for (unsigned w = 0; w < sizeof set->words / sizeof *set->words; w++)
        set->words[w] = UINT32_MAX;
}

static void find_recurrence(const Hinter *hinter, const TaskSet *reach, unsigned task, TaskSet *set)
{
    set_clear(set);
    for (unsigned other = 0; other <= hinter->gate; other++)
        if (set_has(&reach[task], other) && set_has(&reach[other], task))
            set_add(set, other);
}

/* The tasks on paths between a set and what is ordered would be squeezed if they came later. */
static void add_paths(const Orderer *orderer, const TaskSet *reach, TaskSet *set)
{
    TaskSet ends;
    TaskSet below;
    set_clear(&ends);
    set_clear(&below);
    set_join(&ends, set);
    set_join(&ends, &orderer->ordered);
    for (unsigned task = 0; task <= orderer->hinter->gate; task++)
        if (set_has(&ends, task))
            set_join(&below, &reach[task]);
    for (unsigned task = 0; task <= orderer->hinter->gate; task++)
        if (set_has(&below, task) && sets_meet(&reach[task], &ends))
            set_add(set, task);
}

void priority_by_swing(Hinter *hinter)
{
    unsigned count = hinter->gate + 1;
    Orderer orderer;
    begin_order(&orderer, hinter);
    TaskSet *reach = hinter_take(hinter, count * sizeof *reach);
    uint8_t *demands = hinter_take(hinter, count); /* by the first task of each recurrence */
    tasks_find_reach(hinter, true, reach);

    TaskSet set;
    TaskSet seen;
    set_clear(&seen);
    for (unsigned task = 0; task < count; task++) {
        demands[task] = 0;
        if (!set_has(&reach[task], task) || set_has(&seen, task))
            continue;
        find_recurrence(hinter, reach, task, &set);
        set_join(&seen, &set);
        demands[task] = (uint8_t)tasks_least_interval(hinter, 1, &set);
    }
    for (unsigned demand = VEAL_MAX_INTERVAL + 1; demand > 0; demand--) {
        for (unsigned task = 0; task < count; task++) {
            if (demands[task] != demand)
                continue;
            find_recurrence(hinter, reach, task, &set);
            add_paths(&orderer, reach, &set);
            swing_through(&orderer, &set);
        }
    }
    fill_set(&set);
    swing_through(&orderer, &set);
}

void priority_by_height(Hinter *hinter)
{
    Orderer orderer;
    TaskSet all;
    begin_order(&orderer, hinter);
    fill_set(&all);
    for (unsigned count = 0; count < hinter->task_count; count++)
        append_task(&orderer, pick_task(&orderer, &all, &all, DOWNWARD), DOWNWARD);
}
