/* The pieces of the dependence test, against sets of bytes. Each small address space is tried at 0
 * and at 2^31, so that it wraps round as an unsigned and as a signed number. */
#include "tests/unit/support/evaluation.h"
#include "translator/analysis/dependence.h"
#include "translator/analysis/rows.h"

enum { MOST_BYTES = 5, MOST_STRIDE = 9, MOST_GAP = 40, SPACE = 12 };
enum { BASE_A, EXTENT_A, BASE_B, EXTENT_B, HOLDS, INPUTS };

enum { ADDRESSES = 2 * SPACE };

static uint32_t address(unsigned index)
{
    return (index / SPACE << 31) + index % SPACE - SPACE / 2;
}

typedef struct {
    uint32_t start, length;
} Bytes;

static bool holds_byte(Bytes bytes, uint32_t byte)
{
    for (uint32_t i = 0; i < bytes.length; i++)
        if (bytes.start + i == byte)
            return true;
    return false;
}

static uint32_t common_bytes(Bytes a, Bytes b)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < a.length; i++)
        count += holds_byte(b, a.start + i);
    return count;
}

/* Two accesses that move by one stride. */
typedef struct {
    uint32_t earlier_bytes, later_bytes;
    int32_t stride;
} Pair;

static unsigned first_meeting(Pair pair, uint32_t gap, unsigned farthest)
{
    for (unsigned distance = 1; distance <= farthest; distance++)
        if (common_bytes((Bytes){0, pair.earlier_bytes},
                         (Bytes){gap + distance * (uint32_t)pair.stride, pair.later_bytes}))
            return distance;
    return ALIAS_NEVER;
}

static void for_each_pair(void (*check)(Pair))
{
    for (uint32_t earlier = 1; earlier <= MOST_BYTES; earlier++)
        for (uint32_t later = 1; later <= MOST_BYTES; later++)
            for (int32_t stride = -MOST_STRIDE; stride <= MOST_STRIDE; stride++)
                check((Pair){earlier, later, stride});
}

static void check_first_meeting(Pair pair)
{
    for (int32_t gap = -MOST_GAP; gap <= MOST_GAP; gap++)
        assert_int_equal(
            alias_first_meeting(pair.earlier_bytes, gap, pair.later_bytes, pair.stride),
            first_meeting(pair, (uint32_t)gap, MOST_GAP + MOST_BYTES));
}

static void the_first_meeting_is_exact(G_GNUC_UNUSED void **state)
{
    for_each_pair(check_first_meeting);
}

static NodeId input(Graph *graph, unsigned number)
{
    return graph_leaf(graph, OP_REGISTER, number);
}

static uint32_t value_of(const Graph *graph, NodeId id, const uint32_t *inputs)
{
    g_autofree uint32_t *values = g_new(uint32_t, graph->node_count);
    evaluate_nodes(graph, inputs, values);
    return values[id];
}

static void check_slack_at(Pair pair, uint32_t gap, uint32_t slack)
{
    unsigned meeting = first_meeting(pair, gap, DEPENDENCE_MAX_SLACK);
    assert_in_range(slack, 1, meeting ? meeting : DEPENDENCE_MAX_SLACK);
    /* Only the rounding of a stride may lose anything. */
    if (meeting && __builtin_popcount(ABS(pair.stride)) == 1)
        assert_int_equal(slack, meeting);
    else if (meeting)
        assert_true(2 * slack >= meeting);
}

static void check_slack(Pair pair)
{
    if (pair.stride == 0)
        return;
    g_autoptr(Graph) graph = graph_new();
    NodeId slack =
        dependence_slack(graph, input(graph, 0), pair.earlier_bytes, pair.later_bytes, pair.stride);
    const uint32_t centres[] = {0, 1U << 31, -DEPENDENCE_MAX_SLACK * pair.stride};
    for (unsigned c = 0; c < G_N_ELEMENTS(centres); c++) {
        int32_t reach = c ? MOST_STRIDE : MOST_GAP;
        for (uint32_t gap = centres[c] - reach; gap != centres[c] + reach; gap++)
            check_slack_at(pair, gap, value_of(graph, slack, &gap));
    }
}

static void slack_never_exceeds_the_nearest_dependence(G_GNUC_UNUSED void **state)
{
    for_each_pair(check_slack);
}

