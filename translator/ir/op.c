#include "translator/ir/op.h"

#include <glib.h>
#include <string.h>

const struct OpTraits OP_TRAITS[] = {
#define OP(id, text, operands, flags) {text, operands, sizeof(operands) - 1, flags},
#include "translator/ir/ops.def"
#undef OP
};

const char *op_name(Op op)
{
    return OP_TRAITS[op].name;
}

bool op_from_name(const char *name, Op *op)
{
    for (size_t i = 0; i < G_N_ELEMENTS(OP_TRAITS); i++) {
        if (strcmp(OP_TRAITS[i].name, name) == 0) {
            *op = (Op)i;
            return true;
        }
    }
    return false;
}

uint32_t op_evaluate(Op op, uint32_t a, uint32_t b, uint32_t c)
{
    int64_t signed_a = (int32_t)a;
    int64_t signed_b = (int32_t)b;
    switch (op) {
    case OP_COPY: return a;
    case OP_ADD: return a + b;
    case OP_SUB: return a - b;
    case OP_MUL: return a * b;
    case OP_UMULH: return (uint32_t)((uint64_t)a * b >> 32);
    case OP_SMULH: return (uint32_t)(signed_a * signed_b >> 32);
    case OP_UDIV: return b ? a / b : 0;
    case OP_SDIV: return b ? (uint32_t)(signed_a / signed_b) : 0;
    case OP_AND: return a & b;
    case OP_OR: return a | b;
    case OP_XOR: return a ^ b;
    case OP_SHL: return b < 32 ? a << b : 0;
    case OP_SHR: return b < 32 ? a >> b : 0;
    case OP_SAR: return (uint32_t)(signed_a >> MIN(b, 31));
    case OP_ROR: return a >> (b & 31) | a << (-b & 31);
    case OP_CLZ: return a ? (uint32_t)__builtin_clz(a) : 32;
    case OP_EQ: return a == b;
    case OP_ULT: return a < b;
    case OP_SLT: return signed_a < signed_b;
    case OP_MUX: return a ? b : c;
    default: g_assert_not_reached();
    }
}
