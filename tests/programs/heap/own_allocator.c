/* A Linux program without a C library, whose allocator never reuses a block. The compiler sees
 * which registers free() leaves alone, and keeps values in them. */
#include <stddef.h>

enum { EXIT = 1, BRK = 45, BLOCKS = 500 };

static volatile int freed;

static long system_call(long number, long argument)
{
    register long r0 __asm__("r0") = argument, r7 __asm__("r7") = number;
    __asm__ volatile("svc 0" : "+r"(r0) : "r"(r7) : "memory");
    return r0;
}

__attribute__((noipa)) void *sbrk(ptrdiff_t bytes)
{
    long old = system_call(BRK, 0);
    return (void *)(system_call(BRK, old + bytes) == old + bytes ? old : -1);
}

__attribute__((noipa)) void *malloc(size_t size)
{
    return sbrk((size + 7) & -8);
}

__attribute__((noinline, noclone)) void free(void *block)
{
    freed += block != NULL;
}

__attribute__((noipa)) static int free_and_add(void *block, int number)
{
    free(block);
    return number + 1;
}

void _start(void)
{
    int sum = 0;
    for (int i = 0; i < BLOCKS; i++) {
        volatile int *block = malloc(sizeof *block + i);
        *block = i;
        sum += free_and_add((void *)block, *block);
    }
    system_call(EXIT, sum != BLOCKS * (BLOCKS + 1) / 2);
}
