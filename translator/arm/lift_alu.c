/* Data processing: the barrel shifter, the ALU and the flags.
 *
 * Flags are written so that folding recovers the comparison in the source. V is the signed
 * comparison xor N, so the condition N xor V cancels down to that comparison. */
#include "translator/arm/lift.h"

static const Op shift_ops[] = {OP_SHL, OP_SHR, OP_SAR, OP_ROR};

bool lifter_sets_flags(const Lifter *lifter, const Fields *fields)
{
    if (fields->set_flags == OUTSIDE_IT_BLOCK)
        return !lifter->instruction.in_it_block;
    return fields->set_flags;
}

static bool is_comparison(AluOperation operation)
{
    return operation >= ALU_TST && operation <= ALU_CMN;
}

static bool is_arithmetic(AluOperation operation)
{
    return (operation >= ALU_SUB && operation <= ALU_RSC) || operation == ALU_CMP ||
           operation == ALU_CMN;
}

/* Logical operations take C from the shifter. */
static bool wants_shifter_carry(const Lifter *lifter, const Fields *fields)
{
    return lifter_sets_flags(lifter, fields) && !is_arithmetic(fields->operation);
}

void emit_write_sign_and_zero(Lifter *lifter, Operand result)
{
    emit_write(lifter, LOC_N, emit_is_negative(lifter, result));
    emit_write(lifter, LOC_Z, emit_constant(lifter, OP_EQ, result, 0));
}

Operand emit_add_overflows(Lifter *lifter, Operand a, Operand b, Operand sum)
{
    Operand fell = emit(lifter, OP_SLT, sum, a);
    return emit(lifter, OP_XOR, fell, emit_is_negative(lifter, b));
}

static void write_order(Lifter *lifter, Operand difference, Operand below, Operand less)
{
    emit_write_sign_and_zero(lifter, difference);
    emit_write(lifter, LOC_C, emit_not(lifter, below));
    emit_write(lifter, LOC_V, emit(lifter, OP_XOR, less, lifter->assigned[LOC_N]));
}

static Operand subtract(Lifter *lifter, Operand a, Operand b, bool flags)
{
    Operand difference = emit(lifter, OP_SUB, a, b);
    if (flags) {
        Operand below = emit(lifter, OP_ULT, a, b);
        write_order(lifter, difference, below, emit(lifter, OP_SLT, a, b));
    }
    return difference;
}

static Operand add(Lifter *lifter, Operand a, Operand b, bool flags)
{
    /* But for 0 and INT32_MIN, adding a constant compares with its negation. */
    if (flags && b.kind == OPERAND_CONSTANT && b.value != -b.value)
        return subtract(lifter, a, constant(-b.value), flags);
    Operand sum = emit(lifter, OP_ADD, a, b);
    if (flags) {
        emit_write_sign_and_zero(lifter, sum);
        emit_write(lifter, LOC_C, emit(lifter, OP_ULT, sum, a));
        emit_write(lifter, LOC_V, emit_add_overflows(lifter, a, b, sum));
    }
    return sum;
}

static Operand subtract_with_carry(Lifter *lifter, Operand a, Operand b, bool flags)
{
    Operand borrow = emit_not(lifter, location(LOC_C));
    Operand difference = emit(lifter, OP_SUB, emit(lifter, OP_SUB, a, b), borrow);
    if (flags) {
        Operand tie_lost = emit(lifter, OP_AND, emit(lifter, OP_EQ, a, b), borrow);
        Operand below = emit(lifter, OP_OR, emit(lifter, OP_ULT, a, b), tie_lost);
        Operand less = emit(lifter, OP_OR, emit(lifter, OP_SLT, a, b), tie_lost);
        write_order(lifter, difference, below, less);
    }
    return difference;
}

