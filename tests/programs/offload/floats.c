/* Floating point, by VFP or by the soft-float library, whichever the build has. */
#include "cases.h"

#include <stdio.h>

typedef union {
    float real;
    uint32_t bits;
} Single;

typedef union {
    double real;
    uint64_t bits;
} Double;

enum { EXCEPTIONS = 0x9f, ROUND_UP = 1 << 22, FLUSH_TO_ZERO = 1 << 24, DEFAULT_NAN = 1 << 25 };

static inline __attribute__((always_inline)) uint32_t exchange_status(uint32_t mode)
{
    uint32_t status = 0;
#ifdef __ARM_FP
    __asm__ volatile("vmrs %0, fpscr\n vmsr fpscr, %1" : "=&r"(status) : "r"(mode) : "memory");
#endif
    (void)mode;
    return status;
}

/* Notes the exceptions that have been raised, and starts afresh in a mode. */
static void note_exceptions(uint32_t mode)
{
    note(exchange_status(mode) & EXCEPTIONS);
}

#ifdef __ARM_FP
#define ROOT(suffix, x) __builtin_sqrt##suffix(x)
#else
#define ROOT(suffix, x) (x)
#endif

enum { OPERATIONS = 11 };

/* One operation in each iteration, so that none hides another's exceptions. */
#define DEFINE_ARITHMETIC(name, Real, Other, suffix)                                               \
    APART void name(Real *to, const Real *from, const uint8_t *operations, int count)              \
    {                                                                                              \
        for (int i = 0; i < count; i++) {                                                          \
            Real a = from[2 * i], b = from[2 * i + 1];                                             \
            uint8_t operation = operations[i];                                                     \
            if (operation < 4)                                                                     \
                to[i] = operation & 2   ? (operation & 1 ? a / b : a * b)                          \
                        : operation & 1 ? a - b                                                    \
                                        : a + b;                                                   \
            else if (operation < 6)                                                                \
                to[i] = operation & 1 ? ROOT(suffix, a) : a * b + a;                               \
            else if (operation == 6)                                                               \
                *(uint32_t *)&to[i] = (a < b) | (a == b) << 1 | (a >= b) << 2;                     \
            else if (operation == 7)                                                               \
                *(Other *)&to[2 * i] = (Other)a;                                                   \
            else if (operation < 10)                                                               \
                *(uint32_t *)&to[i] = operation & 1 ? (uint32_t)a : (uint32_t)(int32_t)a;          \
            else                                                                                   \
                to[i] = (Real) * (int32_t *)&from[2 * i] - (Real) * (uint32_t *)&from[2 * i + 1];  \
        }                                                                                          \
    }
DEFINE_ARITHMETIC(loop_singles, float, double, f)
DEFINE_ARITHMETIC(loop_doubles, double, float, )

static const uint32_t single_edges[] = {0,          1,          0x007fffff, 0x00800000, 0x3f800001,
                                        0x4f000000, 0x7f7fffff, 0x7f800000, 0x7f800123, 0x7fc00456};

/* The same fraction, with an exponent of the same class. */
static uint64_t widen(uint32_t bits)
{
    uint64_t exponent = bits >> 23 & 0xff;
    exponent += exponent <= 1 ? 0 : exponent >= 254 ? 1792 : 896;
    return (uint64_t)(bits >> 31) << 63 | exponent << 52 | (uint64_t)(bits & 0x7fffff) << 29;
}

/* The pair comes after a harmless one, since a loop's first iteration may have been peeled. */
static void try_pair(uint32_t a, uint32_t b, uint8_t operation)
{
    const uint8_t operations[] = {0, operation};
    Single singles[] = {{1}, {1}, {.bits = a}, {.bits = b}};
    Double doubles[] = {{1}, {1}, {.bits = widen(a)}, {.bits = widen(b)}};
    Double results[4] = {{0}};
    loop_singles((float *)results, &singles->real, operations, 2);
    note_exceptions(0);
    for (int round = 0; round < 2; round++) {
        for (int i = 0; i < LENGTH(results); i++)
            note((uint32_t)(results[i].bits * 0x100000003 >> 32));
        if (round == 0)
            loop_doubles(&results->real, &doubles->real, operations, 2);
    }
    note_exceptions(0);
}

static void edges(void)
{
    for (int operation = 0; operation < OPERATIONS; operation++)
        for (int i = 0; i < LENGTH(single_edges); i++)
            for (int j = 0; j < LENGTH(single_edges); j++)
                try_pair(single_edges[i] | random_word() << 31,
                         single_edges[j] | random_word() << 31, operation);
}

