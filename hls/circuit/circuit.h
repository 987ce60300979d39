/* From a region to everything that a bundle needs of it. This file holds the order of the passes.
 */
#pragma once

#include "hls/circuit/ordering.h"
#include "hls/circuit/payoff.h"
#include "hls/circuit/template.h"

typedef struct {
    Hardware hardware;
    Graph *graph; /* lowered and placed, with tokens */
    Ordering *ordering;
    Timetable *timetable;
    Template *template;
} Circuit;

/* Needs the analysis. */
bool circuit_build(Circuit *circuit, const HardwareOptions *options, GError **error);
void circuit_clear(Circuit *circuit);
