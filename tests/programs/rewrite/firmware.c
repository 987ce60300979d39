/* Cortex-M firmware with initialised data. Its start-up keeps the stack that the vector table
 * gives, or sets sp again: from a literal (RELOAD_SP), or by arithmetic (COMPUTE_SP). */
#include <stdint.h>

extern uint32_t data_start[], data_end[], data_source[], stack_top[];

volatile uint32_t factor = 3;

__attribute__((noipa)) uint32_t work(uint32_t count)
{
    uint32_t hash = 1;
    while (count--)
        hash *= factor;
    return hash;
}

__attribute__((used)) static void boot(void)
{
    for (uint32_t *to = data_start, *from = data_source; to < data_end;)
        *(volatile uint32_t *)to++ = *from++;
    uint32_t sum = 0;
    for (uint32_t i = 1; i <= 5; i++)
        sum += work(i);
    uint32_t status[] = {0x20026, sum != 3 + 9 + 27 + 81 + 243};
    register uint32_t operation __asm__("r0") = 0x20; /* exit */
    register const void *parameter __asm__("r1") = status;
    __asm__ volatile("bkpt 0xab" : : "r"(operation), "r"(parameter) : "memory");
}

__attribute__((naked)) void reset(void)
{
    __asm__(".syntax unified\n"
#if defined RELOAD_SP
            "ldr r0, =stack_top; mov sp, r0\n"
#elif defined COMPUTE_SP
            "ldr r0, =stack_top - 8; adds r0, #8; msr msp, r0\n"
#endif
            "bl boot; b .; .ltorg");
}

__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {stack_top,
                                                                                   reset};
