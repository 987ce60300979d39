#include "translator/analysis/entry_test.h"

#include "translator/analysis/lower.h"
#include "translator/ir/predicate.h"

#include <string.h>

typedef struct {
    const Graph *graph;
    const Context *context;
    GString *out;
    const char *indent;
    unsigned *names; /* by node; 0 until it is in scope */
    unsigned name_count;
    unsigned *uses; /* by node */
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

static bool *sources_of_verdict(const EntryTest *test)
{
    bool *sources = g_new0(bool, test->graph->node_count);
    graph_mark_sources(test->graph, test->is_safe, sources);
    FOR_EACH (EntryEdge, edge, test->edges)
        graph_mark_sources(test->graph, edge->is_needed, sources);
    return sources;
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
    g_autoptr(GArray) offsets = ARRAY_OF(int32_t);
    FOR_EACH_NODE (id, test->graph) {
        const Node *node = graph_node(test->graph, id);
        if (!sources[id] || !op_has(node->op, OPF_INPUT) ||
            (node->op == OP_REGISTER && node->number == LOC_SP))
            continue;
        /* A byte or halfword of the stack lies within the aligned word around it. */
        int32_t offset = lower_input_offset(node, context);
        if ((offset & 3) + node->bytes > 4)
            return NULL;
        APPEND(offsets, int32_t, offset & ~3);
    }
    bool pays = entry_test_cycles(test) >= LEAST_GAIN * CYCLES_PER_WORD * (offsets->len + 1);
    return pays ? g_steal_pointer(&offsets) : NULL;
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

static void append_stack_word(const Printer *printer, const char *qualifier, unsigned bytes,
                              int32_t offset)
{
    g_string_append_printf(printer->out, "*(%suint%u_t *)(sp %c %d)", qualifier, 8 * bytes,
                           offset < 0 ? '-' : '+', ABS(offset));
}

static bool is_logic(const Graph *graph, const Node *node)
{
    return (node->op == OP_AND || node->op == OP_OR) &&
           (graph_node(graph, node->in[0])->bits.mask |
            graph_node(graph, node->in[1])->bits.mask) == 1;
}

static unsigned operand_count(const Node *node)
{
    return MIN(op_arity(node->op), node->op == OP_MUX ? 3 : 2);
}

static bool compares(const Graph *graph, NodeId id)
{
    Op op = graph_node(graph, id)->op;
    return op == OP_EQ || op == OP_ULT || op == OP_SLT || predicate_negated(graph, id);
}

/* A comparison is written out wherever it is used, so that the compiler branches on it, and does
 * not keep it as a number. */
static bool needs_variable(const Printer *printer, NodeId id)
{
    const Graph *graph = printer->graph;
    const Node *node = graph_node(graph, id);
    if (op_has(node->op, OPF_INPUT))
        return node->op != OP_REGISTER || node->number != LOC_SP;
    return op_has(node->op, OPF_PURE) && !compares(graph, id) && printer->uses[id] > 1;
}

/* Where an expression stands. C's truth values are signed, so a number needs them cast. */
typedef enum { ALONE, AS_CONDITION, AS_NUMBER } Position;

static void append_value(const Printer *printer, NodeId id, Position position);

static void append_operation(const Printer *printer, NodeId id, Position position)
{
    const Node *node = graph_node(printer->graph, id);
    const char *template = template_of(printer->graph, node);
    bool joins = is_logic(printer->graph, node);
    bool negates = predicate_negated(printer->graph, id);
    if (joins)
        template = node->op == OP_AND ? "$0 && $1" : "$0 || $1";
    if (negates)
        template = "!$0";
    bool is_enclosed = position != ALONE && !negates;
    if (position == AS_NUMBER && (joins || compares(printer->graph, id)))
        g_string_append(printer->out, "(uint32_t)");
    g_string_append(printer->out, is_enclosed ? "(" : "");
    for (const char *c = template; *c; c++)
        if (*c == '$')
            append_value(printer, node->in[*++c - '0'],
                         joins || negates ? AS_CONDITION : AS_NUMBER);
        else
            g_string_append_c(printer->out, *c);
    g_string_append(printer->out, is_enclosed ? ")" : "");
}

static void append_value(const Printer *printer, NodeId id, Position position)
{
    const Node *node = graph_node(printer->graph, id);
    if (node->op == OP_CONST || node->op == OP_UNDEF)
        g_string_append_printf(printer->out, node->number < 4096 ? "%uu" : "0x%xu", node->number);
    else if (node->op == OP_REGISTER)
        g_string_append(printer->out,
                        node->number == LOC_N ? "flags" : location_name(node->number));
    else if (printer->names[id])
        g_string_append_printf(printer->out, "v%u", printer->names[id]);
    else
        append_operation(printer, id, position);
}

/* Declares the variables that a value needs and that are not in scope yet. */
static void define(Printer *printer, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    if (printer->names[id])
        return;
    for (unsigned i = 0; i < operand_count(node); i++)
        define(printer, node->in[i]);
    if (!needs_variable(printer, id))
        return;

    printer->names[id] = ++printer->name_count;
    g_string_append_printf(printer->out, "%suint32_t ", printer->indent);
    append_value(printer, id, ALONE);
    g_string_append(printer->out, " = ");
    if (op_has(node->op, OPF_INPUT))
        append_stack_word(printer, "const ", node->op == OP_SLOT ? node->bytes : 4,
                          lower_input_offset(node, printer->context));
    else
        append_operation(printer, id, ALONE);
    g_string_append(printer->out, ";\n");
}

static void count_uses(Printer *printer, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    if (printer->uses[id]++ || !op_has(node->op, OPF_PURE))
        return;
    for (const char *c = template_of(printer->graph, node); *c; c++)
        if (*c == '$')
            count_uses(printer, node->in[*++c - '0']);
}

static void print_requirements(Printer *printer, NodeId predicate)
{
    g_autoptr(GArray) conjuncts = ARRAY_OF(NodeId);
    predicate_conjuncts(printer->graph, predicate, conjuncts);
    FOR_EACH (NodeId, conjunct, conjuncts) {
        NodeId failure = predicate_negated(printer->graph, *conjunct);
        define(printer, *conjunct);
        g_string_append_printf(printer->out, "    if (__builtin_expect(%s", failure ? "" : "!");
        append_value(printer, failure ? failure : *conjunct, failure ? ALONE : AS_CONDITION);
        g_string_append(printer->out, ", 0))\n        return 0;\n");
    }
}

static void print_edge(Printer *printer, const EntryEdge *edge, unsigned bit)
{
    g_string_append_printf(printer->out, "\n    /* Token edge %s. */\n", edge->name);
    define(printer, edge->is_needed);
    g_string_append(printer->out, "    if (__builtin_expect(");
    append_value(printer, edge->is_needed, ALONE);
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
        append_value(&inner, edge->slack, ALONE);
        g_string_append(printer->out, "; /* iterations that may overlap */\n");
        printer->name_count = inner.name_count;
    }
    g_string_append(printer->out, "    }\n");
}

static Printer printer_for(const EntryTest *test, const Context *context, GString *out)
{
    NodeId count = test->graph->node_count;
    return (Printer){
        test->graph, context, out, "    ", g_new0(unsigned, count), 0, g_new0(unsigned, count)};
}

static void printer_clear(Printer *printer)
{
    g_free(printer->names);
    g_free(printer->uses);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Printer, printer_clear)

static void print_cost_check(const EntryTest *test, const Context *context, GString *out)
{
    g_auto(Printer) printer = printer_for(test, context, out);
    count_uses(&printer, test->pays);
    g_string_append_printf(out,
                           "/* Is the entry long enough to pay? */\n"
                           "static inline int entry_pays_%x(uint32_t sp)\n{\n    (void)sp;\n",
                           address_of_bytes(test->entry));
    print_requirements(&printer, test->pays);
    g_string_append(out, "    return 1;\n}\n\n");
}

static void print_dependence_test(const EntryTest *test, const Context *context, GString *out)
{
    g_auto(Printer) printer = printer_for(test, context, out);
    count_uses(&printer, test->is_safe);
    FOR_EACH (EntryEdge, edge, test->edges) {
        count_uses(&printer, edge->is_needed);
        count_uses(&printer, edge->slack);
    }
    g_string_append_printf(
        out,
        "/* Are the inputs related as assumed, and promoted slots and devices out of reach? If "
        "so,\n"
        " * which token edges have to be on? */\n"
        "static inline int dependence_test_%x(uint32_t sp, uint32_t *edges)\n{\n    (void)sp;\n",
        address_of_bytes(test->entry));
    print_requirements(&printer, test->is_safe);
    g_string_append(out, "    uint32_t on = 0;\n");
    for (unsigned bit = 0; bit < test->edges->len; bit++)
        print_edge(&printer, AT(test->edges, EntryEdge, bit), bit);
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
