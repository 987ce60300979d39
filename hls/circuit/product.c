#include "hls/circuit/product.h"

/* Some bits of an operand, as a signed number that a multiplier can take. */
typedef struct {
    Signal signal;
    unsigned place;
} Piece;

static Piece piece_of(Signals *signals, Signal operand, unsigned low, unsigned end, bool has_sign)
{
    const char *bits = signals_slice(signals, operand, low, end - low);
    const char *name = has_sign ? bits : signals_text(signals, "{1'b0, %s}", bits);
    return (Piece){{name, 0, {(uint8_t)(end - low + !has_sign), true}}, low};
}

/* Returns how many pieces there are: one or two. The result ends below bit `end`. */
static unsigned split(Signals *signals, Signal operand, Op op, unsigned end, Piece *pieces)
{
    const unsigned cut = MULTIPLIER_BITS - 1;
    unsigned bits = MIN(end, width_as_signed(operand.width));
    bool is_unsigned = op == OP_UMULH && (operand.width.is_signed || bits == 32);
    if (!is_unsigned && bits <= MULTIPLIER_BITS) {
        pieces[0] = piece_of(signals, operand, 0, bits, true);
        return 1;
    }
    pieces[0] = piece_of(signals, operand, 0, cut, false);
    pieces[1] = piece_of(signals, operand, cut, is_unsigned ? 32 : bits, !is_unsigned);
    return 2;
}

/* Returns the register's value as a term of a sum of `end` bits. */
static const char *print_partial(Signals *signals, const char *name, Piece a, Piece b, unsigned end,
                                 GString *out)
{
    unsigned place = a.place + b.place;
    unsigned whole = a.signal.width.bits + b.signal.width.bits;
    unsigned bits = MIN(whole, end - place);
    const char *product = signals_text(signals, "%u'($signed(%s) * $signed(%s))", whole,
                                       a.signal.name, b.signal.name);
    g_string_append_printf(out,
                           "  %s%s;\n"
                           "  always_ff @(posedge clk_i) if (advance_i) %s <= %u'(%s);\n",
                           signals_type(signals, bits), name, name, bits, product);
    const char *term =
        signals_slice(signals, (Signal){name, 0, {(uint8_t)bits, true}}, 0, end - place);
    return place ? signals_text(signals, "{%s, %u'd0}", term, place) : term;
}

static const char *print_staged(Signals *signals, const Product *product, GString *out)
{
    unsigned end = product->op == OP_MUL ? product->bits : 32 + product->bits;
    Piece a[2];
    Piece b[2];
    unsigned a_count = split(signals, product->in[0], product->op, end, a);
    unsigned b_count = split(signals, product->in[1], product->op, end, b);
    const char *sum = NULL;
    for (unsigned i = 0; i < a_count; i++) {
        for (unsigned j = 0; j < b_count && a[i].place + b[j].place < end; j++) {
            const char *name = signals_text(signals, "%s_partial%u%u", product->name, i, j);
            const char *term = print_partial(signals, name, a[i], b[j], end, out);
            sum = sum ? signals_text(signals, "%s + %s", sum, term) : term;
        }
    }
    return sum;
}

static const char *whole_product(Signals *signals, const Product *product)
{
    unsigned bits = product->op == OP_MUL ? product->bits : product->op == OP_SMULH ? 64 : 32;
    const char *a = signals_slice(signals, product->in[0], 0, bits);
    const char *b = signals_slice(signals, product->in[1], 0, bits);
    return product->op == OP_UMULH ? signals_text(signals, "{32'd0, %s} * {32'd0, %s}", a, b)
                                   : signals_text(signals, "$signed(%s) * $signed(%s)", a, b);
}

const char *product_print(Signals *signals, const Product *product, GString *out)
{
    const char *value =
        product->is_staged ? print_staged(signals, product, out) : whole_product(signals, product);
    return product->op == OP_MUL ? value
                                 : signals_text(signals, "%u'((%s) >> 32)", product->bits, value);
}
