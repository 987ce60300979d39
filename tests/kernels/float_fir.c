/* Block FIR filter in single precision. */
#include "kernel.h"

enum { TAPS = 32, COUNT = DATA_BYTES / (2 * sizeof(float)) - TAPS };

KERNEL void float_fir(const float *input, const float *coefficients, float *output, int taps,
                      int count)
{
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int tap = 0; tap < taps; tap++)
            sum += input[i + tap] * coefficients[tap];
        output[i] = sum;
    }
}

uint32_t run_float_fir(void)
{
    static float input[COUNT + TAPS - 1], coefficients[TAPS], output[COUNT];
    uint32_t state = 13, sum = 0;
    FILL_FLOATS(input, state);
    FILL_FLOATS(coefficients, state);
    for (int call = 0; call < CALLS(10); call++) {
        float_fir(input, coefficients, output, TAPS, COUNT);
        MIX(sum, bits_of(output[call]));
    }
    MIX_FLOATS(sum, output);
    return sum;
}
