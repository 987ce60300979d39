/* Cortex-M firmware with little free RAM, whose interrupt handler relies on r9. It exits with 1 if
 * its array has changed, and with 2 if r9 has. Link it with ../sim/firmware.ld. */
#include "cases.h"

#define SYST_CSR ((volatile uint32_t *)0xe000e010)
#define SYST_RVR ((volatile uint32_t *)0xe000e014)

enum { COUNT = 1536, RESERVED = 0x12345678, INTERRUPTING = 7, PERIOD = 300 };

register uint32_t reserved __asm__("r9");
extern uint32_t stack_top[];
static uint32_t words[COUNT];
static volatile uint32_t status;

APART uint32_t loop_sum(const uint32_t *from, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++)
        sum += (from[i] * from[i] + 1) / 2 ^ from[i] >> 3;
    return sum;
}

static void on_tick(void)
{
    if (reserved != RESERVED)
        status = 2;
}

void reset(void)
{
    status = 0;
    reserved = RESERVED;
    for (int i = 0; i < COUNT; i++)
        ((volatile uint32_t *)words)[i] = 1;
    *SYST_RVR = PERIOD;
    *SYST_CSR = INTERRUPTING;
    uint32_t sum = loop_sum(words, COUNT);
    uint32_t block[] = {0x20026, sum != COUNT ? 1 : status};
    register uint32_t r0 __asm__("r0") = 0x20;
    register const void *r1 __asm__("r1") = block;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {
    stack_top, reset, [15] = on_tick};