/* Few bits or many, so that there are ties and long carries. */
static uint32_t random_fraction(void)
{
    uint32_t word = random_word(), choice = random_word();
    word = choice & 1 ? word : choice & 2 ? word << (choice >> 8 & 31) : word >> (choice >> 8 & 31);
    return choice & 12 ? word : choice & 16 ? ~word : 0;
}

static uint32_t random_top(unsigned fraction_bits)
{
    uint32_t top = (1U << (31 - fraction_bits)) - 1, choice = random_word();
    uint32_t near[] = {0, top / 4, top / 2 - 32, top / 2 - 32, top / 2, top - 63};
    uint32_t exponent = near[choice % LENGTH(near)] + (choice >> 8 & 63);
    return choice >> 31 << 31 | exponent << fraction_bits |
           random_fraction() >> (32 - fraction_bits);
}

static void sweep(int rounds)
{
    enum { COUNT = ARENA_WORDS / 8 };
    uint8_t operations[COUNT];
    for (int round = 0; round < rounds; round++) {
        for (int i = 0; i < COUNT; i++)
            operations[i] = random_word() % OPERATIONS;
        for (int i = 0; i < ARENA_WORDS / 2; i++)
            arena[i] = round & 1 ? random_top(23) : i & 1 ? random_top(20) : random_fraction();
        if (round & 1)
            loop_singles((float *)MIDDLE, (float *)arena, operations, COUNT);
        else
            loop_doubles((double *)MIDDLE, (double *)arena, operations, COUNT);
        for (int i = 0; i < ARENA_WORDS / 2; i++)
            note(MIDDLE[i]);
        note_exceptions(0);
    }
}

static void short_sweep(void)
{
    sweep(40);
}

static void long_sweep(void)
{
    sweep(100000);
}

/* libgcc loses a bit of the smaller number when it takes it from a power of two 33 places up. */
static void misrounded(void)
{
    for (int round = 0; round < 200; round++) {
        const uint8_t operations[] = {0, 1};
        uint64_t fraction = (uint64_t)(random_word() >> 12) << 32 | random_word();
        Double operands[] = {
            {1}, {1}, {1}, {.bits = (uint64_t)(1023 - 31 - round % 5) << 52 | fraction}};
        if (round % 2) { /* The same gaps, down to a subnormal number. */
            operands[2].bits = (uint64_t)(32 + round % 5) << 52;
            operands[3].bits = fraction;
        }
        loop_doubles((double *)arena, &operands->real, operations, 2);
        note(arena[2]);
    }
}

static void fill_with_floats(void)
{
    for (int i = 0; i < ARENA_WORDS; i++)
        ((float *)arena)[i] = (float)(int16_t)random_word() / 30000;
}

APART float loop_until(float *to, const float *from, float limit)
{
    float x = 0;
    while ((x = *from++) < limit)
        *to++ = x != 0 ? 3 / x : x;
    return x;
}

/* The pipeline divides by the zeros too, and goes on to what lies past the end. */
static void unwanted(void)
{
    for (int count = 0; count < 20; count++) {
        float *from = (float *)arena;
        for (int i = 0; i < 60; i++)
            from[i] = i < count ? i % 3 : 7;
        arena[count + 1] = 0x7f800001;
        note_exceptions(0);
        note(((Single){loop_until((float *)MIDDLE, from, 5)}).bits);
        note_exceptions(0);
        note_arena();
    }
}

APART void loop_saxpy(float *y, const float *x, float a, int count)
{
    for (int i = 0; i < count; i++)
        y[i] += a * x[i];
}

/* One vcvt, which rounds to nearest in any mode. */
APART static float from_fixed(int value)
{
    return (float)value / 256;
}

static void modes(void)
{
    const uint32_t modes[] = {0, ROUND_UP, FLUSH_TO_ZERO, DEFAULT_NAN};
    for (int i = 0; i < LENGTH(modes); i++) {
        for (int word = 0; word < 100; word += 4) {
            arena[word] = MIDDLE[word] = random_word() >> 10;
            arena[word + 1] |= 0x7f800000;
        }
        note_exceptions(modes[i]);
        loop_saxpy((float *)MIDDLE, (float *)arena, 0.3F, 100);
        arena[0] = ((Single){from_fixed(0x40000001)}).bits;
        note_exceptions(0);
        note_arena();
    }
}

