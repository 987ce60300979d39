/* A matrix times a vector. */
#include "kernel.h"

enum { N = 30 };

KERNEL void matvec(const uint32_t *matrix, const uint32_t *vector, uint32_t *product)
{
    for (int i = 0; i < N; i++) {
        uint32_t sum = 0;
        for (int j = 0; j < N; j++)
            sum += matrix[i * N + j] * vector[j];
        product[i] = sum;
    }
}

uint32_t run_matvec(void)
{
    static uint32_t matrix[N * N], vector[N], product[N];
    uint32_t state = 22, sum = 0;
    FILL(matrix, 12, state);
    FILL(vector, 12, state);
    FILL(product, 12, state);
    for (int call = 0; call < CALLS(100); call++)
        matvec(matrix, vector, product);
    MIX_ALL(sum, product);
    return sum;
}
