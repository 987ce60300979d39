#include "translator/ir/text.h"

typedef struct {
    const Graph *graph;
    unsigned *names; /* by node, in the order of printing, so that the text has no gaps */
    GString *out;
} Printer;

char *node_label(const Node *node)
{
    GString *label = g_string_new(op_name(node->op));
    if (node->bytes)
        g_string_append_printf(label, ".%u", node->bytes);
    /* An offset of 0 goes without saying, and so do no fraction bits. */
    if (op_has(node->op, OPF_ACCESS | OPF_FLOAT) ? node->number : op_has(node->op, OPF_NUMBERED))
        g_string_append_printf(label, " #%d", (int32_t)node->number);
    return g_string_free(label, FALSE);
}

static void print_operand(Printer *printer, const char *before, NodeId id)
{
    const Node *node = graph_node(printer->graph, id);
    int32_t value = (int32_t)node->number;
    g_string_append(printer->out, before);
    if (node->op == OP_CONST && value > -4096 && value < 4096)
        g_string_append_printf(printer->out, "%d", value);
    else if (node->op == OP_CONST)
        g_string_append_printf(printer->out, "0x%x", node->number);
    else if (node->op == OP_READY || node->op == OP_UNDEF)
        g_string_append(printer->out, op_name(node->op));
    else
        g_string_append_printf(printer->out, "%%%u", printer->names[id]);
}

static void print_node(Printer *printer, NodeId id)
{
    enum { COMMENT_COLUMN = 44 };
    const Node *node = graph_node(printer->graph, id);
    g_autofree char *label = node_label(node);
    size_t start = printer->out->len;
    g_string_append_printf(printer->out, "  %%%u = %s", printer->names[id], label);
    for (unsigned i = 0; i < op_arity(node->op); i++)
        print_operand(printer, i ? ", " : " ", node->in[i]);
    if (node->origin) {
        int padding = MAX(1, COMMENT_COLUMN - (int)(printer->out->len - start));
        g_string_append_printf(printer->out, "%*s; %x", padding, "",
                               address_of_bytes(node->origin));
    }
    g_string_append_c(printer->out, '\n');
}

static void print_branch(Printer *printer, const Branch *branch)
{
    g_string_append_printf(printer->out, "  branch %u", branch->target);
    print_operand(printer, " if ", branch->predicate);
    print_operand(printer, " after ", branch->token);
    g_string_append_printf(printer->out, " weight %.0f\n", branch->weight);
    FOR_EACH (Eta, eta, branch->etas) {
        print_operand(printer, "    eta ", eta->mu);
        print_operand(printer, ", ", eta->value);
        g_string_append_c(printer->out, '\n');
    }
}

bool node_is_shown_in(const Node *node, unsigned hyperblock)
{
    return op_has(node->op, OPF_INPUT) ? hyperblock == 0 : node->hyperblock == hyperblock;
}

unsigned *graph_names(const Graph *graph)
{
    unsigned *names = g_new0(unsigned, graph->node_count);
    unsigned named = 0;
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        FOR_EACH_NODE (id, graph)
            if (node_is_shown_in(graph_node(graph, id), h))
                names[id] = ++named;
    return names;
}

char *graph_print(const Graph *graph)
{
    g_autofree unsigned *names = graph_names(graph);
    Printer printer = {graph, names, g_string_new(NULL)};
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        const Hyperblock *hyperblock = graph_hyperblock(graph, h);
        g_string_append_printf(printer.out, "hyperblock %u at 0x%x\n", h,
                               address_of_bytes(hyperblock->address));
        FOR_EACH_NODE (id, graph)
            if (node_is_shown_in(graph_node(graph, id), h))
                print_node(&printer, id);
        FOR_EACH (Branch, branch, hyperblock->branches)
            print_branch(&printer, branch);
    }
    return g_string_free(printer.out, FALSE);
}
