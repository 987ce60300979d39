/* Floating point on the loop accelerator, by VFP or by the soft-float library. */
#include "cases.h"

enum { LONG = 100 }; /* more than a strip of a split loop */

/* Notes the results and the exceptions, and clears the latter. */
static void note_all(void)
{
    enum { EXCEPTIONS = 0x9f };
    uint32_t status = 0;
#ifdef __ARM_FP
    __asm__ volatile("vmrs %0, fpscr\n vmsr fpscr, %1" : "=&r"(status) : "r"(0) : "memory");
#endif
    note(status & EXCEPTIONS);
    note_arena();
}

/* Small whole numbers, on which most operations raise nothing. One is then spoilt, unless its place
 * is negative. */
#define DEFINE_FILL(name, Real)                                                                    \
    static Real *name(int spoilt)                                                                  \
    {                                                                                              \
        static const Real odd[] = {(Real)0.1, (Real)1e38, (Real)1e-40, 0, __builtin_nanf("")};     \
        Real *reals = (Real *)arena;                                                               \
        for (unsigned i = 0; i < sizeof arena / sizeof *reals; i++)                                \
            reals[i] = (Real)(1 << 2 * (random_word() >> 30));                                     \
        if (spoilt >= 0)                                                                           \
            reals[spoilt] = odd[random_word() % LENGTH(odd)];                                      \
        return reals;                                                                              \
    }
DEFINE_FILL(fill_singles, float)
DEFINE_FILL(fill_doubles, double)

APART void loop_saxpy(float *y, const float *x, float a, int count)
{
    for (int i = 0; i < count; i++)
        y[i] += a * x[i];
}

APART double loop_dot(const double *x, const double *y, double scale, int count)
{
    double sum = scale / 3;
    for (int i = 0; i < count; i++)
        sum += x[i] * y[i] * scale;
    return sum;
}

static void sums(void)
{
    for (int spoilt = -1; spoilt < 24; spoilt++) {
        loop_saxpy((float *)MIDDLE, fill_singles(spoilt), 4, 20);
        note_all();
        *(double *)arena = loop_dot(fill_doubles(spoilt), (double *)MIDDLE, 12, 20);
        note_all();
    }
}

#ifdef __ARM_FP
#define ROOT(suffix, x) __builtin_sqrt##suffix(__builtin_fabs##suffix(x))
#else
#define ROOT(suffix, x) (x)
#endif

#define DEFINE_OPERATIONS(name, Real, Other, suffix)                                               \
    APART void name(Real *to, const Real *from, int count)                                         \
    {                                                                                              \
        for (int i = 0; i < count; i++) {                                                          \
            Real a = from[i], b = (Real)(Other)from[i + 1];                                        \
            to[i] = a < b ? ROOT(suffix, a) / b : (Real)(int32_t)a - b;                            \
        }                                                                                          \
    }
DEFINE_OPERATIONS(loop_singles, float, double, f)
DEFINE_OPERATIONS(loop_doubles, double, float, )

static void operations(void)
{
    for (int round = 0; round < 40; round++) {
        loop_singles((float *)MIDDLE, round < 30 ? fill_singles(round) : (float *)arena, 24);
        note_all();
        loop_doubles((double *)MIDDLE, round < 30 ? fill_doubles(round) : (double *)arena, 24);
        note_all();
    }
}

APART float loop_until(const float *from, float limit)
{
    float sum = 0;
    for (float x; (x = *from++) < limit;)
        sum += x != 0 ? 4 / x : x;
    return sum;
}

/* The accelerator divides by the zeros too, and goes on to a signalling NaN past the end. */
static void unwanted(void)
{
    for (int count = 0; count < 20; count++) {
        float *from = (float *)arena;
        for (int i = 0; i < 60; i++)
            from[i] = i < count ? i % 3 : 7;
        arena[count + 1] = 0x7f800001;
        *from = loop_until(from, 5);
        note_all();
    }
}

/* The conversion stays in the loop, as it does in code that was not optimised. */
static inline int whole(float real)
{
    __asm__ volatile("" : "+r"(real));
    return (int)real;
}

APART void loop_float_bound(uint32_t *to, float count)
{
    for (int i = 0; i != whole(count); i++)
        to[i] += i;
}

APART uint32_t loop_float_step(uint32_t *to, float step, int count)
{
    uint32_t at = 0;
    for (int i = 0; i < count; i++, at += whole(step))
        to[i] = at;
    return at;
}

APART void loop_float_stride(uint32_t *to, const uint32_t *from, float stride, int count)
{
    for (int i = 0; i < count; i++, from += whole(stride))
        to[i] = *from;
}

static void paces(void)
{
    for (int n = 1; n < 6; n++) {
        loop_float_bound(arena, (float)n * 7.5F);
        note(loop_float_step(arena + 64, (float)n * -1.5F, 20));
        loop_float_stride(MIDDLE, arena, (float)n * 1.5F, 20);
        note_all();
    }
}

#ifdef __ARM_FP
#define TAP(n) +from[i + (n)] * from[i + 20 + 2 * (n)]

/* It has more streams than the accelerator. */
APART void loop_wide(float *to, const float *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = 1 TAP(0) TAP(2) TAP(4) TAP(6) TAP(8) TAP(10) TAP(12) TAP(14) TAP(16) TAP(18);
}

static void too_large(void)
{
    for (int spoilt = -1; spoilt < LONG + 60; spoilt += 10) {
        loop_wide((float *)MIDDLE, fill_singles(spoilt), LONG);
        note_all();
    }
}

#define WITH_FUSED __attribute__((target("fpu=vfpv4")))

WITH_FUSED APART void loop_fused(double *to, const double *from, int count)
{
    for (int i = 0; i < count; i++)
        to[i] = __builtin_fma(from[i], from[i + 1], __builtin_fmaf((float)to[i], 0.3F, 1));
}

WITH_FUSED APART void seldom_fused(float *to, int count)
{
    for (int i = 0; i < count; i++)
        if (i & 4)
            to[i] = __builtin_fmaf(to[i], to[i], 1);
}

APART uint32_t watch_exceptions(float *to, int count)
{
    uint32_t sum = 0;
    for (int i = 0; i < count; i++) {
        uint32_t status;
        to[i] *= to[i];
        __asm__ volatile("vmrs %0, fpscr" : "=r"(status)::"memory");
        sum += status;
    }
    return sum;
}

static void fused(void)
{
    for (int spoilt = -1; spoilt < 24; spoilt++) {
        loop_fused((double *)MIDDLE, fill_doubles(spoilt), 20);
        note_all();
    }
}
#endif

static void all(void)
{
    sums();
    operations();
    unwanted();
}

const Case cases[] = {
    {"sums", sums},
    {"operations", operations},
    {"unwanted", unwanted},
    {"paces", paces},
#ifdef __ARM_FP
    {"too-large", too_large},
    {"fused", fused},
#endif
    {"all", all},
    {0},
};
