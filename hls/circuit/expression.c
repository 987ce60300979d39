/* Every operand is cut or extended to an explicit width, so that nothing rests on Verilog's rules
 * for sizing expressions, on which tools differ. Synthesis trims the extensions again. */
#include "hls/circuit/expression.h"

#include "hls/circuit/product.h"

typedef struct {
    Signals *signals;
    const Node *node;
    Signal in[3];
    unsigned bits;
} Expression;

static const char *operand(const Expression *e, unsigned index, unsigned bits)
{
    return signals_slice(e->signals, e->in[index], 0, bits);
}

static const char *infix(const Expression *e, const char *symbol, unsigned bits)
{
    return signals_text(e->signals, "%s %s %s", operand(e, 0, bits), symbol, operand(e, 1, bits));
}

static const char *signed_infix(const Expression *e, const char *symbol, unsigned bits)
{
    return signals_text(e->signals, "$signed(%s) %s $signed(%s)", operand(e, 0, bits), symbol,
                        operand(e, 1, bits));
}

static const char *constant_shift(const Expression *e, unsigned amount)
{
    Signals *signals = e->signals;
    if (e->node->op == OP_SHL)
        return amount >= e->bits
                   ? "'0"
                   : signals_text(signals, "{%s, %u'd0}", operand(e, 0, e->bits - amount), amount);
    if (e->node->op != OP_ROR || amount + e->bits <= 32)
        return signals_slice(signals, e->in[0], amount, e->bits);
    return signals_text(signals, "{%s, %s}", operand(e, 0, amount + e->bits - 32),
                        signals_slice(signals, e->in[0], amount, 32 - amount));
}

static const char *variable_shift(const Expression *e)
{
    Signals *signals = e->signals;
    Width amount_width = e->in[1].width;
    const char *amount = operand(e, 1, amount_width.is_signed ? 32 : amount_width.bits);
    unsigned source_bits = e->in[0].width.is_signed ? 32 : MAX(e->bits, e->in[0].width.bits);
    const char *source = operand(e, 0, source_bits);
    switch (e->node->op) {
    case OP_SHL: return signals_text(signals, "%s << %s", operand(e, 0, e->bits), amount);
    case OP_SHR: return signals_text(signals, "%u'(%s >> %s)", e->bits, source, amount);
    case OP_SAR:
        return signals_text(signals, "%u'($signed(%s) >>> %s)", e->bits, operand(e, 0, 32), amount);
    default:
        return signals_text(signals, "%u'({2{%s}} >> %s)", e->bits, operand(e, 0, 32),
                            operand(e, 1, 5));
    }
}

static const char *expression_of(const Expression *e, const Graph *graph)
{
    const Node *second = graph_node(graph, e->node->in[1]);
    unsigned compared = widths_common(e->in[0].width, e->in[1].width);
    bool is_disjoint = !(graph_node(graph, e->node->in[0])->bits.mask & second->bits.mask);
    switch (e->node->op) {
    case OP_ADD: return infix(e, is_disjoint ? "|" : "+", e->bits);
    case OP_SUB: return infix(e, "-", e->bits);
    case OP_AND: return infix(e, "&", e->bits);
    case OP_OR: return infix(e, "|", e->bits);
    case OP_XOR:
        if (second->op == OP_CONST && !(~second->number & bits_low_mask(e->bits)))
            return signals_text(e->signals, "~%s", operand(e, 0, e->bits));
        return infix(e, "^", e->bits);
    case OP_SHL:
    case OP_SHR:
    case OP_SAR:
    case OP_ROR:
        return second->op == OP_CONST ? constant_shift(e, second->number) : variable_shift(e);
    case OP_EQ: return infix(e, "==", compared);
    case OP_ULT: return infix(e, "<", compared);
    case OP_SLT:
        if (graph_is_constant(graph, e->node->in[1], 0))
            return signals_slice(e->signals, e->in[0], 31, 1);
        return signed_infix(e, "<",
                            MAX(width_as_signed(e->in[0].width), width_as_signed(e->in[1].width)));
    case OP_MUX:
        return signals_text(e->signals, "%s ? %s : %s", operand(e, 0, 1), operand(e, 1, e->bits),
                            operand(e, 2, e->bits));
    default: g_assert_not_reached();
    }
}

void expression_print(Signals *signals, const Timetable *timetable, NodeId id, GString *out)
{
    const Node *node = graph_node(timetable->graph, id);
    Expression e = {signals, node, {{0}}, timetable->widths[id].bits};
    for (unsigned i = 0; i < op_arity(node->op); i++)
        e.in[i] =
            signals_value(signals, node->in[i], node->hyperblock, timetable->timings[id].issue);
    const char *value = NULL;
    if (node->op == OP_CLZ) {
        g_string_append_printf(out, "  logic [5:0] v%u_zeros;\n", id);
        g_string_append_printf(out,
                               "  leading_zeros v%u_counter (.word_i(%s), .count_o(v%u_zeros));\n",
                               id, operand(&e, 0, 32), id);
        value = signals_text(signals, "v%u_zeros[%u:0]", id, e.bits - 1);
    } else if (operator_multiplies(node->op)) {
        Product product = {.op = node->op,
                           .in = {e.in[0], e.in[1]},
                           .bits = e.bits,
                           .is_staged = timetable->timings[id].step > timetable->timings[id].issue,
                           .name = signals_text(signals, "v%u", id)};
        value = product_print(signals, &product, out);
    } else {
        value = expression_of(&e, timetable->graph);
    }
    g_string_append_printf(out, "  %sv%u = %s;", signals_wire_type(signals, e.bits), id, value);
}
