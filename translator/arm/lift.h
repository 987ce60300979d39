/* The lifting functions that the tables of forms name, and what they share. */
#pragma once

#include "translator/arm/lifter.h"

/* In the order of A32's opcode field. */
typedef enum {
    ALU_AND,
    ALU_EOR,
    ALU_SUB,
    ALU_RSB,
    ALU_ADD,
    ALU_ADC,
    ALU_SBC,
    ALU_RSC,
    ALU_TST,
    ALU_TEQ,
    ALU_CMP,
    ALU_CMN,
    ALU_ORR,
    ALU_MOV,
    ALU_BIC,
    ALU_MVN,
    ALU_ORN,
} AluOperation;

typedef enum { SHIFT_LSL, SHIFT_LSR, SHIFT_ASR, SHIFT_ROR } Shift;

/* What the lanes of a parallel operation do, from the lowest up. */
typedef enum { LANES_ADD, LANES_SUBTRACT, LANES_SUBTRACT_ADD, LANES_ADD_SUBTRACT } Lanes;

typedef void LiftFunction(Lifter *lifter, const Fields *fields);

/* lift_alu.c */
LiftFunction lift_alu_immediate, lift_alu_modified, lift_alu_shifted, lift_alu_register_shifted,
    lift_shift_by_register, lift_move_wide, lift_move_top;

/* A shift as its five-bit field encodes it: 0 stands for 32, or for rrx. */
Operand emit_shift(Lifter *lifter, Operand word, Shift shift, unsigned amount);
Operand emit_add_overflows(Lifter *lifter, Operand a, Operand b, Operand sum);
bool lifter_sets_flags(const Lifter *lifter, const Fields *fields);
void emit_write_sign_and_zero(Lifter *lifter, Operand result);

/* lift_multiply.c */
LiftFunction lift_multiply, lift_multiply_long, lift_multiply_add_twice, lift_multiply_halves,
    lift_multiply_halves_long, lift_multiply_word_half, lift_multiply_dual, lift_multiply_dual_long,
    lift_multiply_top, lift_divide;

/* lift_bits.c */
LiftFunction lift_extend, lift_extend_pair, lift_extract, lift_insert, lift_clear, lift_pack,
    lift_count_zeros, lift_reverse_bytes, lift_reverse_halves, lift_reverse_bits;

/* lift_lanes.c */
LiftFunction lift_parallel, lift_select, lift_sum_differences, lift_saturate, lift_saturate_pair,
    lift_saturating_add;

/* Q is sticky: an instruction can set it, but not clear it. */
void emit_write_saturated(Lifter *lifter, Operand saturated);

/* lift_memory.c */
LiftFunction lift_access_immediate, lift_access_register, lift_access_multiple;

/* lift_control.c */
LiftFunction lift_branch, lift_branch_near, lift_branch_far, lift_call_thumb, lift_branch_exchange,
    lift_compare_branch, lift_table_branch, lift_if_then, lift_nothing, lift_thread_pointer;

enum { BRANCH_PLAIN, BRANCH_LINK, BRANCH_LINK_EXCHANGE };

/* lift_float.c */
LiftFunction lift_float_binary, lift_float_multiply, lift_float_fused, lift_float_unary,
    lift_float_fixed, lift_float_compare, lift_float_compare_zero, lift_float_flags,
    lift_float_read_status, lift_float_write_status, lift_float_constant, lift_float_move,
    lift_float_absolute, lift_float_move_word, lift_float_move_pair, lift_float_access,
    lift_float_access_multiple;

enum { NEGATES_ACCUMULATOR = 1 };

/* unlifted.c */
LiftFunction unlifted_undefined, unlifted_exception_return, unlifted_opaque, unlifted_vector,
    unlifted_vector_move, unlifted_vector_structure;
