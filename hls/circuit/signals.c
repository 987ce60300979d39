#include "hls/circuit/signals.h"

/* A load's poison travels beside its value. */
typedef enum { CHAIN_VALUE, CHAIN_POISON, CHAIN_KINDS } ChainKind;

struct Signals {
    const Timetable *timetable;
    GStringChunk *texts;
    unsigned *lengths[CHAIN_KINDS]; /* by node: how many registers it passes through */
};

Signals *signals_new(const Timetable *timetable)
{
    NodeId count = timetable->graph->node_count;
    Signals *signals = g_new(Signals, 1);
    *signals = (Signals){
        timetable, g_string_chunk_new(4096), {g_new0(unsigned, count), g_new0(unsigned, count)}};
    return signals;
}

void signals_free(Signals *signals)
{
    g_string_chunk_free(signals->texts);
    g_free(signals->lengths[CHAIN_VALUE]);
    g_free(signals->lengths[CHAIN_POISON]);
    g_free(signals);
}

const char *signals_text(Signals *signals, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return g_string_chunk_insert_const(signals->texts, text);
}

static const char *link_name(Signals *signals, ChainKind kind, NodeId id, unsigned link)
{
    const char *suffix = kind == CHAIN_POISON ? "_poison" : "";
    return link ? signals_text(signals, "v%u%s_q%u", id, suffix, link)
                : signals_text(signals, "v%u%s", id, suffix);
}

/* The last step in which a value is to be had under its own name. */
static unsigned last_own_step(const Timetable *timetable, NodeId id)
{
    if (graph_node(timetable->graph, id)->op != OP_MU)
        return timetable->timings[id].step;
    return schedule_mu_varies(timetable->graph, id) ? timetable->timings[id].written : G_MAXUINT;
}

static unsigned interval_of(const Timetable *timetable, NodeId id)
{
    return timetable->passages[graph_node(timetable->graph, id)->hyperblock].pace.interval;
}

static const char *name_in_step(Signals *signals, ChainKind kind, NodeId id, unsigned step)
{
    unsigned own = last_own_step(signals->timetable, id);
    unsigned interval = interval_of(signals->timetable, id);
    unsigned link = 0;
    if (step > own)
        link = interval ? (step - own - 1) / interval + 1 : 1;
    signals->lengths[kind][id] = MAX(signals->lengths[kind][id], link);
    return link_name(signals, kind, id, link);
}

Signal signals_value(Signals *signals, NodeId value, unsigned hyperblock, unsigned step)
{
    const Timetable *timetable = signals->timetable;
    const Node *node = graph_node(timetable->graph, value);
    Signal signal = {NULL, node->number, timetable->widths[value]};
    if (node->op == OP_REGISTER) {
        signal.name = "sp_i";
    } else if (node->hyperblock != NO_VERTEX) {
        g_assert(node->hyperblock != hyperblock || step >= timetable->timings[value].step);
        if (node->hyperblock != hyperblock)
            step = timetable_final_step(timetable, value);
        signal.name = name_in_step(signals, CHAIN_VALUE, value, step);
    }
    return signal;
}

const char *signals_poison(Signals *signals, NodeId load, unsigned step)
{
    return name_in_step(signals, CHAIN_POISON, load, step);
}

const char *signals_step(Signals *signals, unsigned hyperblock, unsigned step)
{
    g_assert(step < signals->timetable->passages[hyperblock].depth);
    return signals_text(signals, "h%u_step[%u]", hyperblock, step);
}

static const char *select_bits(Signals *signals, Signal signal, unsigned low, unsigned count)
{
    if (count == signal.width.bits)
        return signal.name;
    if (count == 1)
        return signals_text(signals, "%s[%u]", signal.name, low);
    return signals_text(signals, "%s[%u:%u]", signal.name, low + count - 1, low);
}

