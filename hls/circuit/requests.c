#include "hls/circuit/requests.h"

#include "hls/circuit/selector.h"

typedef enum {
    /* One for each port. */
    OUT_REQUEST,
    OUT_WRITE,
    OUT_SIZE,
    OUT_ON_STACK,
    OUT_BASE,
    OUT_OFFSET,
    OUT_DATA,
    OUT_STREAM,
    OUT_STRIDE,
    /* One in all. */
    OUT_COUNT,
    OUT_FLUSH,
    OUT_DIVIDE,
    OUT_DIVIDE_SIGNED,
    OUT_DIVIDEND,
    OUT_DIVISOR,
    OUT_FAULT,
    OUT_DONE,
    OUT_EXIT,
    OUTPUTS
} Output;

static const struct {
    const char *name;
    unsigned bits;
} outputs[OUTPUTS] = {
    {"request_o", 1},       {"write_o", 1},     {"size_o", 2},     {"on_stack_o", 1},
    {"base_o", 32},         {"offset_o", 16},   {"data_o", 32},    {"stream_o", 1},
    {"stride_o", 16},       {"count_o", 32},    {"flush_o", 1},    {"divide_o", 1},
    {"divide_signed_o", 1}, {"dividend_o", 32}, {"divisor_o", 32}, {"fault_o", 1},
    {"done_o", 1},          {"exit_o", 8},
};

typedef struct {
    Signals *signals;
    const Timetable *timetable;
    const Graph *graph;
    Selector selectors[OUTPUTS][SHELL_PORTS];
    Requests result;
} Gatherer;

static void offer_constant(Gatherer *gatherer, Output output, unsigned port, const char *select,
                           uint32_t constant)
{
    selector_offer(&gatherer->selectors[output][port], gatherer->signals, select,
                   (Signal){.constant = constant}, outputs[output].bits);
}

/* Offers an operand of a node in the node's own step. */
static void offer_operand(Gatherer *gatherer, Output output, unsigned port, NodeId id,
                          NodeId operand, unsigned bits)
{
    unsigned h = graph_node(gatherer->graph, id)->hyperblock;
    unsigned step = gatherer->timetable->timings[id].issue;
    selector_offer(&gatherer->selectors[output][port], gatherer->signals,
                   signals_step(gatherer->signals, h, step),
                   signals_value(gatherer->signals, operand, h, step), bits);
}

/* A load does not wait for its predicate, but heeds those parts of it that are known in time. */
static void add_known_conditions(Gatherer *gatherer, NodeId load, NodeId predicate, GString *when,
                                 GHashTable *seen)
{
    const Node *node = graph_node(gatherer->graph, predicate);
    unsigned h = graph_node(gatherer->graph, load)->hyperblock;
    unsigned step = gatherer->timetable->timings[load].issue;
    ScheduleProblem problem = timetable_problem(gatherer->timetable, h);
    if (node->op == OP_CONST || !g_hash_table_add(seen, GUINT_TO_POINTER(predicate)))
        return;
    if (schedule_use(&problem, gatherer->timetable->timings, predicate, DELAY_CONTROL) <= step) {
        Signal known = signals_value(gatherer->signals, predicate, h, step);
        g_string_append_printf(when, " && %s", signals_slice(gatherer->signals, known, 0, 1));
        return;
    }
    for (unsigned i = 0; node->op == OP_AND && i < 2; i++)
        if (graph_node(gatherer->graph, node->in[i])->bits.mask == 1)
            add_known_conditions(gatherer, load, node->in[i], when, seen);
}

static const char *offer_stream(Gatherer *gatherer, NodeId load, const Node *stream)
{
    Signals *signals = gatherer->signals;
    unsigned h = stream->hyperblock;
    unsigned port = gatherer->timetable->ports[load];
    const char *step = signals_step(signals, h, gatherer->timetable->timings[load].issue);
    const char *leave = signals_text(signals, "h%u_leave", h);
    const char *when = signals_text(signals, "%s && !%s", step, leave);
    uint32_t edges = 0;
    FOR_EACH (Order, order, gatherer->timetable->passages[h].orders)
        if (order->later == load && order->edge != NO_EDGE)
            edges |= 1U << order->edge;
    offer_constant(
        gatherer, OUT_STREAM, port,
        edges ? signals_text(signals, "%s && (edges_i & 32'h%x) == '0", when, edges) : when, 1);
    offer_constant(gatherer, OUT_STRIDE, port, step, stream->number);
    offer_operand(gatherer, OUT_COUNT, 0, load, stream->in[1], 32);
    if (port == SHELL_PORTS - 1)
        offer_constant(gatherer, OUT_FLUSH, 0, leave, 1);
    gatherer->result.stream_ports |= 1U << port;
    return when;
}

