/* Stubs against a mock accelerator, while an imaginary interrupt ruins the memory below sp before
 * every instruction of the runtime. */
#include "common/array.h"
#include "runtime/accelerator.h"
#include "tests/unit/support/rewriting.h"
#include "translator/analysis/liveness.h"
#include "translator/rewrite/stub_source.h"

enum { FRAME_BYTES = 1040, DEEP_FRAME = 16, FRAME_MARK = 0x600df00d };
enum { ROUNDS = 300 };

#include <inttypes.h>

#define BIT LOCATION_BIT

typedef struct Bench Bench;

/* What the mock does at an entry. */
typedef struct {
    uint32_t identity;
    uint32_t status;
} Reply;

struct Bench {
    Image *image;
    Code *code;
    GArray *offloads;
    Offload *offload;
    Reply (*reply)(const Bench *bench);
    bool interrupts;
    LocationSet reserved; /* the interrupt reads these */
    uint32_t fixed_slack;

    const RewrittenRegion *region;
    MachineRegisters entered, expected;
    bool on_the_way, claimed, polled;
    uint32_t status;
    uint64_t entered_at, round_trip, decline_cycles;
    unsigned entries, claims, releases, offloaded, restored, arrivals, mask_writes;
    int exit_status;
};

static uint32_t load_word(const Machine *machine, uint32_t address)
{
    uint32_t value;
    assert_true(machine_load(machine, address, 4, &value));
    return value;
}

static uint32_t flag_bits(LocationSet set)
{
    uint32_t bits = 0;
    for (Location flag = LOC_N; flag < LOC_TLS; flag++)
        bits |= set & BIT(flag) ? 1U << context_field(flag).shift : 0;
    return bits;
}

static void run_region(Bench *bench, Machine *machine, uint32_t sp)
{
    const Context *context = &bench->offload->context;
    MachineRegisters *state = &bench->expected;
    assert_int_equal(sp, state->r[LOC_SP]);
    for (Location r = LOC_R0; r < LOC_PC; r++) {
        if (context->inputs & BIT(r))
            assert_int_equal(load_word(machine, sp + context_offset(context, r)), state->r[r]);
        if (context->outputs & BIT(r))
            machine_store(machine, sp + context_offset(context, r), 4, state->r[r] += 0x1000 + r);
    }
    if (context->outputs & LOCATIONS_FLAGS) {
        uint32_t address = sp + context_offset(context, LOC_N);
        uint32_t word = load_word(machine, address);
        assert_int_equal((word ^ state->cpsr) & flag_bits(LOCATIONS_FLAGS), 0);
        machine_store(machine, address, 4, word ^ flag_bits(context->outputs));
        state->cpsr ^= flag_bits(context->outputs);
    }
    if (context->needs_bias)
        assert_int_equal(load_word(machine, sp + context_bias_offset(context)),
                         machine_load_bias(machine));
    if (context->inputs & BIT(LOC_TLS)) /* glibc's thread pointer points to a pointer */
        load_word(machine,
                  load_word(machine, load_word(machine, sp + context_offset(context, LOC_TLS))));
    if (context->slack_count)
        assert_int_equal(load_word(machine, sp + context_slack_offset(context, 0)),
                         bench->fixed_slack ? bench->fixed_slack : state->r[1] % 7);

    unsigned exit = bench->status & ACCELERATOR_STATUS_EXIT_MASK;
    state->r[LOC_SP] += AT(bench->offload->exits, RegionExit, exit)->sp_offset;
    if (state->r[LOC_SP] < sp)
        machine_store(machine, state->r[LOC_SP], 4, FRAME_MARK);
    bench->offloaded++;
    bench->polled = !bench->interrupts;
}

static uint64_t mock_read(void *data, Machine *machine, uint32_t offset, uint64_t time,
                          uint32_t *value)
{
    (void)machine;
    Bench *bench = data;
    if (offset == ACCELERATOR_CLAIM) {
        Reply reply = bench->reply(bench);
        assert_false(bench->claimed);
        bench->claims++;
        bench->claimed = reply.identity != 0;
        bench->status = reply.status;
        *value = reply.identity;
    } else {
        assert_int_equal(offset, ACCELERATOR_STATUS);
        *value = bench->polled ? bench->status : 0;
        bench->claimed = !bench->polled;
        bench->polled = true;
    }
    return time;
}

