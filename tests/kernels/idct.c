/* The 8x8 inverse DCT, in Chen and Wang's factorisation, over a strip of blocks side by side.
 * The strip is stored as an image, eight lines high, so each pass is a single loop. */
#include "kernel.h"

enum { BLOCKS = DATA_BYTES / (64 * (2 * sizeof(int16_t) + 1)) };

/* 2048 sqrt(2) cos(k pi / 16), and 256 / sqrt(2). */
enum { W1 = 2841, W2 = 2676, W3 = 2408, W5 = 1609, W6 = 1108, W7 = 565, HALF_ROOT = 181 };

/* One dimension. It is a macro so that the kernel makes no calls at any level of optimisation. */
#define TRANSFORM(in, out, step, shift, FINISH)                                                    \
    do {                                                                                           \
        int x0 = (in)[0], x1 = (in)[step], x2 = (in)[2 * (step)], x3 = (in)[3 * (step)];           \
        int x4 = (in)[4 * (step)], x5 = (in)[5 * (step)], x6 = (in)[6 * (step)];                   \
        int x7 = (in)[7 * (step)];                                                                 \
        int outer = W7 * (x1 + x7), inner = W3 * (x5 + x3), even = W6 * (x2 + x6);                 \
        int p = outer + (W1 - W7) * x1, q = outer - (W1 + W7) * x7;                                \
        int r = inner - (W3 - W5) * x5, s = inner - (W3 + W5) * x3;                                \
        int u = even - (W2 + W6) * x6, v = even + (W2 - W6) * x2;                                  \
        int sum = (x0 + x4) * 2048 + (1 << ((shift)-1));                                           \
        int difference = (x0 - x4) * 2048 + (1 << ((shift)-1));                                    \
        int odd1 = (HALF_ROOT * (p - r + q - s) + 128) >> 8;                                       \
        int odd2 = (HALF_ROOT * (p - r - q + s) + 128) >> 8;                                       \
        int y0 = (sum + v + p + r) >> (shift), y7 = (sum + v - p - r) >> (shift);                  \
        int y1 = (difference + u + odd1) >> (shift), y6 = (difference + u - odd1) >> (shift);      \
        int y2 = (difference - u + odd2) >> (shift), y5 = (difference - u - odd2) >> (shift);      \
        int y3 = (sum - v + q + s) >> (shift), y4 = (sum - v - q - s) >> (shift);                  \
        (out)[0] = FINISH(y0);                                                                     \
        (out)[step] = FINISH(y1);                                                                  \
        (out)[2 * (step)] = FINISH(y2);                                                            \
        (out)[3 * (step)] = FINISH(y3);                                                            \
        (out)[4 * (step)] = FINISH(y4);                                                            \
        (out)[5 * (step)] = FINISH(y5);                                                            \
        (out)[6 * (step)] = FINISH(y6);                                                            \
        (out)[7 * (step)] = FINISH(y7);                                                            \
    } while (0)

#define KEEP(value) (value)
#define CLAMP(value) ((value) < -128 ? -128 : (value) > 127 ? 127 : (value))

KERNEL void idct(const int16_t *coefficients, int16_t *work, int8_t *pixels, int blocks)
{
    int width = 8 * blocks;
    for (int row = 0; row < 8 * blocks; row++)
        TRANSFORM(coefficients + 8 * row, work + 8 * row, 1, 11, KEEP);
    for (int column = 0; column < width; column++)
        TRANSFORM(work + column, pixels + column, width, 14, CLAMP);
}

uint32_t run_idct(void)
{
    static int16_t coefficients[64 * BLOCKS], work[64 * BLOCKS];
    static int8_t pixels[64 * BLOCKS];
    uint32_t state = 7, sum = 0;
    FILL(coefficients, 7, state);
    for (int call = 0; call < CALLS(200); call++) {
        idct(coefficients, work, pixels, BLOCKS);
        MIX(sum, pixels[call]);
    }
    MIX_ALL(sum, pixels);
    return sum;
}
