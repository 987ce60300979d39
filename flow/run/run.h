/* One run of a program, with its circuits beside the core if it is a bundle. */
#pragma once

#include "common/bundle.h"
#include "common/heap_trace.h"
#include "sim/accelerator/device.h"

typedef struct Run Run;

/* Zero is the default of every member. */
typedef struct {
    MachineOptions machine; /* all but the accelerator */
    bool check;
    bool meters_heap;
    VerilatorOptions verilator;
    const char *synthesized; /* the bundle's folder, to run its netlists in place of its RTL */
    uint32_t stall_seed, edges_off; /* as in DeviceOptions */
    bool interpreted;               /* the dataflow graphs in place of Verilator */
    Engine *engine;                 /* in place of Verilator; the run owns it */
} RunOptions;

typedef struct {
    const ManifestRegion *region;
    uint64_t entries;
    uint64_t overhead_cycles; /* in the stub, but for those in which the circuit ran */
    uint64_t instructions;    /* under the check: those of the original that offloads stood for */
    uint64_t mappings, mapping_cycles, mapping_instructions; /* of the loop accelerator's mapper */
    RegionCounters counters;
} RunRegion;

/* The run owns what this points to. */
typedef struct {
    MachineResult machine;
    GArray *regions;          /* RunRegion, in the manifest's order */
    uint64_t checked_entries; /* that `check` compared */
    bool has_scratchpad;
    bool has_heap; /* the allocator is known, and was metered */
    HeapUsage heap;
} RunResult;

/* Loads the bundle's program and builds its hardware; without a bundle, loads the original.
 * The arguments must outlive the run. */
Run *run_new(const Image *original, const Bundle *bundle, const Platform *platform,
             const RunOptions *options, GError **error);
void run_free(Run *run);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Run, run_free)

/* Runs to the end, once. Returns false if the simulation failed or the check found a difference,
 * and fills `result` either way. */
bool run_execute(Run *run, RunResult *result, GError **error);

/* After a run with `machine.profile`. The caller frees it. */
Profile *run_take_profile(Run *run);
