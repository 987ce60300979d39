/* Estimates of energy, in picojoules, and of the area of memories on the chip. */
#pragma once

#include "sim/timing/cache.h"

double energy_of_core(const Platform *platform, uint64_t cycles);
double energy_of_standby(const Platform *platform, uint64_t cycles);
double energy_of_bursts(const Platform *platform, uint64_t bursts, uint64_t words);

/* With the bursts that it caused, which is all there is to a cache of size 0. */
double energy_of_cache(const PlatformCache *shape, const Cache *cache);

double energy_of_scratchpad(uint32_t bytes, uint64_t reads, uint64_t writes);

/* In square millimetres. A scratchpad has 0 ways. */
double energy_area(uint32_t bytes, unsigned ways);
