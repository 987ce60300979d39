/* The vector table, the start-up code and the console of a Cortex-M0, M3 or M4. */
#include "board.h"

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CLOCK_STATUS REGISTER(0x40021000)
#define SYSTICK_CONTROL REGISTER(0xe000e010)
#define SYSTICK_RELOAD REGISTER(0xe000e014)
#define COPROCESSOR_ACCESS REGISTER(0xe000ed88)

enum { CLOCK_READY = 2, TICK_CYCLES = 10000 };
enum { SYS_WRITE0 = 0x04, SYS_EXIT_EXTENDED = 0x20, APPLICATION_EXIT = 0x20026 };

extern uint32_t data_start[], data_end[], data_source[], bss_start[], bss_end[], stack_top[];

volatile uint32_t ticks;

static void semihost(uint32_t operation, const void *parameter)
{
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = parameter;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

void report(uint32_t value)
{
    char line[] = "00000000\n";
    for (int i = 7; i >= 0; i--, value >>= 4)
        line[i] = "0123456789abcdef"[value & 15];
    semihost(SYS_WRITE0, line);
}

void reset(void)
{
    for (uint32_t *to = data_start, *from = data_source; to < data_end;)
        *to++ = *from++;
    for (uint32_t *to = bss_start; to < bss_end;)
        *to++ = 0;
#ifdef __ARM_FP
    COPROCESSOR_ACCESS |= 15 << 20;
#endif
    while (!(CLOCK_STATUS & CLOCK_READY)) {
    }
    SYSTICK_RELOAD = TICK_CYCLES - 1;
    SYSTICK_CONTROL = 7; /* count core cycles, and interrupt */
    semihost(SYS_EXIT_EXTENDED, (uint32_t[]){APPLICATION_EXIT, main()});
}

static void tick(void)
{
    ticks++;
}

__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {
    stack_top, reset, [15] = tick};
