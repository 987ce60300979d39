/* Block FIR filter with Q15 coefficients. */
#include "kernel.h"

enum { TAPS = 32, COUNT = DATA_BYTES / (2 * sizeof(int16_t)) - TAPS };

KERNEL void fir(const int16_t *input, const int16_t *coefficients, int16_t *output, int taps,
                int count)
{
    for (int i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int tap = 0; tap < taps; tap++)
            sum += input[i + tap] * coefficients[tap];
        output[i] = sum >> 15;
    }
}

uint32_t run_fir(void)
{
    static int16_t input[COUNT + TAPS - 1], coefficients[TAPS], output[COUNT];
    uint32_t state = 2, sum = 0;
    FILL(input, 16, state);
    FILL(coefficients, 11, state);
    for (int call = 0; call < CALLS(20); call++) {
        fir(input, coefficients, output, TAPS, COUNT);
        MIX(sum, output[call]);
    }
    MIX_ALL(sum, output);
    return sum;
}