static void mock_write(void *data, Machine *machine, uint32_t offset, uint64_t time, uint32_t value)
{
    (void)time;
    Bench *bench = data;
    assert_true(bench->claimed);
    if (offset == ACCELERATOR_RELEASE) {
        bench->releases++;
        bench->claimed = false;
    } else if (offset == ACCELERATOR_EDGES) {
        bench->mask_writes++;
    } else {
        assert_int_equal(offset, ACCELERATOR_START);
        run_region(bench, machine, value);
    }
}

/* At the patch, unless moved code goes straight to the stub; and then at the stub. */
static void on_entry(void *data, Machine *machine, uint32_t address)
{
    (void)address;
    Bench *bench = data;
    if (bench->on_the_way)
        return;
    machine_registers(machine, &bench->entered);
    bench->expected = bench->entered;
    bench->entered_at = machine_cycles(machine);
    bench->on_the_way = true;
    bench->entries++;
}

static void compare_state(const Bench *bench, Machine *machine, LocationSet live)
{
    live &= liveness_at(bench->code, bench->offload->entry) | bench->offload->context.outputs;
    MachineRegisters now;
    machine_registers(machine, &now);
    for (Location r = LOC_R0; r < LOC_PC; r++)
        if (live & BIT(r) && now.r[r] != bench->expected.r[r])
            fail_msg("r%d is 0x%x, not 0x%x", r, now.r[r], bench->expected.r[r]);
    assert_int_equal((now.cpsr ^ bench->expected.cpsr) & flag_bits(live), 0);
    assert_memory_equal(now.d, bench->expected.d, sizeof now.d);
}

static void on_restored(void *data, Machine *machine, uint32_t address)
{
    Bench *bench = data;
    unsigned number = bench->status & ACCELERATOR_STATUS_EXIT_MASK;
    const RegionExit *exit = AT(bench->offload->exits, RegionExit, number);
    assert_int_equal(address_of_bytes(address - machine_load_bias(machine)),
                     address_of_bytes(*AT(bench->region->exits, CodeAddress, number)));
    compare_state(bench, machine, exit->live);
    bench->restored++;
}

/* At the first instruction of the program's own after a stub. */
static void on_arrival(void *data, Machine *machine, uint32_t address)
{
    Bench *bench = data;
    if (!bench->on_the_way)
        return;
    MachineRegisters now;
    machine_registers(machine, &now);
    bool thumb = now.cpsr & 0x20;
    address = address_of_bytes(address - machine_load_bias(machine));
    compare_state(bench, machine, liveness_at(bench->code, address | thumb));
    if (address == guest_symbol(bench->image, "deep_exit"))
        assert_int_equal(load_word(machine, now.r[LOC_SP]), FRAME_MARK);
    bench->round_trip = machine_cycles(machine) - bench->entered_at;
    bench->on_the_way = false;
    bench->arrivals++;
}

static void on_software(void *data, Machine *machine, uint32_t address)
{
    (void)address;
    Bench *bench = data;
    bench->decline_cycles = machine_cycles(machine) - bench->entered_at;
}

static void interrupt(void *data, Machine *machine, uint32_t address)
{
    const Bench *bench = data;
    MachineRegisters now;
    machine_registers(machine, &now);
    for (Location r = LOC_R0; bench->on_the_way && r < LOC_PC; r++)
        if (bench->reserved & BIT(r) && now.r[r] != bench->entered.r[r])
            assert_int_equal(now.r[r], bench->expected.r[r]);
    for (unsigned below = 4; below <= 128; below += 4)
        machine_store(machine, now.r[LOC_SP] - below, 4, address);
}

static void watch(Bench *bench, Machine *machine, const Rewritten *rewritten)
{
    uint32_t bias = machine_load_bias(machine);
    machine_watch(machine, bias + bench->offload->entry, on_entry, bench);
    machine_watch(machine, bias + bench->region->stub, on_entry, bench);
    machine_watch(machine, bias + bench->region->software, on_software, bench);
    FOR_EACH (CodeAddress, exit, bench->region->exits)
        machine_watch(machine, bias + *exit, on_restored, bench);
    FOR_EACH (ImageSymbol, symbol, image_symbols(bench->image))
        if (!g_strcmp0(symbol->name, "plain_exit") || !g_strcmp0(symbol->name, "deep_exit") ||
            !g_strcmp0(symbol->name, "other_exit"))
            machine_watch(machine, bias + symbol->address, on_arrival, bench);
    for (uint32_t at = 0; bench->interrupts && at < rewritten->code_bytes; at += 2)
        machine_watch(machine, bias + rewritten->code_address + at, interrupt, bench);
}

