#include "flow/profiling.h"

Profiled *profiling_run(const Program *program, const MachineOptions *run, GError **error)
{
    if (!image_require_executable(program->original, error))
        return NULL;
    MachineOptions options = *run;
    options.rehearsal = options.profile = true;
    g_autoptr(Machine) machine =
        machine_new(program->original, &program->platform, &options, error);
    MachineResult result;
    if (!machine || !machine_run(machine, &result, error))
        return NULL;
    Profiled *profiled = g_new(Profiled, 1);
    *profiled = (Profiled){machine_take_profile(machine),
                           result.end,
                           result.exit_status,
                           result.cycles,
                           g_strdup(result.reason),
                           g_strdup(result.effects)};
    return profiled;
}

void profiled_free(Profiled *profiled)
{
    profile_free(profiled->profile);
    g_free(profiled->early_end);
    g_free(profiled->effects);
    g_free(profiled);
}