const char *signals_slice(Signals *signals, Signal signal, unsigned low, unsigned count)
{
    if (!signal.name) {
        uint64_t bits = (uint64_t)((int64_t)(int32_t)signal.constant >> low);
        bits &= UINT64_MAX >> (64 - count);
        return signals_text(signals,
                            bits < 256 ? "%u'd%" G_GUINT64_FORMAT : "%u'h%" G_GINT64_MODIFIER "x",
                            count, bits);
    }
    unsigned own = low < signal.width.bits ? MIN(count, signal.width.bits - low) : 0;
    if (own == count)
        return select_bits(signals, signal, low, own);
    const char *extension =
        signal.width.is_signed
            ? signals_text(signals, "{%u{%s}}", count - own,
                           select_bits(signals, signal, signal.width.bits - 1U, 1))
            : signals_text(signals, "%u'd0", count - own);
    return own ? signals_text(signals, "{%s, %s}", extension,
                              select_bits(signals, signal, low, own))
               : extension;
}

const char *signals_when(Signals *signals, unsigned hyperblock, unsigned step, NodeId predicate)
{
    const char *active = signals_step(signals, hyperblock, step);
    if (graph_is_constant(signals->timetable->graph, predicate, 1))
        return active;
    return signals_text(
        signals, "%s && %s", active,
        signals_slice(signals, signals_value(signals, predicate, hyperblock, step), 0, 1));
}

const char *signals_type(Signals *signals, unsigned bits)
{
    return bits == 1 ? "logic " : signals_text(signals, "logic [%u:0] ", bits - 1);
}

const char *signals_wire_type(Signals *signals, unsigned bits)
{
    return bits == 1 ? "wire " : signals_text(signals, "wire [%u:0] ", bits - 1);
}

static unsigned chain_bits(const Signals *signals, ChainKind kind, NodeId id)
{
    return kind == CHAIN_POISON ? 1 : signals->timetable->widths[id].bits;
}

void signals_declare_registers(Signals *signals, unsigned hyperblock, GString *out)
{
    const Graph *graph = signals->timetable->graph;
    FOR_EACH_NODE (id, graph) {
        for (ChainKind kind = 0; kind < CHAIN_KINDS; kind++) {
            unsigned length = signals->lengths[kind][id];
            if (graph_node(graph, id)->hyperblock != hyperblock || length == 0)
                continue;
            g_string_append_printf(out, "  %s",
                                   signals_type(signals, chain_bits(signals, kind, id)));
            for (unsigned link = 1; link <= length; link++)
                g_string_append_printf(out, "%s%s", link_name(signals, kind, id, link),
                                       link < length ? ", " : ";\n");
        }
    }
}

void signals_update_registers(Signals *signals, unsigned hyperblock, GString *out)
{
    const Timetable *timetable = signals->timetable;
    unsigned depth = timetable->passages[hyperblock].depth;
    g_autofree GString **by_step = g_new0(GString *, depth);
    FOR_EACH_NODE (id, timetable->graph) {
        if (graph_node(timetable->graph, id)->hyperblock != hyperblock)
            continue;
        for (ChainKind kind = 0; kind < CHAIN_KINDS; kind++) {
            for (unsigned link = 0; link < signals->lengths[kind][id]; link++) {
                unsigned step = last_own_step(timetable, id) + link * interval_of(timetable, id);
                g_assert(step < depth);
                if (!by_step[step])
                    by_step[step] = g_string_new(NULL);
                g_string_append_printf(by_step[step], "      %s <= %s;\n",
                                       link_name(signals, kind, id, link + 1),
                                       link_name(signals, kind, id, link));
            }
        }
    }
    for (unsigned step = 0; step < depth; step++) {
        if (!by_step[step])
            continue;
        g_string_append_printf(out, "    if (%s) begin\n%s    end\n",
                               signals_step(signals, hyperblock, step), by_step[step]->str);
        g_string_free(by_step[step], TRUE);
    }
}

unsigned signals_flip_flops(const Signals *signals)
{
    const Graph *graph = signals->timetable->graph;
    unsigned count = 0;
    FOR_EACH_NODE (id, graph)
        count += (signals->lengths[CHAIN_VALUE][id] + (graph_node(graph, id)->op == OP_MU)) *
                     chain_bits(signals, CHAIN_VALUE, id) +
                 signals->lengths[CHAIN_POISON][id];
    return count;
}
