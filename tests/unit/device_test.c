/* The accelerator on the core's bus, and the timing of its ports. */
#include "sim/accelerator/device.h"
#include "tests/unit/support/guest.h"
#include "tests/unit/support/sample_design.h"

/* Three runs over 1,000 items, each with ten more steps and a cycle for the last answers. */
enum { VECTOR_CYCLES = 3 * 1011 };

typedef struct {
    MachineResult machine;
    RegionCounters vector, divide;
    char failure[256];
} Outcome;

static Outcome drive(uint32_t divisor, char *setting, DeviceOptions options)
{
    g_autofree char *command =
        g_strdup_printf("arm-none-eabi-gcc --specs=rdimon.specs -O2 -I../../.. "
                        "-DDIVISOR=%u ../accelerator/driver.c",
                        divisor);
    g_autoptr(Image) image = guest_build(command, NULL);
    uint32_t identity = 0;
    g_autoptr(Design) design = sample_design(false, &identity);
    Engine *engine = engine_verilator_new(design, &(VerilatorOptions){0}, NULL);
    assert_non_null(engine);
    options.entries = (CodeAddress[]){0x1000, 0x2001};
    options.region_count = SAMPLE_REGION_COUNT;
    g_autoptr(AcceleratorDevice) device = device_new(engine, &options);
    /* A cache so large that the circuits never miss. */
    g_auto(Guest) guest = guest_load(image, GUEST_LIST("dcache.size=1M", setting),
                                     (MachineOptions){.accelerator = device_interface(device)});

    Outcome outcome = {0};
    g_autoptr(GError) error = NULL;
    if (!machine_run(guest.machine, &outcome.machine, &error))
        g_strlcpy(outcome.failure, error->message, sizeof outcome.failure);
    outcome.vector = device_counters(device, SAMPLE_VECTOR);
    outcome.divide = device_counters(device, SAMPLE_DIVIDE);
    return outcome;
}

static void counters_are_in_core_cycles(void **state)
{
    (void)state;
    Outcome same = drive(1, "fabric.clock_divider=1", (DeviceOptions){0});
    assert_int_equal(same.machine.exit_status, 0xff);
    assert_int_equal(same.vector.offloads, 3);
    assert_int_equal(same.vector.reconfigurations, 1);
    assert_int_equal(same.vector.hardware_cycles, VECTOR_CYCLES);
    assert_int_equal(same.vector.stall_cycles, 3);
    assert_int_equal(same.divide.offloads, 2);
    assert_int_equal(same.divide.reconfigurations, 0);

    Outcome slow = drive(1, "fabric.clock_divider=4", (DeviceOptions){0});
    assert_int_equal(slow.machine.exit_status, 0xff);
    assert_int_equal(slow.vector.hardware_cycles, 4 * VECTOR_CYCLES);
    assert_in_range(slow.machine.cycles - same.machine.cycles, 3 * VECTOR_CYCLES - 100,
                    3 * VECTOR_CYCLES + 200);
}

static void stalls_repeat_by_their_seed(void **state)
{
    (void)state;
    Outcome first = drive(1, NULL, (DeviceOptions){.stall_seed = 9});
    Outcome second = drive(1, NULL, (DeviceOptions){.stall_seed = 9});
    assert_int_equal(first.machine.exit_status, 0xff);
    assert_true(first.vector.stall_cycles > 1000);
    assert_int_equal(first.vector.hardware_cycles - first.vector.stall_cycles, VECTOR_CYCLES - 3);
    assert_int_equal(first.machine.cycles, second.machine.cycles);
}

static void an_edge_is_forced_off_though_never_written(void **state)
{
    (void)state;
    assert_int_equal(drive(1, NULL, (DeviceOptions){.edges_off = 0x12}).machine.exit_status, 0xed);
}

static void a_stuck_region_is_named(void **state)
{
    (void)state;
    Outcome outcome = drive(0xdead, NULL, (DeviceOptions){0});
    assert_contains(outcome.failure, "region 0x2000");
    assert_contains(outcome.failure, "stuck");
}

static bool load_zero(void *data, uint32_t address, unsigned bytes, uint32_t *value)
{
    (void)data, (void)address, (void)bytes;
    *value = 0;
    return true;
}

/* Line 0 is in the cache. Each other line misses once. */
static uint32_t miss_once(void *data, uint32_t address, unsigned bytes, bool write)
{
    (void)bytes, (void)write;
    unsigned *cached = data;
    unsigned line = 1U << address / 32;
    uint32_t cycles = *cached & line ? 0 : 45;
    *cached |= line;
    return cycles;
}

/* All ports load a word in cycle 0, and one from line 0 in cycle 1. Gives the answers' cycles. */
static char *answer_cycles(char *setting, const uint32_t addresses[PORT_COUNT])
{
    Platform platform;
    assert_true(platform_load(&platform, NULL, GUEST_LIST(setting), NULL));
    Ports *ports =
        ports_new(&(PortMemory){load_zero, NULL, miss_once, &(unsigned){1}, NULL}, &platform, 0);
    unsigned cycles[PORT_COUNT][2] = {0};
    for (unsigned cycle = 0; cycle < 200; cycle++) {
        Pins pins = {.out = {.request = cycle < 2 ? 0xf : 0, .sizes = 0xaa}};
        if (cycle == 0)
            memcpy(pins.out.address, addresses, sizeof pins.out.address);
        ports_answer(ports, cycle, &pins);
        assert_null(ports_accept(ports, cycle, &pins));
        for (unsigned port = 0; port < PORT_COUNT; port++)
            if (pins.in.response_valid >> port & 1)
                cycles[port][cycles[port][0] != 0] = cycle;
    }
    ports_free(ports);
    GString *text = g_string_new(NULL);
    for (unsigned port = 0; port < PORT_COUNT; port++)
        g_string_append_printf(text, "(%u %u)", cycles[port][0], cycles[port][1]);
    return g_string_free(text, FALSE);
}

static void hits_go_on_under_one_miss_at_a_time(void **state)
{
    (void)state;
    /* A miss, a hit on the line under way, a second miss, and a hit across a word boundary. */
    const uint32_t addresses[] = {32, 36, 64, 2};
    g_autofree char *same = answer_cycles(NULL, addresses);
    assert_string_equal(same, "(47 48)(47 48)(92 93)(3 4)");
    g_autofree char *slow = answer_cycles("fabric.clock_divider=4", addresses);
    assert_string_equal(slow, "(14 15)(14 15)(26 27)(3 4)");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(counters_are_in_core_cycles),
        cmocka_unit_test(stalls_repeat_by_their_seed),
        cmocka_unit_test(an_edge_is_forced_off_though_never_written),
        cmocka_unit_test(a_stuck_region_is_named),
        cmocka_unit_test(hits_go_on_under_one_miss_at_a_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
