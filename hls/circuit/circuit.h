/* A region as a scheduled circuit. circuit.c holds the order of the passes. */
#pragma once

#include "hls/circuit/ordering.h"
#include "hls/circuit/payoff.h"
#include "hls/circuit/template.h"

typedef struct {
    Hardware hardware;
    Graph *graph; /* lowered and placed, with tokens */
    Ordering *ordering;
    Timetable *timetable;
    Template *template; /* NULL until this schedule has been printed */
} Circuit;

/* The form that a region's loops are given. */
typedef struct {
    bool *flattened;     /* by header */
    unsigned *doublings; /* by header: of the iterations in one pass of its pipeline */
    bool interleaved;
} Nesting;

/* Runs all the passes from the analysis on, and replaces any earlier result. Clears `interleaved`
 * if no nest allows it. `pays` is NO_NODE or the cost check, whose inputs the context block then
 * holds as well. The options' multipliers are those for integer products alone. */
void circuit_schedule(Circuit *circuit, Nesting *nesting, NodeId pays,
                      const HardwareOptions *options);
void circuit_clear(Circuit *circuit);

/* The test that this schedule needs, without a cost check. */
EntryTest circuit_entry_test(const Circuit *circuit);
