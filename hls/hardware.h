/* A region as one of the targets has built it: what the choice of regions and the rewriter need to
 * know, whatever the target. Each target's own description begins with this. */
#pragma once

#include "hls/circuit/area.h"
#include "runtime/veal/table.h"
#include "translator/analysis/analysis.h"
#include "translator/ir/context.h"

typedef enum { HARDWARE_CIRCUIT, HARDWARE_VEAL } HardwareTarget;

typedef struct {
    HardwareTarget target;
    const Platform *platform;
    bool ordered;             /* keep all accesses in order, with no dependence test */
    bool always_offload;      /* leave out the run-time cost check */
    const AreaEstimate *room; /* a larger circuit is refused; or NULL */
    VealHints hints;
    unsigned float_units;    /* of each kind in a circuit, at most; 0 for no limit */
    bool shares_float_units; /* with other circuits: one of each kind */
    unsigned multipliers;    /* in a circuit, at most; 0 for all of the room or the fabric */
} HardwareOptions;

/* Core cycles, for all the runs that the region's weights count. Cache misses are the same either
 * way. */
typedef struct {
    double entries;
    double software, hardware, overhead;
} Payoff;

typedef struct {
    HardwareTarget target;
    Analysis *analysis;
    Payoff payoff;
    AreaEstimate area;
    unsigned float_units; /* of the kind that a circuit has most of */
    /* As in Offload. */
    Context context;
    GArray *exits;
    char *dependence_test;
    bool has_no_test;
    GArray *remembered;
    unsigned paying_steps;
} Hardware;

/* An error says why the region has to stay in software. */
Hardware *hardware_new(Code *code, const RegionRequest *request, const HardwareOptions *options,
                       GError **error);
void hardware_free(Hardware *hardware);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Hardware, hardware_free)

static inline CodeAddress hardware_entry(const Hardware *hardware)
{
    return hardware->analysis->region->entry;
}

static inline double payoff_saving(Payoff payoff)
{
    return payoff.software - payoff.hardware - payoff.overhead;
}

/* Registers and stack slots that go in, plus those that come out. The flags count as one. */
unsigned hardware_live_values(const Hardware *hardware);

/* As in Offload: a part of what an entry saves, so that to give up too soon and too late cost
 * about the same. */
unsigned hardware_patience(const Hardware *hardware);
