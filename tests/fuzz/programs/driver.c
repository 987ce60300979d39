/* Runs each program of a batch, and prints its seed and a checksum of all that it wrote.
 * With an argument, it makes only the first calls, on other data: that run is for profiling.
 * With two, it repeats each of those calls, so that --auto finds the kernels hot. */
#include "driver.h"

#include <stdbool.h>
#include <stdio.h>

#ifdef __linux__
#include <sys/mman.h>

/* One page between two holes, so that an access past either end faults. */
static u32 *new_arena(void)
{
    u8 *pages =
        mmap(NULL, 3 * ARENA_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    munmap(pages, ARENA_BYTES);
    munmap(pages + 2 * ARENA_BYTES, ARENA_BYTES);
    return (u32 *)(pages + ARENA_BYTES);
}

static u32 *unprotected(const u32 *page)
{
    mprotect((void *)page, PAGE_BYTES, PROT_READ | PROT_WRITE);
    return (u32 *)page;
}
#else
static u32 *new_arena(void)
{
    static _Alignas(8) u32 arena[ARENA_BYTES / 4];
    return arena;
}

static u32 *unprotected(const u32 *page)
{
    return (u32 *)page;
}
#endif

/* Returns the exceptions so far, and starts afresh with these mode bits. */
static u32 reset_floating_point(u32 mode)
{
    u32 exceptions = 0;
#ifdef __ARM_FP
    __asm__ volatile("vmrs %0, fpscr\n vmsr fpscr, %1" : "=&r"(exceptions) : "r"(mode) : "memory");
#endif
    (void)mode;
    return exceptions & 0x9f;
}

static u32 scramble(u32 x)
{
    x ^= x << 13;
    x ^= x >> 17;
    return x ^ x << 5;
}

static void fill(u32 *words, u32 bytes, u32 noise, u32 mask)
{
    for (u32 i = 0; i < bytes / 4; i++) {
        noise = scramble(noise);
        words[i] = noise & mask;
    }
}

static u32 digest(const u32 *words, u32 bytes, u32 sum)
{
    for (u32 i = 0; i < bytes / 4; i++)
        sum = scramble(sum + words[i]);
    return sum;
}

/* Has a name of its own, for --exclude. */
__attribute__((noinline, flatten)) u32 run_program(const Program *program, u32 *arena, int argc)
{
    bool is_training = argc > 1;
    u32 *globals = (u32 *)program->globals;
    u32 sum = is_training;
    u32 count = is_training ? 1 + program->call_count / 6 : program->call_count;
    for (const Call *call = program->calls; call < program->calls + count; call++) {
        u8 *pointers[3];
        for (int i = 0; i < 3; i++)
            pointers[i] = call->places[i] < ARENA_BYTES
                              ? (u8 *)arena + call->places[i]
                              : (u8 *)globals + (call->places[i] - ARENA_BYTES);
        fill(arena, ARENA_BYTES, sum + 2 * program->seed + 1, call->data_mask);
        fill(globals, sizeof(Globals), ~sum, call->data_mask);
        if (program->tuning)
            fill(unprotected(program->tuning), TUNING_BYTES, 2 * sum + 1, call->data_mask);
        /* Now and then another rounding mode, flushing to zero or default NaNs. */
        reset_floating_point(sum % 8 == 5 ? 0x400000 << (sum >> 3) % 4 : 0);
        for (int repeats = argc > 2 ? 16 : 1; repeats > 0; repeats--)
            sum += program->kernel(pointers[0], pointers[1], pointers[2], call->n, call->k);
        sum += reset_floating_point(0);
        sum = digest(arena, ARENA_BYTES, digest(globals, sizeof(Globals), sum));
    }
    return sum;
}

int main(int argc, char **argv)
{
    (void)argv;
    u32 *arena = new_arena();
    _Alignas(8) u32 stack_arena[ARENA_BYTES / 4];
    for (const Program *program = PROGRAMS; program->kernel; program++)
        printf("%u %08x\n", program->seed,
               run_program(program, program->arena_on_stack ? stack_arena : arena, argc));
    return 0;
}