static void bench_run(Bench *bench)
{
    g_autoptr(Rewritten) rewritten = rewrite_or_fail(bench->code, bench->offloads);
    bench->region = AT(rewritten->regions, RewrittenRegion, 0);
    g_autoptr(Image) patched = open_or_fail(rewritten->elf);
    MachineDevice device = {mock_read, mock_write, bench};
    MachineOptions options = {.accelerator = &device, .rehearsal = true, .max_cycles = 10000000};
    g_auto(Guest) guest = guest_load(patched, NULL, options);
    watch(bench, guest.machine, rewritten);
    guest_finish(&guest);
    bench->exit_status = guest.result.exit_status;
    assert_false(bench->claimed);
}

static void add_exit(Bench *bench, const char *name, int32_t sp_offset)
{
    bool is_label = !g_str_equal(name, "other_exit");
    CodeAddress address = guest_symbol(bench->image, name) | (is_label & bench->offload->entry);
    APPEND(bench->offload->exits, RegionExit,
           {address, sp_offset, liveness_at(bench->code, address)});
}

static Reply always_accept(const Bench *bench)
{
    (void)bench;
    return (Reply){TEST_IDENTITY, ACCELERATOR_STATUS_DONE};
}

static Bench bench_new(const char *compiler, unsigned rounds, const char *test)
{
    g_autofree char *command =
        g_strdup_printf("%s -DROUNDS=%u ../rewrite/state.S", compiler, rounds);
    Bench bench = {
        .image = guest_build(command, NULL), .offloads = offloads_new(), .reply = always_accept};
    bench.code = code_discover(bench.image, NULL);
    bool thumb = address_is_thumb(guest_symbol(bench.image, "main"));
    bench.offload = offloads_add(bench.offloads, guest_symbol(bench.image, "entry") | thumb, test);
    g_array_set_size(bench.offload->exits, 0);
    add_exit(&bench, "plain_exit", 0);
    return bench;
}

static void bench_clear(Bench *bench)
{
    g_array_unref(bench->offloads);
    code_free(bench->code);
    image_free(bench->image);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Bench, bench_clear)

static void set_test(Bench *bench, const char *body)
{
    g_free(bench->offload->dependence_test);
    bench->offload->dependence_test = g_strdup_printf(
        "#define WORD(offset) (*(uint32_t *)(sp + (offset)))\n"
        "#define entry_pays_%x(sp) 1\n"
        "static inline int dependence_test_%x(uint32_t sp, uint32_t *edges) { %s }",
        address_of_bytes(bench->offload->entry), address_of_bytes(bench->offload->entry), body);
}

/* ---- Every way out, on every architecture ---- */

static Reply vary(const Bench *bench)
{
    if (bench->claims % 16 == 3)
        return (Reply){0, 0};
    if (bench->claims % 16 == 7)
        return (Reply){TEST_IDENTITY + 1, 0};
    uint32_t cycles = bench->claims % 16 == 9 ? 0 : 50;
    return (Reply){TEST_IDENTITY, cycles << ACCELERATOR_STATUS_CYCLES_SHIFT |
                                      ACCELERATOR_STATUS_DONE |
                                      (bench->offloaded * 7 % bench->offload->exits->len)};
}

typedef enum { ALWAYS_TESTED, REMEMBERED, NEVER_TESTED } Testing;

