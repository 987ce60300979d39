/* Scalar floating point, as it behaves with FPSCR in its default mode. Whatever depends on the mode
 * reads LOC_FPSCR, and a region that does is only entered in that mode. Plain moves are among
 * those, since a vector length makes them repeat. */
#include "translator/arm/lift.h"

#define SIGN_BIT (1U << 31)

/* A register's fifth bit is the highest of a double's number, and the lowest of a single's. In the
 * fields vd and vm it stands first, and in vn last. These give the register's first word. */
static Location word_of(unsigned field, bool is_double)
{
    return LOC_S0 + (is_double ? 2 * field : (field & 15) << 1 | field >> 4);
}

static Location word_of_vn(const Fields *fields)
{
    return word_of(fields->vn >> 1 | (fields->vn & 1) << 4, fields->is_double);
}

static Wide read_at(Location word, bool is_double)
{
    return (Wide){location(word), is_double ? location(word + 1) : constant(0)};
}

static Wide read_field(unsigned field, bool is_double)
{
    return read_at(word_of(field, is_double), is_double);
}

static void depend_on_mode(Lifter *lifter)
{
    lifter->instruction.transfers.reads |= LOCATION_BIT(LOC_FPSCR);
}

static void write_vd(Lifter *lifter, const Fields *fields, bool is_double, Wide value)
{
    depend_on_mode(lifter);
    emit_write(lifter, word_of(fields->vd, is_double), value.low);
    if (is_double)
        emit_write(lifter, word_of(fields->vd, true) + 1, value.high);
}

static Wide change_sign(Lifter *lifter, const Fields *fields, Wide value, Op op, uint32_t mask)
{
    Operand *top = fields->is_double ? &value.high : &value.low;
    *top = emit_constant(lifter, op, *top, mask);
    return value;
}

static Wide negate_if(Lifter *lifter, const Fields *fields, bool negates, Wide value)
{
    return change_sign(lifter, fields, value, OP_XOR, negates ? SIGN_BIT : 0);
}

/* An instruction may compute twice, and then raises the exceptions of both. */
static Wide compute(Lifter *lifter, FloatOperation operation, const Wide *operands)
{
    bool has_raised = lifter->instruction.transfers.writes & LOCATION_BIT(LOC_EXCEPTIONS);
    Operand before = has_raised ? lifter->assigned[LOC_EXCEPTIONS] : location(LOC_EXCEPTIONS);
    Wide result = emit_float(lifter, operation, operands);
    Operand raised = emit_constant(lifter, OP_RAISED, result.low, 0);
    emit_write(lifter, LOC_EXCEPTIONS, emit(lifter, OP_OR, before, raised));
    return result;
}

static FloatOperation operation_of(const Fields *fields, FloatKind kind)
{
    return (FloatOperation){.kind = kind, .is_double = fields->is_double};
}

static Wide compute_on_n_and_m(Lifter *lifter, const Fields *fields, FloatKind kind)
{
    Wide operands[] = {read_at(word_of_vn(fields), fields->is_double),
                       read_field(fields->vm, fields->is_double)};
    return compute(lifter, operation_of(fields, kind), operands);
}

static Wide accumulator(Lifter *lifter, const Fields *fields)
{
    return negate_if(lifter, fields, fields->extra == NEGATES_ACCUMULATOR,
                     read_field(fields->vd, fields->is_double));
}

void lift_float_binary(Lifter *lifter, const Fields *fields)
{
    write_vd(lifter, fields, fields->is_double,
             compute_on_n_and_m(lifter, fields, fields->operation));
}

void lift_float_multiply(Lifter *lifter, const Fields *fields)
{
    Wide result = negate_if(lifter, fields, fields->subtract,
                            compute_on_n_and_m(lifter, fields, FLOAT_MULTIPLY));
    if (fields->accumulate)
        result = compute(lifter, operation_of(fields, FLOAT_ADD),
                         (Wide[]){accumulator(lifter, fields), result});
    write_vd(lifter, fields, fields->is_double, result);
}

void lift_float_fused(Lifter *lifter, const Fields *fields)
{
    Wide factor =
        negate_if(lifter, fields, fields->subtract, read_at(word_of_vn(fields), fields->is_double));
    Wide operands[] = {factor, read_field(fields->vm, fields->is_double),
                       accumulator(lifter, fields)};
    write_vd(lifter, fields, fields->is_double,
             compute(lifter, operation_of(fields, FLOAT_FUSED), operands));
}

void lift_float_unary(Lifter *lifter, const Fields *fields)
{
    FloatOperation operation = operation_of(fields, fields->operation);
    Wide operand = read_field(fields->vm, float_op_takes_double(operation));
    write_vd(lifter, fields, float_op_yields_double(operation),
             compute(lifter, operation, &operand));
}

/* These convert in place. The integer is the register's low word. */
void lift_float_fixed(Lifter *lifter, const Fields *fields)
{
    FloatOperation operation = operation_of(fields, fields->operation);
    operation.fraction_bits = (uint8_t)(32 - (fields->immediate << 1 | fields->extra));
    Wide operand = read_at(word_of(fields->vd, fields->is_double), false);
    write_vd(lifter, fields, fields->is_double, compute(lifter, operation, &operand));
}

static void compare_with(Lifter *lifter, const Fields *fields, Wide other)
{
    FloatKind kind = fields->extra ? FLOAT_COMPARE_SIGNALLING : FLOAT_COMPARE;
    Wide operands[] = {read_field(fields->vd, fields->is_double), other};
    depend_on_mode(lifter);
    emit_write(lifter, LOC_FLOAT_FLAGS, compute(lifter, operation_of(fields, kind), operands).low);
}

