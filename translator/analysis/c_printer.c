#include "translator/analysis/c_printer.h"

#include "translator/analysis/inputs.h"
#include "translator/ir/predicate.h"

struct CPrinter {
    const Graph *graph;
    const Context *context;
    GString *out;
    GPtrArray *texts;
    unsigned *uses;        /* by node */
    unsigned *names;       /* by node; 0 until it is in scope */
    unsigned *outer_names; /* within a block */
    unsigned name_count;
};

CPrinter *c_printer_new(const Graph *graph, const Context *context, GString *out)
{
    CPrinter *printer = g_new(CPrinter, 1);
    *printer = (CPrinter){.graph = graph,
                          .context = context,
                          .out = out,
                          .texts = g_ptr_array_new_with_free_func(g_free),
                          .uses = g_new0(unsigned, graph->node_count),
                          .names = g_new0(unsigned, graph->node_count)};
    return printer;
}

void c_printer_free(CPrinter *printer)
{
    g_ptr_array_unref(printer->texts);
    g_free(printer->uses);
    g_free(printer->names);
    g_free(printer);
}

static const char *keep(CPrinter *printer, char *text)
{
    g_ptr_array_add(printer->texts, text);
    return text;
}

const char *c_printer_place(CPrinter *printer, unsigned bytes, int32_t offset)
{
    return keep(printer, g_strdup_printf("*(uint%u_t *)(sp %c %d)", 8 * bytes,
                                         offset < 0 ? '-' : '+', ABS(offset)));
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
static bool needs_variable(const CPrinter *printer, NodeId id)
{
    const Graph *graph = printer->graph;
    const Node *node = graph_node(graph, id);
    if (op_has(node->op, OPF_INPUT))
        return inputs_is_on_stack(node);
    return op_has(node->op, OPF_PURE) && !compares(graph, id) && printer->uses[id] > 1;
}

/* Where an expression stands. C's truth values are signed, so a number needs them cast. */
typedef enum { ALONE, AS_CONDITION, AS_NUMBER } Position;

static void append_value(const CPrinter *printer, NodeId id, Position position);

static void append_operation(const CPrinter *printer, NodeId id, Position position)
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

static void append_value(const CPrinter *printer, NodeId id, Position position)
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
static void define(CPrinter *printer, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    if (printer->names[id])
        return;
    for (unsigned i = 0; i < operand_count(node); i++)
        define(printer, node->in[i]);
    if (!needs_variable(printer, id))
        return;

    printer->names[id] = ++printer->name_count;
    g_string_append_printf(printer->out, "%suint32_t ", printer->outer_names ? "        " : "    ");
    append_value(printer, id, ALONE);
    g_string_append(printer->out, " = ");
    if (op_has(node->op, OPF_INPUT))
        g_string_append(printer->out, c_printer_place(printer, inputs_bytes(node),
                                                      inputs_offset(node, printer->context)));
    else
        append_operation(printer, id, ALONE);
    g_string_append(printer->out, ";\n");
}

void c_printer_expect(CPrinter *printer, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    if (printer->uses[id]++ || !op_has(node->op, OPF_PURE))
        return;
    for (const char *c = template_of(printer->graph, node); *c; c++)
        if (*c == '$')
            c_printer_expect(printer, node->in[*++c - '0']);
}

static const char *text_of(CPrinter *printer, NodeId id, const char *prefix, Position position)
{
    define(printer, id);
    CPrinter aside = *printer;
    aside.out = g_string_new(prefix);
    append_value(&aside, id, position);
    return keep(printer, g_string_free(aside.out, FALSE));
}

const char *c_printer_value(CPrinter *printer, NodeId id)
{
    return text_of(printer, id, "", ALONE);
}

const char *c_printer_failure(CPrinter *printer, NodeId predicate)
{
    NodeId failure = predicate_negated(printer->graph, predicate);
    return failure ? text_of(printer, failure, "", ALONE)
                   : text_of(printer, predicate, "!", AS_CONDITION);
}

void c_printer_enter_block(CPrinter *printer)
{
    printer->outer_names = printer->names;
    printer->names = g_memdup2(printer->names, printer->graph->node_count * sizeof *printer->names);
}

void c_printer_leave_block(CPrinter *printer)
{
    g_free(printer->names);
    printer->names = g_steal_pointer(&printer->outer_names);
}
