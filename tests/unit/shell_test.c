/* The shell, the ports' model and the bridge, driven through the registers as the runtime would. */
#include "common/array.h"
#include "flow/synth/synth.h"
#include "netlists/gates.h"
#include "sim/accelerator/engine.h"
#include "tests/unit/support/sample_design.h"
#include "tests/unit/support/testing.h"

#include <jansson.h>

enum { MEMORY_BYTES = 0x10000, LINE_BYTES = 32, MISS_CYCLES = 45 };
enum { SP = 0x100, OUT = 0x1000, A = 0x8000, B = 0xc000 };

/* The steps of region_1000 that are not an iteration. */
enum { VECTOR_EXTRA_STEPS = 10 };

/* Memory ends at MEMORY_BYTES, and its cache never evicts. */
typedef struct {
    uint8_t bytes[MEMORY_BYTES];
    bool cached[MEMORY_BYTES / LINE_BYTES];
    unsigned loads;
    uint32_t identity;
    Engine *engine;
} Rig;

static bool load(void *data, uint32_t address, unsigned bytes, uint32_t *value)
{
    Rig *rig = data;
    rig->loads++;
    if (address > MEMORY_BYTES - bytes)
        return false;
    *value = 0;
    memcpy(value, &rig->bytes[address], bytes);
    return true;
}

static bool store(void *data, uint32_t address, unsigned bytes, uint32_t value)
{
    if (address > MEMORY_BYTES - bytes)
        return false;
    memcpy(&((Rig *)data)->bytes[address], &value, bytes);
    return true;
}

static uint32_t cache_access(void *data, uint32_t address, unsigned bytes, bool write)
{
    (void)bytes, (void)write;
    bool *cached = &((Rig *)data)->cached[address / LINE_BYTES];
    uint32_t cycles = *cached ? 0 : MISS_CYCLES;
    *cached = true;
    return cycles;
}

static Rig *rig_around(Engine *engine, uint32_t identity, uint32_t stall_seed)
{
    Rig *rig = g_new0(Rig, 1);
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    rig->identity = identity;
    rig->engine = engine;
    engine->ports =
        ports_new(&(PortMemory){load, store, cache_access, rig, NULL}, &platform, stall_seed);
    for (unsigned i = 0; i < MEMORY_BYTES; i++)
        rig->bytes[i] = 1 + (i * 2654435761U >> 13) % 255;
    memset(rig->cached, true, sizeof rig->cached);
    return rig;
}

static Engine *engine_of(const Design *design, VerilatorOptions options)
{
    g_autoptr(GError) error = NULL;
    Engine *engine = engine_verilator_new(design, &options, &error);
    if (!engine)
        fail_msg("%s", error->message);
    return engine;
}

/* Every test starts from random state. */
static Rig *rig_new(uint32_t stall_seed)
{
    uint32_t identity = 0;
    g_autoptr(Design) design = sample_design(false, &identity);
    Engine *engine = engine_of(design, (VerilatorOptions){.state_seed = stall_seed + 1});
    return rig_around(engine, identity, stall_seed);
}

static void rig_free(Rig *rig)
{
    ports_free(rig->engine->ports);
    engine_free(rig->engine);
    g_free(rig);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Rig, rig_free)

static uint32_t access_register(Rig *rig, bool write, uint32_t offset, uint32_t value)
{
    if (!rig->engine->access(rig->engine, write, offset, &value))
        fail_msg("%s", rig->engine->failure);
    return value;
}

static uint32_t get(Rig *rig, uint32_t offset)
{
    return access_register(rig, false, offset, 0);
}

static void put(Rig *rig, uint32_t offset, uint32_t value)
{
    access_register(rig, true, offset, value);
}

static uint32_t peek(const Rig *rig, uint32_t address, unsigned bytes)
{
    uint32_t value = 0;
    memcpy(&value, &rig->bytes[address], bytes);
    return value;
}

static void start(Rig *rig, unsigned region, uint32_t edges)
{
    assert_int_equal(get(rig, ACCELERATOR_CLAIM), rig->identity);
    put(rig, ACCELERATOR_EDGES + 4 * region, edges);
    put(rig, ACCELERATOR_START + 4 * region, SP);
}

static uint32_t finish(Rig *rig)
{
    uint32_t status = 0;
    while (status == 0)
        status = get(rig, ACCELERATOR_STATUS);
    return status;
}

/* The arguments of region_1000. */
typedef struct {
    uint32_t a, b, out, count, stride, size, promised;
} Vector;

