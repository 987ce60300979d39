/* The registers that carry values to later steps (signals.h).
 *
 * A long stretch of them that nothing else reads can be a delay line in RAM instead. That trades
 * many flip-flops for a few LUTs, so it is done while a region has more flip-flops than LUTs. */
#pragma once

#include "hls/circuit/area.h"
#include "hls/circuit/signals.h"

/* Each of these comes after all names have been asked for. */

/* Adds the chains and the mus to the area of the rest of the region, and prints the delay lines. */
void chains_fit(Signals *signals, const Timetable *timetable, AreaEstimate *area, GString *out);

void chains_declare(Signals *signals, unsigned hyperblock, GString *out);
void chains_update(Signals *signals, const Timetable *timetable, unsigned hyperblock, GString *out);
