/* Repeats a profiled run on a bundle, with every offload checked. The circuits run in Verilator, or
 * their graphs are interpreted, which is quick and gives all but their own cycles. */
#pragma once

#include "flow/profiling.h"
#include "flow/run/run.h"

/* A longer run is tried this far, which takes Verilator some minutes. */
enum { TRIAL_MAX_CYCLES = 200000000 };

typedef struct {
    uint64_t cycles; /* 0 unless both runs came to their end, and so can be compared */
    GArray *regions; /* RunRegion */
} Trial;

/* Fails if the bundle does not behave as the original did. */
bool trial_run(const Program *program, const Bundle *bundle, const MachineOptions *run,
               const Profiled *profiled, bool interpreted, Trial *trial, GError **error);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)
