#include "translator/ir/text.h"

#include "common/numbers.h"

#include <string.h>

/* An eta may name a mu that comes later, so etas are joined up at the end. */
typedef struct {
    GArray *etas;
    unsigned target;
    const char *mu;
    NodeId value;
} PendingEta;

typedef struct {
    Graph *graph;
    GHashTable *names;  /* "%4" -> NodeId */
    GStringChunk *text; /* holds the names */
    GArray *pending;    /* PendingEta */
    Branch *branch;     /* the latest one of the current hyperblock */
} Parser;

static bool parse_number(const char *word, uint32_t *number, GError **error)
{
    char *end = NULL;
    *number = (uint32_t)g_ascii_strtoll(word, &end, 0);
    return (end != word && !*end) || fail(error, "'%s' is not a number", word);
}

static bool parse_operand(Parser *parser, const char *word, NodeId *id, GError **error)
{
    Op op = OP_CONST;
    uint32_t number = 0;
    if (word[0] == '%') {
        *id = GPOINTER_TO_UINT(g_hash_table_lookup(parser->names, word));
        return *id || fail(error, "%s is not defined yet", word);
    }
    if (strcmp(word, "ready") == 0 || strcmp(word, "undef") == 0)
        op_from_name(word, &op);
    else if (!parse_number(word, &number, error))
        return false;
    *id = graph_leaf(parser->graph, op, number);
    return true;
}

static bool parse_operator(char *word, Node *node, GError **error)
{
    char *size = strchr(word, '.');
    if (size) {
        *size++ = '\0';
        node->bytes = (uint8_t)g_ascii_strtoull(size, NULL, 10);
    }
    if (!op_from_name(word, &node->op))
        return fail(error, "there is no operator '%s'", word);
    bool sized = op_has(node->op, OPF_ACCESS) || node->op == OP_SLOT;
    bool valid = sized ? node->bytes == 1 || node->bytes == 2 || node->bytes == 4 : !size;
    if (op_has(node->op, OPF_FLOAT))
        valid = node->bytes == 4 || node->bytes == 8;
    return valid || fail(error, "'%s' cannot have that size", word);
}

static bool parse_node(Parser *parser, char **words, GError **error)
{
    unsigned hyperblock = parser->graph->hyperblocks->len - 1;
    Node node = {.hyperblock = hyperblock, .bits = BITS_UNKNOWN};
    if (!parse_operator(words[2], &node, error))
        return false;
    char **operands = words + 3;
    if (*operands && **operands == '#' && !parse_number(*operands++ + 1, &node.number, error))
        return false;
    if (g_strv_length(operands) != op_arity(node.op))
        return fail(error, "'%s' takes %s", words[2], COUNTED(op_arity(node.op), "operand"));
    for (unsigned i = 0; operands[i]; i++)
        if (!parse_operand(parser, operands[i], &node.in[i], error))
            return false;

    NodeId id = graph_add(parser->graph, node);
    if (op_arity(node.op) && graph_node(parser->graph, id)->hyperblock == NO_VERTEX)
        graph_node(parser->graph, id)->hyperblock = hyperblock;
    return g_hash_table_insert(parser->names, g_string_chunk_insert(parser->text, words[0]),
                               GUINT_TO_POINTER(id)) ||
           fail(error, "%s is defined twice", words[0]);
}

static bool parse_branch(Parser *parser, char **words, GError **error)
{
    uint32_t target = 0;
    uint32_t weight = 0;
    NodeId predicate = NO_NODE;
    NodeId token = NO_NODE;
    if (!parse_number(words[1], &target, error) ||
        !parse_operand(parser, words[3], &predicate, error) ||
        !parse_operand(parser, words[5], &token, error) || !parse_number(words[7], &weight, error))
        return false;
    Graph *graph = parser->graph;
    parser->branch =
        graph_add_branch(graph, graph->hyperblocks->len - 1, target, predicate, weight);
    parser->branch->token = token;
    return true;
}

static bool parse_eta(Parser *parser, char **words, GError **error)
{
    PendingEta eta = {parser->branch->etas, parser->branch->target,
                      g_string_chunk_insert(parser->text, words[1]), NO_NODE};
    if (!parse_operand(parser, words[2], &eta.value, error))
        return false;
    g_array_append_val(parser->pending, eta);
    return true;
}

static bool parse_line(Parser *parser, char *line, GError **error)
{
    g_autoptr(GPtrArray) split = g_ptr_array_new();
    char *rest = NULL;
    line[strcspn(line, ";")] = '\0';
    for (char *word = strtok_r(line, " ,", &rest); word; word = strtok_r(NULL, " ,", &rest))
        g_ptr_array_add(split, word);
    unsigned count = split->len;
    g_ptr_array_add(split, NULL);
    char **words = (char **)split->pdata;

    uint32_t address = 0;
    if (count == 0)
        return true;
    if (count == 4 && strcmp(words[0], "hyperblock") == 0) {
        parser->branch = NULL;
        bool valid = parse_number(words[3], &address, error);
        graph_add_hyperblock(parser->graph, address);
        return valid;
    }
    if (parser->graph->hyperblocks->len && count >= 3 && strcmp(words[1], "=") == 0)
        return parse_node(parser, words, error);
    if (parser->graph->hyperblocks->len && count == 8 && strcmp(words[0], "branch") == 0)
        return parse_branch(parser, words, error);
    if (parser->branch && count == 3 && strcmp(words[0], "eta") == 0)
        return parse_eta(parser, words, error);
    return fail(error, "'%s' is out of place here, or has the wrong form", words[0]);
}

static bool join_branches(Parser *parser, GError **error)
{
    Graph *graph = parser->graph;
    FOR_EACH (PendingEta, eta, parser->pending) {
        NodeId mu = GPOINTER_TO_UINT(g_hash_table_lookup(parser->names, eta->mu));
        const Node *node = graph_node(graph, mu);
        if (!node_is_mu(node) || node->hyperblock != eta->target)
            return fail(error, "%s is not a mu of hyperblock %u", eta->mu, eta->target);
        APPEND(eta->etas, Eta, {mu, eta->value});
    }
    for (unsigned h = 0; h < graph->hyperblocks->len; h++)
        FOR_EACH (Branch, branch, graph_hyperblock(graph, h)->branches)
            if (branch->target == 0 || branch->target >= graph->hyperblocks->len)
                return fail(error, "no branch can go to hyperblock %u", branch->target);
    return graph->hyperblocks->len || fail(error, "there is no hyperblock");
}

Graph *graph_parse(const char *text, GError **error)
{
    g_autoptr(Graph) graph = graph_new();
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStringChunk) chunk = g_string_chunk_new(1024);
    g_autoptr(GArray) pending = ARRAY_OF(PendingEta);
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    Parser parser = {graph, names, chunk, pending, NULL};
    for (unsigned i = 0; lines[i]; i++) {
        if (!parse_line(&parser, lines[i], error)) {
            g_prefix_error(error, "line %u: ", i + 1);
            return NULL;
        }
    }
    return join_branches(&parser, error) ? g_steal_pointer(&graph) : NULL;
}
