/* A complex FFT of radix 2 in single precision. It is Pease's form, whose stages are all alike:
 * each reads one array and writes the other, and the result is in bit-reversed order. */
#include "kernel.h"

typedef struct {
    float re, im;
} Complex;

enum { STAGES = DATA_BYTES < 5120 ? 6 : DATA_BYTES < 81920 ? 8 : 12, POINTS = 1 << STAGES };

/* Returns whichever of the two arrays holds the result. */
KERNEL Complex *fft(Complex *from, Complex *to, const Complex *twiddles, int stages)
{
    int half = 1 << (stages - 1);
    for (int stage = 0; stage < stages; stage++) {
        for (int i = 0; i < half; i++) {
            Complex a = from[i], b = from[i + half], w = twiddles[i >> stage << stage];
            Complex difference = {a.re - b.re, a.im - b.im};
            to[2 * i] = (Complex){a.re + b.re, a.im + b.im};
            to[2 * i + 1] = (Complex){difference.re * w.re - difference.im * w.im,
                                      difference.re * w.im + difference.im * w.re};
        }
        Complex *written = to;
        to = from;
        from = written;
    }
    return from;
}

/* The powers of the root of unity, whose angle is small enough for a short series. */
static void make_twiddles(Complex *twiddles)
{
    const float angle = -6.2831853F / POINTS, square = angle * angle;
    const Complex root = {1 - square / 2 * (1 - square / 12),
                          angle * (1 - square / 6 * (1 - square / 20))};
    Complex power = {1, 0};
    for (int i = 0; i < POINTS / 2; i++) {
        twiddles[i] = power;
        power = (Complex){power.re * root.re - power.im * root.im,
                          power.re * root.im + power.im * root.re};
    }
}

uint32_t run_fft(void)
{
    static union {
        Complex points[POINTS];
        float words[2 * POINTS];
    } first, second;
    static Complex twiddles[POINTS / 2];
    uint32_t state = 15, sum = 0;
    make_twiddles(twiddles);
    FILL_FLOATS(first.words, state);
    /* Each transform takes the last one's result, and they are scaled back before they overflow. */
    for (int call = 0; call < CALLS(100); call++) {
        const Complex *result = fft(first.points, second.points, twiddles, STAGES);
        MIX(sum, bits_of(result[call % POINTS].re));
        if (call % 10 == 9)
            for (int i = 0; i < 2 * POINTS; i++)
                first.words[i] *= 1.0F / (1ULL << 5 * STAGES);
    }
    MIX_FLOATS(sum, first.words);
    return sum;
}
