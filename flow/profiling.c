#include "flow/profiling.h"

#include "common/array.h"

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
    if (result.denial) {
        fail(error, "%s", result.denial);
        return NULL;
    }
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

void profiling_warn_of_end(const char *record, const char *early_end, int exit_status,
                           GPtrArray *warnings)
{
    if (early_end)
        g_ptr_array_add(warnings, g_strdup_printf("the %s is of a run that did not finish: %s",
                                                  record, early_end));
    else if (exit_status != 0)
        g_ptr_array_add(
            warnings, g_strdup_printf("the %s is of a run that ended with status %d; `binhls run` "
                                      "shows why, and the program's own arguments go after --",
                                      record, exit_status));
}

char *profiling_library_warning(const Image *image, const Profile *profile)
{
    uint64_t outside = 0;
    for (unsigned i = 0; image_interpreter(image) && i < profile->contexts->len; i++)
        FOR_EACH (ProfileSite, site, ((const ProfileContext *)profile->contexts->pdata[i])->sites)
            if (!image_data_at(image, address_of_bytes(site->address), 1))
                outside += site->cycles;
    if (outside <= profile->cycles / 2)
        return NULL;
    return g_strdup_printf("%.0f%% of the cycles went to shared libraries, which are not "
                           "translated; link the program with -static",
                           100.0 * (double)outside / (double)profile->cycles);
}

void profiling_warn(const Image *image, const Profiled *profiled, const MachineOptions *run,
                    GPtrArray *warnings)
{
    /* A called function's result is no sign of a failure. */
    profiling_warn_of_end("profile", profiled->early_end, run->call ? 0 : profiled->exit_status,
                          warnings);
    char *libraries = profiling_library_warning(image, profiled->profile);
    if (libraries)
        g_ptr_array_add(warnings, libraries);
}
