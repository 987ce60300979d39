#include "hls/circuit/operators.h"

enum { LUT_DELAY = 10 };

static unsigned count_bits(uint32_t mask, unsigned width)
{
    return (unsigned)__builtin_popcount(mask & bits_low_mask(width));
}

static OperatorCost carry_chain(unsigned bits)
{
    return (OperatorCost){18 + bits / 2, bits, 0};
}

unsigned factor_bits(const Graph *graph, const Width *widths, NodeId product, unsigned operand)
{
    const Node *node = graph_node(graph, product);
    Width width = widths[node->in[operand]];
    if (node->op == OP_MUL)
        return MIN(width_as_signed(width), widths[product].bits);
    return node->op == OP_UMULH && width.is_signed ? 32 : width_as_signed(width);
}

OperatorCost multiplier_cost(unsigned a_bits, unsigned b_bits, unsigned result_bits)
{
    unsigned wide_operands = (a_bits > MULTIPLIER_BITS) + (b_bits > MULTIPLIER_BITS);
    if (wide_operands == 0)
        return (OperatorCost){DELAY_MULTIPLIER, 0, 1};
    if (result_bits > 32)
        return (OperatorCost){125, 53 * wide_operands, 2 * wide_operands};
    return (OperatorCost){80 + 10 * wide_operands, 14 * wide_operands, 1 + wide_operands};
}

static OperatorCost shifter(const Node *amount, unsigned bits)
{
    unsigned stages = MIN(bits_length(amount->bits.mask), 6);
    if (amount->op == OP_CONST)
        return (OperatorCost){0};
    return (OperatorCost){9 * stages, bits * stages * 0.9, 0};
}

/* Neighbouring gates often share a LUT, and those of predicates nearly always do. */
static OperatorCost gates(unsigned count, unsigned bits)
{
    return bits == 1 ? (OperatorCost){LUT_DELAY / 2, 0.5, 0}
                     : (OperatorCost){LUT_DELAY, count * 2 / 3.0, 0};
}

static uint32_t varying_bits(const Node *node)
{
    return node->op == OP_CONST ? 0 : node->bits.mask;
}

/* A bit that is known on one side takes only a gate, and one that is known on both takes none. */
static OperatorCost multiplexer(const Node *chosen, const Node *otherwise, unsigned bits)
{
    unsigned on_both = count_bits(varying_bits(chosen) & varying_bits(otherwise), bits);
    unsigned on_one = count_bits(varying_bits(chosen) ^ varying_bits(otherwise), bits);
    return (OperatorCost){bits == 1 ? LUT_DELAY : 18, on_both + on_one / 2.0, 0};
}

/* A LUT takes three more inputs into the tree. */
static OperatorCost equality(const Node *a, const Node *b, unsigned bits)
{
    unsigned inputs = count_bits(varying_bits(a), bits) + count_bits(varying_bits(b), bits);
    unsigned delay = inputs > 16 ? 35 : inputs > 4 ? 25 : LUT_DELAY;
    return (OperatorCost){delay, inputs / 3.0, 0};
}

OperatorCost operator_cost(const Graph *graph, const Width *widths, NodeId id)
{
    const Node *node = graph_node(graph, id);
    const Node *a = graph_node(graph, node->in[0]);
    const Node *b = graph_node(graph, node->in[1]);
    Width a_width = widths[node->in[0]];
    Width b_width = widths[node->in[1]];
    unsigned bits = widths[id].bits;
    unsigned shared = count_bits(a->bits.mask & b->bits.mask, bits);
    unsigned compared = widths_common(a_width, b_width);
    bool with_constant = a->op == OP_CONST || b->op == OP_CONST;
    switch (node->op) {
    case OP_ADD:
        if (!shared)
            return (OperatorCost){0};
        return carry_chain(bits - bits_trailing_zeros(a->bits.mask & b->bits.mask));
    case OP_SUB: return carry_chain(bits);
    case OP_MUL:
    case OP_UMULH:
    case OP_SMULH:
        return multiplier_cost(factor_bits(graph, widths, id, 0), factor_bits(graph, widths, id, 1),
                               node->op == OP_MUL ? bits : 64);
    case OP_AND:
    case OP_OR:
    case OP_XOR: return with_constant || !shared ? (OperatorCost){0} : gates(shared, bits);
    case OP_SHL: return shifter(b, bits);
    case OP_SHR:
    case OP_SAR:
    case OP_ROR: return shifter(b, MAX(bits, a_width.bits));
    case OP_CLZ: return (OperatorCost){50, 46, 0};
    case OP_EQ: return equality(a, b, compared);
    case OP_ULT:
    case OP_SLT:
        if (node->op == OP_SLT && graph_is_constant(graph, node->in[1], 0))
            return (OperatorCost){0};
        return (OperatorCost){25 + compared / 2, with_constant ? compared : compared * 1.5, 0};
    case OP_MUX: return multiplexer(b, graph_node(graph, node->in[2]), bits);
    default: return (OperatorCost){0};
    }
}

OperatorDelay operator_delay(OperatorCost cost, unsigned period)
{
    if (cost.delay <= period || cost.multipliers < 2)
        return (OperatorDelay){cost.delay, 0};
    return (OperatorDelay){DELAY_MULTIPLIER, cost.delay - DELAY_MULTIPLIER + LUT_DELAY};
}
