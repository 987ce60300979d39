/* Trip counts and access ranges, against loops that are really run. They start and end near 0 and
 * near 2^31, so that many of them wrap round, or miss their bounds. */
#include "tests/unit/support/evaluation.h"
#include "translator/analysis/ranges.h"
#include "translator/ir/simplify.h"

enum { SPACE = 16, WORDS = 2 * SPACE, ENDLESS = 100, LOOP = 1 };

static uint32_t word(unsigned index)
{
    return (index / SPACE << 31) + index % SPACE - SPACE / 2;
}

static Ranges *ranges_of(const char *text)
{
    Graph *graph = parsed_graph(text);
    graph_simplify(graph);
    return ranges_new(graph, 1);
}

static uint32_t *values_for(const Ranges *ranges, const uint32_t *inputs)
{
    uint32_t *values = g_new(uint32_t, ranges_graph(ranges)->node_count);
    evaluate_nodes(ranges_graph(ranges), inputs, values);
    return values;
}

/* The range is of the graph's one access, which is of two bytes. */
static void assert_in(const Range *range, const uint32_t *values, uint32_t address)
{
    uint32_t length = values[range->extent] + range->to - range->from;
    assert_in_range(length, 2, INT32_MAX);
    assert_in_range(address - values[range->base] - range->from, 0, length - 2);
}

/* do { load(i); i += stride; } while ((i op limit) != is_negated), or with the sides swapped. */
typedef struct {
    Op op;
    bool is_swapped, is_negated;
    int32_t stride;
} Loop;

static char *loop_text(Loop loop)
{
    return g_strdup_printf("hyperblock 0 at 0\n"
                           "  %%first = register #0\n"
                           "  %%limit = register #1\n"
                           "  branch 1 if 1 after ready weight 1\n"
                           "    eta %%i, %%first\n"
                           "hyperblock 1 at 0\n"
                           "  %%i = mu\n"
                           "  %%x = load.2 %%i, 1, ready\n"
                           "  %%next = add %%i, %d\n"
                           "  %%test = %s %s\n"
                           "  %%again = xor %%test, %d\n"
                           "  %%done = xor %%again, 1\n"
                           "  branch 1 if %%again after ready weight 1\n"
                           "    eta %%i, %%next\n"
                           "  branch 2 if %%done after ready weight 1\n"
                           "hyperblock 2 at 0\n"
                           "  %%end = finish 0, ready\n",
                           loop.stride, op_name(loop.op),
                           loop.is_swapped ? "%limit, %next" : "%next, %limit", loop.is_negated);
}

/* How often it goes back, up to ENDLESS. */
static uint32_t run_loop(Loop loop, uint32_t first, uint32_t limit)
{
    uint32_t trips = 0;
    for (uint32_t next = first + loop.stride; trips < ENDLESS; next += loop.stride, trips++)
        if (loop.is_negated == (loop.is_swapped ? op_evaluate(loop.op, limit, next, 0)
                                                : op_evaluate(loop.op, next, limit, 0)))
            break;
    return trips;
}

/* Whether the induction variable moves towards the value that ends the loop. */
static bool is_counted(Loop loop)
{
    if (loop.op == OP_EQ)
        return loop.is_negated;
    return (loop.stride > 0) == (loop.is_swapped == loop.is_negated);
}

static void check_loop(Loop loop)
{
    g_autofree char *text = loop_text(loop);
    g_autoptr(Ranges) ranges = ranges_of(text);
    NodeId holds = NO_NODE;
    NodeId count = ranges_trips(ranges, LOOP, &holds);
    Range range = ranges_of_site(ranges, 0);
    assert_int_equal(count != NO_NODE, is_counted(loop));
    assert_int_equal(range.is_known, is_counted(loop));

    unsigned exact = 0;
    for (unsigned i = 0; count && i < WORDS * WORDS; i++) {
        uint32_t inputs[] = {word(i / WORDS), word(i % WORDS)};
        g_autofree uint32_t *values = values_for(ranges, inputs);
        uint32_t trips = run_loop(loop, inputs[0], inputs[1]);
        if (values[holds] && values[count] < trips)
            fail_msg("from %#x to %#x, this goes back more than %u times:\n%s", inputs[0],
                     inputs[1], values[count], text);
        for (uint32_t trip = 0; values[range.holds] && trip <= trips; trip++)
            assert_in(&range, values, inputs[0] + trip * loop.stride);
        exact += values[range.holds] && trips > 0 && values[count] == trips;
    }
    assert_true(!count || exact > 0);
}

