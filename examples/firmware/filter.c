/* Low-pass filters blocks of a sawtooth, and reports a checksum. With -DFOREVER it goes on, as
 * real firmware does. */
#include "board.h"

#ifndef FOREVER
#define FOREVER 0
#endif

enum { TAPS = 32, SAMPLES = 256, BLOCKS = 20 };

/* Initialised data: the start-up code copies it from flash. */
int16_t taps[TAPS] = {-21,  -60,  -84,  -52,  78,   273,  387,  221,  -301, -974, -1305,
                      -731, 1017, 3642, 6306, 7987, 7987, 6306, 3642, 1017, -731, -1305,
                      -974, -301, 221,  387,  273,  78,   -52,  -84,  -60,  -21};
int16_t input[SAMPLES + TAPS], output[SAMPLES];

__attribute__((noinline)) void filter(const int16_t *samples, int16_t *filtered, int count)
{
    for (int i = 0; i < count; i++) {
        int32_t sum = 0;
        for (int k = 0; k < TAPS; k++)
            sum += taps[k] * samples[i + k];
        filtered[i] = sum >> 15;
    }
}

static uint32_t process(int block)
{
    for (int i = 0; i < SAMPLES + TAPS; i++)
        input[i] = (i + block) * 613;
    filter(input, output, SAMPLES);
    return output[11 * block];
}

int main(void)
{
    do {
        uint32_t checksum = 0;
        for (int block = 0; block < BLOCKS; block++)
            checksum = 31 * checksum + process(block);
        report(checksum);
    } while (FOREVER);
    return ticks == 0;
}