static const char *load_condition(Gatherer *gatherer, NodeId id, const char *step)
{
    const Node *stream = schedule_stream_of(gatherer->graph, id);
    if (stream)
        return offer_stream(gatherer, id, stream);
    g_autoptr(GString) when = g_string_new(step);
    g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);
    add_known_conditions(gatherer, id, graph_node(gatherer->graph, id)->in[IN_PREDICATE], when,
                         seen);
    return signals_text(gatherer->signals, "%s", when->str);
}

static void gather_access(Gatherer *gatherer, NodeId id)
{
    Signals *signals = gatherer->signals;
    const Node *node = graph_node(gatherer->graph, id);
    const Timing *timing = &gatherer->timetable->timings[id];
    unsigned h = node->hyperblock;
    unsigned port = gatherer->timetable->ports[id];
    const char *step = signals_step(signals, h, timing->issue);
    offer_constant(gatherer, OUT_SIZE, port, step, bits_trailing_zeros(node->bytes));
    offer_constant(gatherer, OUT_OFFSET, port, step, node->number);
    if (graph_node(gatherer->graph, node->in[IN_ADDRESS])->op == OP_REGISTER)
        offer_constant(gatherer, OUT_ON_STACK, port, step, 1);
    else
        offer_operand(gatherer, OUT_BASE, port, id, node->in[IN_ADDRESS], 32);
    if (node->op == OP_STORE) {
        offer_constant(gatherer, OUT_REQUEST, port,
                       signals_when(signals, h, timing->issue, node->in[IN_PREDICATE]), 1);
        offer_constant(gatherer, OUT_WRITE, port, step, 1);
        offer_operand(gatherer, OUT_DATA, port, id, node->in[IN_DATA], 8U * node->bytes);
        return;
    }
    offer_constant(gatherer, OUT_REQUEST, port, load_condition(gatherer, id, step), 1);
    if (node->site != NO_SITE)
        offer_constant(
            gatherer, OUT_FAULT, 0,
            signals_text(signals, "%s && %s",
                         signals_when(signals, h, timing->checked, node->in[IN_PREDICATE]),
                         signals_poison(signals, id, timing->checked)),
            1);
}

static void gather_node(Gatherer *gatherer, NodeId id)
{
    const Node *node = graph_node(gatherer->graph, id);
    unsigned issue = gatherer->timetable->timings[id].issue;
    if (op_has(node->op, OPF_ACCESS)) {
        gather_access(gatherer, id);
    } else if (operator_divides(node->op)) {
        offer_constant(gatherer, OUT_DIVIDE, 0,
                       signals_when(gatherer->signals, node->hyperblock, issue, node->in[2]), 1);
        offer_constant(gatherer, OUT_DIVIDE_SIGNED, 0,
                       signals_step(gatherer->signals, node->hyperblock, issue),
                       node->op == OP_SDIV);
        offer_operand(gatherer, OUT_DIVIDEND, 0, id, node->in[0], 32);
        offer_operand(gatherer, OUT_DIVISOR, 0, id, node->in[1], 32);
        gatherer->result.divides = true;
    } else if (node->op == OP_FINISH) {
        offer_constant(gatherer, OUT_DONE, 0,
                       signals_step(gatherer->signals, node->hyperblock, issue), 1);
        offer_operand(gatherer, OUT_EXIT, 0, id, node->in[0], 8);
    }
}

static void print_output(Gatherer *gatherer, Output output, GString *out)
{
    unsigned bits = outputs[output].bits;
    for (unsigned port = 0; port < (output < OUT_COUNT ? SHELL_PORTS : 1); port++) {
        const Selector *selector = &gatherer->selectors[output][port];
        g_string_append_printf(out, "  assign %s", outputs[output].name);
        if (output < OUT_COUNT && bits == 1)
            g_string_append_printf(out, "[%u]", port);
        else if (output < OUT_COUNT)
            g_string_append_printf(out, "[%u+:%u]", port * bits, bits);
        g_string_append_printf(out, " = %s;\n",
                               selector_value(selector, gatherer->signals, "      "));
        gatherer->result.luts += selector_luts(selector, true);
    }
}

Requests requests_print(Signals *signals, const Timetable *timetable, GString *out)
{
    Gatherer gatherer = {.signals = signals, .timetable = timetable, .graph = timetable->graph};
    for (Output output = 0; output < OUTPUTS; output++)
        for (unsigned port = 0; port < SHELL_PORTS; port++)
            gatherer.selectors[output][port] = selector_new(outputs[output].bits);
    FOR_EACH_NODE (id, timetable->graph)
        if (graph_node(timetable->graph, id)->hyperblock != NO_VERTEX)
            gather_node(&gatherer, id);
    for (Output output = 0; output < OUTPUTS; output++) {
        print_output(&gatherer, output, out);
        for (unsigned port = 0; port < SHELL_PORTS; port++)
            selector_clear(&gatherer.selectors[output][port]);
    }
    return gatherer.result;
}
