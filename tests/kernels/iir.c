/* A first-order IIR filter, whose recurrence has a product in it. */
#include "kernel.h"

enum { COUNT = 1000 };

KERNEL void iir(const uint32_t *x, uint32_t *y, uint32_t a, uint32_t b)
{
    uint32_t last = y[0];
    for (int i = 1; i < COUNT; i++)
        y[i] = last = a * last + b * x[i];
}

uint32_t run_iir(void)
{
    static uint32_t x[COUNT], y[COUNT];
    uint32_t state = 19, sum = 0;
    FILL(x, 12, state);
    FILL(y, 12, state);
    for (int call = 0; call < CALLS(100); call++)
        iir(x, y, call, 5);
    MIX_ALL(sum, y);
    return sum;
}
