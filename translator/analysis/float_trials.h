/* Operands on which implementations of floating point go wrong: every pairing of the special
 * values, every alignment of two addends, results all through the subnormal range and round the
 * largest number, and integers of every length. Each comes with fractions that make ties, carries
 * and cancellation. */
#pragma once

#include "common/array.h"
#include "translator/ir/floating.h"

typedef struct {
    uint64_t a, b;
} FloatTrial;

typedef struct {
    unsigned fraction_bits;
    int top_exponent; /* that of infinities and NaNs */
} FloatFormat;

static inline FloatFormat float_format(bool is_double)
{
    return is_double ? (FloatFormat){52, 2047} : (FloatFormat){23, 255};
}

static inline int float_exponent(FloatFormat format, uint64_t value)
{
    return (int)(value >> format.fraction_bits) & format.top_exponent;
}

/* A new array of a few thousand FloatTrial, with random fractions among them. */
GArray *float_trials(FloatOperation operation, GRand *random);
