#include "hls/circuit/float_pool.h"

#include "hls/circuit/selector.h"

enum { WORD_BITS = 32 };

typedef struct {
    const FloatUnit *unit;
    FloatKinds kind;
    unsigned index; /* among those of its kind */
    const char *name;
    GArray *users; /* NodeId */
} Instance;

struct FloatPool {
    Signals *signals;
    const Timetable *timetable;
    GArray *instances;
    unsigned *instance_of; /* by node */
};

static const FloatPlan *plan_of(const FloatPool *pool)
{
    return &pool->timetable->limits.floats;
}

static unsigned find_instance(const FloatPool *pool, FloatOperation operation, unsigned index)
{
    GArray *instances = pool->instances;
    const FloatUnit *unit = float_unit(operation);
    for (unsigned i = 0; i < instances->len; i++)
        if (AT(instances, Instance, i)->unit == unit && AT(instances, Instance, i)->index == index)
            return i;
    const char *name = plan_of(pool)->is_shared
                           ? float_shared_name(unit)
                           : signals_text(pool->signals, "f%u", instances->len);
    APPEND(instances, Instance, {unit, float_kind_of(operation), index, name, ARRAY_OF(NodeId)});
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
        pool->instance_of[id] =
            find_instance(pool, node_float_operation(node), timetable->timings[id].unit);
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
    const Instance *instance = AT(pool->instances, Instance,
                                  pool->instance_of[op_has(node->op, OPF_PART) ? node->in[0] : id]);
    unsigned lowest = node->op == OP_HIGH ? WORD_BITS : 0;
    return signals_text(pool->signals, "%s_results[%u+:%u]", instance->name,
                        node->op == OP_RAISED ? instance->unit->result_bits : lowest,
                        pool->timetable->widths[id].bits);
}

void float_pool_ports(const FloatPool *pool, GString *out)
{
    FOR_EACH (Instance, instance, pool->instances)
        if (plan_of(pool)->is_shared)
            g_string_append_printf(out,
                                   "  output logic [%3u:0] %s_operands,\n"
                                   "  input  logic [%3u:0] %s_results,\n",
                                   float_operands_bits(instance->unit) - 1, instance->name,
                                   float_results_bits(instance->unit) - 1, instance->name);
}

void float_pool_declare(const FloatPool *pool, GString *out)
{
    FOR_EACH (Instance, instance, pool->instances)
        if (!plan_of(pool)->is_shared)
            float_instance_declare(instance->unit, instance->name, out);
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
    /* The regions' operands for a shared unit are or-ed together. */
    bool zero_if_none = plan_of(pool)->is_shared;
    area->luts += selector_luts(&selector, zero_if_none);
    return (zero_if_none ? selector_value : selector_value_if_any)(&selector, signals, "      ");
}

static void print_operands(const FloatPool *pool, const Instance *instance, AreaEstimate *area,
                           GString *out)
{
    const FloatUnit *unit = instance->unit;
    unsigned words = unit->operand_bits / WORD_BITS;
    for (unsigned i = 0; i < unit->operands * words; i++)
        g_string_append_printf(out, "  assign %s_operands[%u+:%d] = %s;\n", instance->name,
                               i * WORD_BITS, WORD_BITS,
                               choose_input(pool, instance, words == 2 ? i : 2 * i, area));
    if (unit->mode_bits)
        g_string_append_printf(out, "  assign %s_operands[%u+:%u] = %s;\n", instance->name,
                               unit->operands * unit->operand_bits, unit->mode_bits,
                               choose_input(pool, instance, MAX_OPERANDS, area));
}

AreaEstimate float_pool_print(const FloatPool *pool, GString *out)
{
    AreaEstimate area = {0};
    if (pool->instances->len)
        g_string_append(out, "\n  // ---- Floating-point units ----\n");
    FOR_EACH (Instance, instance, pool->instances) {
        bool is_registered = plan_of(pool)->registered & instance->kind;
        print_operands(pool, instance, &area, out);
        if (plan_of(pool)->is_shared) {
            area.shared_units |= instance->kind;
            continue;
        }
        float_instance_print(instance->unit, instance->name, is_registered, ".clk_i, .advance_i",
                             out);
        area_add(&area, float_instance_area(instance->unit, is_registered));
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
