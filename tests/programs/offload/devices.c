/* Cortex-M firmware that gives its loops both memory and devices, and interrupts them. It exits
 * with the number of the first check that fails. Link it with ../sim/firmware.ld. */
#include "cases.h"

#define SYST_CSR ((volatile uint32_t *)0xe000e010)
#define SYST_RVR ((volatile uint32_t *)0xe000e014)
#define SYST_CVR ((volatile uint32_t *)0xe000e018)
#define ICSR ((volatile uint32_t *)0xe000ed04)

enum { COUNT = 32, PEND_SV = 1 << 28, COUNTING = 5, INTERRUPTING = 7 };

extern uint32_t stack_top[];
static volatile uint32_t services, ticks, mistakes, plain;
static uint32_t words[COUNT], short_hash;

static void finish(uint32_t status)
{
    uint32_t block[] = {0x20026, status};
    register uint32_t r0 __asm__("r0") = 0x20;
    register const void *r1 __asm__("r1") = block;
    __asm__ volatile("bkpt 0xab" : "+r"(r0) : "r"(r1) : "memory");
}

static void check(uint32_t number, int holds)
{
    if (!holds)
        finish(number);
}

APART void loop_receive(uint32_t *to, const volatile uint32_t *port, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = *port;
}

APART void loop_send(volatile uint32_t *port, uint32_t value, int count)
{
    for (int i = 0; i < count; i++)
        *port = value;
}

/* Only the data says which accesses go to a device. */
APART void loop_gather(uint32_t *to, volatile uint32_t *const *ports, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = *ports[i];
}

APART static uint32_t with_frame(uint32_t x)
{
    volatile uint32_t local[4];
    local[0] = x;
    local[1] = x + 1;
    local[2] = x * x;
    local[3] = ~x;
    return local[x % 4] + local[x / 4 % 4];
}

APART uint32_t loop_hash(uint32_t hash, int count)
{
    for (int i = 0; i < count; i++)
        hash = with_frame(hash + i) ^ hash >> 3;
    return hash;
}

static void on_service(void)
{
    services++;
}

static void on_tick(void)
{
    ticks++;
    mistakes += loop_hash(2, 5) != short_hash;
}

/* The timer counts down, so each reading of its own is below the one before. */
static int falls(int step)
{
    for (int i = step; i < COUNT; i += step)
        if (words[i] >= words[i - step])
            return 0;
    return 1;
}

static void use_devices(void)
{
    static volatile uint32_t *ports[COUNT];
    loop_send(&plain, 7, COUNT);
    loop_receive(words, &plain, COUNT);
    check(1, words[COUNT - 1] == 7);

    loop_send(ICSR, PEND_SV, COUNT);
    check(2, services == COUNT);

    *SYST_RVR = 0xffffff;
    *SYST_CSR = COUNTING;
    loop_receive(words, SYST_CVR, COUNT);
    check(3, falls(1));

    for (int i = 0; i < COUNT; i++)
        ports[i] = i % 4 ? &plain : SYST_CVR;
    loop_gather(words, ports, COUNT);
    check(4, falls(4) && words[COUNT - 1] == 7);
}

static void take_interrupts(void)
{
    uint32_t long_hash = loop_hash(1, 300);
    short_hash = loop_hash(2, 5);
    *SYST_RVR = 1008;
    *SYST_CVR = 0;
    *SYST_CSR = INTERRUPTING;
    while (ticks < 100)
        check(5, loop_hash(1, 300) == long_hash);
    check(6, mistakes == 0);
}

void reset(void)
{
    services = ticks = mistakes = 0;
    use_devices();
    take_interrupts();
    finish(0);
}

__attribute__((section(".vectors"), used)) static const void *const vectors[16] = {
    stack_top, reset, [14] = on_service, [15] = on_tick};
