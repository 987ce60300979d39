/* A three-point stencil that goes to and fro between two arrays, after PolyBench. */
#include "kernel.h"

enum { POINTS = 100, STEPS = 3 };

KERNEL void jacobi_1d(uint32_t *a, uint32_t *b)
{
    for (int step = 0; step < STEPS; step++) {
        for (int i = 1; i < POINTS - 1; i++)
            b[i] = 3 * (a[i - 1] + a[i] + a[i + 1]);
        for (int i = 1; i < POINTS - 1; i++)
            a[i] = b[i];
    }
}

uint32_t run_jacobi_1d(void)
{
    static uint32_t a[POINTS], b[POINTS];
    uint32_t state = 25, sum = 0;
    FILL(a, 12, state);
    FILL(b, 12, state);
    for (int call = 0; call < CALLS(100); call++)
        jacobi_1d(a, b);
    MIX_ALL(sum, a);
    return sum;
}