static void keep_state(const char *compiler, Testing testing)
{
    g_auto(Bench) bench = bench_new(compiler, ROUNDS, "");
    g_autoptr(GArray) offsets = ARRAY_OF(int32_t);
    const ImageArchitecture *architecture = image_architecture(bench.image);
    if (strstr(compiler, "ALL_LIVE"))
        assert_int_equal(~liveness_at(bench.code, bench.offload->entry) & LOCATIONS_REGISTERS, 0);
    Context *context = &bench.offload->context;
    *context = (Context){.inputs = BIT(1) | BIT(4) | BIT(9) | BIT(LOC_Z),
                         .outputs = BIT(2) | BIT(4) | BIT(11) | BIT(LOC_C),
                         .needs_bias = image_is_position_independent(bench.image),
                         .slack_count = testing != NEVER_TESTED,
                         .frame_bytes = FRAME_BYTES};
    if (architecture->version >= 7 && strcmp(architecture->name, "armv7-m") != 0)
        context->outputs |= BIT(LOC_Q) | BIT(LOC_GE0 + 1);
    if (image_is_linux(bench.image) && architecture->version >= 7)
        context->inputs |= BIT(LOC_TLS);
    if (strstr(compiler, "NO_FLAGS")) {
        context->inputs &= LOCATIONS_REGISTERS;
        context->outputs &= LOCATIONS_REGISTERS;
    }
    /* As for any real region, what the entry's own code does not need is not an input. */
    if (!strstr(compiler, "ALL_LIVE"))
        *context = (Context){.outputs = BIT(2), .frame_bytes = DEEP_FRAME};
    /* The division calls a helper on most cores. */
    g_autofree char *test =
        !context->slack_count
            ? g_strdup("*edges = 1; return 1;")
            : g_strdup_printf("WORD(%d) = WORD(%d) %% (WORD(%d) - WORD(%d) - 116); *edges = 1; "
                              "return WORD(%d) %% 5;",
                              context_slack_offset(context, 0), context_offset(context, 1),
                              context_offset(context, 4), context_offset(context, 1),
                              context_offset(context, 1));
    set_test(&bench, test);
    add_exit(&bench, "deep_exit", -DEEP_FRAME);
    add_exit(&bench, "entry", 0);
    add_exit(&bench, "second", 0);
    add_exit(&bench, architecture->profile == 'M' ? "plain_exit" : "other_exit", 0);
    while (strstr(compiler, "MANY_EXITS") && bench.offload->exits->len < 256)
        add_exit(&bench, "plain_exit", 0);
    for (LocationSet read = context->inputs & ~BIT(9); read; read &= read - 1)
        APPEND(offsets, int32_t, context_offset(context, locations_first(read)));
    bench.offload->remembered = testing == REMEMBERED ? offsets : NULL;
    bench.offload->has_no_test = testing == NEVER_TESTED;
    bench.offload->edge_count = testing == NEVER_TESTED ? 0 : 2;
    bench.offload->paying_cycles = 50;
    bench.reply = vary;
    bench.interrupts = true;

    bench_run(&bench);
    assert_int_equal(bench.exit_status, 0);
    assert_int_equal(bench.entries, ROUNDS);
    assert_int_equal(bench.arrivals, ROUNDS);
    assert_int_equal(bench.restored, bench.offloaded);
    assert_in_range(bench.offloaded, ROUNDS / 2, bench.claims - bench.releases);
    assert_in_range(bench.claims, 1, ROUNDS - 1);
    if (testing != REMEMBERED) /* which gives up the claim if its test fails */
        assert_int_equal(bench.releases, (bench.claims + 8) / 16);
    assert_int_equal(bench.mask_writes, testing != NEVER_TESTED);
}

static void keeps_the_state(void **state)
{
    for (Testing testing = ALWAYS_TESTED; testing <= NEVER_TESTED; testing++)
        keep_state(*state, testing);
}

/* ---- The shortcut ---- */

enum { STEADY_WORDS = 5 };

/* The test reads some words of the caller's frame, which stay as they are, and unless `changing` is
 * LOC_PC that register, as the word at `position`. */
static unsigned count_tests(const char *compiler, Location changing, unsigned position)
{
    g_auto(Bench) bench = bench_new(compiler, 6, "");
    g_autoptr(GArray) offsets = ARRAY_OF(int32_t);
    Context *context = &bench.offload->context;
    *context = (Context){.inputs = BIT(1) | BIT(4) | BIT(8), .outputs = BIT(4), .slack_count = 1};
    for (int32_t word = 1; word <= STEADY_WORDS; word++)
        APPEND(offsets, int32_t, 4 * word);
    if (changing != LOC_PC)
        g_array_insert_vals(offsets, position, &(int32_t){context_offset(context, changing)}, 1);
    bench.offload->remembered = offsets;
    bench.offload->edge_count = 1;
    /* r8 counts the rounds, so each run of the test changes the mask. */
    g_autofree char *test =
        g_strdup_printf("WORD(%d) = 5; *edges = WORD(%d) & 1; return 1;",
                        context_slack_offset(context, 0), context_offset(context, 8));
    set_test(&bench, test);
    bench.fixed_slack = 5;
    bench.interrupts = true;
    bench_run(&bench);
    assert_int_equal(bench.restored, 6);
    return bench.mask_writes;
}