static void a_loop_stays_within_its_count_and_its_range(G_GNUC_UNUSED void **state)
{
    static const Op comparisons[] = {OP_EQ, OP_ULT, OP_SLT};
    static const int32_t strides[] = {-6, -4, -3, -1, 1, 2, 3, 4, 7};
    for (unsigned c = 0; c < G_N_ELEMENTS(comparisons); c++)
        for (unsigned s = 0; s < G_N_ELEMENTS(strides); s++)
            for (unsigned form = 0; form < 4; form++)
                check_loop((Loop){comparisons[c], form & 1, form & 2, strides[s]});
}

/* Row i has columns 0 to i, and the pitch is known only at run time. */
static const char triangle[] = "hyperblock 0 at 0\n"
                               "  %base = register #0\n"
                               "  %pitch = register #1\n"
                               "  %rows = register #2\n"
                               "  branch 1 if 1 after ready weight 1\n"
                               "    eta %i, 0\n"
                               "hyperblock 1 at 0\n"
                               "  %i = mu\n"
                               "  %offset = mul %i, %pitch\n"
                               "  %row = add %base, %offset\n"
                               "  branch 2 if 1 after ready weight 1\n"
                               "    eta %j, 0\n"
                               "hyperblock 2 at 0\n"
                               "  %j = mu\n"
                               "  %column = shl %j, 1\n"
                               "  %address = add %row, %column\n"
                               "  %x = load.2 %address, 1, ready\n"
                               "  %next_j = add %j, 1\n"
                               "  %row_done = eq %j, %i\n"
                               "  %more_columns = xor %row_done, 1\n"
                               "  branch 2 if %more_columns after ready weight 1\n"
                               "    eta %j, %next_j\n"
                               "  branch 3 if %row_done after ready weight 1\n"
                               "hyperblock 3 at 0\n"
                               "  %next_i = add %i, 1\n"
                               "  %more_rows = ult %next_i, %rows\n"
                               "  %done = xor %more_rows, 1\n"
                               "  branch 1 if %more_rows after ready weight 1\n"
                               "    eta %i, %next_i\n"
                               "  branch 4 if %done after ready weight 1\n"
                               "hyperblock 4 at 0\n"
                               "  %end = finish 0, ready\n";

static void a_nest_stays_within_its_range(G_GNUC_UNUSED void **state)
{
    enum { MOST_ROWS = 5 };
    g_autoptr(Ranges) ranges = ranges_of(triangle);
    Range range = ranges_of_site(ranges, 0);
    assert_true(range.is_known);
    for (unsigned n = 0; n < WORDS * WORDS * MOST_ROWS; n++) {
        uint32_t base = word(n % WORDS);
        uint32_t pitch = word(n / WORDS % WORDS);
        uint32_t rows = n / WORDS / WORDS + 1;
        g_autofree uint32_t *values = values_for(ranges, (uint32_t[]){base, pitch, rows});
        assert_int_equal(values[range.holds], rows == 1 || pitch + SPACE < 2 * SPACE);
        for (uint32_t i = 0; values[range.holds] && i < rows; i++)
            for (uint32_t j = 0; j <= i; j++)
                assert_in(&range, values, base + i * pitch + 2 * j);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_loop_stays_within_its_count_and_its_range),
        cmocka_unit_test(a_nest_stays_within_its_range),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
