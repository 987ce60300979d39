/* Instructions that only move bits about: extensions, bit fields, packing and reversal. */
#include "translator/arm/lift.h"

static Operand merge(Lifter *lifter, uint32_t mask, Operand inside, Operand outside)
{
    Operand kept = emit_constant(lifter, OP_AND, outside, ~mask);
    return emit(lifter, OP_OR, kept, emit_constant(lifter, OP_AND, inside, mask));
}

/* Extends the bytes of rm that start at a given one, wrapping round from the top. */
static Operand extended(Lifter *lifter, const Fields *fields, unsigned first_byte)
{
    Operand word = location(fields->rm);
    unsigned lowest = 8 * (first_byte % 4);
    if (lowest + 8 * fields->bytes > 32) {
        word = emit_constant(lifter, OP_ROR, word, lowest);
        lowest = 0;
    }
    return emit_bit_field(lifter, word, lowest, 8 * fields->bytes, fields->is_signed);
}

void lift_extend(Lifter *lifter, const Fields *fields)
{
    Operand result = extended(lifter, fields, fields->immediate);
    if (fields->accumulate)
        result = emit(lifter, OP_ADD, location(fields->rn), result);
    emit_write(lifter, fields->rd, result);
}

void lift_extend_pair(Lifter *lifter, const Fields *fields)
{
    Operand bottom = extended(lifter, fields, fields->immediate);
    Operand top =
        emit_constant(lifter, OP_SHL, extended(lifter, fields, fields->immediate + 2), 16);
    if (fields->accumulate) {
        bottom = emit(lifter, OP_ADD, location(fields->rn), bottom);
        top = emit(lifter, OP_ADD, location(fields->rn), top);
    }
    emit_write(lifter, fields->rd, merge(lifter, 0xffff, bottom, top));
}

void lift_extract(Lifter *lifter, const Fields *fields)
{
    unsigned lowest = fields->immediate;
    unsigned width = fields->extra + 1;
    refuse_if(lifter, lowest + width > 32);
    if (!lifter->refused)
        emit_write(lifter, fields->rd,
                   emit_bit_field(lifter, location(fields->rn), lowest, width, fields->is_signed));
}

/* From the lowest bit, in the immediate, to the highest. */
static uint32_t field_mask(Lifter *lifter, const Fields *fields)
{
    refuse_if(lifter, fields->extra < fields->immediate);
    return UINT32_MAX << fields->immediate & UINT32_MAX >> (31 - fields->extra);
}

void lift_insert(Lifter *lifter, const Fields *fields)
{
    Operand raised = emit_constant(lifter, OP_SHL, location(fields->rn), fields->immediate);
    emit_write(lifter, fields->rd,
               merge(lifter, field_mask(lifter, fields), raised, location(fields->rd)));
}

void lift_clear(Lifter *lifter, const Fields *fields)
{
    emit_write(lifter, fields->rd,
               emit_constant(lifter, OP_AND, location(fields->rd), ~field_mask(lifter, fields)));
}

void lift_pack(Lifter *lifter, const Fields *fields)
{
    Operand shifted = emit_shift(lifter, location(fields->rm), fields->shift, fields->immediate);
    uint32_t from_rm = fields->shift == SHIFT_LSL ? 0xffff0000 : 0x0000ffff;
    emit_write(lifter, fields->rd, merge(lifter, from_rm, shifted, location(fields->rn)));
}

/* Thumb-2 names the only source of these instructions twice. */
static Operand only_source(Lifter *lifter, const Fields *fields)
{
    refuse_if(lifter,
              in_thumb(lifter) && lifter->instruction.size == 4 && fields->rn != fields->rm);
    return location(fields->rm);
}

void lift_count_zeros(Lifter *lifter, const Fields *fields)
{
    emit_write(lifter, fields->rd, emit_constant(lifter, OP_CLZ, only_source(lifter, fields), 0));
}

/* Exchanges each group of bits with its neighbour. */
static Operand swap_groups(Lifter *lifter, Operand word, unsigned width)
{
    if (width == 16)
        return emit_constant(lifter, OP_ROR, word, 16);
    uint32_t lower_groups = UINT32_MAX / ((1U << width) + 1);
    Operand lowered = emit_constant(lifter, OP_SHR, word, width);
    return merge(lifter, lower_groups, lowered, emit_constant(lifter, OP_SHL, word, width));
}

static void reverse(Lifter *lifter, const Fields *fields, unsigned narrowest, unsigned widest)
{
    Operand word = only_source(lifter, fields);
    for (unsigned width = narrowest; width <= widest; width *= 2)
        word = swap_groups(lifter, word, width);
    emit_write(lifter, fields->rd,
               emit_bit_field(lifter, word, 0, fields->is_signed ? 16 : 32, fields->is_signed));
}

void lift_reverse_bytes(Lifter *lifter, const Fields *fields)
{
    reverse(lifter, fields, 8, 16);
}

/* The signed form keeps only the lower half. */
void lift_reverse_halves(Lifter *lifter, const Fields *fields)
{
    reverse(lifter, fields, 8, 8);
}

void lift_reverse_bits(Lifter *lifter, const Fields *fields)
{
    reverse(lifter, fields, 1, 16);
}
