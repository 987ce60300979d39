/* y = a x + y, in single precision. */
#include "kernel.h"

enum { COUNT = DATA_BYTES / (2 * sizeof(float)) };

KERNEL void saxpy(float a, const float *x, float *y, int count)
{
    for (int i = 0; i < count; i++)
        y[i] += a * x[i];
}

uint32_t run_saxpy(void)
{
    static float x[COUNT], y[COUNT];
    uint32_t state = 12, sum = 0;
    FILL_FLOATS(x, state);
    FILL_FLOATS(y, state);
    for (int call = 0; call < CALLS(200); call++) {
        saxpy(0.37F, x, y, COUNT);
        MIX(sum, bits_of(y[call]));
    }
    MIX_FLOATS(sum, y);
    return sum;
}
