#include "sim/timing/pipeline.h"

void pipeline_init(Pipeline *pipeline, const Platform *platform)
{
    const __typeof__(platform->core) *core = &platform->core;
    *pipeline = (Pipeline){
        .units[UNIT_ALU] = {core->alu_cycles, 0},
        .units[UNIT_REGISTER_SHIFT] = {core->register_shift_cycles, 0},
        .units[UNIT_LOAD] = {core->word_cycles, core->load_latency},
        .units[UNIT_STORE] = {core->word_cycles, 0},
        .units[UNIT_MULTIPLY] = {core->multiply_cycles, core->multiply_latency},
        .units[UNIT_LONG_MULTIPLY] = {core->long_multiply_cycles, core->long_multiply_latency},
        .units[UNIT_DIVIDE] = {core->divide_cycles, 0},
        .units[UNIT_FLOAT] = {core->float_cycles, core->float_latency},
        .units[UNIT_SINGLE_DIVIDE] = {core->single_divide_cycles, 0},
        .units[UNIT_DOUBLE_DIVIDE] = {core->double_divide_cycles, 0},
        .units[UNIT_SYSTEM_CALL] = {core->system_call_cycles, 0},
        .failed_cycles = core->failed_cycles,
        .branch_penalty = core->branch_penalty,
    };
}

/* Waits for `reads`, then forgets the results that have arrived or are about to be overwritten. */
static inline void wait_for(Pipeline *pipeline, RegisterSet reads, RegisterSet writes)
{
    unsigned kept = 0;
    for (unsigned i = 0; i < pipeline->pending_count; i++) {
        PendingResult result = pipeline->pending[i];
        if (result.registers & reads)
            pipeline->now = MAX(pipeline->now, result.ready);
        result.registers &= ~writes;
        if (result.registers && result.ready > pipeline->now)
            pipeline->pending[kept++] = result;
    }
    pipeline->pending_count = pipeline->newest = kept;
}

static inline void expect(Pipeline *pipeline, RegisterSet registers, uint64_t ready)
{
    if (registers && ready > pipeline->now)
        pipeline->pending[pipeline->pending_count++] = (PendingResult){registers, ready};
}

static RegisterSet highest_register(RegisterSet set)
{
    while (set & (set - 1))
        set &= set - 1;
    return set;
}

/* Each word of a load is ready one word's time before the next. */
static void expect_words(Pipeline *pipeline, const Demand *demand, uint64_t last_ready)
{
    RegisterSet word = demand->results & (RegisterSet)1 << demand->last_word;
    RegisterSet earlier = demand->results & ~word;
    uint32_t step = pipeline->units[UNIT_LOAD].cycles;
    expect(pipeline, word, last_ready);
    for (uint64_t ready = last_ready - step; earlier && ready > pipeline->now; ready -= step) {
        word = highest_register(earlier);
        earlier &= ~word;
        expect(pipeline, word, ready);
    }
}

void pipeline_issue(Pipeline *pipeline, const Demand *demand)
{
    wait_for(pipeline, demand->reads, demand->writes);
    UnitTiming timing = pipeline->units[demand->unit];
    if (demand->words > 1)
        pipeline->now += (uint64_t)(demand->words - 1) * timing.cycles;
    uint64_t ready = pipeline->now + timing.latency;
    pipeline->now += timing.cycles + (demand->flow >= FLOW_BRANCH ? pipeline->branch_penalty : 0);
    if (demand->words > 1)
        expect_words(pipeline, demand, ready);
    else
        expect(pipeline, demand->results, ready);
}

void pipeline_skip(Pipeline *pipeline, const Demand *demand)
{
    wait_for(pipeline, demand->condition >= CONDITION_ZERO ? demand->reads : REGISTER_FLAGS, 0);
    pipeline->now += pipeline->failed_cycles;
}

void pipeline_stall(Pipeline *pipeline, uint64_t cycles)
{
    pipeline->now += cycles;
    for (unsigned i = pipeline->newest; i < pipeline->pending_count; i++)
        pipeline->pending[i].ready += cycles;
}
