/* The floating-point operators of ops.def, as the operations of floating.h that they stand for. */
#pragma once

#include "translator/ir/floating.h"
#include "translator/ir/op.h"

static inline Op float_op_for(FloatKind kind)
{
    return (Op)(OP_FADD + kind);
}

/* `bytes` and `number` are those of a node or a transfer. */
FloatOperation float_op_operation(Op op, unsigned bytes, unsigned number);

FloatResult float_op_evaluate(FloatOperation operation, const uint32_t words[MAX_OPERANDS]);

/* The word of a result that an operator of OPF_FLOAT or OPF_PART yields. */
uint32_t float_op_word(Op op, FloatResult result);

bool float_op_takes_double(FloatOperation operation);
bool float_op_yields_double(FloatOperation operation);
