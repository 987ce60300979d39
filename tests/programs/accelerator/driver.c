/* Drives the regions of tests/regions/ by hand, on bare metal. The exit status is what it found. */
#include "runtime/accelerator.h"

#include <stdint.h>

enum { VECTOR, DIVIDE, COUNT = 1000 };

#define REGISTER(offset) (*(volatile uint32_t *)(0xb0000000 + (offset)))

static uint32_t a[COUNT], out[2 * COUNT];

static uint32_t offload(unsigned region, volatile uint32_t *sp)
{
    REGISTER(ACCELERATOR_START + 4 * region) = (uint32_t)sp;
    uint32_t status = 0;
    while (status == 0)
        status = REGISTER(ACCELERATOR_STATUS);
    __asm__ volatile("" ::: "memory");
    return status;
}

int main(void)
{
    for (unsigned i = 0; i < COUNT; i++) {
        a[i] = i + 1;
        out[2 * i] = 0;
    }
    volatile uint32_t block[] = {0, (uint32_t)a, (uint32_t)a, (uint32_t)out, COUNT, 4, 2, COUNT};
    __asm__ volatile("" ::: "memory");
    for (unsigned run = 0; run < 3; run++) {
        if (!REGISTER(ACCELERATOR_CLAIM))
            return 1;
        if (run == 1)
            REGISTER(ACCELERATOR_EDGES + 4 * VECTOR) = 0;
        offload(VECTOR, &block[1]);
    }
    for (unsigned i = 0; i < COUNT; i++)
        if (out[2 * i] != 2 * (i + 1))
            return 2;

    /* A circuit cannot reach a device. */
    REGISTER(ACCELERATOR_CLAIM);
    if (!(offload(DIVIDE, &REGISTER(0)) & ACCELERATOR_STATUS_FAULT))
        return 3;

    block[1] = DIVISOR;
    REGISTER(ACCELERATOR_CLAIM);
    return offload(DIVIDE, block) & ACCELERATOR_STATUS_EXIT_MASK;
}
