/* The schedules of all hyperblocks, and what joins them: when each branch is taken, and which port
 * each access uses.
 *
 * One hyperblock runs at a time. A branch is taken as soon as its own way is complete, so a short
 * path does not wait for a long one. A value that other hyperblocks use just stays in the register
 * that held it when its hyperblock stopped. */
#pragma once

#include "hls/circuit/schedule.h"

typedef struct {
    Pace pace;
    unsigned depth;  /* steps in one iteration */
    unsigned *leave; /* by branch: the step that takes it */
    GArray *orders;  /* Order */
} Passage;

typedef struct {
    const Graph *graph;
    ScheduleLimits limits;
    Width *widths;
    Timing *timings;
    uint8_t *ports;    /* by access */
    Passage *passages; /* by hyperblock */
} Timetable;

/* Needs a lowered, simplified and placed graph with tokens. */
Timetable *timetable_new(const Graph *graph, ScheduleLimits limits);
void timetable_free(Timetable *timetable);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Timetable, timetable_free)

ScheduleProblem timetable_problem(const Timetable *timetable, unsigned hyperblock);

bool timetable_shares_multiplier(const Timetable *timetable, NodeId id);

/* The step from which no younger iteration can overwrite a value: its register then holds it for
 * the rest of the region. */
unsigned timetable_final_step(const Timetable *timetable, NodeId value);

/* An estimate of the steps that all the runs take which the branches' weights count. */
double timetable_steps(const Timetable *timetable);
