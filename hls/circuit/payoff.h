/* Whether an offload is worth its fixed cost, as the region's weights and its schedule foresee. */
#pragma once

#include "hls/circuit/timetable.h"
#include "translator/analysis/analysis.h"
#include "translator/analysis/entry_test.h"

/* Core cycles, for all the runs that the weights count. Cache misses are the same either way. */
typedef struct {
    double entries;
    double software, hardware, overhead;
} Payoff;

Payoff payoff_estimate(const Analysis *analysis, const Timetable *timetable, const EntryTest *test,
                       const Context *context, const Platform *platform);

static inline double payoff_saving(Payoff payoff)
{
    return payoff.software - payoff.hardware - payoff.overhead;
}

/* The run-time cost check. If the region is one counted loop, this is a predicate for the entry
 * test. Otherwise it is the constant 1, and *paying_steps tells the runtime when to back off. */
NodeId payoff_check(const Analysis *analysis, const Timetable *timetable, Payoff payoff,
                    const Platform *platform, unsigned *paying_steps);

/* As in Offload: a part of what an entry saves, so that to give up too soon and too late cost
 * about the same. */
unsigned payoff_patience(Payoff payoff, unsigned paying_steps);