static void tests_again_only_if_an_input_changed(void **state)
{
    assert_int_equal(count_tests(*state, LOC_PC, 0), 1);
    assert_int_equal(count_tests(*state, 8, 0), 6);
    assert_int_equal(count_tests(*state, 4, 2), 6);
    assert_int_equal(count_tests(*state, 1, STEADY_WORDS), 6);
}

/* As inputs and outputs, these would cost least to borrow. */
static void spares_reserved_registers(void **state)
{
    g_auto(Bench) bench = bench_new(*state, 4, "return 1;");
    bench.reserved = BIT(7) | BIT(8) | BIT(9) | BIT(10) | BIT(11);
    bench.offload->context = (Context){.inputs = bench.reserved, .outputs = bench.reserved};
    bench.offload->has_no_test = true;
    bench.interrupts = true;
    bench_run(&bench);
    assert_int_equal(bench.restored, 4);
}

static void remembers_slack_but_no_block_of_a_launch(void **state)
{
    (void)state;
    g_autoptr(GArray) offsets = ARRAY_OF(int32_t);
    APPEND(offsets, int32_t, 0);
    Offload offload = {.context.slack_count = 10, .remembered = offsets};
    assert_int_equal(stub_memory_bytes(&offload), 48);
    offload.launch = "";
    assert_int_equal(stub_memory_bytes(&offload), 8);
}

/* ---- The netlist cache, faults and cost ---- */

static unsigned count_mask_writes(const char *compiler, const char *masks)
{
    g_auto(Bench) bench = bench_new(compiler, 6, "");
    bench.offload->context.inputs = BIT(8);
    bench.offload->edge_count = 2;
    g_autofree char *test = g_strdup_printf("*edges = \"%s\"[5 - (WORD(%d) - 37)] - '0'; return 1;",
                                            masks, context_offset(&bench.offload->context, 8));
    set_test(&bench, test);
    bench_run(&bench);
    assert_int_equal(bench.offloaded, 6);
    return bench.mask_writes;
}

static void reconfigures_only_on_a_change(void **state)
{
    (void)state;
    assert_int_equal(count_mask_writes(ARMHF "-DALL_LIVE", "001100"), 3);
    assert_int_equal(count_mask_writes(ARMHF "-DALL_LIVE", "333333"), 0);
    /* A bare core may have restarted without the fabric. */
    assert_int_equal(count_mask_writes(BARE_METAL "-DALL_LIVE", "333333"), 1);
    assert_int_equal(count_mask_writes(BARE_METAL "-DALL_LIVE", "000330"), 3);
}

static Reply fault(const Bench *bench)
{
    (void)bench;
    return (Reply){TEST_IDENTITY, ACCELERATOR_STATUS_DONE | ACCELERATOR_STATUS_FAULT};
}

static void raises_a_fault(void **state)
{
    g_auto(Bench) bench = bench_new(*state, 2, "return 1;");
    bench.reply = fault;
    bench_run(&bench);
    assert_int_equal(bench.exit_status, 128 + SIGSEGV);
    assert_int_equal(bench.arrivals, 0);
}

enum { PHASE = 5000 };

static Reply short_then_long(const Bench *bench)
{
    uint32_t cycles = bench->entries <= PHASE ? 10 : 1000;
    return (Reply){TEST_IDENTITY,
                   cycles << ACCELERATOR_STATUS_CYCLES_SHIFT | ACCELERATOR_STATUS_DONE};
}

static Reply mostly_short(const Bench *bench)
{
    uint32_t cycles = bench->entries % 8 == 1 ? 1000 : 10;
    return (Reply){TEST_IDENTITY,
                   cycles << ACCELERATOR_STATUS_CYCLES_SHIFT | ACCELERATOR_STATUS_DONE};
}

