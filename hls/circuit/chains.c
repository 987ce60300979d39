#include "hls/circuit/chains.h"

/* An ECP5's RAM has 16 words of 4 bits, and takes the place of 6 LUTs. */
enum { RAM_WORDS = 16, RAM_BITS = 4, RAM_LUTS = 6, POINTER_LUTS = 10, POINTER_FLIP_FLOPS = 8 };

/* The links between `from` and `to` could be in RAM. */
typedef struct {
    Chain *chain;
    unsigned from, to;
} Stretch;

static Link *link_of(const Chain *chain, unsigned link)
{
    return AT(chain->links, Link, link);
}

/* The step at whose end the next link takes this one's value. */
static unsigned step_of(const Chain *chain, unsigned link)
{
    return chain->first_step + link * chain->interval;
}

static unsigned words_of(const Stretch *stretch)
{
    return stretch->to - stretch->from - 1;
}

static unsigned flip_flops_of(const Stretch *stretch)
{
    return words_of(stretch) * stretch->chain->bits;
}

static unsigned luts_of(const Stretch *stretch)
{
    return RAM_LUTS * ((stretch->chain->bits + RAM_BITS - 1) / RAM_BITS) + POINTER_LUTS;
}

static void find_stretches(Chain *chain, GArray *stretches)
{
    enum { LEAST_FLIP_FLOPS_PER_LUT = 2 };
    Stretch stretch = {chain, 0, 1};
    for (; stretch.to < chain->links->len; stretch.to++) {
        if (!link_of(chain, stretch.to)->is_read && words_of(&stretch) < RAM_WORDS)
            continue;
        if (flip_flops_of(&stretch) >= LEAST_FLIP_FLOPS_PER_LUT * luts_of(&stretch))
            g_array_append_val(stretches, stretch);
        stretch.from = stretch.to;
    }
}

static int larger_first(const void *left, const void *right)
{
    return COMPARE(flip_flops_of(right), flip_flops_of(left));
}

/* The line's output has the name of the last link that it stands for. */
static void print_line(Signals *signals, const Stretch *stretch, GString *out)
{
    const Chain *chain = stretch->chain;
    const char *output = signals_link(signals, chain, stretch->to - 1);
    g_string_append_printf(
        out,
        "  delay_line #(.WIDTH(%u), .DEPTH(%u)) %s_line (\n"
        "    .clk_i, .rst_i, .advance_i, .leave_i(h%u_leave),\n"
        "    .push_i(%s), .value_i(%s), .pop_i(%s), .value_o(%s)\n"
        "  );\n",
        chain->bits, 1U << bits_length(words_of(stretch) - 1), output, chain->hyperblock,
        signals_step(signals, chain->hyperblock, step_of(chain, stretch->from)),
        signals_link(signals, chain, stretch->from),
        signals_step(signals, chain->hyperblock, step_of(chain, stretch->to - 1)), output);
    for (unsigned link = stretch->from + 1; link < stretch->to; link++)
        link_of(chain, link)->is_in_ram = true;
}

void chains_fit(Signals *signals, const Timetable *timetable, AreaEstimate *area, GString *out)
{
    FOR_EACH_NODE (id, timetable->graph)
        if (graph_node(timetable->graph, id)->op == OP_MU)
            area->flip_flops += timetable->widths[id].bits;
    g_autoptr(GArray) stretches = ARRAY_OF(Stretch);
    for (unsigned h = 0; h < timetable->graph->hyperblocks->len; h++) {
        FOR_EACH (Chain, chain, signals_chains(signals, h)) {
            area->flip_flops += (chain->links->len - 1) * chain->bits;
            find_stretches(chain, stretches);
        }
    }
    g_array_sort(stretches, larger_first);
    const char *heading = "\n  // ---- Delay lines ----\n";
    FOR_EACH (Stretch, stretch, stretches) {
        if (area->flip_flops <= area->luts + luts_of(stretch))
            continue;
        g_string_append(out, heading);
        heading = "";
        print_line(signals, stretch, out);
        area->flip_flops -= flip_flops_of(stretch) - POINTER_FLIP_FLOPS;
        area->luts += luts_of(stretch);
    }
}

void chains_declare(Signals *signals, unsigned hyperblock, GString *out)
{
    FOR_EACH (Chain, chain, signals_chains(signals, hyperblock)) {
        unsigned last = chain->links->len - 1;
        g_string_append_printf(out, "  %s", signals_type(signals, chain->bits));
        for (unsigned link = 1; link < last; link++)
            if (!link_of(chain, link)->is_in_ram || !link_of(chain, link + 1)->is_in_ram)
                g_string_append_printf(out, "%s, ", signals_link(signals, chain, link));
        g_string_append_printf(out, "%s;\n", signals_link(signals, chain, last));
    }
}

void chains_update(Signals *signals, const Timetable *timetable, unsigned hyperblock, GString *out)
{
    unsigned depth = timetable->passages[hyperblock].depth;
    g_autofree GString **by_step = g_new0(GString *, depth);
    FOR_EACH (Chain, chain, signals_chains(signals, hyperblock)) {
        for (unsigned link = 1; link < chain->links->len; link++) {
            unsigned step = step_of(chain, link - 1);
            g_assert(step < depth);
            if (link_of(chain, link)->is_in_ram)
                continue;
            if (!by_step[step])
                by_step[step] = g_string_new(NULL);
            g_string_append_printf(by_step[step], "      %s <= %s;\n",
                                   signals_link(signals, chain, link),
                                   signals_link(signals, chain, link - 1));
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