/* Its base and its extent are two inputs in a row. */
static Range variable_range(Graph *graph, unsigned base, int32_t from, int32_t to)
{
    Range range = range_fixed(graph, input(graph, base), (uint32_t)from, (uint32_t)to);
    range.extent = input(graph, base + 1);
    return range;
}

static Bytes bytes_of(const Graph *graph, const Range *range, const uint32_t *inputs)
{
    return (Bytes){value_of(graph, range->base, inputs) + range->from,
                   value_of(graph, range->extent, inputs) + range->to - range->from};
}

static void check_overlap(int32_t from, int32_t to)
{
    enum { EXTENTS = 4 };
    g_autoptr(Graph) graph = graph_new();
    Range a = variable_range(graph, BASE_A, -1, 1);
    Range b = variable_range(graph, BASE_B, from, to);
    NodeId overlap = range_may_overlap(graph, &a, &b);
    for (unsigned i = 0; i < ADDRESSES; i++) {
        uint32_t base_a = address(i);
        for (unsigned j = 0; j < ADDRESSES; j++) {
            uint32_t base_b = address(j);
            for (uint32_t extents = 0; extents < EXTENTS * EXTENTS; extents++) {
                uint32_t inputs[] = {base_a, extents / EXTENTS, base_b, extents % EXTENTS};
                assert_int_equal(
                    value_of(graph, overlap, inputs),
                    common_bytes(bytes_of(graph, &a, inputs), bytes_of(graph, &b, inputs)) > 0);
            }
        }
    }
}

static void ranges_overlap_just_if_they_share_a_byte(G_GNUC_UNUSED void **state)
{
    check_overlap(0, 1);
    check_overlap(-3, -2);
    check_overlap(2, 6);
}

static void check_inside(Bytes memory)
{
    g_autoptr(Graph) graph = graph_new();
    Range range = variable_range(graph, BASE_A, -1, 1);
    Range fixed = range_fixed(graph, range.base, 1, 4);
    PlatformRange parts[] = {{1U << 30, SPACE}, {memory.start, memory.length}};
    NodeId inside = range_is_inside(graph, &range, parts, 2);
    NodeId fixed_inside = range_is_inside(graph, &fixed, parts, 2);
    for (unsigned i = 0; i < ADDRESSES; i++) {
        uint32_t base = address(i);
        assert_int_equal(value_of(graph, fixed_inside, (uint32_t[]){base, 0}),
                         common_bytes((Bytes){base + 1, 3}, memory) == 3);
        for (uint32_t extent = 0; extent < SPACE; extent++) {
            uint32_t inputs[] = {base, extent};
            Bytes bytes = bytes_of(graph, &range, inputs);
            assert_int_equal(value_of(graph, inside, inputs),
                             common_bytes(bytes, memory) == bytes.length);
        }
    }
}

static void a_range_is_inside_just_if_all_its_bytes_are(G_GNUC_UNUSED void **state)
{
    for (unsigned i = 0; i < ADDRESSES; i++)
        for (uint32_t length = 1; length < SPACE; length++)
            check_inside((Bytes){address(i), length});
}

static void a_range_whose_limits_fail_says_nothing(G_GNUC_UNUSED void **state)
{
    g_autoptr(Graph) graph = graph_new();
    Range a = variable_range(graph, BASE_A, 0, 1);
    Range b = variable_range(graph, BASE_B, 0, 1);
    const PlatformRange memory = {0, 200};
    Range limited = b;
    limited.holds = graph_add(
        graph, (Node){.op = OP_EQ, .in = {input(graph, HOLDS), graph_constant(graph, 1)}});
    assert_true(range_absorb(graph, &b, &limited, 0));
    for (uint32_t holds = 0; holds <= 1; holds++) {
        uint32_t inputs[INPUTS] = {[BASE_B] = 100, [HOLDS] = holds};
        assert_int_equal(value_of(graph, range_may_overlap(graph, &a, &b), inputs), !holds);
        assert_int_equal(value_of(graph, range_may_overlap(graph, &b, &a), inputs), !holds);
        assert_int_equal(value_of(graph, range_is_inside(graph, &b, &memory, 1), inputs), holds);
    }
    assert_true(graph_is_constant(graph, range_may_overlap(graph, &a, &(Range){0}), 1));
    assert_true(graph_is_constant(graph, range_is_inside(graph, &(Range){0}, &memory, 1), 0));
}

