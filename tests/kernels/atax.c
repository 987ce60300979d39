/* y += transpose(A) (A x), after PolyBench, as HLS tools are measured on it. */
#include "kernel.h"

enum { N = 20 };

KERNEL void atax(const uint32_t *a, const uint32_t *x, uint32_t *y, uint32_t *partial)
{
    for (int i = 0; i < N; i++) {
        uint32_t sum = partial[i];
        for (int j = 0; j < N; j++)
            sum += a[i * N + j] * x[j];
        for (int j = 0; j < N; j++)
            y[j] += a[i * N + j] * sum;
        partial[i] = sum;
    }
}

uint32_t run_atax(void)
{
    static uint32_t a[N * N], x[N], y[N], partial[N];
    uint32_t state = 20, sum = 0;
    FILL(a, 12, state);
    FILL(x, 12, state);
    FILL(y, 12, state);
    FILL(partial, 12, state);
    for (int call = 0; call < CALLS(100); call++)
        atax(a, x, y, partial);
    MIX_ALL(sum, y);
    MIX_ALL(sum, partial);
    return sum;
}
