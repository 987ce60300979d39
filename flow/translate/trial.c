#include "flow/translate/trial.h"

#include <string.h>

void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->regions, g_array_unref);
}

static bool is_cut_short(MachineEnd end)
{
    return end == MACHINE_CYCLE_LIMIT || end == MACHINE_INTERRUPTED;
}

bool trial_run(const Program *program, const Bundle *bundle, const MachineOptions *run,
               const Profiled *profiled, bool interpreted, Trial *trial, GError **error)
{
    RunOptions options = {.machine = *run, .check = true, .interpreted = interpreted};
    options.machine.rehearsal = true;
    options.machine.interrupt = NULL;
    options.machine.max_cycles =
        is_cut_short(profiled->end) ? MIN(profiled->cycles, TRIAL_MAX_CYCLES) : TRIAL_MAX_CYCLES;
    g_autoptr(Run) rehearsal =
        run_new(program->original, bundle, &program->platform, &options, error);
    if (!rehearsal)
        return false;
    RunResult result = {0};
    if (!run_execute(rehearsal, &result, error)) {
        g_prefix_error(error, "the trial of the chosen regions failed: ");
        return false;
    }
    trial->regions = g_array_copy(result.regions);
    if (interpreted || is_cut_short(profiled->end) || is_cut_short(result.machine.end))
        return true;
    trial->cycles = result.machine.cycles;
    return (result.machine.exit_status == profiled->exit_status &&
            strcmp(result.machine.effects, profiled->effects) == 0) ||
           fail(error, "in its trial the patched program did not give the original's output, "
                       "although each offload was right; a program that reads its own code or a "
                       "cycle counter can only be translated with --region");
}