static Vector words(uint32_t count)
{
    return (Vector){A, B, OUT, count, 4, 2, count};
}

static uint32_t run_vector(Rig *rig, Vector vector, bool streams)
{
    memcpy(&rig->bytes[SP], &vector, sizeof vector);
    start(rig, SAMPLE_VECTOR, !streams);
    return finish(rig);
}

/* Compares the status and all of memory, and returns the cycles taken. */
static uint64_t check_vector(Rig *rig, Vector vector, bool streams)
{
    memcpy(&rig->bytes[SP], &vector, sizeof vector);
    g_autofree Rig *expected = g_memdup2(rig, sizeof *rig);
    uint32_t done = 0;
    for (; done < vector.count; done++) {
        uint32_t a = peek(rig, vector.a + done * vector.stride, 1U << vector.size);
        uint32_t b = peek(rig, vector.b + done * vector.stride, 1U << vector.size);
        if (a == 0)
            break;
        store(expected, vector.out + 8 * done, 4, a + b);
        store(expected, vector.out + 8 * done + 4, 4, a - b);
    }
    store(expected, SP - 4, 4, vector.count);

    uint64_t before = rig->engine->busy_cycles;
    uint32_t status = run_vector(rig, vector, streams);
    assert_int_equal(status & 0xffff, ACCELERATOR_STATUS_DONE | (done < vector.count));
    assert_memory_equal(rig->bytes, expected->bytes, MEMORY_BYTES);
    return rig->engine->busy_cycles - before;
}

static void only_the_owner_is_heard(Rig *rig)
{
    put(rig, ACCELERATOR_START + 4 * SAMPLE_DIVIDE, SP);
    put(rig, ACCELERATOR_EDGES + 4 * SAMPLE_DIVIDE, 0);
    assert_int_equal(get(rig, ACCELERATOR_STATUS), 0);
    assert_int_equal(get(rig, ACCELERATOR_CLAIM), rig->identity);
    assert_int_equal(get(rig, ACCELERATOR_CLAIM), 0);
    put(rig, ACCELERATOR_RELEASE, 0);

    /* The exit shows the edges: all on at first, then as last written by an owner. */
    assert_int_equal(get(rig, ACCELERATOR_CLAIM), rig->identity);
    put(rig, ACCELERATOR_START + 4 * SAMPLE_DIVIDE, SP);
    assert_int_equal(finish(rig) & 0xffff, ACCELERATOR_STATUS_DONE | 0xff);
    start(rig, SAMPLE_DIVIDE, 0x5a);
    put(rig, ACCELERATOR_EDGES + 4 * SAMPLE_DIVIDE, 0);
    put(rig, ACCELERATOR_RELEASE, 0);
    assert_int_equal(get(rig, ACCELERATOR_CLAIM), 0);
    assert_int_equal(finish(rig) & 0xffff, ACCELERATOR_STATUS_DONE | 0x5a);
    assert_int_equal(get(rig, ACCELERATOR_STATUS), 0);
}

static uint32_t exit_by_edges(void *context, Ports *ports, unsigned region, uint32_t sp,
                              uint32_t edges)
{
    (void)context, (void)ports;
    assert_int_equal(region, SAMPLE_DIVIDE);
    assert_int_equal(sp, SP);
    return edges & ACCELERATOR_STATUS_EXIT_MASK;
}

static void both_engines_follow_the_register_protocol(void **state)
{
    (void)state;
    g_autoptr(Rig) circuit = rig_new(0);
    only_the_owner_is_heard(circuit);
    g_autoptr(Rig) function = rig_around(engine_function_new(7, exit_by_edges, NULL, NULL), 7, 0);
    only_the_owner_is_heard(function);
}

static void four_hits_take_one_cycle(void **state)
{
    (void)state;
    g_autoptr(Rig) rig = rig_new(0);
    for (unsigned streams = 0; streams <= 1; streams++) {
        rig->loads = 0;
        /* The last store is answered two cycles after the last step. */
        assert_int_equal(check_vector(rig, words(1000), streams), 1000 + VECTOR_EXTRA_STEPS + 1);
        assert_int_equal(rig->loads, 2 * 1000 + 8);
        assert_int_equal(run_vector(rig, words(1000), streams) >> ACCELERATOR_STATUS_CYCLES_SHIFT,
                         1000 + VECTOR_EXTRA_STEPS);
    }
    Vector unaligned = words(1000);
    unaligned.a++;
    assert_in_range(check_vector(rig, unaligned, true), 2000, 2020);
}

