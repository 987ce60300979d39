/* The product of two square matrices in single precision. */
#include "kernel.h"

enum { SIZE = 30 };

KERNEL void float_matrix_product(const float *a, const float *b, float *product, int size)
{
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            float sum = 0;
            for (int k = 0; k < size; k++)
                sum += a[row * size + k] * b[k * size + column];
            product[row * size + column] = sum;
        }
    }
}

uint32_t run_float_matrix_product(void)
{
    static float a[SIZE * SIZE], b[SIZE * SIZE], product[SIZE * SIZE];
    uint32_t state = 14, sum = 0;
    FILL_FLOATS(a, state);
    FILL_FLOATS(b, state);
    for (int call = 0; call < CALLS(10); call++) {
        float_matrix_product(a, b, product, SIZE);
        MIX(sum, bits_of(product[call]));
    }
    MIX_FLOATS(sum, product);
    return sum;
}
