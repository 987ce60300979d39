/* Cortex-M firmware that waits for a clock, then checks its data and its exceptions. It exits with
 * the number of the first check that fails. */
#include <stdint.h>

#define REGISTER(address) (*(volatile uint32_t *)(address))
#define CLOCK_READY REGISTER(0x40021000)
#define SYST_CSR REGISTER(0xe000e010)
#define SYST_RVR REGISTER(0xe000e014)
#define ICSR REGISTER(0xe000ed04)

extern uint32_t data_start[], data_end[], data_source[], stack_top[];

volatile uint32_t factor = 3;
static volatile uint32_t ticks, calls, handler_sp;
static volatile float drift = 1;
static uint64_t thread_stack[64];

static void semihost(uint32_t operation, const void *parameter)
{
    register uint32_t r0 __asm__("r0") = operation;
    register const void *r1 __asm__("r1") = parameter;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void check(uint32_t number, int holds)
{
    if (!holds)
        semihost(0x20, (uint32_t[]){0x20026, number});
}

__attribute__((noipa)) uint32_t work(uint32_t count)
{
    uint32_t hash = 0;
    float sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        hash = hash & 4 ? hash * factor + i : hash + 5;
        sum += 2;
    }
    return hash + (uint32_t)sum;
}

void on_tick(void)
{
    ticks++;
    drift = drift * 0.5F + 1;
    handler_sp = (uint32_t)__builtin_frame_address(0);
}

static void on_call(void)
{
    calls++;
}

__attribute__((noipa)) static void thread(uint32_t expected)
{
    ticks = 0;
    check(5, work(5000) == expected && ticks > 10);
    check(6, handler_sp > (uint32_t)stack_top - 256);
    semihost(0x04, "booted");
    check(0, 0);
}

void reset(void)
{
    check(1, factor == 0);
    for (uint32_t *to = data_start, *from = data_source; to < data_end;)
        *(volatile uint32_t *)to++ = *from++;
    while (!(CLOCK_READY & 2)) {
    }

    uint32_t expected = work(5000);
    SYST_RVR = 996;
    SYST_CSR = 7;
    check(2, factor == 3 && work(5000) == expected && ticks > 10);

    __asm__ volatile("cpsid i" ::: "memory");
    uint32_t before = ticks;
    work(1000);
    int masked = ticks == before;
    __asm__ volatile("cpsie i; isb" ::: "memory");
    check(3, masked && ticks > before);

    before = ticks;
    ICSR = 1 << 28;
    __asm__ volatile("svc 0; wfi" ::: "memory");
    check(4, calls == 2 && ticks > before);

    __asm__ volatile("msr psp, %0; msr control, %1; isb"
                     :
                     : "r"(thread_stack + 64), "r"(2)
                     : "memory");
    thread(expected);
}

__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {
    stack_top, reset, [11] = on_call, [14] = on_call, [15] = on_tick};
