/* The scratchpad's cycles and energy by worked examples, and that the check of its Verilog can
 * fail. */
#include "common/array.h"
#include "common/assets.h"
#include "tests/unit/support/guest.h"

/* Copies a routine to the window, and calls it. Each of its rounds stores to the window. */
static Image *copy_and_call(unsigned bytes, unsigned rounds)
{
    g_autofree char *code = g_strdup_printf(
        "mov r6, #0xb0000000\n orr r6, #0x1000\n mov r5, #0x400000\n add r4, r5, #1024\n"
        "str r5, [r6, #0x40]\n str r4, [r6, #0x44]\n"
        "adr r0, 1f\n str r0, [r6, #0x10]\n mov r0, #0\n str r0, [r6, #0x14]\n"
        "mov r0, #%u\n str r0, [r6, #0x18]\n"
        "mov r0, #%u\n blx r5\n b 2f\n"
        "1: str r0, [r5, #512]\n subs r0, #1\n bne 1b\n bx lr\n 2:",
        bytes, rounds);
    return guest_assemble("arm", "", code);
}

static char *const SETTINGS[] = {"scratchpad.size=8K", "dcache.size=0", NULL};

static MachineResult measure(unsigned bytes, unsigned rounds)
{
    g_autoptr(Image) image = copy_and_call(bytes, rounds);
    g_auto(Guest) guest =
        guest_load(image, SETTINGS, (MachineOptions){.scratchpad = &(MachineScratchpad){0}});
    guest_finish(&guest);
    assert_int_equal(guest.result.end, MACHINE_EXITED);
    return guest.result;
}

static void code_and_data_in_the_window_do_not_wait(G_GNUC_UNUSED void **state)
{
    MachineResult few = measure(16, 100), many = measure(16, 200);
    assert_int_equal(many.cycles - few.cycles, 100 * (1 + 1 + 3));
    /* Three fetches and a store at 8 KB, and 25 pJ of standby in each cycle. */
    assert_float_equal(many.memory_energy_nj - few.memory_energy_nj,
                       100 * (3 * 8.2 + 10.0 + 5 * 25) / 1000, 1e-4);
}

static void a_copy_is_one_burst(G_GNUC_UNUSED void **state)
{
    MachineResult small = measure(16, 1), large = measure(16 + 4 * 10, 1);
    assert_int_equal(large.cycles - small.cycles, 10 * 3);
    assert_float_equal(large.memory_energy_nj - small.memory_energy_nj,
                       10 * (600 + 10.0 + 3 * 25) / 1000, 1e-4);
}

/* Returns what the check says of Verilog in which one text has become another, or NULL. */
static char *verdict(const char *right, const char *wrong)
{
    g_autoptr(Design) design = design_new();
    design_add_assets(design, "rtl/spm");
    design_add(design, DESIGN_TOP_PATH, asset_text("sim/scratchpad/harness.sv"));
    design_add(design, "rtl/spm_size_pkg.sv",
               "package spm_size_pkg;\n"
               "  localparam int BYTES = 8192, MINICACHE_BYTES = 0, TLB_ENTRIES = 0;\n"
               "endpackage\n");
    unsigned changes = 0;
    FOR_EACH (DesignFile, file, design->files) {
        GString *text = g_string_new(file->text);
        changes += g_string_replace(text, right, wrong, 0);
        g_free(file->text);
        file->text = g_string_free(text, FALSE);
    }
    assert_int_equal(changes, 1);
    g_autoptr(Image) image = copy_and_call(16, 3);
    g_auto(Guest) guest = guest_load(
        image, SETTINGS, (MachineOptions){.scratchpad = &(MachineScratchpad){.design = design}});
    g_autoptr(GError) error = NULL;
    return machine_run(guest.machine, &guest.result, &error) ? NULL : g_strdup(error->message);
}

static void the_check_sees_wrong_data_and_wrong_time(G_GNUC_UNUSED void **state)
{
    assert_null(verdict("words_o - 15'd1", "words_o - 15'd1"));
    g_autofree char *data = verdict("offset_q <= offset_q + 16'd4", "offset_q <= offset_q + 16'd8");
    assert_contains(data, "the word at 0x00400004");
    g_autofree char *time = verdict("value_i[16:2];", "value_i[16:2] + 15'd1;");
    assert_contains(time, "the time of the copy");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_and_data_in_the_window_do_not_wait),
        cmocka_unit_test(a_copy_is_one_burst),
        cmocka_unit_test(the_check_sees_wrong_data_and_wrong_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
