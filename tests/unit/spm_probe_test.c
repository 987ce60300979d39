/* The scratchpad's controller as a board has it, driven through the registers that the link
 * reaches. */
#include "common/assets.h"
#include "runtime/spm/controller.h"
#include "sim/accelerator/engine.h"
#include "tests/unit/support/guest.h"

enum { ADDRESS = 0x100, DATA = 0x104, REQUEST = 0x108, BURST = 0x10c };
enum { FETCH = 1, WRITE_LOW_HALF = 0x30 };
enum { ANSWERED = 1, NOT_MINE = 4, BURSTS = 8, BURST_WRITES = 16, WORDS_SHIFT = 16 };
enum { WINDOW = 0x20000, SOURCE = 0x5000 };

static uint32_t transfer(Engine *engine, bool write, uint32_t offset, uint32_t value)
{
    /* The link is far slower than the controller. */
    for (unsigned idle = 0, ignored; idle < 4; idle++)
        assert_true(engine->access(engine, false, SPM_SIZE, &ignored));
    assert_true(engine->access(engine, write, offset, &value));
    return value;
}

static void set(Engine *engine, uint32_t offset, uint32_t value)
{
    transfer(engine, true, offset, value);
}

static uint32_t get(Engine *engine, uint32_t offset)
{
    return transfer(engine, false, offset, 0);
}

static uint32_t request(Engine *engine, uint32_t address, uint32_t kind)
{
    set(engine, ADDRESS, address);
    set(engine, REQUEST, kind);
    return get(engine, REQUEST);
}

static void the_host_stands_in_for_the_core_and_for_memory(G_GNUC_UNUSED void **state)
{
    g_autoptr(Design) design = design_new();
    design_add_assets(design, "rtl/spm");
    design_add(design, "rtl/spm_size_pkg.sv",
               "package spm_size_pkg;\n"
               "  localparam int BYTES = 1024, MINICACHE_BYTES = 0, TLB_ENTRIES = 0;\n"
               "endpackage\n");
    design_add(design, DESIGN_TOP_PATH, asset_text("netlists/chips/spm_probe.sv"));
    g_autoptr(Engine) engine =
        engine_verilator_new(design, &(VerilatorOptions){.state_seed = 1}, NULL);
    assert_non_null(engine);
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    engine->ports = ports_new(&(PortMemory){0}, &platform, 0);
    assert_int_equal(get(engine, SPM_SIZE), 1024);

    set(engine, SPM_RANGES, WINDOW);
    set(engine, SPM_RANGES + 4, WINDOW + 1024);
    set(engine, SPM_COPY_ADDRESS, SOURCE);
    set(engine, SPM_COPY_OFFSET, 8);
    set(engine, SPM_COPY_IN, 8);
    assert_int_equal(get(engine, REQUEST), 2 << WORDS_SHIFT | BURSTS);
    assert_int_equal(get(engine, ADDRESS), SOURCE);
    set(engine, BURST, 0x11111111);
    set(engine, BURST, 0x22222222);

    assert_int_equal(request(engine, WINDOW + 12, FETCH) & 0xff, ANSWERED);
    assert_int_equal(get(engine, DATA), 0x22222222);
    assert_int_equal(request(engine, SOURCE, 0) & 0xff, ANSWERED | NOT_MINE);
    set(engine, DATA, 0xabcdabcd);
    assert_int_equal(request(engine, WINDOW + 8, WRITE_LOW_HALF) & 0xff, ANSWERED);

    set(engine, SPM_COPY_OFFSET, 8);
    set(engine, SPM_COPY_OUT, 4);
    assert_true(get(engine, REQUEST) & BURST_WRITES);
    assert_int_equal(get(engine, BURST), 0x1111abcd);
    ports_free(engine->ports);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_host_stands_in_for_the_core_and_for_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
