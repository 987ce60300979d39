/* Folding, known bits and reasoning about predicates, each against op_evaluate. */
#include "tests/unit/support/evaluation.h"
#include "translator/ir/fold.h"
#include "translator/ir/predicate.h"

enum { GRAPHS = 6000, EXPRESSIONS = 40, INPUTS = 4, STATES = 24 };

static const uint32_t edge_values[] = {0,          1,          2,          3,          8,
                                       24,         31,         32,         0xff,       0x8000,
                                       0x7fffffff, 0x80000000, 0xffff8000, 0xfffffffe, 0xffffffff};

/* Those that folding has many rules for come several times. */
static const Op operators[] = {
    OP_ADD, OP_ADD, OP_SUB, OP_SUB, OP_MUL, OP_UMULH, OP_SMULH, OP_AND,  OP_AND,  OP_AND,
    OP_OR,  OP_OR,  OP_XOR, OP_XOR, OP_XOR, OP_SHL,   OP_SHL,   OP_SHR,  OP_SAR,  OP_ROR,
    OP_CLZ, OP_EQ,  OP_EQ,  OP_ULT, OP_SLT, OP_MUX,   OP_MUX,   OP_UDIV, OP_SDIV, OP_COPY,
};

/* What was asked for, with its values worked out before any folding. */
typedef struct {
    NodeId node;
    uint32_t values[STATES];
} Expression;

typedef struct {
    GRand *random;
    Graph *graph;
    uint32_t inputs[STATES][INPUTS];
    GArray *expressions;
} Sample;

static bool bits_hold(Bits bits, uint32_t value)
{
    return !(value & ~bits.mask) && __builtin_clrsb((int32_t)value) + 1 >= bits.sign_bits;
}

static unsigned below(const Sample *sample, size_t count)
{
    return (unsigned)g_rand_int_range(sample->random, 0, (int32_t)count);
}

static uint32_t random_word(const Sample *sample)
{
    return below(sample, 5) ? edge_values[below(sample, G_N_ELEMENTS(edge_values))]
                            : g_rand_int(sample->random) >> below(sample, 32);
}

static Expression constant(const Sample *sample, uint32_t value)
{
    Expression expression = {.node = graph_constant(sample->graph, value)};
    for (unsigned s = 0; s < STATES; s++)
        expression.values[s] = value;
    return expression;
}

static bool is_predicate(const Sample *sample, const Expression *expression)
{
    return graph_node(sample->graph, expression->node)->bits.mask <= 1;
}

/* Rules match an operator on top of a recent one, and often on top of its operands. */
static Expression random_operand(const Sample *sample, bool wants_predicate)
{
    const GArray *all = sample->expressions;
    for (unsigned tries = 0; tries < 8; tries++) {
        unsigned age = below(sample, below(sample, 3) ? INPUTS : all->len);
        const Expression *expression = AT(all, Expression, all->len - 1 - age);
        if (wants_predicate ? is_predicate(sample, expression)
                            : graph_node(sample->graph, expression->node)->op != OP_CONST)
            return *expression;
    }
    return constant(sample, 1);
}

static void add_expression(Sample *sample)
{
    Op op = operators[below(sample, G_N_ELEMENTS(operators))];
    bool of_predicates = (predicate_is_logic(op) || op == OP_MUX) && below(sample, 2);
    const char *kinds = op_operand_kinds(op);
    Expression in[3] = {0};
    for (unsigned i = 0; kinds[i]; i++) {
        if (kinds[i] == 'w' && below(sample, i ? 3 : 12) == 0)
            in[i] = constant(sample, of_predicates ? below(sample, 2) : random_word(sample));
        else
            in[i] = random_operand(sample, of_predicates || kinds[i] == 'p');
    }
    Expression result = {.node = fold(sample->graph, op, in[0].node, in[1].node, in[2].node)};
    for (unsigned s = 0; s < STATES; s++)
        result.values[s] = op_evaluate(op, in[0].values[s], in[1].values[s], in[2].values[s]);
    g_array_append_val(sample->expressions, result);
}

static Sample random_sample(unsigned seed)
{
    Sample sample = {g_rand_new_with_seed(seed), graph_new(), {{0}}, ARRAY_OF(Expression)};
    for (unsigned i = 0; i < INPUTS; i++) {
        uint8_t bytes = i ? 4 : 1;
        Expression input = {
            .node = graph_add(sample.graph, (Node){.op = OP_SLOT, .number = i, .bytes = bytes})};
        for (unsigned s = 0; s < STATES; s++)
            input.values[s] = sample.inputs[s][i] = random_word(&sample) & bits_low_mask(8 * bytes);
        g_array_append_val(sample.expressions, input);
    }
    while (sample.expressions->len < EXPRESSIONS)
        add_expression(&sample);
    return sample;
}

static void sample_clear(Sample *sample)
{
    g_array_unref(sample->expressions);
    graph_free(sample->graph);
    g_rand_free(sample->random);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Sample, sample_clear)

static void folding_keeps_values_and_known_bits_hold(G_GNUC_UNUSED void **state)
{
    for (unsigned seed = 0; seed < GRAPHS; seed++) {
        g_auto(Sample) sample = random_sample(seed);
        g_autofree uint32_t *values = g_new(uint32_t, sample.graph->node_count);
        for (unsigned s = 0; s < STATES; s++) {
            evaluate_nodes(sample.graph, sample.inputs[s], values);
            FOR_EACH (Expression, expression, sample.expressions)
                if (values[expression->node] != expression->values[s])
                    fail_msg("seed %u: node %u is %#x, and should be %#x", seed, expression->node,
                             values[expression->node], expression->values[s]);
            FOR_EACH_NODE (id, sample.graph)
                if (!bits_hold(graph_node(sample.graph, id)->bits, values[id]))
                    fail_msg("seed %u: node %u is %#x, against its bits", seed, id, values[id]);
        }
    }
}

