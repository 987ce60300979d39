/* From a program to a bundle that runs from a scratchpad: profile, place, link, and keep the
 * candidate that is quickest in the simulator. */
#pragma once

#include "flow/program.h"
#include "sim/machine.h"
#include "translator/spm/place.h"

typedef struct {
    SpmMode mode;
    SpmWishes wishes;
    bool keeps_cache;
    RewritePlace place;
    const MachineOptions *run;
    const GPtrArray *more_runs; /* char **: the arguments of further training runs */
    bool compares;              /* with a direct-mapped cache too, which takes more runs */
    void (*progress)(const char *text);
} SpmOptions;

/* Of all training runs together. */
typedef struct {
    uint64_t cycles; /* 0 if it was not measured */
    double energy_nj, memory_energy_nj;
    PlatformCache cache;
} SpmMeasurement;

typedef struct {
    Bundle *bundle;
    GPtrArray *warnings; /* char * */
    SpmMeasurement scratchpad, four_way, direct_mapped;

    SpmProgram program;
    const SpmLinked *chosen;

    /* What those two refer to. */
    Profile *profile;
    Code *code;
    GArray *watched;
    SpmCandidates candidates;
} SpmOutcome;

/* The scratchpad's size is that of the program's platform. */
bool spm_program(const Program *program, const SpmOptions *options, SpmOutcome *outcome,
                 GError **error);
void spm_outcome_clear(SpmOutcome *outcome);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(SpmOutcome, spm_outcome_clear)
