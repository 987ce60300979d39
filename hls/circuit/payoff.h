/* Whether an offload is worth its fixed cost, as the region's weights and its schedule foresee. */
#pragma once

#include "hls/circuit/timetable.h"
#include "hls/hardware.h"
#include "translator/analysis/entry_test.h"

Payoff payoff_estimate(const Analysis *analysis, const Timetable *timetable, const EntryTest *test,
                       const Context *context, const Platform *platform);

/* The run-time cost check. If the region is one counted loop, this is a predicate for the entry
 * test. Otherwise it is the constant 1, and *paying_steps tells the runtime when to back off. */
NodeId payoff_check(const Analysis *analysis, const Timetable *timetable, Payoff payoff,
                    const Platform *platform, unsigned *paying_steps);
