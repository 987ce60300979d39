/* One output of a FIR filter with 1,000 taps. */
#include "kernel.h"

enum { TAPS = 1000 };

KERNEL uint32_t long_fir(const uint32_t *input, const uint32_t *coefficients)
{
    uint32_t sum = 0;
    for (int i = 0; i < TAPS; i++)
        sum += coefficients[i] * input[TAPS - 1 - i];
    return sum;
}

uint32_t run_long_fir(void)
{
    static uint32_t input[TAPS], coefficients[TAPS];
    uint32_t state = 24, sum = 0;
    FILL(input, 12, state);
    FILL(coefficients, 12, state);
    for (int call = 0; call < CALLS(100); call++)
        MIX(sum, long_fir(input, coefficients));
    return sum;
}