static void a_status_read_waits_only_so_long(void **state)
{
    (void)state;
    g_autoptr(Rig) rig = rig_new(0);
    Vector vector = words(1000);
    memcpy(&rig->bytes[SP], &vector, sizeof vector);
    start(rig, SAMPLE_VECTOR, 0);
    uint64_t started = rig->engine->cycle;
    assert_int_equal(get(rig, ACCELERATOR_STATUS), 0);
    assert_int_equal(rig->engine->cycle - started, ACCELERATOR_STATUS_WAIT);

    assert_true(rig->engine->run_until(rig->engine, UINT64_C(1) << 60));
    assert_int_equal(get(rig, ACCELERATOR_STATUS) & 0xffff, ACCELERATOR_STATUS_DONE);
}

static void streams_run_ahead_under_a_miss_but_not_past_their_count(void **state)
{
    (void)state;
    g_autoptr(Rig) rig = rig_new(0);
    uint64_t cycles[2];
    for (unsigned streams = 0; streams <= 1; streams++) {
        memset(&rig->cached[A / LINE_BYTES], false, 4000 / LINE_BYTES);
        rig->loads = 0;
        cycles[streams] = check_vector(rig, words(1000), streams);
        assert_int_equal(rig->loads, 2 * 1000 + 8);
    }
    assert_in_range(cycles[true], 1000 + 125 * MISS_CYCLES, cycles[false]);

    /* While the store misses hold everything else up, the streams fetch what is never used. */
    memset(&rig->cached[OUT / LINE_BYTES], false, 8000 / LINE_BYTES);
    store(rig, A + 4 * 100, 4, 0);
    rig->loads = 0;
    check_vector(rig, words(1000), true);
    assert_in_range(rig->loads, 2 * 110 + 8, 2 * 117 + 8);
}

static void check_random_vectors(Rig *rig, uint32_t seed, unsigned count)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    for (unsigned run = 0; run < count; run++) {
        Vector vector = {.a = A + g_rand_int_range(random, 0, 64),
                         .b = B + g_rand_int_range(random, 0, 64),
                         .out = OUT + g_rand_int_range(random, 0, 64),
                         .count = g_rand_int_range(random, 0, run % 2 ? 6 : 80),
                         .stride = g_rand_int_range(random, -40, 41),
                         .size = g_rand_int_range(random, 0, 3),
                         .promised = g_rand_int_range(random, 0, 100)};
        uint32_t sentinel = vector.a + vector.stride * g_rand_int_range(random, 0, 100);
        uint32_t saved = peek(rig, sentinel, 4);
        store(rig, sentinel, 4, 0);
        if (run % 3 == 0)
            memset(rig->cached, false, sizeof rig->cached);
        check_vector(rig, vector, run % 5 != 0);
        store(rig, sentinel, 4, saved);
    }
}

static void back_to_back_runs_survive_any_stalls(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        g_autoptr(Rig) rig = rig_new(seed);
        check_random_vectors(rig, seed, 300);
    }
}

static void check_faults(Rig *rig, bool streams)
{
    Vector vector = words(40);
    vector.a = MEMORY_BYTES - 4 * 40;
    vector.promised = 1000;
    check_vector(rig, vector, streams);

    vector.count++;
    store(rig, OUT + 8 * 40, 4, 77);
    assert_true(run_vector(rig, vector, streams) & ACCELERATOR_STATUS_FAULT);
    assert_int_equal(peek(rig, OUT + 8 * 40, 4), 77);

    for (uint32_t count = 2; count < 30; count++) {
        vector = words(count);
        vector.out = MEMORY_BYTES - 8;
        assert_true(run_vector(rig, vector, streams) & ACCELERATOR_STATUS_FAULT);
        check_vector(rig, words(count), streams);
    }
}

static void only_real_accesses_fault_and_the_next_run_is_clean(void **state)
{
    (void)state;
    for (uint32_t seed = 0; seed < 8; seed++) {
        g_autoptr(Rig) rig = rig_new(seed / 2);
        check_faults(rig, seed % 2);
    }
}

