/* Static hints only save work: on any geometry they give the records that the mapper finds without
 * them. Workspace and records have just the promised sizes, for the sanitizers to watch. */
#include "hls/veal/table.h"
#include "tests/unit/support/evaluation.h"

static const VealGeometry geometries[] = {
    {{1, 2, 16, 16, 16, 4, 8, 2, 1, 2, 16}},
    {{0, 1, 8, 32, 4, 1, 2, 1, 1, 1, 4}},
    {{4, 12, 64, 32, 32, 4, 16, 4, 1, 8, 32}},
};

static Use any_value(const Body *body, GRand *random)
{
    for (;;) {
        unsigned index = g_rand_int_range(random, 0, (int)body->ops->len);
        if (body_op(body, index)->code != VEAL_STORE)
            return (Use){index, false};
    }
}

static void add_random_op(Body *body, GRand *random)
{
    static const unsigned codes[] = {VEAL_CONSTANT, VEAL_LOAD,   VEAL_STORE,
                                     VEAL_OP_ADD,   VEAL_OP_XOR, VEAL_OP_SLT,
                                     VEAL_OP_SHL,   VEAL_OP_MUL, VEAL_FLOAT};
    unsigned choice = g_rand_int_range(random, 0, G_N_ELEMENTS(codes));
    BodyOp op = body_blank(body->ops->len ? codes[choice] : VEAL_LOAD, 0);
    NodeId four = graph_constant(body->graph, 4);
    if (body_op_accesses(&op))
        op.value = (Progression){four, four, NO_NODE};
    if (op.code == VEAL_FLOAT)
        op.detail = g_rand_int_range(random, 0, VEAL_FLOAT_HIGH + 1) << VEAL_DETAIL_OPERATION |
                    g_rand_int_range(random, 1, 6) << VEAL_DETAIL_LATENCY;
    if (op.code == VEAL_CONSTANT)
        op.number = g_rand_int_range(random, 0, 4);
    for (unsigned i = 0; i < 2 && (op.code < VEAL_LOAD || op.code == VEAL_STORE); i++)
        op.in[i] = any_value(body, random);
    if (op.code < VEAL_LOAD && g_rand_int_range(random, 0, 8) == 0) {
        op.in[0] = (Use){body->ops->len, true};
        op.value.first = four;
        op.high.first = op.code == VEAL_FLOAT ? four : NO_NODE;
    }
    if (op.code == VEAL_STORE && g_rand_boolean(random))
        APPEND(body->orders, BodyOrder, {body->ops->len, 0, g_rand_int_range(random, 1, 5)});
    body_add(body, op);
}

static VealMapping map(const Body *body, VealHints hints, const VealGeometry *geometry,
                       uint32_t **records)
{
    g_autoptr(GByteArray) table = g_byte_array_new();
    g_autoptr(GArray) arguments = ARRAY_OF(Argument);
    assert_true(table_add_phase(table, arguments, body, hints, false));
    const VealPhase *phase = (const VealPhase *)table->data;
    g_autofree void *workspace = g_malloc(veal_workspace_bytes(phase));
    *records = g_new(uint32_t, (size_t)veal_most_records(phase, workspace) * VEAL_RECORD_WORDS);
    return veal_map_phase(phase, geometry, workspace, *records);
}

static void hints_change_no_record(G_GNUC_UNUSED void **state)
{
    enum { BODIES = 300, MOST_OPS = 40 };
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    unsigned mapped = 0;
    for (unsigned round = 0; round < BODIES; round++) {
        g_autoptr(Graph) graph = graph_new();
        g_autoptr(Body) body = body_new(graph);
        while (body->ops->len <= round % MOST_OPS)
            add_random_op(body, random);
        body_prune(body);
        for (size_t g = 0; g < G_N_ELEMENTS(geometries); g++) {
            g_autofree uint32_t *found = NULL;
            g_autofree uint32_t *hinted = NULL;
            VealMapping without = map(body, VEAL_HINTS_NONE, &geometries[g], &found);
            VealMapping with = map(body, VEAL_HINTS_STATIC, &geometries[g], &hinted);
            assert_memory_equal(&with, &without, sizeof with);
            assert_memory_equal(hinted, found,
                                sizeof *found * VEAL_RECORD_WORDS * with.record_count);
            mapped += with.verdict == VEAL_MAPPED;
        }
    }
    assert_true(mapped > BODIES);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(hints_change_no_record)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
