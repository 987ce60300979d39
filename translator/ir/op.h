#pragma once

#include <stdbool.h>
#include <stdint.h>

typedef enum {
#define OP(id, ...) OP_##id,
#include "translator/ir/ops.def"
#undef OP
} Op;

enum {
    OPF_PURE = 1 << 0, /* a function of its operands, which op_evaluate computes */
    OPF_COMMUTES = 1 << 1,
    OPF_ACCESS = 1 << 2,
    OPF_EFFECT = 1 << 3,   /* belongs to one hyperblock, and stays even if nothing uses it */
    OPF_INPUT = 1 << 4,    /* a run-time constant, known at the region's entry */
    OPF_TOKEN = 1 << 5,    /* yields a token and no value */
    OPF_NUMBERED = 1 << 6, /* its node's number means something */
    OPF_FLOAT = 1 << 7,    /* a function of its operands, which float_op_evaluate computes */
    OPF_PART = 1 << 8,     /* a further result of the OPF_FLOAT operator that is its operand */
    OPF_COMPUTES = OPF_PURE | OPF_FLOAT | OPF_PART,
};

enum { MAX_OPERANDS = 6 };

/* Every pass asks these of every node, so they are inline. */
extern const struct OpTraits {
    const char *name, *operands;
    unsigned arity, flags;
} OP_TRAITS[];

static inline const char *op_operand_kinds(Op op)
{
    return OP_TRAITS[op].operands;
}

static inline unsigned op_arity(Op op)
{
    return OP_TRAITS[op].arity;
}

static inline bool op_has(Op op, unsigned flag)
{
    return OP_TRAITS[op].flags & flag;
}

const char *op_name(Op op);
bool op_from_name(const char *name, Op *op);

/* The meaning of a pure operator. Folding and both interpreters use this one definition. */
uint32_t op_evaluate(Op op, uint32_t a, uint32_t b, uint32_t c);
