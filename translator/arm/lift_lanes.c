/* Saturating arithmetic, and arithmetic on the bytes or halves of a word side by side.
 * A lane is extended to a word, where its exact result fits, and then cut back. */
#include "translator/arm/lift.h"

void emit_write_saturated(Lifter *lifter, Operand saturated)
{
    emit_write(lifter, LOC_Q, emit(lifter, OP_OR, location(LOC_Q), saturated));
}

static Operand lane(Lifter *lifter, unsigned number, unsigned index, unsigned width, bool is_signed)
{
    return emit_bit_field(lifter, location(number), index * width, width, is_signed);
}

static Operand with_lane(Lifter *lifter, Operand word, Operand value, unsigned index,
                         unsigned width)
{
    Operand cut = emit_bit_field(lifter, value, 0, width, false);
    return emit(lifter, OP_OR, word, emit_constant(lifter, OP_SHL, cut, index * width));
}

/* Brings a signed word into the range of so many bits. Notes in *saturated, if given, that it
 * was outside. */
static Operand clamp(Lifter *lifter, Operand value, unsigned bits, bool is_signed,
                     Operand *saturated)
{
    uint32_t highest = (1U << (bits - is_signed)) - 1;
    uint32_t lowest = is_signed ? ~highest : 0;
    Operand above = emit(lifter, OP_SLT, constant(highest), value);
    Operand below = emit(lifter, OP_SLT, value, constant(lowest));
    if (saturated)
        *saturated = emit(lifter, OP_OR, *saturated, emit(lifter, OP_OR, above, below));
    return emit_mux(lifter, above, constant(highest),
                    emit_mux(lifter, below, constant(lowest), value));
}

static bool lane_subtracts(Lanes lanes, unsigned index)
{
    return lanes == LANES_SUBTRACT || (lanes == LANES_SUBTRACT_ADD && index == 0) ||
           (lanes == LANES_ADD_SUBTRACT && index == 1);
}

/* GE says that a lane carried, if it is an unsigned sum, and otherwise that it is not negative. */
static void write_greater_equal(Lifter *lifter, const Fields *fields, unsigned index, Operand exact)
{
    Operand flag = fields->is_signed || lane_subtracts(fields->operation, index)
                       ? emit_not(lifter, emit_is_negative(lifter, exact))
                       : emit_bit_field(lifter, exact, 8 * fields->bytes, 1, false);
    for (unsigned byte = 0; byte < fields->bytes; byte++)
        emit_write(lifter, LOC_GE0 + index * fields->bytes + byte, flag);
}

void lift_parallel(Lifter *lifter, const Fields *fields)
{
    enum { WRAPPING, SATURATING, HALVING }; /* A32 numbers these from one. */
    unsigned kind = fields->extra - !in_thumb(lifter);
    refuse_if(lifter, kind > HALVING);
    unsigned width = 8 * fields->bytes;
    bool exchanged = fields->operation >= LANES_SUBTRACT_ADD;
    Operand result = constant(0);
    for (unsigned index = 0; index < 32 / width; index++) {
        Operand a = lane(lifter, fields->rn, index, width, fields->is_signed);
        Operand b = lane(lifter, fields->rm, index ^ exchanged, width, fields->is_signed);
        Operand value =
            emit(lifter, lane_subtracts(fields->operation, index) ? OP_SUB : OP_ADD, a, b);
        if (kind == SATURATING)
            value = clamp(lifter, value, width, fields->is_signed, NULL);
        else if (kind == HALVING)
            value = emit_constant(lifter, OP_SAR, value, 1);
        else
            write_greater_equal(lifter, fields, index, value);
        result = with_lane(lifter, result, value, index, width);
    }
    emit_write(lifter, fields->rd, result);
}

void lift_select(Lifter *lifter, const Fields *fields)
{
    Operand result = constant(0);
    for (unsigned index = 0; index < 4; index++) {
        Operand chosen =
            emit_mux(lifter, location(LOC_GE0 + index), location(fields->rn), location(fields->rm));
        Operand byte = emit_constant(lifter, OP_AND, chosen, 0xffU << 8 * index);
        result = emit(lifter, OP_OR, result, byte);
    }
    emit_write(lifter, fields->rd, result);
}

void lift_sum_differences(Lifter *lifter, const Fields *fields)
{
    Operand sum = constant(0);
    for (unsigned index = 0; index < 4; index++) {
        Operand a = lane(lifter, fields->rn, index, 8, false);
        Operand b = lane(lifter, fields->rm, index, 8, false);
        Operand below = emit(lifter, OP_ULT, a, b);
        Operand rise = emit(lifter, OP_SUB, b, a);
        Operand fall = emit(lifter, OP_SUB, a, b);
        sum = emit(lifter, OP_ADD, sum, emit_mux(lifter, below, rise, fall));
    }
    if (fields->accumulate)
        sum = emit(lifter, OP_ADD, location(fields->ra), sum);
    emit_write(lifter, fields->rd, sum);
}

/* The signed forms encode one less than their number of bits. */
static Operand clamp_to_field(Lifter *lifter, const Fields *fields, Operand value,
                              Operand *saturated)
{
    return clamp(lifter, value, fields->extra + fields->is_signed, fields->is_signed, saturated);
}

void lift_saturate(Lifter *lifter, const Fields *fields)
{
    /* Thumb gives the encoding of a shift by 32 to the instructions on pairs. */
    refuse_if(lifter, in_thumb(lifter) && fields->shift == SHIFT_ASR && fields->immediate == 0);
    Operand saturated = constant(0);
    Operand value = emit_shift(lifter, location(fields->rn), fields->shift, fields->immediate);
    emit_write(lifter, fields->rd, clamp_to_field(lifter, fields, value, &saturated));
    emit_write_saturated(lifter, saturated);
}

void lift_saturate_pair(Lifter *lifter, const Fields *fields)
{
    Operand saturated = constant(0);
    Operand result = constant(0);
    for (unsigned index = 0; index < 2; index++) {
        Operand value = lane(lifter, fields->rn, index, 16, true);
        value = clamp_to_field(lifter, fields, value, &saturated);
        result = with_lane(lifter, result, value, index, 16);
    }
    emit_write(lifter, fields->rd, result);
    emit_write_saturated(lifter, saturated);
}

/* A sum or difference overflows towards the sign of its first operand. */
static Operand saturating(Lifter *lifter, Op op, Operand a, Operand b, Operand *saturated)
{
    Operand wrapped = emit(lifter, op, a, b);
    Operand overflow = op == OP_ADD ? emit_add_overflows(lifter, a, b, wrapped)
                                    : emit_add_overflows(lifter, wrapped, b, a);
    *saturated = emit(lifter, OP_OR, *saturated, overflow);
    Operand limit = emit_constant(lifter, OP_XOR, emit_constant(lifter, OP_SAR, a, 31), INT32_MAX);
    return emit_mux(lifter, overflow, limit, wrapped);
}

/* rm +- rn, where the extra bit doubles rn first. */
void lift_saturating_add(Lifter *lifter, const Fields *fields)
{
    Operand saturated = constant(0);
    Operand b = location(fields->rn);
    if (fields->extra)
        b = saturating(lifter, OP_ADD, b, b, &saturated);
    Op op = fields->subtract ? OP_SUB : OP_ADD;
    emit_write(lifter, fields->rd, saturating(lifter, op, location(fields->rm), b, &saturated));
    emit_write_saturated(lifter, saturated);
}