/* The whole holds all of both parts, and each of its ends belongs to one. */
static void assert_hull(Bytes whole, Bytes a, Bytes b)
{
    uint32_t last = whole.start + whole.length - 1;
    assert_int_equal(common_bytes(a, whole), a.length);
    assert_int_equal(common_bytes(b, whole), b.length);
    assert_true(whole.start == a.start || whole.start == b.start);
    assert_true(holds_byte(a, last) || holds_byte(b, last));
}

static void absorbing_gives_the_hull_of_near_ranges(G_GNUC_UNUSED void **state)
{
    g_autoptr(Graph) graph = graph_new();
    for (unsigned i = 0; i < ADDRESSES; i++) {
        uint32_t from_a = address(i);
        for (unsigned j = 0; j < ADDRESSES; j++) {
            uint32_t from_b = address(j);
            for (uint32_t length = 1; length <= MOST_BYTES; length++) {
                Range a = range_fixed(graph, input(graph, BASE_A), from_a, from_a + 2);
                Range b = range_fixed(graph, input(graph, BASE_A), from_b, from_b + length);
                bool is_near = from_a - from_b + SPACE < 2 * SPACE;
                assert_int_equal(range_absorb(graph, &a, &b, SPACE), is_near);
                if (is_near)
                    assert_hull((Bytes){a.from, a.to - a.from}, (Bytes){from_a, 2},
                                (Bytes){from_b, length});
            }
        }
    }
}

static void a_byte_overlaps_rows_just_if_one_holds_it(G_GNUC_UNUSED void **state)
{
    enum { SECOND_ROW = EXTENT_B };
    g_autoptr(Graph) graph = graph_new();
    g_autoptr(GArray) rows = ARRAY_OF(Range);
    g_autoptr(GArray) other = ARRAY_OF(Range);
    APPEND(rows, Range, variable_range(graph, BASE_A, -1, 1));
    APPEND(rows, Range, variable_range(graph, BASE_A, 2, 4));
    AT(rows, Range, 1)->base = input(graph, SECOND_ROW);
    APPEND(other, Range, range_fixed(graph, input(graph, BASE_B), 0, 1));
    assert_true(rows_alike(graph, AT(rows, Range, 0), AT(rows, Range, 1)));
    NodeId one_way = rows_may_overlap(graph, rows, other);
    NodeId other_way = rows_may_overlap(graph, other, rows);
    for (unsigned n = 0; n < ADDRESSES * ADDRESSES * ADDRESSES; n++) {
        uint32_t inputs[] = {address(n % ADDRESSES), 1, address(n / ADDRESSES % ADDRESSES),
                             address(n / ADDRESSES / ADDRESSES)};
        bool is_shared = false;
        FOR_EACH (Range, row, rows)
            is_shared |= holds_byte(bytes_of(graph, row, inputs), inputs[BASE_B]);
        assert_int_equal(value_of(graph, one_way, inputs), is_shared);
        assert_int_equal(value_of(graph, other_way, inputs), is_shared);
    }
}

static void check_bounds(uint32_t coefficient, uint32_t a, uint32_t b)
{
    uint32_t least = 0;
    uint32_t spread = 0;
    assert_true(linear_bound_term((Term){1, NO_VERTEX, coefficient},
                                  bits_join(bits_of_constant(a), bits_of_constant(b)), 1000, &least,
                                  &spread));
    assert_in_range(coefficient * a - least, 0, spread);
    assert_in_range(coefficient * b - least, 0, spread);
}

static void known_bits_bound_an_index_of_either_sign(G_GNUC_UNUSED void **state)
{
    for (int32_t coefficient = -4; coefficient <= 4; coefficient++)
        for (int32_t a = -17; a <= 17; a++)
            for (int32_t b = a; b <= 17; b++)
                check_bounds((uint32_t)coefficient, (uint32_t)a, (uint32_t)b);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_meeting_is_exact),
        cmocka_unit_test(slack_never_exceeds_the_nearest_dependence),
        cmocka_unit_test(ranges_overlap_just_if_they_share_a_byte),
        cmocka_unit_test(a_range_is_inside_just_if_all_its_bytes_are),
        cmocka_unit_test(a_range_whose_limits_fail_says_nothing),
        cmocka_unit_test(absorbing_gives_the_hull_of_near_ranges),
        cmocka_unit_test(a_byte_overlaps_rows_just_if_one_holds_it),
        cmocka_unit_test(known_bits_bound_an_index_of_either_sign),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
