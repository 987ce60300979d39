#include "hls/circuit/widths.h"

static Width significant(Bits bits)
{
    if (bits.mask > INT32_MAX)
        return (Width){(uint8_t)(33 - bits.sign_bits), true};
    return (Width){(uint8_t)MAX(1, bits_length(bits.mask)), false};
}

unsigned widths_common(Width a, Width b)
{
    if (!a.is_signed && !b.is_signed)
        return MAX(a.bits, b.bits);
    return MAX(width_as_signed(a), width_as_signed(b));
}

/* How many low bits of an operand it takes to compute `bits` low bits of a node. */
static unsigned bits_needed(const Graph *graph, const Node *node, unsigned operand, unsigned bits)
{
    const Node *amount = graph_node(graph, node->in[1]);
    bool by_constant = amount->op == OP_CONST;
    switch (node->op) {
    case OP_ADD:
    case OP_SUB:
    case OP_MUL:
    case OP_AND:
    case OP_OR:
    case OP_XOR:
    case OP_MUX: return bits;
    case OP_SHL:
        if (operand == 0)
            return by_constant ? bits - MIN(bits, amount->number) : bits;
        return 32;
    case OP_SHR:
    case OP_SAR: return operand == 0 && by_constant ? MIN(32, bits + amount->number) : 32;
    case OP_ROR: return operand == 0 ? 32 : 5;
    case OP_STORE: return operand == IN_DATA ? 8U * node->bytes : 32;
    case OP_SWITCH:
    case OP_FINISH: return 8;
    default: return 32;
    }
}

static bool demand(const Graph *graph, Width *widths, NodeId id, unsigned bits)
{
    unsigned wanted = MIN(bits, significant(graph_node(graph, id)->bits).bits);
    if (wanted <= widths[id].bits)
        return false;
    widths[id].bits = (uint8_t)wanted;
    return true;
}

Width *widths_find(const Graph *graph)
{
    Width *widths = g_new(Width, graph->node_count);
    for (NodeId id = 0; id < graph->node_count; id++) {
        const Node *node = graph_node(graph, id);
        widths[id] = significant(node->bits);
        if (op_has(node->op, OPF_COMPUTES) || node->op == OP_MU || node->op == OP_LOAD)
            widths[id].bits = 1;
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (NodeId id = graph->node_count - 1; id > 0; id--) {
            const Node *node = graph_node(graph, id);
            const char *kinds = op_operand_kinds(node->op);
            for (unsigned i = 0; kinds[i]; i++)
                if (kinds[i] == 'w')
                    demand(graph, widths, node->in[i],
                           bits_needed(graph, node, i, widths[id].bits));
        }
        for (unsigned h = 0; h < graph->hyperblocks->len; h++)
            FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
                FOR_EACH (Eta, eta, branch->etas)
                    if (graph_node(graph, eta->mu)->op == OP_MU)
                        changed |= demand(graph, widths, eta->value, widths[eta->mu].bits);
    }
    return widths;
}
