/* Known bits: what can be said of a value without running the program. They drive folding, bound
 * the range of a table look-up, and set the width of every wire. */
#pragma once

#include "translator/ir/op.h"

typedef struct {
    uint32_t mask;     /* the bits that may be 1 */
    uint8_t sign_bits; /* how many of the top bits are sure to be equal, from 1 to 32 */
} Bits;

#define BITS_UNKNOWN ((Bits){UINT32_MAX, 1})
#define BITS_ZERO ((Bits){0, 32})

static inline uint32_t bits_low_mask(unsigned count)
{
    return count >= 32 ? UINT32_MAX : (1U << count) - 1;
}

/* The position of the highest 1, counted from 1; 0 for 0. */
static inline unsigned bits_length(uint32_t value)
{
    return value ? 32 - (unsigned)__builtin_clz(value) : 0;
}

static inline unsigned bits_trailing_zeros(uint32_t value)
{
    return value ? (unsigned)__builtin_ctz(value) : 32;
}

Bits bits_of_constant(uint32_t value);
Bits bits_of_mask(uint32_t mask);
Bits bits_join(Bits a, Bits b); /* holds for a value that is one or the other */

/* For a pure operator. `second` points to its second operand if that is a constant. */
Bits bits_of_result(Op op, const Bits operands[3], const uint32_t *second);
