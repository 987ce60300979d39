/* The upper half of 32 x 32-bit products, from three 16-bit multiplications as a DSP makes them. */
#include "kernel.h"

enum { COUNT = DATA_BYTES / (3 * sizeof(int32_t)) };

KERNEL void mult32(const int32_t *a, const int32_t *b, int32_t *result, int count)
{
    for (int i = 0; i < count; i++) {
        int16_t a_high = a[i] >> 16, b_high = b[i] >> 16;
        uint16_t a_low = a[i], b_low = b[i];
        result[i] = a_high * b_high + ((a_high * b_low) >> 16) + ((a_low * b_high) >> 16);
    }
}

uint32_t run_mult32(void)
{
    static int32_t a[COUNT], b[COUNT], result[COUNT];
    uint32_t state = 5, sum = 0;
    FILL(a, 32, state);
    FILL(b, 32, state);
    for (int call = 0; call < CALLS(200); call++) {
        mult32(a, b, result, COUNT);
        MIX(sum, result[call]);
    }
    MIX_ALL(sum, result);
    return sum;
}
