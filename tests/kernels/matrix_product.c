/* The product of two square matrices: a nest of three loops. */
#include "kernel.h"

enum { SIZE = 30 };

KERNEL void matrix_product(const int32_t *a, const int32_t *b, int32_t *product, int size)
{
    for (int row = 0; row < size; row++) {
        for (int column = 0; column < size; column++) {
            int32_t sum = 0;
            for (int k = 0; k < size; k++)
                sum += a[row * size + k] * b[k * size + column];
            product[row * size + column] = sum;
        }
    }
}

uint32_t run_matrix_product(void)
{
    static int32_t a[SIZE * SIZE], b[SIZE * SIZE], product[SIZE * SIZE];
    uint32_t state = 9, sum = 0;
    FILL(a, 13, state);
    FILL(b, 13, state);
    for (int call = 0; call < CALLS(40); call++) {
        matrix_product(a, b, product, SIZE);
        MIX(sum, product[call]);
    }
    MIX_ALL(sum, product);
    return sum;
}
