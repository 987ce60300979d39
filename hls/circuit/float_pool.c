#include "hls/circuit/float_pool.h"

#include "hls/circuit/selector.h"
#include "hls/float_units.h"

enum { WORD_BITS = 32, EXCEPTION_BITS = 5 };

typedef struct {
    const FloatUnit *unit;
    unsigned index; /* among those of its kind */
    GArray *users;  /* NodeId */
} Instance;

struct FloatPool {
    Signals *signals;
    const Timetable *timetable;
    GArray *instances;
    unsigned *instance_of; /* by node */
};

static unsigned find_instance(GArray *instances, const FloatUnit *unit, unsigned index)
{
    for (unsigned i = 0; i < instances->len; i++)
        if (AT(instances, Instance, i)->unit == unit && AT(instances, Instance, i)->index == index)
            return i;
    APPEND(instances, Instance, {unit, index, ARRAY_OF(NodeId)});
    return instances->len - 1;
}

FloatPool *float_pool_new(Signals *signals, const Timetable *timetable)
{
    const Graph *graph = timetable->graph;
    FloatPool *pool = g_new(FloatPool, 1);
    *pool =
        (FloatPool){signals, timetable, ARRAY_OF(Instance), g_new0(unsigned, graph->node_count)};
    FOR_EACH_NODE (id, graph) {
        const Node *node = graph_node(graph, id);
        if (!op_has(node->op, OPF_FLOAT) || node->hyperblock == NO_VERTEX)
            continue;
        pool->instance_of[id] = find_instance(
            pool->instances, float_unit(node_float_operation(node)), timetable->timings[id].unit);
        g_array_append_val(AT(pool->instances, Instance, pool->instance_of[id])->users, id);
    }
    return pool;
}

void float_pool_free(FloatPool *pool)
{
    FOR_EACH (Instance, instance, pool->instances)
        g_array_unref(instance->users);
    g_array_unref(pool->instances);
    g_free(pool->instance_of);
    g_free(pool);
}

const char *float_pool_result(const FloatPool *pool, NodeId id)
{
    const Node *node = graph_node(pool->timetable->graph, id);
    unsigned number = pool->instance_of[op_has(node->op, OPF_PART) ? node->in[0] : id];
    return signals_text(pool->signals, "f%u_%s[%u+:%u]", number,
                        node->op == OP_RAISED ? "exceptions" : "result",
                        node->op == OP_HIGH ? WORD_BITS : 0, pool->timetable->widths[id].bits);
}

void float_pool_declare(const FloatPool *pool, GString *out)
{
    for (unsigned i = 0; i < pool->instances->len; i++)
        g_string_append_printf(
            out, "  %sf%u_result;\n  %sf%u_exceptions;\n",
            signals_type(pool->signals, AT(pool->instances, Instance, i)->unit->result_bits), i,
            signals_type(pool->signals, EXCEPTION_BITS), i);
}

/* All that come straight from one unit are one input of a multiplexer. */
static Signal operand_of(const FloatPool *pool, NodeId user, unsigned word)
{
    const Timetable *timetable = pool->timetable;
    const Node *node = graph_node(timetable->graph, user);
    const Node *operand = graph_node(timetable->graph, node->in[word]);
    unsigned step = timetable->timings[user].issue;
    Signal signal = signals_value(pool->signals, node->in[word], node->hyperblock, step);
    if (op_has(operand->op, OPF_FLOAT | OPF_PART) && operand->hyperblock == node->hyperblock &&
        timetable->timings[node->in[word]].step == step && signal.width.bits == WORD_BITS)
        signal.name = float_pool_result(pool, node->in[word]);
    return signal;
}

/* One word of the operands, or the mode if `word` is MAX_OPERANDS. */
static const char *choose_input(const FloatPool *pool, const Instance *instance, unsigned word,
                                AreaEstimate *area)
{
    Signals *signals = pool->signals;
    g_auto(Selector) selector =
        selector_new(word < MAX_OPERANDS ? WORD_BITS : instance->unit->mode_bits);
    FOR_EACH (NodeId, id, instance->users) {
        const Node *node = graph_node(pool->timetable->graph, *id);
        unsigned step = pool->timetable->timings[*id].issue;
        Signal value = word < MAX_OPERANDS
                           ? operand_of(pool, *id, word)
                           : (Signal){.constant = float_unit_mode(node_float_operation(node))};
        selector_offer(&selector, signals, signals_step(signals, node->hyperblock, step), value,
                       selector.bits);
    }
    area->luts += selector_luts(&selector, false);
    return selector_value_if_any(&selector, signals, "        ");
}

static void print_inputs(const FloatPool *pool, const Instance *instance, AreaEstimate *area,
                         GString *out)
{
    const FloatUnit *unit = instance->unit;
    for (unsigned operand = 0; operand < unit->operands; operand++) {
        g_string_append_printf(out, "    .%c_i({", 'a' + operand);
        if (unit->operand_bits > WORD_BITS)
            g_string_append_printf(out, "%s,\n      ",
                                   choose_input(pool, instance, 2 * operand + 1, area));
        g_string_append_printf(out, "%s}),\n", choose_input(pool, instance, 2 * operand, area));
    }
    if (unit->mode_bits)
        g_string_append_printf(out, "    .mode_i(%s),\n",
                               choose_input(pool, instance, MAX_OPERANDS, area));
}

AreaEstimate float_pool_print(const FloatPool *pool, GString *out)
{
    AreaEstimate area = {0};
    if (pool->instances->len)
        g_string_append(out, "\n  // ---- Floating-point units ----\n");
    for (unsigned i = 0; i < pool->instances->len; i++) {
        const Instance *instance = AT(pool->instances, Instance, i);
        const FloatUnit *unit = instance->unit;
        g_string_append_printf(out, "  %s #(%s) f%u (\n", unit->module, unit->parameters, i);
        print_inputs(pool, instance, &area, out);
        g_string_append_printf(
            out,
            "    .clk_i, .advance_i, .result_o(f%u_result), .exceptions_o(f%u_exceptions)\n  );\n",
            i, i);
        area_add(&area, (AreaEstimate){unit->luts, unit->flip_flops, unit->multipliers});
    }
    return area;
}

unsigned float_pool_most_units(const FloatPool *pool)
{
    unsigned most = 0;
    FOR_EACH (Instance, instance, pool->instances)
        most = MAX(most, instance->index + 1);
    return most;
}