/* Returns whether anything was deduced. */
static bool check_deductions(const Graph *graph, const Expression *a, const Expression *b)
{
    bool implies = predicate_implies(graph, a->node, b->node);
    bool excludes = predicates_exclude(graph, a->node, b->node);
    for (unsigned s = 0; s < STATES; s++)
        assert_false(a->values[s] && (b->values[s] ? excludes : implies));
    return implies || excludes;
}

static bool is_open_predicate(const Sample *sample, const Expression *expression)
{
    return is_predicate(sample, expression) &&
           graph_node(sample->graph, expression->node)->op != OP_CONST;
}

static void deductions_about_predicates_are_true(G_GNUC_UNUSED void **state)
{
    unsigned deduced = 0;
    for (unsigned seed = 0; seed < GRAPHS / 2; seed++) {
        g_auto(Sample) sample = random_sample(seed);
        FOR_EACH (Expression, a, sample.expressions)
            FOR_EACH (Expression, b, sample.expressions)
                if (a->node != b->node && is_open_predicate(&sample, a) &&
                    is_open_predicate(&sample, b))
                    deduced += check_deductions(sample.graph, a, b);
    }
    assert_true(deduced > GRAPHS / 10);
}

/* Each operand is one of two values, and its bits are all that can be said of both. */
static void check_result_bits(Op op, const uint32_t a[2], const uint32_t b[2])
{
    Bits operands[3] = {bits_join(bits_of_constant(a[0]), bits_of_constant(a[1])),
                        bits_join(bits_of_constant(b[0]), bits_of_constant(b[1])), BITS_ZERO};
    Bits result = bits_of_result(op, operands, b[0] == b[1] ? b : NULL);
    for (unsigned i = 0; i < 4; i++)
        if (!bits_hold(result, op_evaluate(op, a[i / 2], b[i % 2], 0)))
            fail_msg("%s %#x, %#x is outside mask %#x with %u sign bits", op_name(op), a[i / 2],
                     b[i % 2], result.mask, result.sign_bits);
}

static void known_bits_hold_for_all_pairs_of_edge_values(G_GNUC_UNUSED void **state)
{
    enum { COUNT = G_N_ELEMENTS(edge_values) };
    uint32_t pairs[COUNT * (COUNT + 1) / 2][2];
    for (unsigned i = 0, count = 0; i < COUNT; i++) {
        for (unsigned j = i; j < COUNT; j++, count++) {
            pairs[count][0] = edge_values[i];
            pairs[count][1] = edge_values[j];
        }
    }
    for (Op op = OP_COPY; op_has(op, OPF_PURE); op++)
        for (unsigned a = 0; a < G_N_ELEMENTS(pairs); a++)
            for (unsigned b = 0; b < G_N_ELEMENTS(pairs); b++)
                check_result_bits(op, pairs[a], pairs[b]);
}

static void a_sum_of_narrow_values_cannot_overflow(G_GNUC_UNUSED void **state)
{
    for (uint32_t shift = 0; shift < 2; shift++) {
        g_autoptr(Graph) graph = graph_new();
        NodeId x = graph_add(graph, (Node){.op = OP_SLOT, .number = 0, .bytes = 4});
        NodeId y = graph_add(graph, (Node){.op = OP_SLOT, .number = 4, .bytes = 4});
        x = fold_with(graph, OP_SAR, x, 1);
        y = fold_with(graph, OP_SAR, y, shift);
        NodeId falls = fold_binary(graph, OP_SLT, fold_binary(graph, OP_ADD, x, y), x);
        NodeId overflows = fold_binary(graph, OP_XOR, falls, fold_with(graph, OP_SLT, y, 0));
        assert_int_equal(graph_is_constant(graph, overflows, 0), shift == 1);
    }
}

static void an_access_keeps_its_address(G_GNUC_UNUSED void **state)
{
    unsigned offsets = 0;
    for (unsigned seed = 0; seed < GRAPHS / 10; seed++) {
        g_auto(Sample) sample = random_sample(seed);
        Graph *graph = sample.graph;
        unsigned hyperblock = graph_add_hyperblock(graph, 0);
        FOR_EACH (Expression, address, sample.expressions)
            fold_access(graph, (Node){.op = OP_LOAD,
                                      .in = {address->node, graph_constant(graph, 1)},
                                      .bytes = 1,
                                      .hyperblock = hyperblock});
        const GArray *loads = graph_hyperblock(graph, hyperblock)->effects;
        g_autofree uint32_t *values = g_new(uint32_t, graph->node_count);
        evaluate_nodes(graph, sample.inputs[0], values);
        for (unsigned i = 0; i < loads->len; i++) {
            const Node *load = graph_node(graph, *AT(loads, NodeId, i));
            assert_int_equal((int32_t)load->number, (int16_t)load->number);
            assert_int_equal(values[load->in[IN_ADDRESS]] + load->number,
                             AT(sample.expressions, Expression, i)->values[0]);
            offsets += load->number != 0;
        }
    }
    assert_true(offsets > GRAPHS / 100);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(folding_keeps_values_and_known_bits_hold),
        cmocka_unit_test(deductions_about_predicates_are_true),
        cmocka_unit_test(known_bits_hold_for_all_pairs_of_edge_values),
        cmocka_unit_test(a_sum_of_narrow_values_cannot_overflow),
        cmocka_unit_test(an_access_keeps_its_address),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
