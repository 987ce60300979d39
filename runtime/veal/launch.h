/* A stub's part of an offload to the loop accelerator, and the code cache.
 *
 * The accelerator runs only whole iterations that go round again. The CPU then takes over at the
 * loop's header and runs the last one, so the loop's exits need no hardware.
 *
 * The generated file defines VEAL_STATE_OFFSET, the sizes VEAL_LOOPS, VEAL_ENTRIES, VEAL_CODE_WORDS
 * and VEAL_SCRATCH_WORDS, and VEAL_ENTRY_STARTS. The cache's entries have the sizes of the largest
 * loops, in ascending order. All of the state but `least_count` is only touched under the claim. */
#pragma once

#include "runtime/offload.h"
#include "runtime/veal/map.h"

typedef struct {
    uint32_t clock;
    struct {
        uint32_t least_count; /* of iterations, for an offload to pay; 0 until it is mapped */
        uint32_t entry;       /* in the code cache, counted from 1; or 0 */
    } loops[VEAL_LOOPS];
    struct {
        uint32_t loop; /* counted from 1; or 0 */
        uint32_t last_used;
    } entries[VEAL_ENTRIES];
    /* What follows need not start as zeros. */
    uint32_t code[VEAL_CODE_WORDS];
    uint32_t scratch[VEAL_SCRATCH_WORDS]; /* the mapper's, or what one phase hands to another */
} VealState;

static const uint32_t veal_entry_starts[VEAL_ENTRIES + 1] = {VEAL_ENTRY_STARTS};

/* What the static half has generated for a loop. Each function takes the entry's sp. */
typedef struct {
    const VealLoop *table;
    int32_t block; /* its offset from sp */
    bool is_split;
    unsigned rolling;
    uint32_t (*count)(uint32_t sp); /* at most so many iterations go round */
    void (*begin)(uint32_t sp);     /* sets the arguments that the accelerator keeps up to date */
    void (*prepare)(uint32_t sp);   /* sets the others, for the iterations that are done */
    void (*conclude)(uint32_t sp);  /* sets the region's outputs */
} Launch;

INLINE VealState *veal_state(void)
{
    return (VealState *)((uintptr_t)&runtime_state + VEAL_STATE_OFFSET);
}

INLINE bool veal_may_pay(unsigned loop, uint32_t count)
{
    return count > 0 && count >= *(volatile uint32_t *)&veal_state()->loops[loop].least_count;
}

/* Maps a loop into the entry that has gone unused for longest, of those that can hold it. */
static __attribute__((noinline, noclone)) uint32_t veal_fill_cache(Window window, unsigned loop,
                                                                   const VealLoop *table)
{
    VealState *state = veal_state();
    unsigned oldest = VEAL_ENTRIES - 1;
    for (unsigned entry = oldest; entry-- > 0;)
        if (veal_entry_starts[entry + 1] - veal_entry_starts[entry] >= table->code_words &&
            state->entries[entry].last_used <= state->entries[oldest].last_used)
            oldest = entry;
    if (state->entries[oldest].loop)
        state->loops[state->entries[oldest].loop - 1].entry = 0;

    VealGeometry geometry;
    for (unsigned word = 0; word < ACCELERATOR_GEOMETRY_WORDS; word++)
        geometry.words[word] = window[ACCELERATOR_GEOMETRY / 4 + word];
    /* The labels let a simulator count what mapping costs. */
    __asm__ volatile("veal_mapping_start:" ::: "memory");
    uint32_t least =
        veal_map_loop(table, &geometry, state->scratch, state->code + veal_entry_starts[oldest]);
    __asm__ volatile("veal_mapping_end:" ::: "memory");
    bool is_kept = least != VEAL_NEVER_PAYS;
    state->loops[loop].least_count = least;
    state->entries[oldest].loop = is_kept ? loop + 1 : 0;
    state->entries[oldest].last_used = 0;
    if (!is_kept)
        runtime_state.regions[loop].skips = INT32_MAX;
    return state->loops[loop].entry = is_kept ? oldest + 1 : 0;
}

/* Needs the claim, and gives it up. Returns the iterations that were done. */
INLINE uint32_t veal_run(Window window, Region region, uint32_t sp, Launch launch, uint32_t count)
{
    VealState *state = veal_state();
    uint32_t *block = (uint32_t *)(sp + launch.block);
    barrier();
    uint32_t entry = state->loops[region.number].entry;
    if (UNLIKELY(!entry) && !(entry = veal_fill_cache(window, region.number, launch.table))) {
        release(window);
        return 0;
    }
    state->entries[entry - 1].last_used = ++state->clock;
    block[VEAL_BLOCK_CODE] = (uint32_t)(state->code + veal_entry_starts[entry - 1]);
    block[VEAL_BLOCK_COUNT] = count * launch.rolling;
    launch.prepare(sp);
    barrier();
    window[ACCELERATOR_START / 4] = (uint32_t)block;
    if (UNLIKELY(finish(window, region, window[ACCELERATOR_STATUS / 4]) != EXIT(0)))
        raise_fault();
    return launch.rolling > 1 ? count : block[VEAL_BLOCK_COUNT];
}

/* Needs the claim. Returns false if nothing was done. */
INLINE bool veal_launch(Window window, Region region, uint32_t sp, Launch launch)
{
    uint32_t *block = (uint32_t *)(sp + launch.block);
    uint32_t count = launch.count(sp);
    uint32_t done = 0;
    uint32_t more = 0;
    launch.begin(sp);
    do {
        if (launch.is_split)
            block[VEAL_BLOCK_DONE] = done;
        uint32_t left = count - done;
        more = veal_run(window, region, sp, launch,
                        launch.is_split && left > VEAL_STRIP ? VEAL_STRIP : left);
        done += more;
    } while (launch.is_split && more == VEAL_STRIP && veal_may_pay(region.number, count - done) &&
             claim(window));
    block[VEAL_BLOCK_DONE] = done;
    if (done)
        launch.conclude(sp);
    return done;
}
