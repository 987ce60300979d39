#include "hls/circuit/multiplier_pool.h"

#include "hls/circuit/product.h"
#include "hls/circuit/selector.h"

typedef struct {
    Signals *signals;
    const Timetable *timetable;
    const char *name;
    Op op;
    GArray *users; /* NodeId */
} Unit;

static const char *name_of_unit(Signals *signals, const Timetable *timetable, NodeId user)
{
    static const char *const kinds[PRODUCT_KINDS] = {"narrow", "half_wide", "wide", "upper_signed",
                                                     "upper_unsigned"};
    return signals_text(signals, "%s%u",
                        kinds[product_kind(timetable->graph, timetable->widths, user)],
                        timetable->timings[user].unit);
}

const char *multiplier_pool_result(Signals *signals, const Timetable *timetable, NodeId id)
{
    return signals_text(signals, "%s_product[0+:%u]", name_of_unit(signals, timetable, id),
                        timetable->widths[id].bits);
}

/* The wider operand of each user goes to the first register. */
static unsigned operand_for(const Timetable *timetable, NodeId user, unsigned side)
{
    return side ^ (factor_bits(timetable->graph, timetable->widths, user, 0) <
                   factor_bits(timetable->graph, timetable->widths, user, 1));
}

static Signal print_register(const Unit *unit, unsigned side, AreaEstimate *area, GString *out)
{
    const Timetable *timetable = unit->timetable;
    Signals *signals = unit->signals;
    unsigned bits = 0;
    FOR_EACH (NodeId, id, unit->users)
        bits = MAX(bits, factor_bits(timetable->graph, timetable->widths, *id,
                                     operand_for(timetable, *id, side)));
    /* A sign that is always 0 would make synthesis take all 32 bits of an unsigned factor. */
    bool is_signed = unit->op != OP_UMULH || bits == 32;
    bits -= !is_signed;

    g_auto(Selector) selector = selector_new(bits);
    FOR_EACH (NodeId, id, unit->users) {
        const Node *node = graph_node(timetable->graph, *id);
        NodeId operand = node->in[operand_for(timetable, *id, side)];
        unsigned step = timetable->timings[*id].issue;
        selector_offer(&selector, signals, signals_step(signals, node->hyperblock, step),
                       signals_value(signals, operand, node->hyperblock, step), bits);
    }
    const char *name = signals_text(signals, "%s_%c_q", unit->name, 'a' + side);
    g_string_append_printf(out,
                           "  %s%s;\n  always_ff @(posedge clk_i) if (advance_i)\n    %s <= %s;\n",
                           signals_type(signals, bits), name, name,
                           selector_value_if_any(&selector, signals, "        "));
    area_add(area, (AreaEstimate){.luts = selector_luts(&selector, false), .flip_flops = bits});
    return (Signal){name, 0, {(uint8_t)bits, is_signed}};
}

static AreaEstimate print_unit(const Unit *unit, GString *declarations, GString *out)
{
    const Timetable *timetable = unit->timetable;
    const Timing *timing = &timetable->timings[*AT(unit->users, NodeId, 0)];
    AreaEstimate area = {0};
    Product product = {
        .op = unit->op, .name = unit->name, .is_staged = timing->step > timing->issue + 1};
    FOR_EACH (NodeId, id, unit->users)
        product.bits = MAX(product.bits, timetable->widths[*id].bits);
    for (unsigned side = 0; side < 2; side++)
        product.in[side] = print_register(unit, side, &area, out);

    g_string_append_printf(declarations, "  logic [%u:0] %s_product;\n", product.bits - 1,
                           unit->name);
    const char *value = product_print(unit->signals, &product, out);
    g_string_append_printf(out, "  assign %s_product = %s;\n", unit->name, value);
    OperatorCost cost =
        multiplier_cost(width_as_signed(product.in[0].width), width_as_signed(product.in[1].width),
                        product.op == OP_MUL ? product.bits : 64);
    area_add(&area, (AreaEstimate){.luts = (unsigned)cost.luts, .multipliers = cost.multipliers});
    return area;
}

static void add_user(GArray *units, Signals *signals, const Timetable *timetable, NodeId id)
{
    const char *name = name_of_unit(signals, timetable, id);
    unsigned index = 0;
    while (index < units->len && AT(units, Unit, index)->name != name)
        index++;
    if (index == units->len)
        APPEND(units, Unit,
               {signals, timetable, name, graph_node(timetable->graph, id)->op, ARRAY_OF(NodeId)});
    g_array_append_val(AT(units, Unit, index)->users, id);
}

AreaEstimate multiplier_pool_print(Signals *signals, const Timetable *timetable,
                                   GString *declarations, GString *out)
{
    g_autoptr(GArray) units = ARRAY_OF(Unit);
    FOR_EACH_NODE (id, timetable->graph)
        if (timetable_shares_multiplier(timetable, id))
            add_user(units, signals, timetable, id);
    if (units->len)
        g_string_append(out, "\n  // ---- Shared multipliers ----\n");
    AreaEstimate area = {0};
    FOR_EACH (Unit, unit, units) {
        area_add(&area, print_unit(unit, declarations, out));
        g_array_unref(unit->users);
    }
    return area;
}
