/* Weighted vector sum, with a Q15 weight. */
#include "kernel.h"

enum { COUNT = DATA_BYTES / (3 * sizeof(int16_t)) };

KERNEL void wvec(const int16_t *a, const int16_t *b, int16_t weight, int16_t *result, int count)
{
    for (int i = 0; i < count; i++)
        result[i] = ((weight * a[i]) >> 15) + b[i];
}

uint32_t run_wvec(void)
{
    static int16_t a[COUNT], b[COUNT], result[COUNT];
    uint32_t state = 1, sum = 0;
    FILL(a, 16, state);
    FILL(b, 16, state);
    for (int call = 0; call < CALLS(200); call++) {
        wvec(a, b, 12000 + 50 * call, result, COUNT);
        MIX(sum, result[call]);
    }
    MIX_ALL(sum, result);
    return sum;
}
