/* A recurrence through memory, at a distance that is known only at run time. */
#include "kernel.h"

enum { DISTANCE = 16, COUNT = DATA_BYTES / (2 * sizeof(uint32_t)) };

KERNEL void distance(uint32_t *a, const uint32_t *b, int d, int count)
{
    for (int i = d; i < count; i++)
        a[i] = a[i - d] + b[i];
}

uint32_t run_distance(void)
{
    static uint32_t a[COUNT], b[COUNT];
    uint32_t state = 11, sum = 0;
    FILL(a, 32, state);
    FILL(b, 32, state);
    for (int call = 0; call < CALLS(200); call++) {
        distance(a, b, DISTANCE, COUNT);
        MIX(sum, a[COUNT - 1 - call]);
    }
    MIX_ALL(sum, a);
    return sum;
}
