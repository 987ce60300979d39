/* Each operation works out its result exactly, or closely enough to round it, and then rounds once.
 * Only integers are used, so the host's floating point has no say. The rules are those of the
 * pseudocode in the ARMv7-A manual, section A2.7.8. */
#include "translator/ir/floating.h"

#include <glib.h>

typedef unsigned __int128 Wide;

/* The place of a normalised significand's leading one. It leaves room for a carry above, and for
 * the exact product of two doubles below. */
enum { TOP = 125 };

typedef struct {
    int exponent_bits, fraction_bits;
} Format;

static const Format SINGLE = {8, 23}, DOUBLE = {11, 52};

typedef enum { ZERO, FINITE, INFINITE, QUIET_NAN, SIGNALLING_NAN } Class;

/* A finite number is significand * 2^exponent, and an inexact one has its lowest bit set. A NaN's
 * significand is its payload, at the top of 64 bits. */
typedef struct {
    Class class;
    bool is_negative;
    int exponent;
    Wide significand;
} Number;

/* Until it is packed, the result of an invalid operation is a NaN that signals. */
static const Number INVALID = {.class = SIGNALLING_NAN};

static uint64_t ones(int bits)
{
    return ((uint64_t)1 << bits) - 1;
}

static int bias(Format format)
{
    return (int)ones(format.exponent_bits - 1);
}

static bool is_nan(Number number)
{
    return number.class >= QUIET_NAN;
}

static Number finite_number(bool is_negative, Wide significand, int exponent)
{
    if (!significand)
        return (Number){.class = ZERO, .is_negative = is_negative};
    uint64_t high = significand >> 64;
    int leading = high ? 127 - __builtin_clzll(high) : 63 - __builtin_clzll((uint64_t)significand);
    if (leading > TOP)
        return (Number){FINITE, is_negative, exponent + 1, significand >> 1 | (significand & 1)};
    return (Number){FINITE, is_negative, exponent - (TOP - leading),
                    significand << (TOP - leading)};
}

static Number unpack(Format format, uint64_t bits)
{
    uint64_t fraction = bits & ones(format.fraction_bits);
    uint64_t field = bits >> format.fraction_bits & ones(format.exponent_bits);
    bool is_negative = bits >> (format.fraction_bits + format.exponent_bits) & 1;
    if (field == ones(format.exponent_bits)) {
        uint64_t payload = fraction << (64 - format.fraction_bits);
        Class class = !payload ? INFINITE : payload >> 63 ? QUIET_NAN : SIGNALLING_NAN;
        return (Number){class, is_negative, 0, payload};
    }
    return finite_number(is_negative, fraction | (uint64_t)(field != 0) << format.fraction_bits,
                         MAX((int)field, 1) - bias(format) - format.fraction_bits);
}

/* Whatever is shifted out is remembered in the lowest bit. */
static Wide shift_right_sticky(Wide value, int places)
{
    if (places > TOP)
        return value != 0;
    return value >> places | (value >> places << places != value);
}

/* How many times 2^exponent a number is, with ties to even. That must be below 2^60. */
static FloatResult round_to_multiple(Number number, int exponent, bool truncates)
{
    uint64_t quarters = shift_right_sticky(number.significand, exponent - number.exponent - 2);
    uint64_t whole = quarters >> 2, rest = quarters & 3;
    bool goes_up = !truncates && rest + (whole & 1) > 2;
    return (FloatResult){whole + goes_up, rest ? FLOAT_INEXACT : 0};
}

static FloatResult pack_magnitude(Format format, Number number)
{
    uint64_t infinity = ones(format.exponent_bits) << format.fraction_bits;
    if (is_nan(number)) {
        uint64_t quiet = (uint64_t)number.significand | (uint64_t)1 << 63;
        return (FloatResult){infinity | quiet >> (64 - format.fraction_bits),
                             number.class == SIGNALLING_NAN ? FLOAT_INVALID : 0};
    }
    if (number.class != FINITE)
        return (FloatResult){number.class == INFINITE ? infinity : 0, 0};

    /* ARM calls a number tiny if it is below the normal range before it is rounded. */
    int field = number.exponent + TOP + bias(format);
    bool is_tiny = field < 1;
    field = CLAMP(field, 1, (int)ones(format.exponent_bits));
    int exponent = MAX(number.exponent + TOP, 1 - bias(format)) - format.fraction_bits;
    FloatResult result = round_to_multiple(number, exponent, false);
    if (is_tiny && result.exceptions)
        result.exceptions |= FLOAT_UNDERFLOW;
    /* The leading one, and a carry out of the rounding, add themselves to the exponent. */
    result.value += (uint64_t)(field - 1) << format.fraction_bits;
    return result.value < infinity ? result
                                   : (FloatResult){infinity, FLOAT_OVERFLOW | FLOAT_INEXACT};
}

static FloatResult pack(Format format, Number number)
{
    FloatResult result = pack_magnitude(format, number);
    result.value |= (uint64_t)number.is_negative << (format.exponent_bits + format.fraction_bits);
    return result;
}

/* One of the two is a NaN. */
static Number choose_nan(Number first, Number second)
{
    return second.class > first.class ? second : first;
}

static Number negate(Number number)
{
    number.is_negative ^= !is_nan(number);
    return number;
}

static bool is_smaller(Number a, Number b)
{
    if (a.class != b.class)
        return a.class < b.class;
    return a.exponent != b.exponent ? a.exponent < b.exponent : a.significand < b.significand;
}

