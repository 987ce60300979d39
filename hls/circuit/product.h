/* A product that takes two steps, for a clock at which one is too short. In the first, each of the
 * chip's multipliers fills a register with a partial product. The second adds those up. */
#pragma once

#include "hls/circuit/signals.h"

/* Prints the first step, and returns the expression of the second. The operands are those of the
 * step that issues it. */
const char *product_print_staged(Signals *signals, const Timetable *timetable, NodeId id,
                                 const Signal *operands, GString *out);
