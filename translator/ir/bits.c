#include "translator/ir/bits.h"

#include <glib.h>

static Bits make(uint32_t mask, int sign_bits)
{
    int leading_zeros = 32 - (int)bits_length(mask);
    int equal = CLAMP(MAX(sign_bits, leading_zeros), 1, 32);
    if (leading_zeros > 0)
        mask &= bits_low_mask(32 - (unsigned)equal);
    return (Bits){mask, (uint8_t)equal};
}

Bits bits_of_constant(uint32_t value)
{
    return make(value, 32 - (int)bits_length(~value));
}

Bits bits_of_mask(uint32_t mask)
{
    return make(mask, 1);
}

Bits bits_join(Bits a, Bits b)
{
    return make(a.mask | b.mask, MIN(a.sign_bits, b.sign_bits));
}

/* The bits of a multiple of 2^zeros that is at most `largest`. */
static uint32_t mask_up_to(uint64_t largest, unsigned zeros)
{
    unsigned length = largest > UINT32_MAX ? 32 : bits_length((uint32_t)largest);
    return bits_low_mask(length) & ~bits_low_mask(zeros);
}

static Bits of_constant_shift(Op op, Bits a, uint32_t amount)
{
    uint32_t mask = op_evaluate(op, a.mask, amount, 0);
    int distance = (int)MIN(amount, 32);
    if (op == OP_SHL)
        return make(mask, a.sign_bits - distance);
    return make(mask, op == OP_SAR ? a.sign_bits + distance : 1);
}

static Bits of_variable_shift(Op op, Bits a, Bits amount)
{
    uint32_t mask = 0;
    for (uint32_t distance = 0; distance <= MIN(amount.mask, 32); distance++)
        mask |= op_evaluate(op, a.mask, distance, 0);
    return make(mask, op == OP_SAR ? a.sign_bits : 1);
}

Bits bits_of_result(Op op, const Bits operands[3], const uint32_t *second)
{
    Bits a = operands[0];
    Bits b = operands[1];
    int common_sign_bits = MIN(a.sign_bits, b.sign_bits);
    unsigned common_zeros = bits_trailing_zeros(a.mask | b.mask);
    switch (op) {
    case OP_COPY: return a;
    case OP_ADD:
        if (!(a.mask & b.mask))
            return bits_join(a, b);
        return make(mask_up_to((uint64_t)a.mask + b.mask, common_zeros), common_sign_bits - 1);
    case OP_SUB: return make(~bits_low_mask(common_zeros), common_sign_bits - 1);
    case OP_MUL:
        return make(mask_up_to((uint64_t)a.mask * b.mask,
                               bits_trailing_zeros(a.mask) + bits_trailing_zeros(b.mask)),
                    a.sign_bits + b.sign_bits - 33);
    case OP_UMULH: return bits_of_mask(mask_up_to((uint64_t)a.mask * b.mask >> 32, 0));
    case OP_AND: return make(a.mask & b.mask, common_sign_bits);
    case OP_OR:
    case OP_XOR: return bits_join(a, b);
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
    case OP_ROR: return second ? of_constant_shift(op, a, *second) : of_variable_shift(op, a, b);
    case OP_CLZ: return bits_of_mask(63);
    case OP_EQ:
    case OP_ULT:
    case OP_SLT: return bits_of_mask(1);
    case OP_MUX: return bits_join(b, operands[2]);
    default: return BITS_UNKNOWN;
    }
}
