/* Multiplies and divides. A long result has its upper word in rd and its lower word in ra. */
#include "translator/arm/lift.h"

static Wide long_product(Lifter *lifter, Operand a, Operand b, bool is_signed)
{
    Operand low = emit(lifter, OP_MUL, a, b);
    return (Wide){low, emit(lifter, is_signed ? OP_SMULH : OP_UMULH, a, b)};
}

static Wide long_sum(Lifter *lifter, Wide a, Wide b)
{
    Operand low = emit(lifter, OP_ADD, a.low, b.low);
    Operand carry = emit(lifter, OP_ULT, low, a.low);
    return (Wide){low, emit(lifter, OP_ADD, emit(lifter, OP_ADD, a.high, b.high), carry)};
}

static Wide sign_extended(Lifter *lifter, Operand word)
{
    return (Wide){word, emit_constant(lifter, OP_SAR, word, 31)};
}

static Wide long_accumulator(const Fields *fields)
{
    return (Wide){location(fields->ra), location(fields->rd)};
}

static void write_long(Lifter *lifter, const Fields *fields, Wide value)
{
    refuse_if(lifter, fields->rd == fields->ra);
    emit_write(lifter, fields->ra, value.low);
    emit_write(lifter, fields->rd, value.high);
}

static Operand half(Lifter *lifter, unsigned number, bool top)
{
    return emit_bit_field(lifter, location(number), top ? 16 : 0, 16, true);
}

static Operand half_product(Lifter *lifter, const Fields *fields, bool top_n, bool top_m)
{
    Operand a = half(lifter, fields->rn, top_n);
    return emit(lifter, OP_MUL, a, half(lifter, fields->rm, top_m));
}

/* The signed multiplies with a one-word accumulator wrap around, and report it in Q. */
static void write_accumulated(Lifter *lifter, const Fields *fields, Operand product)
{
    Operand result = product;
    if (fields->accumulate) {
        result = emit(lifter, OP_ADD, location(fields->ra), product);
        emit_write_saturated(lifter,
                             emit_add_overflows(lifter, location(fields->ra), product, result));
    }
    emit_write(lifter, fields->rd, result);
}

void lift_multiply(Lifter *lifter, const Fields *fields)
{
    Operand result = emit(lifter, OP_MUL, location(fields->rn), location(fields->rm));
    if (fields->accumulate)
        result = emit(lifter, fields->subtract ? OP_SUB : OP_ADD, location(fields->ra), result);
    if (lifter_sets_flags(lifter, fields))
        emit_write_sign_and_zero(lifter, result);
    emit_write(lifter, fields->rd, result);
}

void lift_multiply_long(Lifter *lifter, const Fields *fields)
{
    Wide result =
        long_product(lifter, location(fields->rn), location(fields->rm), fields->is_signed);
    if (fields->accumulate)
        result = long_sum(lifter, long_accumulator(fields), result);
    if (fields->set_flags) {
        emit_write(lifter, LOC_N, emit_is_negative(lifter, result.high));
        Operand any_bits = emit(lifter, OP_OR, result.low, result.high);
        emit_write(lifter, LOC_Z, emit_constant(lifter, OP_EQ, any_bits, 0));
    }
    write_long(lifter, fields, result);
}

void lift_multiply_add_twice(Lifter *lifter, const Fields *fields)
{
    Wide result = long_product(lifter, location(fields->rn), location(fields->rm), false);
    result = long_sum(lifter, result, (Wide){location(fields->ra), constant(0)});
    result = long_sum(lifter, result, (Wide){location(fields->rd), constant(0)});
    write_long(lifter, fields, result);
}

void lift_multiply_halves(Lifter *lifter, const Fields *fields)
{
    write_accumulated(lifter, fields, half_product(lifter, fields, fields->top_n, fields->top_m));
}

void lift_multiply_halves_long(Lifter *lifter, const Fields *fields)
{
    Wide product =
        sign_extended(lifter, half_product(lifter, fields, fields->top_n, fields->top_m));
    write_long(lifter, fields, long_sum(lifter, long_accumulator(fields), product));
}

/* Bits 16 to 47 of a product are the upper word of the product with the half moved to the top. */
void lift_multiply_word_half(Lifter *lifter, const Fields *fields)
{
    Operand raised = fields->top_m ? emit_constant(lifter, OP_AND, location(fields->rm), 0xffff0000)
                                   : emit_constant(lifter, OP_SHL, location(fields->rm), 16);
    write_accumulated(lifter, fields, emit(lifter, OP_SMULH, location(fields->rn), raised));
}

void lift_multiply_dual(Lifter *lifter, const Fields *fields)
{
    Operand bottom = half_product(lifter, fields, false, fields->top_m);
    Operand top = half_product(lifter, fields, true, !fields->top_m);
    if (fields->subtract) {
        write_accumulated(lifter, fields, emit(lifter, OP_SUB, bottom, top));
        return;
    }
    /* The products' sum overflows only to 2^31 exactly. If adding the accumulator overflows
     * again, it was negative and has brought the true sum back into range. */
    Operand result = emit(lifter, OP_ADD, bottom, top);
    Operand overflow = emit_constant(lifter, OP_EQ, result, 0x80000000);
    if (fields->accumulate) {
        Operand products = result;
        result = emit(lifter, OP_ADD, location(fields->ra), products);
        overflow = emit(lifter, OP_XOR, overflow,
                        emit_add_overflows(lifter, location(fields->ra), products, result));
    }
    emit_write_saturated(lifter, overflow);
    emit_write(lifter, fields->rd, result);
}

void lift_multiply_dual_long(Lifter *lifter, const Fields *fields)
{
    Operand bottom = half_product(lifter, fields, false, fields->top_m);
    Operand top = half_product(lifter, fields, true, !fields->top_m);
    Operand low = emit(lifter, fields->subtract ? OP_SUB : OP_ADD, bottom, top);
    /* The products combine to something in (-2^31, 2^31], so the word 0x80000000 is positive. */
    Operand is_negative = emit(lifter, OP_ULT, constant(0x80000000), low);
    Wide products = {low, emit(lifter, OP_SUB, constant(0), is_negative)};
    write_long(lifter, fields, long_sum(lifter, long_accumulator(fields), products));
}

/* The upper word of (ra << 32) +- rn * rm, plus 2^31 if it is rounded. */
void lift_multiply_top(Lifter *lifter, const Fields *fields)
{
    Operand a = location(fields->rn);
    Operand b = location(fields->rm);
    Operand product = emit(lifter, OP_SMULH, a, b);
    if (fields->subtract) {
        Operand lower_word = constant(fields->round ? 0x80000000 : 0);
        Operand borrow = emit(lifter, OP_ULT, lower_word, emit(lifter, OP_MUL, a, b));
        product = emit(lifter, OP_ADD, product, borrow);
    } else if (fields->round) {
        Operand carry = emit_constant(lifter, OP_SHR, emit(lifter, OP_MUL, a, b), 31);
        product = emit(lifter, OP_ADD, product, carry);
    }
    if (fields->accumulate)
        product = emit(lifter, fields->subtract ? OP_SUB : OP_ADD, location(fields->ra), product);
    emit_write(lifter, fields->rd, product);
}

void lift_divide(Lifter *lifter, const Fields *fields)
{
    Op op = fields->is_signed ? OP_SDIV : OP_UDIV;
    emit_write(lifter, fields->rd, emit(lifter, op, location(fields->rn), location(fields->rm)));
}
