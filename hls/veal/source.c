#include "hls/veal/source.h"

#include "translator/analysis/c_printer.h"
#include "translator/analysis/inputs.h"
#include "translator/ir/fold.h"

static const VealLoop *loop_of(const LoopSource *source)
{
    return (const VealLoop *)source->table->data;
}

static NodeId value_of(const LoopSource *source, const Argument *argument)
{
    Graph *graph = source->graph;
    if (argument->is_scratch)
        return NO_NODE;
    bool counts_strips = loop_of(source)->phase_count > 1 && !argument->mu;
    return counts_strips ? progression_after(graph, argument->value,
                                             graph_leaf(graph, OP_SLACK, VEAL_BLOCK_DONE))
                         : argument->value.first;
}

void source_complete_context(const LoopSource *source, Context *context)
{
    context->slack_count = VEAL_BLOCK_ARGUMENTS + source->arguments->len;
    inputs_note_sources(source->graph, source->count, context);
    FOR_EACH (Argument, argument, source->arguments)
        inputs_note_sources(source->graph, value_of(source, argument), context);
    FOR_EACH (Outcome, outcome, source->outcomes) {
        inputs_note_sources(source->graph, outcome->value, context);
        inputs_note_sources(source->graph, outcome->predicate, context);
    }
}

static void print_table(const LoopSource *source, GString *out)
{
    enum { WORDS_IN_LINE = 8 };
    g_string_append_printf(out,
                           "/* As table.txt lists it. */\nstatic const uint32_t table_%x[] = {",
                           address_of_bytes(source->entry));
    for (unsigned word = 0; word < source->table->len / 4; word++)
        g_string_append_printf(out, "%s0x%08x,", word % WORDS_IN_LINE ? " " : "\n    ",
                               ((const uint32_t *)source->table->data)[word]);
    g_string_append(out, "\n};\n\n");
}

static void open_function(const LoopSource *source, const char *type, const char *name,
                          GString *out)
{
    g_string_append_printf(out, "static inline %s %s_%x(uint32_t sp)\n{\n    (void)sp;\n", type,
                           name, address_of_bytes(source->entry));
}

static void print_count(const LoopSource *source, const Context *context, GString *out)
{
    g_autoptr(CPrinter) printer = c_printer_new(source->graph, context, out);
    c_printer_expect(printer, source->count);
    open_function(source, "uint32_t", "count", out);
    const char *count = c_printer_value(printer, source->count);
    g_string_append_printf(out, "    return %s;\n}\n\n", count);
}

static void print_arguments(const LoopSource *source, const Context *context, bool of_mus,
                            GString *out)
{
    g_autoptr(GArray) values = ARRAY_OF(NodeId);
    FOR_EACH (Argument, argument, source->arguments)
        APPEND(values, NodeId, value_of(source, argument));
    g_autoptr(CPrinter) printer = c_printer_new(source->graph, context, out);
    for (unsigned i = 0; i < values->len; i++)
        if ((AT(source->arguments, Argument, i)->mu != NO_NODE) == of_mus)
            c_printer_expect(printer, *AT(values, NodeId, i));
    open_function(source, "void", of_mus ? "begin" : "prepare", out);
    for (unsigned i = 0; i < values->len; i++) {
        const Argument *argument = AT(source->arguments, Argument, i);
        if ((argument->mu != NO_NODE) != of_mus)
            continue;
        const char *value = argument->is_scratch ? "(uint32_t)veal_state()->scratch"
                                                 : c_printer_value(printer, *AT(values, NodeId, i));
        g_string_append_printf(
            out, "    %s = %s;\n",
            c_printer_place(printer, 4, context_slack_offset(context, VEAL_BLOCK_ARGUMENTS + i)),
            value);
    }
    g_string_append(out, "}\n\n");
}

/* An outcome may overwrite an input of another, so all inputs are read before the first store. */
static void print_conclusion(const LoopSource *source, const Context *context, GString *out)
{
    g_autoptr(CPrinter) printer = c_printer_new(source->graph, context, out);
    g_autoptr(GString) stores = g_string_new(NULL);
    FOR_EACH (Outcome, outcome, source->outcomes) {
        c_printer_expect(printer, outcome->value);
        c_printer_expect(printer, outcome->predicate);
    }
    open_function(source, "void", "conclude", out);
    FOR_EACH (Outcome, outcome, source->outcomes) {
        if (!graph_is_constant(source->graph, outcome->predicate, 1))
            g_string_append_printf(stores, "    if (%s)\n    ",
                                   c_printer_value(printer, outcome->predicate));
        int32_t offset =
            outcome->is_slot ? outcome->where : context_offset(context, (Location)outcome->where);
        g_string_append_printf(stores, "    %s = %s;\n",
                               c_printer_place(printer, outcome->bytes, offset),
                               c_printer_value(printer, outcome->value));
    }
    g_string_append_printf(out, "%s}\n\n", stores->str);
}

char *source_print(const LoopSource *source, const Context *context)
{
    uint32_t name = address_of_bytes(source->entry);
    GString *out = g_string_new(NULL);
    g_string_append_printf(out,
                           "/* The loop at 0x%x for the loop accelerator, generated by binhls. */\n"
                           "#include \"runtime/veal/launch.h\"\n\n",
                           name);
    print_table(source, out);
    print_count(source, context, out);
    print_arguments(source, context, true, out);
    print_arguments(source, context, false, out);
    print_conclusion(source, context, out);
    g_string_append_printf(out,
                           "INLINE Launch launch_%x(void)\n{\n"
                           "    return (Launch){(const VealLoop *)table_%x, %d, %s, %u,\n"
                           "                    count_%x, begin_%x, prepare_%x, conclude_%x};\n}\n",
                           name, name, context_slack_offset(context, 0),
                           loop_of(source)->phase_count > 1 ? "true" : "false",
                           loop_of(source)->rolling, name, name, name, name);
    return g_string_free(out, FALSE);
}
