/* IEEE 754 arithmetic as an ARM does it when it rounds to nearest, keeps subnormals and passes NaNs
 * on. This is what the units of rtl/fpu compute, bit for bit. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
    FLOAT_ADD,
    FLOAT_SUBTRACT,
    FLOAT_MULTIPLY,
    FLOAT_FUSED, /* a * b + c, rounded once */
    FLOAT_DIVIDE,
    FLOAT_ROOT,
    FLOAT_COMPARE, /* yields a FloatRelation */
    FLOAT_COMPARE_SIGNALLING,
    FLOAT_RESIZE, /* to the other format */
    FLOAT_FROM_SIGNED,
    FLOAT_FROM_UNSIGNED,
    FLOAT_TRUNCATE_SIGNED,
    FLOAT_TRUNCATE_UNSIGNED,
    FLOAT_ROUND_SIGNED,
    FLOAT_ROUND_UNSIGNED,
    FLOAT_KINDS,
} FloatKind;

typedef struct {
    FloatKind kind;
    bool is_double;        /* of the operands, or of the result if they are integers */
    uint8_t fraction_bits; /* of a 32-bit integer that is converted, from 0 to 32 */
} FloatOperation;

/* The flags N, Z, C and V, as bits 3 to 0. */
typedef enum {
    FLOAT_LESS = 0x8,
    FLOAT_EQUAL = 0x6,
    FLOAT_GREATER = 0x2,
    FLOAT_UNORDERED = 0x3,
} FloatRelation;

/* As in FPSCR. */
enum {
    FLOAT_INVALID = 1,
    FLOAT_BY_ZERO = 2,
    FLOAT_OVERFLOW = 4,
    FLOAT_UNDERFLOW = 8,
    FLOAT_INEXACT = 16,
    FLOAT_EXCEPTIONS = 31,
};

typedef struct {
    uint64_t value;
    unsigned exceptions;
} FloatResult;

/* Ignores the operands that the operation lacks, and the upper half of those of 32 bits. */
FloatResult float_evaluate(FloatOperation operation, uint64_t a, uint64_t b, uint64_t c);