static unsigned count_offloads(unsigned rounds, Reply (*reply)(const Bench *))
{
    g_auto(Bench) bench = bench_new(BARE_METAL "-mthumb -march=armv7-a", rounds, "return 1;");
    bench.offload->paying_cycles = 100;
    bench.reply = reply;
    bench_run(&bench);
    assert_int_equal(bench.arrivals, rounds);
    return bench.offloaded;
}

static void backs_off_while_entries_are_short(void **state)
{
    (void)state;
    assert_in_range(count_offloads(PHASE, short_then_long), 1, PHASE / 250);
    assert_in_range(count_offloads(2 * PHASE, short_then_long), PHASE - 509, PHASE + PHASE / 250);
    assert_int_equal(count_offloads(PHASE, mostly_short), PHASE);
}

/* From the patch to the exit, with a circuit that takes no time and everything else live too. */
static void entry_is_cheap(void **state)
{
    enum { LIVE_VALUES = 6, ALLOWANCE = 50, SKIP_ALLOWANCE = 35 };
    g_auto(Bench) bench = bench_new(*state, 4, "return 1;");
    bench.offload->context = (Context){.inputs = 0xf, .outputs = 0x3};
    bench.offload->has_no_test = true;
    bench_run(&bench);
    assert_int_equal(bench.offloaded, 4);
    assert_in_range(bench.round_trip, 1, ALLOWANCE + 2 * LIVE_VALUES);
    uint64_t offloaded = bench.round_trip;

    bench.offload->paying_cycles = 100;
    bench_run(&bench);
    print_message("offloaded in %" PRIu64 " cycles, skipped in %" PRIu64 "\n", offloaded,
                  bench.decline_cycles);
    assert_in_range(bench.decline_cycles, 1, SKIP_ALLOWANCE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -march=armv4t"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -march=armv4t -mthumb"),
        WITH(keeps_the_state, BARE_METAL "-march=armv4t -mthumb"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -DNO_FLAGS -march=armv5te -mthumb"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -DMANY_EXITS -mcpu=cortex-m0"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -DNO_FLAGS -mcpu=cortex-m0"),
        WITH(keeps_the_state, BARE_METAL "-mcpu=cortex-m0"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -mcpu=cortex-m3"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -mcpu=cortex-m4 -mfloat-abi=hard"),
        WITH(keeps_the_state, BARE_METAL "-DALL_LIVE -mcpu=cortex-r4 -mthumb"),
        WITH(keeps_the_state, ARMEL "-DALL_LIVE -static"),
        WITH(keeps_the_state, ARMEL "-DALL_LIVE -mthumb -DBSS_BYTES=40000000"),
        WITH(keeps_the_state, ARMHF "-DALL_LIVE -DMANY_EXITS"),
        WITH(keeps_the_state, ARMHF "-static"),
        WITH(keeps_the_state, ARMHF "-DALL_LIVE -DNO_FLAGS -marm -DBSS_BYTES=40000000"),
        WITH(keeps_the_state, ARMHF "-DALL_LIVE -no-pie -DBSS_BYTES=20000000"),
        WITH(tests_again_only_if_an_input_changed, BARE_METAL "-DALL_LIVE -march=armv4t"),
        WITH(tests_again_only_if_an_input_changed, BARE_METAL "-DALL_LIVE -mcpu=cortex-m0"),
        WITH(tests_again_only_if_an_input_changed, ARMHF "-DALL_LIVE"),
        WITH(spares_reserved_registers, BARE_METAL "-DALL_LIVE -mcpu=cortex-m3"),
        cmocka_unit_test(remembers_slack_but_no_block_of_a_launch),
        cmocka_unit_test(reconfigures_only_on_a_change),
        WITH(raises_a_fault, ARMHF "-static"),
        WITH(raises_a_fault, BARE_METAL "-march=armv5te"),
        cmocka_unit_test(backs_off_while_entries_are_short),
        WITH(entry_is_cheap, BARE_METAL "-DALL_LIVE -march=armv5te"),
        WITH(entry_is_cheap, BARE_METAL "-DALL_LIVE -mcpu=cortex-m3"),
        WITH(entry_is_cheap, BARE_METAL "-mcpu=cortex-m3"),
        WITH(entry_is_cheap, ARMEL "-DALL_LIVE -static"),
        WITH(entry_is_cheap, ARMHF "-DALL_LIVE -static"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
