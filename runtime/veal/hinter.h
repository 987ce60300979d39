/* The passes that work out a phase's hints, and the state that they share. Nothing here depends on
 * the geometry, so with static hints none of it runs on the ARM.
 *
 * A task is named by one of its operations, and the gate by the number after them. */
#pragma once

#include "runtime/veal/hints.h"

enum { HINTER_NO_EDGE = UINT16_MAX };

typedef struct {
    uint8_t from, to, latency, distance;
    uint16_t next_in, next_out;
} Dependence;

typedef struct {
    uint16_t first_in, first_out;
    int16_t earliest;
    uint8_t latency, waiting;
} Vertex;

typedef struct {
    uint32_t words[(VEAL_MAX_OPS + 1) / 32];
} TaskSet;

struct Hinter {
    const VealPhase *phase;
    const VealOp *ops;
    unsigned gate; /* which is also the number of operations */

    const VealGroup *groups;
    const uint8_t *group_of; /* by operation, or VEAL_NONE */
    unsigned group_count;
    unsigned groups_used; /* the first so many count as tasks */

    uint8_t *task_of; /* by operation */
    Vertex *vertices; /* by task */
    Dependence *dependences;
    unsigned dependence_count, carried_count;
    uint8_t *sorted; /* the tasks, each after those that it depends on within an iteration */
    unsigned task_count;

    const uint8_t *priority; /* the operations and the gate */
    const int16_t *depths;   /* by task, with every group in use */
    uint8_t *spare;          /* the rest of the workspace */
};

void *hinter_take(Hinter *hinter, unsigned bytes);

/* tasks.c. Building fails if the groups make a cycle. */
bool tasks_build(Hinter *hinter);
/* The least interval from `interval` up that the recurrences allow, among all tasks if `within` is
 * NULL. Past VEAL_MAX_INTERVAL it gives up. */
unsigned tasks_least_interval(Hinter *hinter, unsigned interval, const TaskSet *within);
/* By task: those that it leads to, within an iteration or also across them. */
void tasks_find_reach(const Hinter *hinter, bool across, TaskSet *reach);

/* groups.c, priority.c and agenda.c, in that order. The last returns the agenda's end. */
void groups_find(Hinter *hinter);
void priority_by_swing(Hinter *hinter);
void priority_by_height(Hinter *hinter);
VealTask *agenda_write(const Hinter *hinter, VealTask *agenda);

static inline unsigned latency_of_op(const VealOp *op)
{
    if (op->code == VEAL_FLOAT)
        return op->detail >> VEAL_DETAIL_LATENCY & 15;
    if (op->code == VEAL_LOAD)
        return VEAL_LOAD_LATENCY;
    return op->code >= VEAL_OP_MUL && op->code < VEAL_LOAD ? VEAL_MULTIPLY_LATENCY : 1;
}

/* Memory serves a step's loads before its stores. */
static inline unsigned latency_of_order(const VealOp *ops, const VealOrder *order)
{
    return ops[order->earlier].code == VEAL_STORE || ops[order->later].code == VEAL_LOAD;
}

static inline bool precedes_gate(const VealOp *op)
{
    return op->code == VEAL_LOAD || op->code == VEAL_DECIDE;
}

static inline bool follows_gate(const VealOp *op)
{
    return op->code == VEAL_STORE || op->is_result;
}

static inline bool hinter_uses_group(const Hinter *hinter, unsigned op)
{
    return op < hinter->gate && hinter->group_of[op] < hinter->groups_used;
}

static inline bool set_has(const TaskSet *set, unsigned task)
{
    return set->words[task / 32] >> task % 32 & 1;
}

static inline void set_add(TaskSet *set, unsigned task)
{
    set->words[task / 32] |= 1U << task % 32;
}

static inline void set_clear(TaskSet *set)
{
    for (unsigned w = 0; w < sizeof set->words / sizeof *set->words; w++)
        set->words[w] = 0;
}

/* Returns whether the set grew. */
static inline bool set_join(TaskSet *set, const TaskSet *other)
{
    uint32_t added = 0;
    for (unsigned w = 0; w < sizeof set->words / sizeof *set->words; w++) {
        added |= other->words[w] & ~set->words[w];
        set->words[w] |= other->words[w];
    }
    return added;
}

static inline bool sets_meet(const TaskSet *a, const TaskSet *b)
{
    uint32_t common = 0;
    for (unsigned w = 0; w < sizeof a->words / sizeof *a->words; w++)
        common |= a->words[w] & b->words[w];
    return common;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is declared. */
#define FOR_EACH_DEPENDENCE(edge, hinter, task, way)                                               \
    for (const Dependence *edge = hinter_dependence(hinter, (hinter)->vertices[task].first_##way); \
         edge; edge = hinter_dependence(hinter, edge->next_##way))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const Dependence *hinter_dependence(const Hinter *hinter, unsigned index)
{
    return index == HINTER_NO_EDGE ? 0 : &hinter->dependences[index];
}
