/* Two-dimensional FIR filter with its 3x3 taps unrolled. The image has a border of one pixel. */
#include "kernel.h"

enum { WIDTH = 100, HEIGHT = (DATA_BYTES / sizeof(int32_t) - 2 * (WIDTH + 2)) / (2 * WIDTH + 2) };

KERNEL void fir2dim(const int32_t *image, const int32_t *taps, int32_t *output, int width,
                    int height)
{
    for (int y = 0; y < height; y++) {
        const int32_t *top = image + y * (width + 2);
        const int32_t *middle = top + width + 2;
        const int32_t *bottom = middle + width + 2;
        for (int x = 0; x < width; x++)
            *output++ = taps[0] * top[x] + taps[1] * top[x + 1] + taps[2] * top[x + 2] +
                        taps[3] * middle[x] + taps[4] * middle[x + 1] + taps[5] * middle[x + 2] +
                        taps[6] * bottom[x] + taps[7] * bottom[x + 1] + taps[8] * bottom[x + 2];
    }
}

uint32_t run_fir2dim(void)
{
    static int32_t image[(HEIGHT + 2) * (WIDTH + 2)], taps[9], output[HEIGHT * WIDTH];
    uint32_t state = 3, sum = 0;
    FILL(image, 16, state);
    FILL(taps, 12, state);
    for (int call = 0; call < CALLS(200); call++) {
        fir2dim(image, taps, output, WIDTH, HEIGHT);
        MIX(sum, output[call]);
    }
    MIX_ALL(sum, output);
    return sum;
}
