#include "translator/ir/dot.h"

#include "translator/ir/text.h"

static const char *shape_of(const Node *node)
{
    if (node_is_mu(node))
        return "triangle";
    if (node->op == OP_MUX)
        return "invtrapezium";
    if (op_has(node->op, OPF_TOKEN))
        return "diamond";
    return op_has(node->op, OPF_EFFECT) ? "box" : "ellipse";
}

static void draw_node(GString *out, const Graph *graph, NodeId id, unsigned cluster)
{
    const Node *node = graph_node(graph, id);
    g_autofree char *label = node_label(node);
    g_string_append_printf(out, "    n%u [shape=%s, tooltip=\"%x\", label=\"%s", id, shape_of(node),
                           address_of_bytes(node->origin),
                           node->op == OP_CARRY ? "mu (token)" : label);
    for (unsigned i = 0; i < op_arity(node->op); i++) {
        const Node *operand = graph_node(graph, node->in[i]);
        if (operand->op == OP_CONST && op_operand_kinds(node->op)[i] == 'w')
            g_string_append_printf(out, " %d", (int32_t)operand->number);
    }
    if (cluster != NO_VERTEX)
        g_string_append_printf(out, "\\ncluster c%u", cluster);
    g_string_append(out, "\"];\n");
}

static void draw_use(GString *out, const Graph *graph, NodeId id, char kind, const char *user)
{
    const Node *node = graph_node(graph, id);
    const char *style = "solid";
    if (node->hyperblock == NO_VERTEX && !op_has(node->op, OPF_INPUT))
        return;
    if (kind == 't')
        style = node->op == OP_SWITCH ? "dashed,bold" : "dashed";
    else if (kind == 'p')
        style = "dotted";
    g_string_append_printf(out, "  n%u -> %s [style=\"%s\"];\n", id, user, style);
}

static void draw_branch(GString *nodes, GString *edges, const Graph *graph, const Branch *branch,
                        const char *name)
{
    g_string_append_printf(nodes, "    %s [shape=cds, label=\"to %u\"];\n", name, branch->target);
    draw_use(edges, graph, branch->predicate, 'p', name);
    draw_use(edges, graph, branch->token, 't', name);
    FOR_EACH (Eta, eta, branch->etas) {
        g_autofree char *eta_name = g_strdup_printf("%s_%u", name, eta->mu);
        const Node *value = graph_node(graph, eta->value);
        bool is_token = graph_node(graph, eta->mu)->op == OP_CARRY;
        g_string_append_printf(nodes, "    %s [shape=invtriangle, label=\"eta", eta_name);
        if (value->op == OP_CONST)
            g_string_append_printf(nodes, " %d", (int32_t)value->number);
        g_string_append(nodes, "\"];\n");
        draw_use(edges, graph, eta->value, is_token ? 't' : 'w', eta_name);
        g_string_append_printf(edges, "  %s -> %s [style=dotted];\n", name, eta_name);
        g_string_append_printf(edges, "  %s -> n%u [style=%s];\n", eta_name, eta->mu,
                               is_token ? "dashed" : "solid");
    }
}

char *graph_dot(const Graph *graph, const unsigned *clusters)
{
    GString *out = g_string_new("digraph dataflow {\n");
    g_autoptr(GString) edges = g_string_new(NULL);
    for (unsigned h = 0; h < graph->hyperblocks->len; h++) {
        const Hyperblock *hyperblock = graph_hyperblock(graph, h);
        g_string_append_printf(out, "  subgraph cluster_%u {\n", h);
        g_string_append_printf(out, "    label=\"hyperblock %u at 0x%x\";\n", h,
                               address_of_bytes(hyperblock->address));
        FOR_EACH_NODE (id, graph) {
            const Node *node = graph_node(graph, id);
            if (!node_is_shown_in(node, h))
                continue;
            g_autofree char *name = g_strdup_printf("n%u", id);
            bool has_site = op_has(node->op, OPF_ACCESS) && node->site != NO_SITE;
            draw_node(out, graph, id, has_site ? clusters[node->site] : NO_VERTEX);
            for (unsigned i = 0; i < op_arity(node->op); i++)
                draw_use(edges, graph, node->in[i], op_operand_kinds(node->op)[i], name);
        }
        for (unsigned b = 0; b < hyperblock->branches->len; b++) {
            g_autofree char *name = g_strdup_printf("b%u_%u", h, b);
            draw_branch(out, edges, graph, AT(hyperblock->branches, Branch, b), name);
        }
        g_string_append(out, "  }\n");
    }
    g_string_append_printf(out, "%s}\n", edges->str);
    return g_string_free(out, FALSE);
}
