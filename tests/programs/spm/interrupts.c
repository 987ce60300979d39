/* Cortex-M firmware whose SysTick handler runs the code that it interrupts. Exits with 0 if every
 * result was right. With -DTHREADS it sets the process stack, as a kernel would. */
#include "shared.h"

#define SYSTICK ((volatile uint32_t *)0xe000e010)

enum { SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026, TICK_CYCLES = 60013 };

extern uint32_t stack_top[];

static volatile uint32_t expected, ticks, wrong;

static void tick(void)
{
    wrong += work(7, 1) != expected;
    ticks++;
}

void reset(void)
{
#ifdef THREADS
    __asm__ volatile("msr psp, %0" : : "r"((uint32_t)stack_top - 1024));
#endif
    ticks = wrong = 0;
    expected = work(7, 1);
    uint32_t calm = work(1, 100);
    SYSTICK[1] = TICK_CYCLES;
    SYSTICK[0] = 7;
    while (ticks < 8)
        wrong += work(1, 100) != calm;

    register uint32_t r0 __asm__("r0") = SYS_EXIT_EXTENDED;
    register const void *r1 __asm__("r1") = (uint32_t[]){APPLICATION_EXIT, wrong};
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

/* Some chips have data in a reserved vector. */
__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {
    stack_top, reset, [13] = "properties", [15] = tick};
