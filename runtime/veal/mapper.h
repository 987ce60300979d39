/* The mapper's passes, and the state that they share.
 *
 * What is scheduled is a task: one operation, or a group on a CCA, named by one of its operations.
 * A last task, the gate, takes no unit. It comes after the loads and the decision, any of which may
 * drop the iteration, and before the stores and results, which cannot be undone. */
#pragma once

#include "runtime/veal/map.h"

enum { MAPPER_PORTS = 4, MAPPER_NO_EDGE = UINT16_MAX };

/* A pass may use so much of the spare workspace without taking it. The stack is the program's, and
 * may be small. */
enum { MAPPER_SPARE_BYTES = 4 * VEAL_MAX_REGISTERS + 8 };

typedef enum {
    UNIT_INTEGER,
    UNIT_DIVIDER,
    UNIT_CCA,
    UNIT_LOAD,
    UNIT_STORE,
    UNIT_DECIDE,
    UNIT_NONE
} UnitKind;

typedef struct {
    uint8_t from, to, latency, distance;
    uint16_t next_in, next_out;
} Dependence;

typedef struct {
    uint16_t first_in, first_out;
    int16_t earliest, time;
    uint8_t kind, latency;
    uint8_t unit, slot; /* once it is placed; a generator's slot is its stream */
    uint8_t is_placed, waiting;
} Task;

/* Where a value is to be found. It moves on by one register in each interval that it lives. */
typedef struct {
    int16_t ready, last_use;
    uint8_t task;
    uint8_t first_register, register_count;
    uint8_t unused;
} Home;

typedef struct {
    uint32_t words[(VEAL_MAX_OPS + 1) / 32];
} TaskSet;

typedef struct {
    const VealPhase *phase;
    const VealOp *ops;
    const VealGeometry *geometry;
    unsigned gate; /* which is also the number of operations */

    const VealGroup *groups;
    const uint8_t *group_of; /* by operation, or VEAL_NONE */
    const uint8_t *priority;
    unsigned group_count;
    unsigned groups_used; /* the first so many run on a CCA */

    Task *tasks;
    Home *homes;
    Dependence *dependences;
    unsigned dependence_count, carried_count;
    uint8_t *sorted; /* the tasks, each after those that it depends on within an iteration */
    unsigned task_count;

    unsigned interval, reciprocal, stages;
    uint8_t *spare; /* the rest of the workspace */
} Mapper;

/* The operands of a task. */
typedef struct {
    const uint8_t *in;
    unsigned count, carried;
    unsigned immediates; /* that its control word has room for */
} Inputs;

void mapper_init(Mapper *mapper, const VealPhase *phase, void *workspace);
void *mapper_take(Mapper *mapper, unsigned bytes);

/* tasks.c. Building fails if the groups make a cycle. */
bool tasks_build(Mapper *mapper);
Inputs tasks_inputs(const Mapper *mapper, unsigned task);
/* The least interval from `interval` up that the recurrences allow, among all tasks if `within` is
 * NULL. Sets their earliest times. Past VEAL_MAX_INTERVAL it gives up. */
unsigned tasks_least_interval(Mapper *mapper, unsigned interval, const TaskSet *within);
/* By task: those that it leads to, within an iteration or also across them. */
void tasks_find_reach(const Mapper *mapper, bool across, TaskSet *reach);

/* groups.c and priority.c: the hints. */
void groups_find(Mapper *mapper);
void priority_by_swing(Mapper *mapper);
void priority_by_height(Mapper *mapper);

/* schedule.c, registers.c and records.c: one interval, from tasks to records. */
bool schedule_tasks(Mapper *mapper);
unsigned registers_assign(Mapper *mapper); /* how many it takes; VEAL_NONE if too many */
uint32_t *records_write(const Mapper *mapper, uint32_t *records);

/* Whether a constant operand is one of a control word's immediates, and which. */
unsigned registers_constant_source(const Mapper *mapper, Inputs inputs, unsigned operand);

/* Exact for times below 4,096, and far cheaper than a division on a core without one. */
static inline unsigned mapper_stage(const Mapper *mapper, unsigned time)
{
    return time * mapper->reciprocal >> 17;
}

static inline unsigned mapper_cycle(const Mapper *mapper, unsigned time)
{
    return time - mapper_stage(mapper, time) * mapper->interval;
}

static inline bool mapper_uses_group(const Mapper *mapper, unsigned op)
{
    return op < mapper->gate && mapper->group_of[op] < mapper->groups_used;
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
#define FOR_EACH_DEPENDENCE(edge, mapper, task, way)                                               \
    for (const Dependence *edge = mapper_dependence(mapper, (mapper)->tasks[task].first_##way);    \
         edge; edge = mapper_dependence(mapper, edge->next_##way))
/* NOLINTEND(bugprone-macro-parentheses) */

static inline const Dependence *mapper_dependence(const Mapper *mapper, unsigned index)
{
    return index == MAPPER_NO_EDGE ? 0 : &mapper->dependences[index];
}
