/* The check accepts what is right and names what is wrong. No circuit takes part: the program's
 * stub does the loop's work in software, with a mistake of the test's choosing. */
#include "common/array.h"
#include "common/process.h"
#include "flow/run/run.h"
#include "tests/unit/support/testing.h"
#include "translator/ir/transfer.h"

typedef enum { AT_THE_END, AT_THE_ENTRY, DECLINED } Way;

typedef struct {
    const char *name;
    Way way;
    unsigned iterations;
    const char *mistake;
    const char *complaint; /* a pattern, or NULL if the check has to pass */
} Case;

static const Case cases[] = {
    {"a right offload", AT_THE_END, 8, "", NULL},
    {"an exit in the middle of the loop", AT_THE_ENTRY, 3, "", NULL},
    {"an exit before the first instruction", AT_THE_ENTRY, 0, "", NULL},
    {"a declined entry", DECLINED, 0, "", NULL},
    {"a dead register", AT_THE_END, 8, "mov r4, #99", NULL},
    {"the stack below sp", AT_THE_END, 8, "push {r0-r7}; add sp, #32", NULL},
    {"the runtime's data", AT_THE_END, 8, "ldr r4, =runtime_data; str r4, [r4]", NULL},
    {"a slot written back as it was", AT_THE_END, 8, "ldr r4, [sp, #8]; str r4, [sp, #8]", NULL},

    {"a wrong register", AT_THE_END, 8, "add r3, #1",
     "*entry 1, exit to 0x*: r3 is 0x20, but the original gives 0x1f"},
    {"a wrong register in the middle", AT_THE_ENTRY, 3, "add r3, #1",
     "*: r3 is 0x9, but the original gives 0x8"},
    {"a wrong flag", AT_THE_END, 8, "cmp r2, #1", "* is 0x0, but the original gives 0x1"},
    {"a wrong sp", AT_THE_END, 8, "sub sp, #8", "*: sp is *"},
    {"an iteration too few", AT_THE_END, 7, "", "*: r0 is *"},
    {"a wrong byte", AT_THE_END, 8, "strb r2, [r1, #-4]",
     "*: the byte at 0x* is 0x00, but the original gives 0x75 (bytes that differ: 1)"},
    {"a slot that is not written back", AT_THE_END, 8, "str r2, [sp, #4]",
     "* is 0x00, but the original gives 0x09 *"},
    {"a slot that is changed", AT_THE_END, 8, "str r3, [sp, #8]", "*leaves it alone at 0x00 *"},
    {"a stray store of the same value", AT_THE_END, 8,
     "ldr r4, =bystander; ldr r5, [r4]; str r5, [r4]",
     "* was written with 0x07, but the original leaves it alone at 0x07 (bytes that differ: 4)"},
    {"a floating-point register", AT_THE_END, 8, "vmov d5, r3, r3",
     "*: s10 is 0x1f, but the original gives 0x0"},
    {"a fault that the original lacks", AT_THE_END, 8, "ldr r4, =0xf0000000; bx r4",
     "*, fault: the original has none"},
    {"a declined entry that changes a register", DECLINED, 0, "add r1, #4",
     "*kept in software: r1 is *"},
    {"a declined entry that stores", DECLINED, 0, "str r2, [r1]", "*kept in software: the byte *"},
};

static Image *assemble(const Case *test, const char *mode, const char *layout)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    g_autofree char *path = g_build_filename(scratch->path, "stand_in.elf", NULL);
    g_autofree char *mistake = g_strconcat("-DMISTAKE=", test->mistake, NULL);
    g_autofree char *iterations = g_strdup_printf("-DITERATIONS=%u", test->iterations);
    g_autoptr(GError) error = NULL;
    if (!process_run(NULL,
                     ARGV("arm-none-eabi-gcc", "-nostdlib", "-march=armv7-a", mode, layout, mistake,
                          iterations, "-o", path, "tests/programs/check/stand_in.S"),
                     NULL, &error))
        fail_msg("%s", error->message);
    return image_open(path, NULL);
}

static uint32_t label(const Image *image, const char *name)
{
    return address_of_bytes(image_symbol_named(image, name)->address);
}

static Bundle *describe(const Image *image, Way way)
{
    Bundle *bundle = bundle_new();
    bundle_add(bundle, BUNDLE_PROGRAM, image_bytes(image));
    uint32_t data = label(image, "runtime_data"), thumb = image_entry(image) & 1;
    APPEND(bundle->manifest->runtime_data, ManifestRange, {data, data + 4});

    ManifestRegion *region = manifest_add_region(bundle->manifest);
    region->entry = label(image, "entry") | thumb;
    region->live = 0xf | LOCATION_BIT(LOC_Z) | LOCATIONS_FLOAT;
    region->frame_bytes = 4;
    region->stub = label(image, "stub");
    region->declined = label(image, way == DECLINED ? "stub_end" : "entry");
    APPEND(region->code, ManifestRange, {label(image, "entry"), label(image, "done")});
    if (way != DECLINED)
        APPEND(region->exits, ManifestExit,
               {.address = label(image, way == AT_THE_END ? "done" : "entry") | thumb,
                .live = region->live,
                .stub = label(image, "stub_end")});
    return bundle;
}

static void try_case(const Case *test, const char *mode, const char *layout)
{
    g_autoptr(Image) image = assemble(test, mode, layout);
    g_autoptr(Bundle) bundle = describe(image, test->way);
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    RunOptions options = {.check = true, .engine = engine_function_new(1, NULL, NULL, NULL)};
    g_autoptr(Run) run = run_new(image, bundle, &platform, &options, NULL);
    assert_non_null(run);

    RunResult result;
    g_autoptr(GError) error = NULL;
    const char *said = run_execute(run, &result, &error) ? "nothing" : error->message;
    if (!g_pattern_match_simple(test->complaint ? test->complaint : "nothing", said))
        fail_msg("with %s %s, the check says: %s", mode, layout, said);
    assert_int_equal(result.checked_entries, 1);
}

static void try_everywhere(void **state)
{
    try_case(*state, "-marm", "-Wl,-Tdata=0x20000");
    try_case(*state, "-mthumb", "-Wl,-Tdata=0x20000");
    /* The variables share a page with the code. */
    try_case(*state, "-mthumb", "-Wl,--omagic");
}

int main(void)
{
    struct CMUnitTest tests[G_N_ELEMENTS(cases)];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        tests[i] = (struct CMUnitTest){
            .name = cases[i].name, .test_func = try_everywhere, .initial_state = (void *)&cases[i]};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
