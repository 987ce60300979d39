/* A hyperblock as its scheduler sees it: a list of tasks, each with what it waits for and how long
 * it takes. All that depends on the delays of operators and of the shell is settled here. */
#pragma once

#include "hls/circuit/float_plan.h"
#include "hls/circuit/multiplier_plan.h"
#include "translator/ir/tokens.h"

typedef struct {
    unsigned period; /* the delay that fits in one step */
    FloatPlan floats;
    MultiplierPlan multipliers;
} ScheduleLimits;

typedef struct {
    const Graph *graph; /* simplified and placed */
    const Width *widths;
    unsigned hyperblock;
    const GArray *orders; /* Order */
    ScheduleLimits limits;
} ScheduleProblem;

/* An operand from the same hyperblock. */
typedef struct {
    NodeId id;
    unsigned lead; /* how long before the end of the issuing step it has to be there */
} TaskOperand;

/* Units on which the operators of one kind take turns. */
typedef struct {
    const FloatUnit *float_unit; /* NULL for integer multipliers */
    ProductKind product;
    unsigned most; /* 0 for no limit */
} SharedUnits;

typedef struct {
    NodeId id;
    bool shares;
    SharedUnits units;
    unsigned latency; /* steps from its issue to its value */
    /* Until its value has settled: with a latency, from the start of that step; without one, from
     * its last operand. */
    unsigned delay;
    unsigned operand_count;
    TaskOperand operands[MAX_OPERANDS];
    GArray *orders; /* Order: those that it waits for within the iteration; NULL if none */
} ScheduleTask;

/* ScheduleTask: one for each node but the tokens. The longest path comes first, which also puts
 * every task after those that it waits for. */
GArray *schedule_problem_tasks(const ScheduleProblem *problem);

/* The fewest steps from an order's earlier access to its later one: 0 or 1. */
unsigned schedule_problem_gap(const Graph *graph, const Order *order);