static Number add(Number a, Number b)
{
    if (is_nan(a) || is_nan(b))
        return choose_nan(a, b);
    if (is_smaller(a, b))
        return add(b, a);
    bool subtracts = a.is_negative != b.is_negative;
    if (subtracts && !is_smaller(b, a))
        return a.class == INFINITE ? INVALID : (Number){.class = ZERO};
    if (a.class == INFINITE || b.class == ZERO)
        return a;
    Wide aligned = shift_right_sticky(b.significand, a.exponent - b.exponent);
    return finite_number(a.is_negative,
                         subtracts ? a.significand - aligned : a.significand + aligned, a.exponent);
}

/* The 53 bits that an operand may have, with the exponent that goes with them. */
static Number narrowed(Number number)
{
    number.significand >>= TOP - DOUBLE.fraction_bits;
    number.exponent += TOP - DOUBLE.fraction_bits;
    return number;
}

static Number multiply(Number a, Number b)
{
    if (is_nan(a) || is_nan(b))
        return choose_nan(a, b);
    bool is_negative = a.is_negative != b.is_negative;
    if (a.class == INFINITE || b.class == INFINITE)
        return a.class == ZERO || b.class == ZERO
                   ? INVALID
                   : (Number){.class = INFINITE, .is_negative = is_negative};
    a = narrowed(a);
    b = narrowed(b);
    return finite_number(is_negative, a.significand * b.significand, a.exponent + b.exponent);
}

static Number divide(Number a, Number b)
{
    if (is_nan(a) || is_nan(b))
        return choose_nan(a, b);
    bool is_negative = a.is_negative != b.is_negative;
    if (a.class != FINITE || b.class != FINITE)
        return a.class == b.class ? INVALID
                                  : (Number){.class = a.class > b.class ? INFINITE : ZERO,
                                             .is_negative = is_negative};
    b = narrowed(b);
    Wide quotient = a.significand / b.significand;
    return finite_number(is_negative, quotient | (quotient * b.significand != a.significand),
                         a.exponent - b.exponent);
}

static Number square_root(Number a)
{
    if (is_nan(a) || a.class == ZERO)
        return a;
    if (a.is_negative)
        return INVALID;
    if (a.class == INFINITE)
        return a;
    int odd = a.exponent & 1;
    Wide square = a.significand << odd;
    uint64_t root = 0;
    for (uint64_t bit = (uint64_t)1 << 63; bit; bit >>= 1)
        if ((Wide)(root | bit) * (root | bit) <= square)
            root |= bit;
    return finite_number(false, root | ((Wide)root * root != square), (a.exponent - odd) / 2);
}

static FloatResult compare(Number a, Number b, bool any_nan_signals)
{
    if (is_nan(a) || is_nan(b)) {
        bool signals = any_nan_signals || choose_nan(a, b).class == SIGNALLING_NAN;
        return (FloatResult){FLOAT_UNORDERED, signals ? FLOAT_INVALID : 0};
    }
    Number difference = add(a, negate(b));
    if (difference.class == ZERO || is_nan(difference))
        return (FloatResult){FLOAT_EQUAL, 0};
    return (FloatResult){difference.is_negative ? FLOAT_LESS : FLOAT_GREATER, 0};
}

static Number from_integer(int64_t integer, int fraction_bits)
{
    return finite_number(integer < 0, ABS(integer), -fraction_bits);
}

static FloatResult to_integer(Number a, int fraction_bits, bool is_signed, bool truncates)
{
    if (is_nan(a))
        return (FloatResult){0, FLOAT_INVALID};
    if (a.class == ZERO)
        return (FloatResult){0, 0};
    uint32_t limit =
        is_signed ? (uint32_t)INT32_MAX + a.is_negative : (a.is_negative ? 0 : UINT32_MAX);
    FloatResult result = {UINT64_MAX, 0};
    if (a.class == FINITE && a.exponent + TOP + fraction_bits < 32)
        result = round_to_multiple(a, -fraction_bits, truncates);
    if (result.value > limit)
        result = (FloatResult){limit, FLOAT_INVALID};
    result.value = (uint32_t)(a.is_negative ? -result.value : result.value);
    return result;
}

FloatResult float_evaluate(FloatOperation operation, uint64_t a, uint64_t b, uint64_t c)
{
    Format format = operation.is_double ? DOUBLE : SINGLE;
    Number x = unpack(format, a), y = unpack(format, b);
    int places = operation.fraction_bits;
    switch (operation.kind) {
    case FLOAT_ADD: return pack(format, add(x, y));
    case FLOAT_SUBTRACT: return pack(format, add(x, negate(y)));
    case FLOAT_MULTIPLY: return pack(format, multiply(x, y));
    case FLOAT_FUSED: return pack(format, add(unpack(format, c), multiply(x, y)));
    case FLOAT_DIVIDE: {
        FloatResult result = pack(format, divide(x, y));
        result.exceptions |= x.class == FINITE && y.class == ZERO ? FLOAT_BY_ZERO : 0;
        return result;
    }
    case FLOAT_ROOT: return pack(format, square_root(x));
    case FLOAT_COMPARE:
    case FLOAT_COMPARE_SIGNALLING: return compare(x, y, operation.kind == FLOAT_COMPARE_SIGNALLING);
    case FLOAT_RESIZE: return pack(operation.is_double ? SINGLE : DOUBLE, x);
    case FLOAT_FROM_SIGNED: return pack(format, from_integer((int32_t)a, places));
    case FLOAT_FROM_UNSIGNED: return pack(format, from_integer((uint32_t)a, places));
    case FLOAT_TRUNCATE_SIGNED:
    case FLOAT_TRUNCATE_UNSIGNED:
        return to_integer(x, places, operation.kind == FLOAT_TRUNCATE_SIGNED, true);
    case FLOAT_ROUND_SIGNED:
    case FLOAT_ROUND_UNSIGNED:
        return to_integer(x, places, operation.kind == FLOAT_ROUND_SIGNED, false);
    case FLOAT_KINDS: break;
    }
    g_assert_not_reached();
}
