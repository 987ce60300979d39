/* Uniformly random operands would almost never cancel, tie, or land on the edge of the range. So
 * fractions are made of runs of equal bits, and the last operand is often worked out backwards from
 * a result at which rounding is delicate. */
#include "tests/unit/support/float_cases.h"

#include "tests/unit/support/float_unicorn.h"

#include <inttypes.h>

enum { EDGE_FRACTIONS = 7, EDGE_EXPONENTS = 16, LONG_RUN = 10000000 };

typedef struct {
    FloatOperation operation;
    int fraction_bits, bias;
    uint64_t sign, random;
    FloatUnicorn *unicorn;
    FloatChecker *checker;
    void *context;
    uint64_t total;
    FloatCase batch[FLOAT_BATCH];
} Maker;

static void flush(Maker *maker, unsigned count)
{
    if (count == 0)
        return;
    float_unicorn_run(maker->unicorn, maker->batch, count);
    maker->checker(maker->batch, count, maker->context);
}

static void emit(Maker *maker, uint64_t a, uint64_t b, uint64_t c)
{
    maker->batch[maker->total++ % FLOAT_BATCH] =
        (FloatCase){.operation = maker->operation, .operands = {a, b, c}};
    if (maker->total % FLOAT_BATCH == 0)
        flush(maker, FLOAT_BATCH);
}

static bool takes_integer(FloatKind kind)
{
    return kind == FLOAT_FROM_SIGNED || kind == FLOAT_FROM_UNSIGNED;
}

static uint64_t number(const Maker *maker, int exponent, uint64_t fraction)
{
    uint64_t field = CLAMP(exponent + maker->bias, 0, 2 * maker->bias + 1);
    return field << maker->fraction_bits | (fraction & ((1ULL << maker->fraction_bits) - 1));
}

/* The ends of both formats' ranges, of their precision and of the integers, and what multiplies to
 * those. The first four give zeros, subnormals, infinities, NaNs and the neighbours of 1. */
static int edge_exponent(const Maker *maker, unsigned index)
{
    int bias = maker->bias, digits = maker->fraction_bits + 1;
    return (int[EDGE_EXPONENTS]){
        -bias,  bias + 1, 0,  bias, 1 - bias,       -1,   1,    -digits,
        digits, 30,       31, 32,   (1 - bias) / 2, -127, -150, 127}[index];
}

static uint64_t edge_value(const Maker *maker, unsigned index)
{
    uint64_t half = 1ULL << (maker->fraction_bits - 1);
    uint64_t fractions[EDGE_FRACTIONS] = {0, 1, half - 1, half, half + 1, -2, -1};
    return (index % 2 ? maker->sign : 0) |
           number(maker, edge_exponent(maker, index / 2 / EDGE_FRACTIONS),
                  fractions[index / 2 % EDGE_FRACTIONS]);
}

/* Runs of ones, their neighbours, and the complements of those. */
static void emit_integer_edges(Maker *maker)
{
    for (unsigned high = 0; high <= 32; high++)
        for (unsigned low = 0; low <= high; low++)
            for (int step = -1; step <= 1; step++) {
                uint32_t integer = (1ULL << high) - (1ULL << low) + step;
                emit(maker, integer, 0, 0);
                emit(maker, ~integer, 0, 0);
            }
}

static void emit_edges(Maker *maker)
{
    enum { EDGES = 2 * EDGE_FRACTIONS * EDGE_EXPONENTS, FOREMOST = 2 * EDGE_FRACTIONS * 4 };
    FloatKind kind = maker->operation.kind;
    bool has_b = kind < FLOAT_RESIZE && kind != FLOAT_ROOT;
    for (unsigned a = 0; a < EDGES; a++)
        for (unsigned b = 0; b < (has_b ? EDGES : 1); b++) {
            /* Every triple would be 11 million cases. Most pairs get the addends in turn. */
            bool is_whole = kind == FLOAT_FUSED && a < FOREMOST && b < FOREMOST;
            for (unsigned c = 0; c < (is_whole ? FOREMOST : 1); c++)
                emit(maker, edge_value(maker, a), edge_value(maker, b),
                     edge_value(maker, is_whole ? c : (a + b) % EDGES));
        }
}

