/* The units of rtl/fpu, as both hardware generators see them. docs/fpu.md has their contract. */
#pragma once

#include "translator/ir/floating.h"

/* A design that uses a unit needs the assets of this folder, and other designs do not. */
#define FLOAT_UNITS_FOLDER "rtl/fpu"

typedef struct {
    const char *module;
    const char *parameters; /* what goes between "#(" and ")" */
    unsigned operands;      /* a_i, b_i and c_i, as far as they go */
    unsigned operand_bits, result_bits;
    unsigned mode_bits; /* 0 if there is no mode_i */
    unsigned latency;
    unsigned luts, flip_flops, multipliers; /* with every mode and exception in use */
} FloatUnit;

/* Two operations can share a unit exactly if they get the same pointer. */
const FloatUnit *float_unit(FloatOperation operation);

/* What mode_i must be for the operation, in the cycle of its operands. */
unsigned float_unit_mode(FloatOperation operation);