/* Returns the cycles spent waiting. */
static uint64_t check_division(Rig *rig, uint32_t dividend, uint32_t divisor)
{
    store(rig, SP, 4, dividend);
    store(rig, SP + 4, 4, divisor);
    uint64_t before = rig->engine->busy_cycles - rig->engine->steps;
    start(rig, SAMPLE_DIVIDE, 0);
    assert_int_equal(finish(rig), 6 << ACCELERATOR_STATUS_CYCLES_SHIFT | ACCELERATOR_STATUS_DONE);
    assert_int_equal(peek(rig, SP + 8, 4), divisor ? dividend / divisor : 0);
    assert_int_equal(peek(rig, SP + 12, 4),
                     divisor ? (uint32_t)((int64_t)(int32_t)dividend / (int32_t)divisor) : 0);
    assert_int_equal(peek(rig, SP + 16, 4), (uint64_t)dividend * divisor >> 32);
    assert_int_equal(peek(rig, SP + 20, 4),
                     (uint64_t)((int64_t)(int32_t)dividend * (int32_t)divisor) >> 32);
    return rig->engine->busy_cycles - rig->engine->steps - before - 1;
}

static void check_divisions(Rig *rig, unsigned random_count)
{
    static const uint32_t CORNERS[] = {0,          1,          2,          3,   7,   8,  0x7fffffff,
                                       0x80000000, 0x80000001, 0xc0000000, -8U, -2U, -1U};
    for (unsigned i = 0; i < G_N_ELEMENTS(CORNERS); i++)
        for (unsigned j = 0; j < G_N_ELEMENTS(CORNERS); j++)
            check_division(rig, CORNERS[i], CORNERS[j]);

    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (unsigned run = 0; run < random_count; run++) {
        int32_t dividend = (int32_t)g_rand_int(random) >> run % 32;
        int32_t divisor = (int32_t)g_rand_int(random) >> run / 32 % 32;
        if (divisor != 0xdead && divisor != 0xbad)
            check_division(rig, dividend, divisor);
    }
}

static void division_is_arms_and_ends_early(void **state)
{
    (void)state;
    g_autoptr(Rig) rig = rig_new(0);
    check_divisions(rig, 100000);
    assert_int_equal(check_division(rig, 5, 100), 2 * 1);
    assert_int_equal(check_division(rig, 400, 100), 2 * 2);
    assert_int_equal(check_division(rig, INT32_MAX, 1), 2 * 12);

    g_autoptr(Rig) stalling = rig_new(1);
    check_divisions(stalling, 2000);
}

static void expect_failure(uint32_t stall_seed, uint32_t divisor, const char *message)
{
    g_autoptr(Rig) rig = rig_new(stall_seed);
    store(rig, SP + 4, 4, divisor);
    start(rig, SAMPLE_DIVIDE, 0);
    uint32_t status = 0;
    for (unsigned polls = 0; rig->engine->access(rig->engine, false, ACCELERATOR_STATUS, &status);)
        assert_true(status == 0 && polls++ < 5000);
    assert_contains(rig->engine->failure, message);
}

static void a_stuck_region_and_a_failed_assertion_are_reported(void **state)
{
    (void)state;
    expect_failure(0, 0xdead, "stuck");
    expect_failure(1, 0xdead, "stuck");
    expect_failure(0, 0xbad, "template.sv");
}

static void a_wave_shows_the_region(void **state)
{
    (void)state;
    uint32_t identity = 0;
    g_autoptr(Design) design = sample_design(true, &identity);
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    g_autofree char *path = g_build_filename(scratch->path, "a wäve.vcd", NULL);
    Rig *rig = rig_around(engine_of(design, (VerilatorOptions){.wave = path}), identity, 0);
    check_vector(rig, words(10), true);
    rig_free(rig);

    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(path, &text, NULL, NULL));
    assert_contains(text, "$scope module at_1000");
    assert_contains(text, "\n#205\n");
    assert_null(engine_verilator_new(design, &(VerilatorOptions){.wave = scratch->path}, NULL));
}

static void generated_designs_pass_lint(void **state)
{
    (void)state;
    uint32_t identities[2];
    for (unsigned lean = 0; lean <= 1; lean++) {
        g_autoptr(Design) design = sample_design(lean, &identities[lean]);
        g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
        g_autofree char *files = design_file_list(design, "\n");
        assert_true(design_write(design, scratch, NULL));
        assert_true(scratch_write(scratch, "files.txt", files, -1, NULL));
        g_autoptr(GError) error = NULL;
        if (!process_run(scratch->path,
                         ARGV("verilator", "--lint-only", "-Wall", "-Wno-DECLFILENAME",
                              "--top-module", DESIGN_TOP_MODULE, "-f", "files.txt"),
                         NULL, &error))
            fail_msg("%s", error->message);
    }
    assert_int_not_equal(identities[0], identities[1]);
}