/* SplitMix64. GRand would take longer than Unicorn does. */
static uint64_t random_bits(Maker *maker)
{
    uint64_t bits = maker->random += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

static int between(Maker *maker, int lowest, int highest)
{
    return lowest + (int)((random_bits(maker) >> 32) * (highest - lowest + 1) >> 32);
}

static uint64_t random_pattern(Maker *maker, int width)
{
    uint64_t bits = random_bits(maker);
    switch (between(maker, 0, 4)) {
    case 0: return bits << between(maker, 0, width);
    case 1: return bits >> (63 - between(maker, 0, width));
    case 2: return bits;
    default:
        bits = 0;
        for (int runs = between(maker, 0, 5); runs > 0; runs--)
            bits ^= (1ULL << between(maker, 0, width)) - 1;
        return bits;
    }
}

static uint64_t random_near(Maker *maker, int exponent, int distance)
{
    return (random_bits(maker) & maker->sign) |
           number(maker, exponent + between(maker, -distance, distance),
                  random_pattern(maker, maker->fraction_bits));
}

static uint64_t random_value(Maker *maker)
{
    if (between(maker, 0, 2) == 0)
        return random_near(maker, 0, maker->bias);
    return random_near(maker, edge_exponent(maker, between(maker, 0, EDGE_EXPONENTS - 1)),
                       between(maker, 0, 3) ? 2 : maker->fraction_bits + 3);
}

/* One whose digits overlap the other's, or only just fail to. */
static uint64_t random_beside(Maker *maker, uint64_t other, int distance)
{
    int exponent = (int)((other & ~maker->sign) >> maker->fraction_bits) - maker->bias;
    return random_near(maker, exponent, between(maker, 0, 2) ? distance : 2);
}

/* The model only steers the search here. It has no part in what is expected. */
static uint64_t roughly(Maker *maker, FloatKind kind, uint64_t a, uint64_t b)
{
    FloatOperation operation = {.kind = kind, .is_double = maker->operation.is_double};
    uint64_t error = between(maker, 0, 1) ? 0 : between(maker, -2, 2);
    return (float_evaluate(operation, a, b, 0).value + error) & (2 * maker->sign - 1);
}

static void emit_random(Maker *maker)
{
    FloatKind kind = maker->operation.kind;
    int digits = maker->fraction_bits + 1;
    bool aims = between(maker, 0, 1);
    uint64_t a = random_value(maker), b = random_value(maker), c = 0;
    maker->operation.fraction_bits = between(maker, 0, (int)float_most_fraction_bits(kind));
    if (kind == FLOAT_ADD || kind == FLOAT_SUBTRACT) {
        b = aims ? roughly(maker, FLOAT_ADD, a, b) : random_beside(maker, a, digits + 3);
    } else if (kind == FLOAT_MULTIPLY || kind == FLOAT_FUSED) {
        b = aims ? roughly(maker, FLOAT_DIVIDE, b, a) : b;
        uint64_t product = roughly(maker, FLOAT_MULTIPLY, a, b);
        int choice = between(maker, 0, 3);
        c = choice == 0   ? product ^ maker->sign
            : choice == 1 ? random_value(maker)
                          : random_beside(maker, product, 2 * digits + 4);
    } else if (takes_integer(kind)) {
        a = (uint32_t)random_pattern(maker, 32);
    } else if (kind >= FLOAT_TRUNCATE_SIGNED) {
        a = between(maker, 0, 7) ? random_near(maker, 15 - maker->operation.fraction_bits, 18) : a;
    } else if (aims && kind == FLOAT_DIVIDE) {
        a = roughly(maker, FLOAT_MULTIPLY, a, b);
    } else if (aims && kind == FLOAT_ROOT) {
        a = roughly(maker, FLOAT_MULTIPLY, a, a);
    } else if (aims) {
        b = a ^ (random_bits(maker) & 1) << between(maker, 0, maker->operation.is_double ? 63 : 31);
    }
    emit(maker, a, b, c);
}

uint64_t float_cases_check(FloatKind kind, bool is_double, uint64_t random_cases,
                           FloatChecker *checker, void *context)
{
    g_autoptr(FloatUnicorn) unicorn = float_unicorn_new(kind, is_double);
    Maker maker = {.operation = {.kind = kind, .is_double = is_double},
                   .fraction_bits = is_double ? 52 : 23,
                   .bias = is_double ? 1023 : 127,
                   .sign = 1ULL << (is_double ? 63 : 31),
                   .random = kind,
                   .unicorn = unicorn,
                   .checker = checker,
                   .context = context};
    for (unsigned bits = 0; bits <= float_most_fraction_bits(kind); bits++) {
        maker.operation.fraction_bits = bits;
        (takes_integer(kind) ? emit_integer_edges : emit_edges)(&maker);
    }
    /* A long run has time for every significand of a single's root, with either parity. */
    if (kind == FLOAT_ROOT && !is_double && random_cases >= LONG_RUN)
        for (uint64_t a = number(&maker, 0, 0); a < number(&maker, 2, 0); a++)
            emit(&maker, a, 0, 0);
    for (uint64_t i = 0; i < random_cases; i++)
        emit_random(&maker);
    flush(&maker, maker.total % FLOAT_BATCH);
    return maker.total;
}

bool float_case_holds(const FloatCase *sample, FloatResult result)
{
    if (result.value == sample->expected.value && result.exceptions == sample->expected.exceptions)
        return true;
    g_printerr("kind %u, %s, %u fraction bits, of %" PRIx64 ", %" PRIx64 " and %" PRIx64
               " gives %" PRIx64 " with exceptions %x, but %" PRIx64 " with %x on Unicorn\n",
               sample->operation.kind, sample->operation.is_double ? "double" : "single",
               sample->operation.fraction_bits, sample->operands[0], sample->operands[1],
               sample->operands[2], result.value, result.exceptions, sample->expected.value,
               sample->expected.exceptions);
    return false;
}
