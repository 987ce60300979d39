/* d = c + a * b over arrays of complex numbers, each stored as its real and imaginary part. */
#include "kernel.h"

enum { COUNT = DATA_BYTES / (8 * sizeof(int32_t)) };

KERNEL void n_complex_update(const int32_t *a, const int32_t *b, const int32_t *c, int32_t *d,
                             int count)
{
    for (int i = 0; i < count; i++, a += 2, b += 2, c += 2, d += 2) {
        d[0] = c[0] + a[0] * b[0] - a[1] * b[1];
        d[1] = c[1] + a[0] * b[1] + a[1] * b[0];
    }
}

uint32_t run_n_complex_update(void)
{
    static int32_t a[2 * COUNT], b[2 * COUNT], c[2 * COUNT], d[2 * COUNT];
    uint32_t state = 4, sum = 0;
    FILL(a, 15, state);
    FILL(b, 15, state);
    FILL(c, 24, state);
    for (int call = 0; call < CALLS(400); call++) {
        n_complex_update(a, b, c, d, COUNT);
        MIX(sum, d[call]);
    }
    MIX_ALL(sum, d);
    return sum;
}
