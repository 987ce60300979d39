#include "translator/analysis/entry_test.h"

#include "translator/analysis/c_printer.h"
#include "translator/analysis/inputs.h"
#include "translator/ir/predicate.h"

void entry_test_inputs(const EntryTest *test, Context *context)
{
    inputs_note_sources(test->graph, test->pays, context);
    inputs_note_sources(test->graph, test->is_safe, context);
    FOR_EACH (EntryEdge, edge, test->edges) {
        inputs_note_sources(test->graph, edge->is_needed, context);
        inputs_note_sources(test->graph, edge->slack, context);
    }
}

static bool *sources_of_verdict(const EntryTest *test)
{
    bool *sources = g_new0(bool, test->graph->node_count);
    graph_mark_sources(test->graph, test->is_safe, sources);
    FOR_EACH (EntryEdge, edge, test->edges)
        graph_mark_sources(test->graph, edge->is_needed, sources);
    return sources;
}

bool entry_test_is_empty(const EntryTest *test)
{
    return graph_is_constant(test->graph, test->pays, 1) &&
           graph_is_constant(test->graph, test->is_safe, 1) && test->edges->len == 0;
}

unsigned entry_test_cycles(const EntryTest *test)
{
    g_autofree bool *sources = sources_of_verdict(test);
    unsigned cycles = 0;
    FOR_EACH_NODE (id, test->graph)
        cycles += sources[id] && graph_node(test->graph, id)->op != OP_CONST;
    return cycles;
}

GArray *entry_test_remembered(const EntryTest *test, const Context *context)
{
    enum { CYCLES_PER_WORD = 4, LEAST_GAIN = 2 };
    g_autofree bool *sources = sources_of_verdict(test);
    graph_mark_sources(test->graph, test->pays, sources);
    FOR_EACH (EntryEdge, edge, test->edges)
        graph_mark_sources(test->graph, edge->slack, sources);
    g_autoptr(GArray) offsets = ARRAY_OF(int32_t);
    FOR_EACH_NODE (id, test->graph) {
        const Node *node = graph_node(test->graph, id);
        if (!sources[id] || !inputs_is_on_stack(node))
            continue;
        /* A byte or halfword of the stack lies within the aligned word around it. */
        int32_t offset = inputs_offset(node, context);
        if ((offset & 3) + node->bytes > 4)
            return NULL;
        APPEND(offsets, int32_t, offset & ~3);
    }
    bool pays = entry_test_cycles(test) >= LEAST_GAIN * CYCLES_PER_WORD * (offsets->len + 1);
    return pays ? g_steal_pointer(&offsets) : NULL;
}

static void print_requirements(CPrinter *printer, const Graph *graph, NodeId predicate,
                               GString *out)
{
    g_autoptr(GArray) conjuncts = ARRAY_OF(NodeId);
    predicate_conjuncts(graph, predicate, conjuncts);
    FOR_EACH (NodeId, conjunct, conjuncts) {
        const char *failure = c_printer_failure(printer, *conjunct);
        g_string_append_printf(out, "    if (__builtin_expect(%s, 0))\n        return 0;\n",
                               failure);
    }
}

static void print_edge(CPrinter *printer, const Context *context, const EntryEdge *edge,
                       unsigned bit, GString *out)
{
    g_string_append_printf(out, "\n    /* Token edge %s. */\n", edge->name);
    const char *is_needed = c_printer_value(printer, edge->is_needed);
    g_string_append_printf(out, "    if (__builtin_expect(%s, 0)) {\n        on |= 1u << %u;\n",
                           is_needed, bit);
    if (edge->slack) {
        c_printer_enter_block(printer);
        const char *slack = c_printer_value(printer, edge->slack);
        g_string_append_printf(
            out, "        %s = %s; /* iterations that may overlap */\n",
            c_printer_place(printer, 4, context_slack_offset(context, edge->slack_index)), slack);
        c_printer_leave_block(printer);
    }
    g_string_append(out, "    }\n");
}

static void print_cost_check(const EntryTest *test, const Context *context, GString *out)
{
    g_autoptr(CPrinter) printer = c_printer_new(test->graph, context, out);
    c_printer_expect(printer, test->pays);
    g_string_append_printf(out,
                           "/* Is the entry long enough to pay? */\n"
                           "static inline int entry_pays_%x(uint32_t sp)\n{\n    (void)sp;\n",
                           address_of_bytes(test->entry));
    print_requirements(printer, test->graph, test->pays, out);
    g_string_append(out, "    return 1;\n}\n\n");
}

static void print_dependence_test(const EntryTest *test, const Context *context, GString *out)
{
    g_autoptr(CPrinter) printer = c_printer_new(test->graph, context, out);
    c_printer_expect(printer, test->is_safe);
    FOR_EACH (EntryEdge, edge, test->edges) {
        c_printer_expect(printer, edge->is_needed);
        c_printer_expect(printer, edge->slack);
    }
    g_string_append_printf(
        out,
        "/* Are the inputs related as assumed, and promoted slots and devices out of reach? If "
        "so,\n"
        " * which token edges have to be on? */\n"
        "static inline int dependence_test_%x(uint32_t sp, uint32_t *edges)\n{\n    (void)sp;\n",
        address_of_bytes(test->entry));
    print_requirements(printer, test->graph, test->is_safe, out);
    g_string_append(out, "    uint32_t on = 0;\n");
    for (unsigned bit = 0; bit < test->edges->len; bit++)
        print_edge(printer, context, AT(test->edges, EntryEdge, bit), bit, out);
    g_string_append(out, "    *edges = on;\n    return 1;\n}\n");
}

char *entry_test_print(const EntryTest *test, const Context *context)
{
    GString *out = g_string_new(NULL);
    g_string_append_printf(
        out,
        "/* The tests of the region at 0x%x, generated by binhls. They run on the ARM before an\n"
        " * entry, and return 0 to keep it in software. */\n"
        "#include <stdint.h>\n\n",
        address_of_bytes(test->entry));
    print_cost_check(test, context, out);
    print_dependence_test(test, context, out);
    return g_string_free(out, FALSE);
}