static Operand add_with_carry(Lifter *lifter, Operand a, Operand b, bool flags)
{
    Operand partial = emit(lifter, OP_ADD, a, b);
    Operand sum = emit(lifter, OP_ADD, partial, location(LOC_C));
    if (flags) {
        emit_write_sign_and_zero(lifter, sum);
        Operand carried = emit(lifter, OP_ULT, partial, a);
        emit_write(lifter, LOC_C, emit(lifter, OP_OR, carried, emit(lifter, OP_ULT, sum, partial)));
        Operand left_a = emit(lifter, OP_XOR, sum, a);
        Operand left_both = emit(lifter, OP_AND, left_a, emit(lifter, OP_XOR, sum, b));
        emit_write(lifter, LOC_V, emit_is_negative(lifter, left_both));
    }
    return sum;
}

static Operand complement(Lifter *lifter, Operand word)
{
    return emit_constant(lifter, OP_XOR, word, UINT32_MAX);
}

static Operand compute(Lifter *lifter, AluOperation operation, Operand a, Operand b, bool flags)
{
    switch (operation) {
    case ALU_TST:
    case ALU_AND: return emit(lifter, OP_AND, a, b);
    case ALU_TEQ:
    case ALU_EOR: return emit(lifter, OP_XOR, a, b);
    case ALU_ORR: return emit(lifter, OP_OR, a, b);
    case ALU_BIC: return emit(lifter, OP_AND, a, complement(lifter, b));
    case ALU_ORN: return emit(lifter, OP_OR, a, complement(lifter, b));
    case ALU_MOV: return b;
    case ALU_MVN: return complement(lifter, b);
    case ALU_CMN:
    case ALU_ADD: return add(lifter, a, b, flags);
    case ALU_CMP:
    case ALU_SUB: return subtract(lifter, a, b, flags);
    case ALU_RSB: return subtract(lifter, b, a, flags);
    case ALU_ADC: return add_with_carry(lifter, a, b, flags);
    case ALU_SBC: return subtract_with_carry(lifter, a, b, flags);
    case ALU_RSC: return subtract_with_carry(lifter, b, a, flags);
    }
    g_assert_not_reached();
}

/* In A32 a result that goes to pc chooses the instruction set; Thumb stays in Thumb. */
static void jump_to_result(Lifter *lifter, Operand result)
{
    Flow flow = FLOW_INDIRECT_JUMP;
    if (result.kind == OPERAND_LOCATION && result.value == LOC_LR)
        flow = FLOW_RETURN;
    if (result.kind == OPERAND_ADDRESS)
        emit_write_pc(lifter, FLOW_JUMP, link_address(result.value | in_thumb(lifter)));
    else
        emit_write_pc(lifter, flow, emit_constant(lifter, OP_OR, result, in_thumb(lifter)));
}

static void run_alu(Lifter *lifter, const Fields *fields, Operand a, Operand b)
{
    bool flags = lifter_sets_flags(lifter, fields);
    Operand result = compute(lifter, fields->operation, a, b, flags);
    if (wants_shifter_carry(lifter, fields))
        emit_write_sign_and_zero(lifter, result);
    if (is_comparison(fields->operation))
        return;
    if (fields->rd != LOC_PC)
        emit_write(lifter, fields->rd, result);
    else if (flags)
        unlifted_exception_return(lifter, fields);
    else
        jump_to_result(lifter, result);
}

void lift_alu_immediate(Lifter *lifter, const Fields *fields)
{
    run_alu(lifter, fields, lifter_base(lifter, fields->rn),
            constant(fields->immediate << fields->scale));
}

/* A modified immediate is a byte that is rotated, or in Thumb repeated. Only rotation sets C. */
void lift_alu_modified(Lifter *lifter, const Fields *fields)
{
    static const uint32_t repeats[] = {0x00000001, 0x00010001, 0x01000100, 0x01010101};
    uint32_t value = fields->immediate & 0xff;
    unsigned mode = fields->immediate >> 8;
    unsigned rotation = 0;
    if (!in_thumb(lifter)) {
        rotation = 2 * mode;
    } else if (mode < G_N_ELEMENTS(repeats)) {
        refuse_if(lifter, mode && !value);
        value *= repeats[mode];
    } else {
        rotation = fields->immediate >> 7;
        value |= 0x80;
    }
    value = op_evaluate(OP_ROR, value, rotation, 0);
    if (rotation && wants_shifter_carry(lifter, fields))
        emit_write(lifter, LOC_C, constant(value >> 31));
    run_alu(lifter, fields, lifter_register(lifter, fields->rn), constant(value));
}

