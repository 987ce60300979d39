/* Repeats a profiled run on a bundle, with every offload checked. The circuits run in Verilator, or
 * their graphs are interpreted, which is quick and gives all but their own cycles. */
#pragma once

#include "flow/profiling.h"
#include "flow/run/run.h"

/* A longer run is tried this far, which takes Verilator some minutes. */
enum { TRIAL_MAX_CYCLES = 200000000 };

typedef struct {
    /* 0 if it cannot be told which run is faster. A trial that was stopped counts only if it had
     * already taken longer than the whole original. */
    uint64_t cycles;
    GArray *regions; /* RunRegion */
} Trial;

/* Fails if the bundle does not behave as the original did. */
bool trial_run(const Program *program, const Bundle *bundle, const MachineOptions *run,
               const Profiled *profiled, bool interpreted, Trial *trial, GError **error);
void trial_clear(Trial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Trial, trial_clear)
