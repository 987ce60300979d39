/* An estimate of the energy that the core, its caches and external memory used in a run. */
#pragma once

#include "sim/timing/cache.h"

double energy_nanojoules(const Platform *platform, uint64_t cycles, const Cache *icache,
                         const Cache *dcache);