Operand emit_shift(Lifter *lifter, Operand word, Shift shift, unsigned amount)
{
    if (amount || shift == SHIFT_LSL)
        return emit_constant(lifter, shift_ops[shift], word, amount);
    if (shift == SHIFT_LSR)
        return constant(0);
    if (shift == SHIFT_ASR)
        return emit_constant(lifter, OP_SAR, word, 31);
    Operand top = emit_constant(lifter, OP_SHL, location(LOC_C), 31);
    return emit(lifter, OP_OR, top, emit_constant(lifter, OP_SHR, word, 1));
}

static unsigned last_bit_shifted_out(Shift shift, unsigned amount)
{
    if (shift == SHIFT_LSL)
        return 32 - amount;
    if (amount)
        return amount - 1;
    return shift == SHIFT_ROR ? 0 : 31;
}

void lift_alu_shifted(Lifter *lifter, const Fields *fields)
{
    Operand word = lifter_register(lifter, fields->rm);
    if (fields->shift == SHIFT_LSL && fields->immediate == 0) {
        bool narrow_movs = fields->operation == ALU_MOV && fields->set_flags == OUTSIDE_IT_BLOCK;
        refuse_if(lifter, narrow_movs && lifter->instruction.in_it_block);
        refuse_if(lifter, in_thumb(lifter) && fields->rn == LOC_PC && fields->rm == LOC_PC);
    } else if (wants_shifter_carry(lifter, fields)) {
        unsigned bit = last_bit_shifted_out(fields->shift, fields->immediate);
        emit_write(lifter, LOC_C, emit_bit_field(lifter, word, bit, 1, false));
    }
    run_alu(lifter, fields, lifter_register(lifter, fields->rn),
            emit_shift(lifter, word, fields->shift, fields->immediate));
}

/* The amount is a register's lowest byte. The carry is the edge bit of a shift by one less. */
static Operand shift_by_register(Lifter *lifter, const Fields *fields)
{
    Op op = shift_ops[fields->shift];
    Operand amount = emit_constant(lifter, OP_AND, location(fields->rs), 0xff);
    if (wants_shifter_carry(lifter, fields)) {
        Operand almost =
            emit(lifter, op, location(fields->rm), emit_constant(lifter, OP_SUB, amount, 1));
        Operand carry = emit_bit_field(lifter, almost, op == OP_SHL ? 31 : 0, 1, false);
        Operand unshifted = emit_constant(lifter, OP_EQ, amount, 0);
        emit_write(lifter, LOC_C, emit_mux(lifter, unshifted, location(LOC_C), carry));
    }
    return emit(lifter, op, location(fields->rm), amount);
}

void lift_alu_register_shifted(Lifter *lifter, const Fields *fields)
{
    run_alu(lifter, fields, location(fields->rn), shift_by_register(lifter, fields));
}

void lift_shift_by_register(Lifter *lifter, const Fields *fields)
{
    Fields move = *fields;
    move.operation = ALU_MOV;
    lift_alu_register_shifted(lifter, &move);
}

void lift_move_wide(Lifter *lifter, const Fields *fields)
{
    emit_write(lifter, fields->rd, constant(fields->extra << 12 | fields->immediate));
}

void lift_move_top(Lifter *lifter, const Fields *fields)
{
    Operand bottom = emit_bit_field(lifter, location(fields->rd), 0, 16, false);
    uint32_t top = fields->extra << 12 | fields->immediate;
    emit_write(lifter, fields->rd, emit_constant(lifter, OP_OR, bottom, top << 16));
}
