/* Modulo scheduling of one hyperblock, with operators chained within the clock period.
 *
 * Steps count from the start of an iteration. A loop starts an iteration every `interval` steps,
 * before it knows that the one before will go round. Its schedule therefore has to keep:
 *
 * - recurrences: a mu is not read before the iteration before has written it;
 * - memory order, but for switchable edges, which hold back whole iterations at run time;
 * - certainty: nothing is stored and no fault is raised until the iteration is known to be wanted.
 *
 * Floating-point operators share the fewest units that the interval allows, and integer products
 * those of the MultiplierPlan.
 */
#pragma once

#include "hls/circuit/schedule_problem.h"

typedef struct {
    unsigned issue;   /* the step that reads its operands */
    unsigned step;    /* the step in which its value appears; a mu's is there from then on */
    unsigned settled; /* how long after the start of that step */
    unsigned written; /* a loop's mu: the step at whose end the next iteration's value goes in */
    unsigned checked; /* a load: the step in which poison, if it was really made, is a fault */
    unsigned unit;    /* which of the shared units of its kind */
} Timing;

typedef struct {
    unsigned interval; /* 0 if the hyperblock is no loop */
    unsigned decision; /* the step that knows whether the loop goes round again */
} Pace;

/* Finds the shortest interval that it can, and fills in `timings`, by node, for this hyperblock. */
Pace schedule_hyperblock(const ScheduleProblem *problem, Timing *timings);

/* What a loop's interval would be if only its ports and units counted, and with its recurrences.
 * What is left is owed to memory order. */
typedef struct {
    unsigned by_ports, by_recurrences;
} IntervalBounds;

IntervalBounds schedule_bounds(const ScheduleProblem *problem, Pace pace);

/* What keeps a loop's interval from being shorter: "6 memory accesses on 4 ports". */
char *schedule_limit(const ScheduleProblem *problem, Pace pace);

/* The first step in which logic of this delay can use a value and be done. */
unsigned schedule_use(const ScheduleProblem *problem, const Timing *timings, NodeId value,
                      unsigned delay);

/* How many steps after the start of `earlier`'s iteration that of `later` may start. */
int schedule_lead(const Graph *graph, const Timing *timings, const Order *order);

/* Whether a mu is written anew by each iteration of its loop. */
bool schedule_mu_varies(const Graph *graph, NodeId mu);

/* The stream hint for a load, or NULL. Each streamed load has a port to itself. */
const Node *schedule_stream_of(const Graph *graph, NodeId load);
