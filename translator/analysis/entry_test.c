#include "translator/analysis/entry_test.h"

#include "translator/analysis/lower.h"

#include <string.h>

typedef struct {
    const Graph *graph;
    const Context *context;
    GString *out;
    const char *indent;
    unsigned *names; /* by node; 0 until it is in scope */
    unsigned name_count;
} Printer;

void entry_test_inputs(const EntryTest *test, Context *context)
{
    g_autofree bool *sources = g_new0(bool, test->graph->node_count);
    graph_mark_sources(test->graph, test->pays, sources);
    graph_mark_sources(test->graph, test->is_safe, sources);
    FOR_EACH (EntryEdge, edge, test->edges) {
        graph_mark_sources(test->graph, edge->is_needed, sources);
        graph_mark_sources(test->graph, edge->slack, sources);
    }
    FOR_EACH_NODE (id, test->graph)
        if (sources[id])
            lower_note_input(graph_node(test->graph, id), context);
}

static const char *template_of(const Graph *graph, const Node *node)
{
    const Node *amount = graph_node(graph, node->in[1]);
    bool is_short = amount->bits.mask < 32;
    switch (node->op) {
    case OP_ADD: return "$0 + $1";
    case OP_SUB: return "$0 - $1";
    case OP_MUL: return "$0 * $1";
    case OP_UMULH: return "(uint32_t)((uint64_t)$0 * $1 >> 32)";
    case OP_SMULH: return "(uint32_t)((int64_t)(int32_t)$0 * (int32_t)$1 >> 32)";
    case OP_UDIV: return "$1 ? $0 / $1 : 0";
    case OP_SDIV: return "$1 + 1 > 1 ? (uint32_t)((int32_t)$0 / (int32_t)$1) : $0 * $1";
    case OP_AND: return "$0 & $1";
    case OP_OR: return "$0 | $1";
    case OP_XOR: return "$0 ^ $1";
    case OP_SHL: return is_short ? "$0 << $1" : "$1 < 32 ? $0 << $1 : 0";
    case OP_SHR: return is_short ? "$0 >> $1" : "$1 < 32 ? $0 >> $1 : 0";
    case OP_SAR: return "(uint32_t)((int32_t)$0 >> ($1 < 32 ? $1 : 31))";
    case OP_ROR: return "$0 >> ($1 & 31) | $0 << (-$1 & 31)";
    case OP_CLZ: return "$0 ? (uint32_t)__builtin_clz($0) : 32";
    case OP_EQ: return "$0 == $1";
    case OP_ULT: return "$0 < $1";
    case OP_SLT: return "(int32_t)$0 < (int32_t)$1";
    case OP_MUX: return "$0 ? $1 : $2";
    default: g_assert_not_reached();
    }
}

static void append_name(const Printer *printer, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    if (node->op == OP_CONST || node->op == OP_UNDEF)
        g_string_append_printf(printer->out, node->number < 4096 ? "%uu" : "0x%xu", node->number);
    else if (node->op == OP_REGISTER)
        g_string_append(printer->out,
                        node->number == LOC_N ? "flags" : location_name(node->number));
    else
        g_string_append_printf(printer->out, "v%u", printer->names[id]);
}

static void append_stack_word(const Printer *printer, const char *qualifier, unsigned bytes,
                              int32_t offset)
{
    g_string_append_printf(printer->out, "*(%suint%u_t *)(sp %c %d)", qualifier, 8 * bytes,
                           offset < 0 ? '-' : '+', ABS(offset));
}

