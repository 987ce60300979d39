/* Adds up the energy of a run so far, from the counters of its parts. */
#include "sim/scratchpad/pager.h"
#include "sim/system.h"
#include "sim/timing/energy.h"

static double scratchpad_picojoules(const Scratchpad *scratchpad)
{
    const ScratchpadCounters *counters = &scratchpad->counters;
    const Platform *platform = scratchpad->platform;
    double total = energy_of_scratchpad(platform->scratchpad.size,
                                        counters->fetches + counters->reads, counters->writes) +
                   energy_of_bursts(platform, counters->copies, counters->copied_words) +
                   energy_of_cache(&scratchpad->minicache_shape, &scratchpad->minicache);
    for (int of_data = 0; scratchpad->pager && of_data < 2; of_data++)
        total += energy_of_cache(&(PlatformCache){0}, pager_traffic(scratchpad->pager, of_data));
    return total;
}

double machine_memory_energy_nj(const Machine *machine)
{
    const Core *core = machine->core;
    const Platform *platform = &machine->platform;
    double picojoules = energy_of_standby(platform, machine_cycles(machine)) +
                        energy_of_cache(&platform->icache, &core->icache) +
                        energy_of_cache(&platform->dcache, &core->dcache) +
                        (core->scratchpad ? scratchpad_picojoules(core->scratchpad) : 0);
    return picojoules / 1000;
}

double machine_energy_nj(const Machine *machine)
{
    return energy_of_core(&machine->platform, machine_cycles(machine)) / 1000 +
           machine_memory_energy_nj(machine);
}
