#include "flow/translate/trial.h"

#include "common/array.h"

#include <string.h>

/* Code that stays on the CPU never slows down this much, unless it has gone another way. */
enum { MOST_SOFTWARE_SLOWDOWN = 10 };

void trial_clear(Trial *trial)
{
    g_clear_pointer(&trial->regions, g_array_unref);
}

static bool is_cut_short(MachineEnd end)
{
    return end == MACHINE_CYCLE_LIMIT || end == MACHINE_INTERRUPTED;
}

static uint64_t software_cycles(const RunResult *result)
{
    uint64_t cycles = result->machine.cycles;
    FOR_EACH (RunRegion, region, result->regions)
        cycles -= MIN(cycles, region->counters.hardware_cycles + region->overhead_cycles);
    return cycles;
}

/* The original has come to its end. A program that finds its code changed may well halt for good.
 */
static bool behaves_alike(const Profiled *original, const RunResult *patched)
{
    if (is_cut_short(patched->machine.end))
        return software_cycles(patched) / MOST_SOFTWARE_SLOWDOWN <= original->cycles;
    return patched->machine.exit_status == original->exit_status &&
           strcmp(patched->machine.effects, original->effects) == 0;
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
    if (interpreted || is_cut_short(profiled->end))
        return true;
    if (!is_cut_short(result.machine.end) || result.machine.cycles > profiled->cycles)
        trial->cycles = result.machine.cycles;
    return behaves_alike(profiled, &result) ||
           fail(error, "in its trial the patched program did not give the original's output, "
                       "although each offload was right; a program that reads its own code or a "
                       "cycle counter can only be translated with --region");
}
