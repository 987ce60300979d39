/* A rehearsal of the original program, with the profiler on. */
#pragma once

#include "flow/program.h"
#include "sim/machine.h"

typedef struct {
    Profile *profile;
    MachineEnd end;
    int exit_status;
    uint64_t cycles;
    char *early_end; /* why the run ended, if it did not exit */
    char *effects;   /* as in MachineResult */
} Profiled;

Profiled *profiling_run(const Program *program, const MachineOptions *run, GError **error);
void profiled_free(Profiled *profiled);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Profiled, profiled_free)

/* Adds a warning (char *) unless the run exited with status 0. `record` is what was taken of it. */
void profiling_warn_of_end(const char *record, const char *early_end, int exit_status,
                           GPtrArray *warnings);

/* A new warning if the run spent most of its time in shared libraries, else NULL. */
char *profiling_library_warning(const Image *image, const Profile *profile);

/* Adds both kinds of warning, for a profile of `run`. */
void profiling_warn(const Image *image, const Profiled *profiled, const MachineOptions *run,
                    GPtrArray *warnings);
