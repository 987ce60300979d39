/* Sobel edge detection. One loop covers the image, so the first and last columns mean nothing. */
#include "kernel.h"

enum { WIDTH = 100, HEIGHT = DATA_BYTES / (2 * WIDTH) + 1 };

KERNEL void sobel(const uint8_t *image, uint8_t *edges, int width, int height)
{
    const uint8_t *top = image, *middle = top + width, *bottom = middle + width;
    for (int i = 0; i < width * (height - 2) - 2; i++) {
        int down =
            bottom[i] + 2 * bottom[i + 1] + bottom[i + 2] - top[i] - 2 * top[i + 1] - top[i + 2];
        int across =
            top[i + 2] + 2 * middle[i + 2] + bottom[i + 2] - top[i] - 2 * middle[i] - bottom[i];
        int strength = (down < 0 ? -down : down) + (across < 0 ? -across : across);
        edges[i + 1] = strength > 255 ? 255 : strength;
    }
}

uint32_t run_sobel(void)
{
    static uint8_t image[HEIGHT * WIDTH], edges[(HEIGHT - 2) * WIDTH];
    uint32_t state = 6, sum = 0;
    for (int i = 0; i < LENGTH(image); i++)
        image[i] = NEXT_RANDOM(state) >> 25;
    for (int call = 0; call < CALLS(100); call++) {
        sobel(image, edges, WIDTH, HEIGHT);
        MIX(sum, edges[call]);
    }
    MIX_ALL(sum, edges);
    return sum;
}
