#include "hls/circuit/signals.h"

struct Signals {
    const Timetable *timetable;
    GStringChunk *texts;
    GArray **chains;      /* Chain, by hyperblock */
    GHashTable *links_of; /* a chain's name -> its links */
};

Signals *signals_new(const Timetable *timetable)
{
    unsigned count = timetable->graph->hyperblocks->len;
    Signals *signals = g_new(Signals, 1);
    *signals = (Signals){timetable, g_string_chunk_new(4096), g_new(GArray *, count),
                         g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_array_unref)};
    for (unsigned h = 0; h < count; h++)
        signals->chains[h] = ARRAY_OF(Chain);
    return signals;
}

void signals_free(Signals *signals)
{
    for (unsigned h = 0; h < signals->timetable->graph->hyperblocks->len; h++)
        g_array_unref(signals->chains[h]);
    g_free(signals->chains);
    g_hash_table_unref(signals->links_of);
    g_string_chunk_free(signals->texts);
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

GArray *signals_chains(const Signals *signals, unsigned hyperblock)
{
    return signals->chains[hyperblock];
}

const char *signals_link(Signals *signals, const Chain *chain, unsigned link)
{
    return link ? signals_text(signals, "%s_q%u", chain->name, link) : chain->name;
}

/* The last step in which a value is to be had under its own name. */
static unsigned last_own_step(const Timetable *timetable, NodeId id)
{
    if (graph_node(timetable->graph, id)->op != OP_MU)
        return timetable->timings[id].step;
    return schedule_mu_varies(timetable->graph, id) ? timetable->timings[id].written : G_MAXUINT;
}

/* `name` is that of the node's value, or of a load's poison, which travels beside it. */
static const char *name_in_step(Signals *signals, const char *name, unsigned bits, NodeId id,
                                unsigned step)
{
    const Timetable *timetable = signals->timetable;
    unsigned h = graph_node(timetable->graph, id)->hyperblock;
    Chain chain = {name,
                   h,
                   bits,
                   last_own_step(timetable, id),
                   timetable->passages[h].pace.interval,
                   g_hash_table_lookup(signals->links_of, name)};
    if (step <= chain.first_step)
        return name;
    if (!chain.links) {
        chain.links = ARRAY_OF(Link);
        g_hash_table_insert(signals->links_of, (void *)name, chain.links);
        g_array_append_val(signals->chains[h], chain);
    }
    unsigned link = chain.interval ? (step - chain.first_step - 1) / chain.interval + 1 : 1;
    g_array_set_size(chain.links, MAX(chain.links->len, link + 1));
    AT(chain.links, Link, link)->is_read = true;
    return signals_link(signals, &chain, link);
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
        signal.name = name_in_step(signals, signals_text(signals, "v%u", value), signal.width.bits,
                                   value, step);
    }
    return signal;
}

const char *signals_poison(Signals *signals, NodeId load, unsigned step)
{
    return name_in_step(signals, signals_text(signals, "v%u_poison", load), 1, load, step);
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
