/* The steps of an offload, from which each region's stub is generated. Everything here is inlined
 * and, a region's description being constant, folds to what that region needs.
 *
 * The generated file defines IDENTITY, STATE_ADDRESS, on bare metal WINDOW_ADDRESS, and for each
 * region LEAVE_PADDING. The runtime may be entered again at any moment by an interrupt or a thread.
 * The netlist cache and the tests' memories are only touched under the claim, and a race on the
 * rest costs time at worst. */
#pragma once

#include "runtime/accelerator.h"
#include "runtime/state.h"

#include <stdbool.h>

#define INLINE static inline __attribute__((always_inline))
#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)

/* The middle of a stub. The rewriter puts the code that saves registers in front of it, so that
 * control falls in, and saves exactly those that the compiler turns out to use. */
#define STUB __attribute__((noreturn, flatten)) void

/* Expands an assembler macro that restores the program's state and jumps away. The compiler sizes
 * it by counting lines, which LEAVE_PADDING adds. */
#define LEAVE(macro)                                                                               \
    do {                                                                                           \
        __asm__ volatile(#macro LEAVE_PADDING ::: "memory");                                       \
        __builtin_unreachable();                                                                   \
    } while (0)

#define EXIT(number) (ACCELERATOR_STATUS_DONE | (number))

typedef struct {
    unsigned number, edge_count, paying_cycles, patience;
} Region;

typedef volatile uint32_t *Window;

extern __attribute__((visibility("hidden"))) volatile RuntimeState runtime_state;

INLINE void context_put(uint32_t sp, int32_t offset, uint32_t value)
{
    *(uint32_t *)(sp + offset) = value;
}

INLINE uint32_t context_get(uint32_t sp, int32_t offset)
{
    return *(const uint32_t *)(sp + offset);
}

INLINE uint32_t load_bias(void)
{
    return (uint32_t)&runtime_state - STATE_ADDRESS;
}

INLINE uint32_t thread_pointer(void)
{
    uint32_t pointer;
    __asm__("mrc p15, 0, %0, c13, c0, 3" : "=r"(pointer));
    return pointer;
}

/* Keeps the compiler from holding values in registers, or from preparing for a rare path. */
INLINE void compiler_barrier(void)
{
    __asm__ volatile("" ::: "memory");
}

/* From ARMv7-A on, accesses to memory and to a device are not ordered with each other. */
INLINE void barrier(void)
{
#if __ARM_ARCH >= 7 && __ARM_ARCH_PROFILE != 'M'
    __asm__ volatile("dmb" ::: "memory");
#else
    compiler_barrier();
#endif
}

INLINE Window window_found(void)
{
#ifdef WINDOW_ADDRESS
    return (Window)WINDOW_ADDRESS;
#else
    return (Window)runtime_state.window;
#endif
}

INLINE bool window_find(Window *window)
{
    *window = window_found();
#ifndef WINDOW_ADDRESS
    while (UNLIKELY((uint32_t)*window <= WINDOW_ABSENT)) {
        if ((uint32_t)*window == WINDOW_ABSENT)
            return false;
        __asm__ volatile("call_map_window\n\n" ::: "cc", "memory");
        *window = window_found();
    }
#endif
    return true;
}

INLINE void release(Window window)
{
    window[ACCELERATOR_RELEASE / 4] = 0;
}

INLINE bool claim(Window window)
{
    uint32_t identity = window[ACCELERATOR_CLAIM / 4];
    if (LIKELY(identity == IDENTITY))
        return true;
    if (identity != 0)
        release(window);
    return false;
}

/* What a region's dependence test last passed with. */
INLINE uint32_t *test_memory(uint32_t offset)
{
    return (uint32_t *)((uintptr_t)&runtime_state + offset);
}

/* The cache's initial 0 has to mean something safe. Opening the Linux device resets the
 * accelerator, so there it stands for all edges on. A bare core may restart while the fabric keeps
 * its cells, so there it stands for no mask at all, and the first offload always writes one. */
INLINE void configure(Window window, Region region, uint32_t edges)
{
    if (region.edge_count == 0)
        return;
    volatile uint32_t *cached = &runtime_state.regions[region.number].edges;
#ifdef WINDOW_ADDRESS
    uint32_t key = edges + 1;
    bool changed = key != *cached || (region.edge_count == 32 && key == 0);
#else
    uint32_t key = edges ^ (UINT32_MAX >> (32 - region.edge_count));
    bool changed = key != *cached;
#endif
    if (UNLIKELY(changed)) {
        window[ACCELERATOR_EDGES / 4 + region.number] = edges;
        *cached = key;
    }
}

/* Short offloads use up what the last long one gained, and then the region's patience. After that
 * each of them doubles the number of entries to skip. The longest period is prime, so that it
 * cannot lock onto a pattern. */
INLINE void account(Region region, int32_t cycles)
{
    enum { MAX_SKIPS = 508, USED_UP = -1 };
    volatile RegionState *state = &runtime_state.regions[region.number];
    int32_t patience = (int32_t)region.patience;
    int32_t gain = cycles - (int32_t)region.paying_cycles;
    if (LIKELY(gain >= 0)) {
        state->credit = gain;
        return;
    }
    int32_t left = state->credit + patience;
    if (left > 0) {
        state->credit = (left + gain > 0 ? left + gain : USED_UP) - patience;
        return;
    }
    if (left == USED_UP)
        left = 0;
    int32_t skips = left > -MAX_SKIPS / 2 ? 2 - 2 * left : MAX_SKIPS;
    state->credit = -skips - patience;
    state->skips = skips;
}

/* Starts a region on the claimed accelerator, and returns the first status. */
INLINE uint32_t ring(Window window, Region region, uint32_t sp)
{
    barrier();
    window[ACCELERATOR_START / 4 + region.number] = sp;
    return window[ACCELERATOR_STATUS / 4];
}

/* Waits for the final status. Returns EXIT(n), or something else after a fault. */
INLINE uint16_t finish(Window window, Region region, uint32_t status)
{
    while (status == 0)
        status = window[ACCELERATOR_STATUS / 4];
    barrier();
    if (region.paying_cycles)
        account(region, (int32_t)(status >> ACCELERATOR_STATUS_CYCLES_SHIFT));
    return (uint16_t)status;
}

/* A short run that leaves by the first exit is where the cost of an entry counts, so that case is
 * tested first and gets a straight path of its own. */
INLINE uint16_t conclude(Window window, Region region, uint32_t status)
{
    if (UNLIKELY((uint16_t)status != EXIT(0)))
        return finish(window, region, status);
    finish(window, region, status | EXIT(0));
    return EXIT(0);
}

/* Nothing is ever mapped at the last word of memory. */
INLINE __attribute__((noreturn)) void raise_fault(void)
{
    compiler_barrier();
    for (;;)
        (void)*(volatile uint32_t *)0xfffffffc;
}
