/* The multipliers that a region's products share (multiplier_plan.h). A unit takes its operands
 * into registers, so no path leads from one unit through another, in whatever order the steps use
 * them. */
#pragma once

#include "hls/circuit/area.h"
#include "hls/circuit/signals.h"

/* The value of a product that shares a unit, in the step in which it appears. */
const char *multiplier_pool_result(Signals *signals, const Timetable *timetable, NodeId id);

/* The units, with the multiplexers of their operands. */
AreaEstimate multiplier_pool_print(Signals *signals, const Timetable *timetable,
                                   GString *declarations, GString *out);