void lift_float_compare(Lifter *lifter, const Fields *fields)
{
    compare_with(lifter, fields, read_field(fields->vm, fields->is_double));
}

void lift_float_compare_zero(Lifter *lifter, const Fields *fields)
{
    compare_with(lifter, fields, (Wide){constant(0), constant(0)});
}

void lift_float_flags(Lifter *lifter, G_GNUC_UNUSED const Fields *fields)
{
    for (Location flag = LOC_N; flag <= LOC_V; flag++)
        emit_write(lifter, flag,
                   emit_bit_field(lifter, location(LOC_FLOAT_FLAGS), LOC_V - flag, 1, false));
}

void lift_float_read_status(Lifter *lifter, const Fields *fields)
{
    Operand flags = emit_constant(lifter, OP_SHL, location(LOC_FLOAT_FLAGS), 28);
    Operand changing = emit(lifter, OP_OR, flags, location(LOC_EXCEPTIONS));
    emit_write(lifter, fields->rt, emit(lifter, OP_OR, location(LOC_FPSCR), changing));
}

/* Libraries save, clear and restore the exceptions. Only the CPU can change the mode. */
void lift_float_write_status(Lifter *lifter, const Fields *fields)
{
    Operand word = location(fields->rt);
    Operand rest = emit_constant(lifter, OP_AND, word, UINT32_MAX >> 4 & ~FLOAT_EXCEPTIONS);
    emit_doubt(lifter, emit_not(lifter, emit(lifter, OP_EQ, rest, location(LOC_FPSCR))));
    emit_write(lifter, LOC_FLOAT_FLAGS, emit_constant(lifter, OP_SHR, word, 28));
    emit_write(lifter, LOC_EXCEPTIONS, emit_constant(lifter, OP_AND, word, FLOAT_EXCEPTIONS));
}

/* VFPExpandImm: a sign, an exponent from -3 to 4, and four bits of fraction. */
void lift_float_constant(Lifter *lifter, const Fields *fields)
{
    unsigned fraction_bits = fields->is_double ? 20 : 23; /* in the top word */
    uint32_t exponent = fields->immediate & 0x40 ? (1U << 30) - (4U << fraction_bits) : 1U << 30;
    Operand top = constant(fields->immediate >> 7 << 31 | exponent |
                           (fields->immediate & 0x3f) << (fraction_bits - 4));
    write_vd(lifter, fields, fields->is_double,
             fields->is_double ? (Wide){constant(0), top} : (Wide){top, constant(0)});
}

void lift_float_move(Lifter *lifter, const Fields *fields)
{
    Wide value = read_field(fields->vm, fields->is_double);
    write_vd(lifter, fields, fields->is_double, negate_if(lifter, fields, fields->subtract, value));
}

void lift_float_absolute(Lifter *lifter, const Fields *fields)
{
    Wide value = read_field(fields->vm, fields->is_double);
    write_vd(lifter, fields, fields->is_double,
             change_sign(lifter, fields, value, OP_AND, ~SIGN_BIT));
}

static void move_word(Lifter *lifter, const Fields *fields, unsigned core, Location word)
{
    emit_write(lifter, fields->load ? core : word, location(fields->load ? word : core));
}

void lift_float_move_word(Lifter *lifter, const Fields *fields)
{
    move_word(lifter, fields, fields->rt, word_of_vn(fields) + fields->extra);
}

void lift_float_move_pair(Lifter *lifter, const Fields *fields)
{
    Location word = word_of(fields->vm, fields->is_double);
    refuse_if(lifter, word == LOC_S0 + 31 || (fields->load && fields->rt == fields->rt2));
    move_word(lifter, fields, fields->rt, word);
    move_word(lifter, fields, fields->rt2, word + 1);
}

static void transfer_words(Lifter *lifter, const Fields *fields, uint32_t offset, unsigned count)
{
    Location first = word_of(fields->vd, fields->is_double);
    for (unsigned i = 0; i < count; i++) {
        Operand address =
            emit_constant(lifter, OP_ADD, lifter_base(lifter, fields->rn), offset + 4 * i);
        if (fields->load)
            emit_write(lifter, first + i, emit_load(lifter, address, 4));
        else
            emit_store(lifter, address, location(first + i), 4);
    }
}

void lift_float_access(Lifter *lifter, const Fields *fields)
{
    uint32_t offset = fields->up ? 4 * fields->immediate : -4 * fields->immediate;
    unsigned words = fields->is_double ? 2 : 1;
    refuse_if(lifter, fields->rn == LOC_PC && !fields->load);
    if (fields->rn == LOC_PC && fields->load) {
        lifter->instruction.literal = lifter_base(lifter, LOC_PC).value + offset;
        lifter->instruction.literal_bytes = (uint8_t)(4 * words);
    }
    transfer_words(lifter, fields, offset, words);
}

/* With an odd count of doubles, as in fldmx, the last word is stepped over. */
void lift_float_access_multiple(Lifter *lifter, const Fields *fields)
{
    unsigned words = fields->is_double ? fields->immediate & ~1U : fields->immediate;
    unsigned end = word_of(fields->vd, fields->is_double) - LOC_S0 + words;
    bool may_be_high = fields->is_double && words == fields->immediate;
    refuse_if(lifter, fields->index == fields->up || words == 0 || words > 32 ||
                          end > (may_be_high ? 64 : 32));
    if (lifter->refused)
        return;
    uint32_t step = fields->up ? 4 * fields->immediate : -4 * fields->immediate;
    transfer_words(lifter, fields, fields->up ? 0 : step, words);
    if (fields->writeback)
        emit_write(lifter, fields->rn, emit_constant(lifter, OP_ADD, location(fields->rn), step));
}