static json_int_t count_cells(const char *folder, const Netlist *netlist, const char *type)
{
    g_autofree char *path = g_build_filename(folder, netlist->path, NULL);
    json_auto_t *root = json_load_file(path, 0, NULL);
    json_t *module = json_object_get(json_object_get(root, "modules"), netlist->module);
    assert_non_null(module);
    json_int_t count = 0;
    const char *name = NULL;
    json_t *cell = NULL;
    json_object_foreach (json_object_get(module, "cells"), name, cell)
        count += g_str_equal(json_string_value(json_object_get(cell, "type")), type);
    return count;
}

static void check_summary(const char *folder, const GArray *netlists)
{
    assert_int_equal(netlists->len, 2);
    assert_string_equal(AT(netlists, Netlist, 1)->name, "0x1000/c0_c1");
    assert_int_equal(count_cells(folder, AT(netlists, Netlist, 0), "region_1000_c0_c1"), 1);
    assert_int_equal(count_cells(folder, AT(netlists, Netlist, 1), "LUT4"), 1);

    json_int_t luts = 0;
    json_int_t flip_flops = 0;
    FOR_EACH (Netlist, netlist, netlists) {
        luts += count_cells(folder, netlist, "LUT4") + 2 * count_cells(folder, netlist, "CCU2C");
        flip_flops += count_cells(folder, netlist, "TRELLIS_FF");
    }
    g_autofree char *path = g_build_filename(folder, "netlists", "summary.json", NULL);
    json_auto_t *summary = json_load_file(path, 0, NULL);
    assert_int_equal(json_integer_value(json_object_get(summary, "luts")), luts);
    assert_int_equal(json_integer_value(json_object_get(summary, "flip_flops")), flip_flops);
    assert_int_equal(json_integer_value(json_object_get(summary, "multipliers")), 2 * 4);
}

/* Returns the cycles taken. */
static uint64_t check_everything(const Design *design, uint32_t identity)
{
    g_autoptr(Rig) rig =
        rig_around(engine_of(design, (VerilatorOptions){.state_seed = 5}), identity, 5);
    only_the_owner_is_heard(rig);
    check_random_vectors(rig, 5, 100);
    check_faults(rig, true);
    check_divisions(rig, 1024);
    return rig->engine->cycle;
}

static void the_synthesized_netlist_behaves_as_its_source(void **state)
{
    (void)state;
    uint32_t identity = 0;
    g_autoptr(Design) design = sample_design(false, &identity);
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    g_autofree char *folder = g_build_filename(scratch->path, "a bündle", NULL);
    g_autoptr(Bundle) bundle = bundle_new();
    bundle->manifest->platform_name = g_strdup("default");
    bundle->manifest->platform_text = g_strdup("");
    bundle_add_text(bundle, BUNDLE_ORIGINAL, "");
    bundle_add_text(bundle, BUNDLE_PROGRAM, "");
    assert_null(synth_bundle(bundle, folder, NULL, NULL));
    design_add_to_bundle(design, bundle);
    assert_true(bundle_write(bundle, folder, NULL));
    assert_null(gates_design(design, folder, NULL));

    g_autoptr(GError) error = NULL;
    g_autoptr(GArray) netlists = synth_bundle(bundle, folder, NULL, &error);
    g_autoptr(Design) gates = netlists ? gates_design(design, folder, &error) : NULL;
    if (!gates) {
        fail_msg("%s", error->message);
        return;
    }
    check_summary(folder, netlists);
    assert_int_equal(check_everything(gates, identity), check_everything(design, identity));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_designs_pass_lint),
        cmocka_unit_test(both_engines_follow_the_register_protocol),
        cmocka_unit_test(four_hits_take_one_cycle),
        cmocka_unit_test(a_status_read_waits_only_so_long),
        cmocka_unit_test(streams_run_ahead_under_a_miss_but_not_past_their_count),
        cmocka_unit_test(back_to_back_runs_survive_any_stalls),
        cmocka_unit_test(only_real_accesses_fault_and_the_next_run_is_clean),
        cmocka_unit_test(division_is_arms_and_ends_early),
        cmocka_unit_test(a_stuck_region_and_a_failed_assertion_are_reported),
        cmocka_unit_test(a_wave_shows_the_region),
        cmocka_unit_test(the_synthesized_netlist_behaves_as_its_source),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
