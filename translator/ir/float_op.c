#include "translator/ir/float_op.h"

#include <assert.h>

static_assert(OP_HIGH - OP_FADD == FLOAT_KINDS, "ops.def has an operator for each FloatKind");

FloatOperation float_op_operation(Op op, unsigned bytes, unsigned number)
{
    return (FloatOperation){.kind = (FloatKind)(op - OP_FADD),
                            .is_double = bytes == 8,
                            .fraction_bits = (uint8_t)number};
}

static uint64_t join(const uint32_t words[2])
{
    return words[0] | (uint64_t)words[1] << 32;
}

FloatResult float_op_evaluate(FloatOperation operation, const uint32_t words[MAX_OPERANDS])
{
    return float_evaluate(operation, join(words), join(words + 2), join(words + 4));
}

uint32_t float_op_word(Op op, FloatResult result)
{
    if (op == OP_RAISED)
        return result.exceptions;
    return (uint32_t)(op == OP_HIGH ? result.value >> 32 : result.value);
}

static bool converts_integer(FloatKind kind)
{
    return kind == FLOAT_FROM_SIGNED || kind == FLOAT_FROM_UNSIGNED;
}

bool float_op_takes_double(FloatOperation operation)
{
    return operation.is_double && !converts_integer(operation.kind);
}

bool float_op_yields_double(FloatOperation operation)
{
    if (operation.kind == FLOAT_RESIZE)
        return !operation.is_double;
    return operation.is_double &&
           (operation.kind <= FLOAT_ROOT || converts_integer(operation.kind));
}
