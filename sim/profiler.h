/* Follows a run instruction by instruction, keeps a shadow of its call stack, and counts where the
 * cycles go in each calling context. */
#pragma once

#include "common/profile.h"
#include "sim/cpu.h"
#include "sim/timing/demand.h"

typedef struct Profiler Profiler;

/* It reads sp and lr from `cpu` at calls and returns. With `traces`, it also keeps the order of the
 * jumps, and counts accesses to the stack. */
Profiler *profiler_new(uc_engine *cpu, bool traces);
void profiler_free(Profiler *profiler);

/* An instruction is about to be fetched. `arrival` is the flow of the one before, which is charged
 * with the growth of the two running totals. */
void profiler_step(Profiler *profiler, CodeAddress address, unsigned bytes, Flow arrival,
                   uint64_t cycles, uint64_t miss_cycles);

/* The last instruction reads or writes memory. */
void profiler_access(Profiler *profiler, uint32_t address);

/* A handler counts in the root context. Leaving gives back the `arrival` that it interrupted. */
void profiler_enter_handler(Profiler *profiler, Flow arrival);
Flow profiler_leave_handler(Profiler *profiler);

/* Ends the run. The profile's addresses are the run's less `bias`. */
Profile *profiler_finish(Profiler *profiler, uint32_t bias, uint64_t cycles, uint64_t miss_cycles);
