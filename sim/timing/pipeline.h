/* A single-issue, in-order pipeline. An instruction issues once the core is free and its operands
 * are ready, occupies the core for some cycles, and may leave results that arrive later still. */
#pragma once

#include "common/platform.h"
#include "sim/timing/demand.h"

typedef struct {
    RegisterSet registers;
    uint64_t ready;
} PendingResult;

typedef struct {
    uint32_t cycles, latency;
} UnitTiming;

typedef struct {
    uint64_t now; /* when the core is next free */

    /* Results in flight. No register is in two of them, which bounds their number. */
    PendingResult pending[8 * sizeof(RegisterSet)];
    unsigned pending_count;
    unsigned newest; /* those from here on belong to the last instruction */

    UnitTiming units[UNIT_IT + 1];
    uint32_t failed_cycles, branch_penalty;
} Pipeline;

void pipeline_init(Pipeline *pipeline, const Platform *platform);
void pipeline_issue(Pipeline *pipeline, const Demand *demand);

/* An instruction whose condition fails waits only for what the condition tests. */
void pipeline_skip(Pipeline *pipeline, const Demand *demand);

/* Holds up the last instruction and its results. Older results still arrive on time. */
void pipeline_stall(Pipeline *pipeline, uint64_t cycles);