static void define(Printer *printer, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    bool is_sp = node->op == OP_REGISTER && node->number == LOC_SP;
    if (printer->names[id] || is_sp || !op_has(node->op, OPF_PURE | OPF_INPUT))
        return;
    for (unsigned i = 0; i < MIN(op_arity(node->op), node->op == OP_MUX ? 3 : 2); i++)
        define(printer, node->in[i]);

    printer->names[id] = ++printer->name_count;
    g_string_append_printf(printer->out, "%suint32_t ", printer->indent);
    append_name(printer, id);
    g_string_append(printer->out, " = ");
    if (op_has(node->op, OPF_INPUT)) {
        append_stack_word(printer, "const ", node->op == OP_SLOT ? node->bytes : 4,
                          lower_input_offset(node, printer->context));
    } else {
        for (const char *c = template_of(printer->graph, node); *c; c++)
            if (*c == '$')
                append_name(printer, node->in[*++c - '0']);
            else
                g_string_append_c(printer->out, *c);
    }
    g_string_append(printer->out, ";\n");
}

/* One statement for each conjunct, so that the compiler makes branches and not flags of them. */
static void print_requirement(Printer *printer, NodeId predicate)
{
    const Node *node = graph_node(printer->graph, predicate);
    if (node->op == OP_AND && graph_node(printer->graph, node->in[0])->bits.mask == 1 &&
        graph_node(printer->graph, node->in[1])->bits.mask == 1) {
        print_requirement(printer, node->in[0]);
        print_requirement(printer, node->in[1]);
        return;
    }
    define(printer, predicate);
    g_string_append(printer->out, "    if (!");
    append_name(printer, predicate);
    g_string_append(printer->out, ")\n        return 0;\n");
}

static void print_section(Printer *printer, const char *comment, NodeId predicate)
{
    if (graph_is_constant(printer->graph, predicate, 1))
        return;
    g_string_append_printf(printer->out, "    /* %s */\n", comment);
    print_requirement(printer, predicate);
    g_string_append_c(printer->out, '\n');
}

static void print_edge(Printer *printer, const EntryEdge *edge, unsigned bit)
{
    g_string_append_printf(printer->out, "\n    /* Token edge %s. */\n", edge->name);
    define(printer, edge->is_needed);
    g_string_append(printer->out, "    if (__builtin_expect(");
    append_name(printer, edge->is_needed);
    g_string_append_printf(printer->out, ", 0)) {\n        on |= 1u << %u;\n", bit);
    if (edge->slack) {
        Printer inner = *printer;
        g_autofree unsigned *names =
            g_memdup2(printer->names, printer->graph->node_count * sizeof *names);
        inner.names = names;
        inner.indent = "        ";
        define(&inner, edge->slack);
        g_string_append(printer->out, inner.indent);
        append_stack_word(printer, "", 4,
                          context_slack_offset(printer->context, edge->slack_index));
        g_string_append(printer->out, " = ");
        append_name(&inner, edge->slack);
        g_string_append(printer->out, "; /* iterations that may overlap */\n");
        printer->name_count = inner.name_count;
    }
    g_string_append(printer->out, "    }\n");
}

char *entry_test_print(const EntryTest *test, const Context *context)
{
    g_autofree unsigned *names = g_new0(unsigned, test->graph->node_count);
    Printer printer = {test->graph, context, g_string_new(NULL), "    ", names, 0};
    uint32_t address = address_of_bytes(test->entry);
    g_string_append_printf(
        printer.out,
        "/* The dependence test of the region at 0x%x, generated by binhls. It runs on the ARM\n"
        " * before each entry, and returns 0 to keep the entry in software. */\n"
        "#include <stdint.h>\n\n"
        "static inline int dependence_test_%x(uint32_t sp, uint32_t *edges)\n{\n"
        "    (void)sp;\n\n",
        address, address);
    print_section(&printer, "Is the entry long enough to pay?", test->pays);
    print_section(&printer,
                  "Are the inputs related as assumed, and promoted slots and devices out of reach?",
                  test->is_safe);
    g_string_append(printer.out, "    uint32_t on = 0;\n");
    for (unsigned bit = 0; bit < test->edges->len; bit++)
        print_edge(&printer, AT(test->edges, EntryEdge, bit), bit);
    g_string_append(printer.out, "    *edges = on;\n    return 1;\n}\n");
    return g_string_free(printer.out, FALSE);
}
