/* D = beta D + alpha A B C, which is PolyBench's 2mm. */
#include "kernel.h"

enum { N = 10 };

KERNEL void two_products(uint32_t alpha, uint32_t beta, const uint32_t *a, const uint32_t *b,
                         const uint32_t *c, uint32_t *partial, uint32_t *d)
{
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            uint32_t sum = 0;
            for (int k = 0; k < N; k++)
                sum += alpha * a[i * N + k] * b[k * N + j];
            partial[i * N + j] = sum;
        }
    }
    for (int i = 0; i < N; i++) {
        for (int j = 0; j < N; j++) {
            uint32_t sum = beta * d[i * N + j];
            for (int k = 0; k < N; k++)
                sum += partial[i * N + k] * c[k * N + j];
            d[i * N + j] = sum;
        }
    }
}

uint32_t run_two_products(void)
{
    static uint32_t a[N * N], b[N * N], c[N * N], partial[N * N], d[N * N];
    uint32_t state = 28, sum = 0;
    FILL(a, 12, state);
    FILL(b, 12, state);
    FILL(c, 12, state);
    FILL(partial, 12, state);
    FILL(d, 12, state);
    for (int call = 0; call < CALLS(100); call++)
        two_products(call, 3, a, b, c, partial, d);
    MIX_ALL(sum, d);
    return sum;
}