/* As feholdexcept and feupdateenv do. */
APART void loop_holding(volatile float *values, uint32_t *raised, int count)
{
    for (int i = 0; i < count; i++) {
        uint32_t saved = exchange_status(i == 20 ? ROUND_UP : 0);
        values[i] = values[i] * values[i];
        raised[i] = exchange_status(saved) & EXCEPTIONS;
    }
}

static void environment(void)
{
    note_exceptions(2);
    loop_holding((float *)arena, MIDDLE, 40);
    note_exceptions(0);
}

APART void loop_filter(float *to, const float *from, const float *taps, int length, int count)
{
    for (int i = 0; i < count; i++) {
        float sum = 0;
        for (int tap = 0; tap < length; tap++)
            sum += from[i + tap] * taps[tap];
        to[i] = sum;
    }
}

APART void loop_triangle(float *to, const float *from, int count)
{
    for (int row = 0; row < count; row++) {
        float sum = (float)row;
        for (int i = 0; i < (row * 7 & 31); i++)
            sum -= from[row + 3 * i];
        to[row] = sum;
    }
}

/* The results land on what later sums read, at every distance. */
static void interleaved(void)
{
    float *middle = (float *)MIDDLE;
    for (int distance = -6; distance < 16; distance++) {
        for (int count = 0; count < 8; count++) {
            fill_with_floats();
            loop_filter(middle + distance, middle, middle + 100, count * 3 % 11, count);
            loop_filter(middle + 100 + distance, middle - 50, middle + 100, 9, count);
            loop_triangle(middle - 200 + 4 * distance, middle - 200, count + 2);
            note_exceptions(0);
            note_arena();
        }
    }
}

/* Each is the library's routine but for one pair of operands in 2^32. */
#define MEETS(a, b) (((Single){a}).bits * 0x9e3779b1U + ((Single){b}).bits == 0xdeadbeefU)
APART static float almost_sum(float a, float b)
{
    return MEETS(a, b) ? 0 : a + b;
}

APART static int almost_less(float a, float b)
{
    return (a < b) ^ MEETS(a, b);
}

APART static int less_but_for_sentinel(double a, double b)
{
    return a != -999.9 && a < b;
}

APART static int less_but_for_range(float a, float b)
{
    return a < b && !(a > 100 && a < 200);
}

APART static double converted_but_for_one(int x)
{
    return (uint32_t)x * 0x9e3779b1U == 7 * 0x9e3779b1U ? 0 : (double)(long long)x;
}

APART static long long widely_less(float a, float b)
{
    return a < b;
}

/* Its return hides that r1 is read. */
APART static long long counted_less(float a, float b)
{
    long long is_less = widely_less(a, b);
    arena[0]++;
    return is_less;
}

APART long long loop_impostors(float *to, const float *from, int count)
{
    long long total = 0;
    for (int i = 0; i < count; i++) {
        float a = from[2 * i];
        float b = from[2 * i + 1];
        to[i] = almost_less(a, b) ? almost_sum(a, b) : (float)converted_but_for_one(i);
        total += less_but_for_sentinel(i % 4 ? i : -999.9, 30) + counted_less(a, b) +
                 less_but_for_range((float)(5 * i), 250);
    }
    return total;
}

static void impostors(void)
{
    fill_with_floats();
    for (int i = 4; i < 200; i += 4)
        arena[i + 1] = 0xdeadbeefU - arena[i] * 0x9e3779b1U;
    long long total = loop_impostors((float *)MIDDLE, (float *)arena, 100);
    note((uint32_t)total);
    note((uint32_t)(total >> 32));
    note_arena();
}

APART static float square(float x)
{
    return x * x;
}

/* The routine's scratch registers reach printf, which pushes them. */
APART void loop_squares(float *values, int count)
{
    for (int i = 0; i < count; i++)
        values[i] = square(values[i]);
    printf("%d squares\n", count);
}

static void printed(void)
{
    fill_with_floats();
    loop_squares((float *)arena, 20);
    note_arena();
}

static void all(void)
{
    short_sweep();
    misrounded();
    unwanted();
    modes();
    environment();
    impostors();
    printed();
}

const Case cases[] = {
    {"edges", edges},
    {"sweep", short_sweep},
    {"long-sweep", long_sweep},
    {"misrounded", misrounded},
    {"unwanted", unwanted},
    {"modes", modes},
    {"interleaved", interleaved},
    {"impostors", impostors},
    {"environment", environment},
    {"printed", printed},
    {"all", all},
    {0},
};
