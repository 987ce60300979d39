/* From a region to everything that a bundle needs of it. This file holds the order of the passes.
 */
#pragma once

#include "hls/circuit/ordering.h"
#include "hls/circuit/payoff.h"
#include "hls/circuit/template.h"

typedef struct {
    const Platform *platform;
    bool ordered;             /* keep every token edge on */
    bool always_offload;      /* leave out the run-time cost check */
    const AreaEstimate *room; /* a larger circuit is refused; or NULL */
} CircuitOptions;

typedef struct {
    Analysis *analysis;
    Graph *graph;  /* lowered and placed, with tokens */
    GArray *exits; /* RegionExit */
    Ordering *ordering;
    Context context;
    Timetable *timetable;
    Template *template;
    char *dependence_test;
    GArray *remembered; /* as in Offload */
    unsigned paying_steps;
    Payoff payoff;
} Circuit;

/* An error says why the region has to stay in software. */
Circuit *circuit_new(Code *code, const RegionRequest *request, const CircuitOptions *options,
                     GError **error);
void circuit_free(Circuit *circuit);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Circuit, circuit_free)
