#include "translator/analysis/float_trials.h"

typedef enum { ZEROS, ONES, LOWEST_BIT, FEW_BITS, ANY_BITS, PATTERNS } Pattern;

typedef struct {
    FloatFormat format;
    int bias;
    GRand *random;
    GArray *trials;
} Maker;

static uint64_t bits_of(const Maker *maker, unsigned count, Pattern pattern)
{
    uint64_t mask = (UINT64_C(1) << count) - 1;
    uint64_t any = (uint64_t)g_rand_int(maker->random) << 32 | g_rand_int(maker->random);
    switch (pattern) {
    case ZEROS: return 0;
    case ONES: return mask;
    case LOWEST_BIT: return mask & 1;
    case FEW_BITS:
        return mask & any << g_rand_int_range(maker->random, (int)count / 2, (int)count + 1);
    default: return mask & any;
    }
}

static uint64_t sign_bit(const Maker *maker)
{
    return (uint64_t)(maker->format.top_exponent + 1) << maker->format.fraction_bits;
}

/* With a random sign. An exponent below 1 makes a subnormal number of that magnitude. */
static uint64_t number(const Maker *maker, int exponent, Pattern pattern)
{
    unsigned bits = maker->format.fraction_bits;
    uint64_t fraction = bits_of(maker, bits, pattern);
    uint64_t magnitude =
        exponent > 0 ? (uint64_t)MIN(exponent, maker->format.top_exponent) << bits | fraction
                     : (fraction | UINT64_C(1) << bits) >> MIN(1 - exponent, 63);
    return magnitude | (g_rand_boolean(maker->random) ? sign_bit(maker) : 0);
}

static void pair_patterns(const Maker *maker, int first, int second, bool with_both_signs)
{
    for (unsigned patterns = 0; patterns < PATTERNS * PATTERNS; patterns++) {
        FloatTrial trial = {number(maker, first, patterns % PATTERNS),
                            number(maker, second, patterns / PATTERNS)};
        g_array_append_val(maker->trials, trial);
        if (with_both_signs)
            APPEND(maker->trials, FloatTrial, {trial.a, trial.b ^ sign_bit(maker)});
    }
}

static void pair_edges(const Maker *maker)
{
    int top = maker->format.top_exponent;
    const int exponents[] = {-64, 0, 1, maker->bias, top - 1, top};
    for (size_t i = 0; i < G_N_ELEMENTS(exponents); i++)
        for (size_t j = 0; j < G_N_ELEMENTS(exponents); j++)
            pair_patterns(maker, exponents[i], exponents[j], true);
}

static void align_addends(const Maker *maker)
{
    int reach = (int)maker->format.fraction_bits + 4;
    for (int gap = -reach; gap <= reach; gap++)
        pair_patterns(maker, maker->bias, maker->bias + gap, true);
    for (int gap = 1; gap <= reach; gap++)
        pair_patterns(maker, gap % 2 ? 0 : 1 + gap, gap % 2 ? 1 + gap : 0, true);
    for (int bit = 0; bit < (int)maker->format.fraction_bits; bit++) {
        for (int low = 0; low < 2; low++) {
            uint64_t a = number(maker, low ? 1 + bit / 2 : maker->bias, ANY_BITS);
            uint64_t near = a ^ UINT64_C(1) << bit ^ bits_of(maker, (unsigned)bit, ANY_BITS);
            APPEND(maker->trials, FloatTrial, {a, near});
            APPEND(maker->trials, FloatTrial, {a, near ^ sign_bit(maker)});
        }
    }
}

/* `direction` is 1 for products and -1 for quotients. */
static void scale_results(const Maker *maker, int direction)
{
    int bias = maker->bias;
    for (int exponent = -(int)maker->format.fraction_bits - 3; exponent <= 2; exponent++) {
        pair_patterns(maker, exponent + 64, bias - direction * 64, false);
        for (Pattern pattern = 0; pattern < PATTERNS; pattern++) {
            FloatTrial trial = {number(maker, exponent, pattern), number(maker, bias, ANY_BITS)};
            g_array_append_val(maker->trials, trial);
            APPEND(maker->trials, FloatTrial, {trial.b, trial.a});
        }
    }
    for (int step = -2; step <= 2; step++) {
        pair_patterns(maker, maker->format.top_exponent - 64 + step, bias + direction * 64, false);
        pair_patterns(maker, bias, bias + step, true);
    }
}

/* The exponents near 1 include a single's whole range. */
static void sweep_exponents(const Maker *maker)
{
    int top = maker->format.top_exponent;
    for (int exponent = -(int)maker->format.fraction_bits - 1; exponent <= top; exponent++) {
        if (exponent > 2 && exponent < top - 2 && ABS(exponent - maker->bias) > 155)
            continue;
        for (Pattern pattern = 0; pattern < PATTERNS; pattern++) {
            uint64_t a = number(maker, exponent, pattern);
            APPEND(maker->trials, FloatTrial, {a, 0});
            APPEND(maker->trials, FloatTrial, {a ^ sign_bit(maker), 0});
        }
    }
}

static void sweep_integers(const Maker *maker)
{
    enum { ROUNDS = 8 };
    APPEND(maker->trials, FloatTrial, {0, 0});
    for (unsigned top = 0; top < 32; top++) {
        for (unsigned round = 0; round < ROUNDS * PATTERNS; round++) {
            uint32_t integer = 1U << top | (uint32_t)bits_of(maker, top, round % PATTERNS);
            APPEND(maker->trials, FloatTrial, {round % 2 ? -integer : integer, 0});
        }
    }
}

GArray *float_trials(FloatOperation operation, GRand *random)
{
    FloatFormat format = float_format(operation.is_double);
    Maker maker = {format, format.top_exponent / 2, random, ARRAY_OF(FloatTrial)};
    switch (operation.kind) {
    case FLOAT_ADD:
    case FLOAT_SUBTRACT:
    case FLOAT_COMPARE:
        align_addends(&maker);
        pair_edges(&maker);
        break;
    case FLOAT_MULTIPLY:
    case FLOAT_DIVIDE:
        scale_results(&maker, operation.kind == FLOAT_MULTIPLY ? 1 : -1);
        pair_edges(&maker);
        break;
    case FLOAT_FROM_SIGNED:
    case FLOAT_FROM_UNSIGNED: sweep_integers(&maker); break;
    default: sweep_exponents(&maker);
    }
    return maker.trials;
}
