/* Patches and copies in real programs. With no accelerator every entry is declined, so a program
 * prints what it did only if its patches and relocated code are right. */
#include "common/array.h"
#include "runtime/accelerator.h"
#include "tests/unit/support/rewriting.h"
#include "translator/analysis/region.h"

#define LOOPS " ../rewrite/loops.c"

/* Linux programs run under qemu-arm, which has a loader that is not ours. */
static GBytes *run(const Image *image)
{
    if (image_is_linux(image))
        return tool_output(image_architecture(image)->hard_float
                               ? "qemu-arm -L /usr/arm-linux-gnueabihf IN"
                               : "qemu-arm -L /usr/arm-linux-gnueabi IN",
                           image_bytes(image));
    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){0});
    assert_int_equal(guest.result.exit_status, 0);
    return g_bytes_ref(guest.result.output);
}

static void assert_prints(GBytes *elf, GBytes *expected)
{
    g_autoptr(Image) patched = open_or_fail(elf);
    g_autoptr(GBytes) printed = run(patched);
    assert_true(g_bytes_get_size(expected) > 0 && g_bytes_equal(printed, expected));
}

static Profile *profile_of(const Image *image)
{
    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){.profile = true});
    return machine_take_profile(guest.machine);
}

static GArray *executed(const Image *image, const Profile *profile)
{
    GArray *addresses = ARRAY_OF(CodeAddress);
    uint32_t available;
    for (unsigned i = 0; i < profile->contexts->len; i++)
        FOR_EACH (ProfileSite, site, ((const ProfileContext *)profile->contexts->pdata[i])->sites)
            if (image_code_at(image, site->address, &available))
                g_array_append_val(addresses, site->address);
    addresses_sort(addresses);
    return addresses;
}

/* A region for each executed loop, and for some executed instructions picked at random. */
static GArray *choose_entries(Code *code, const GArray *reached, GRand *random)
{
    unsigned strays = MIN(24, reached->len / 40);
    g_autoptr(GArray) entries = ARRAY_OF(CodeAddress);
    const GPtrArray *functions = code_functions(code);
    for (unsigned i = 0, index; i < functions->len; i++) {
        const GPtrArray *loops = ((const CodeFunction *)functions->pdata[i])->loops;
        for (unsigned j = 0; j < loops->len; j++) {
            CodeAddress header = ((const CodeLoop *)loops->pdata[j])->header;
            if (code_find(reached, header, &index))
                g_array_append_val(entries, header);
        }
    }
    for (unsigned i = 0; i < strays; i++)
        APPEND(entries, CodeAddress, *AT(reached, CodeAddress, g_rand_int(random) % reached->len));
    addresses_sort(entries);
    GArray *offloads = offloads_new();
    FOR_EACH (CodeAddress, entry, entries)
        if (offloads->len < ACCELERATOR_MAX_REGIONS && !rewrite_obstacle(code, *entry))
            offloads_add(offloads, *entry, "return 0;")->paying_cycles = offloads->len % 4 == 0;
    assert_in_range(offloads->len, entries->len * 3 / 4, entries->len);
    return offloads;
}

static void declined_entries_change_nothing(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(GBytes) expected = run(image);
    g_autoptr(Profile) profile = profile_of(image);
    g_autoptr(GArray) reached = executed(image, profile);
    g_autoptr(Code) code = code_discover(image, NULL);
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(*state));
    g_autoptr(GArray) offloads = choose_entries(code, reached, random);
    g_autoptr(Rewritten) rewritten = rewrite_or_fail(code, offloads);
    assert_prints(rewritten->elf, expected);
}

/* The loop has calls and a table; it is entered twice, for 40 rounds each. */
static void back_edges_bypass_the_stub(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(Code) code = code_discover(image, NULL);
    g_autoptr(GArray) offloads = offloads_new();
    offloads_add(offloads, loop_in(code, "cases"), "return 0;");
    g_autoptr(Rewritten) rewritten = rewrite_or_fail(code, offloads);
    g_autoptr(Image) patched = open_or_fail(rewritten->elf);
    g_auto(Guest) guest = guest_load(patched, NULL, (MachineOptions){.rehearsal = true});
    const RewrittenRegion *region = AT(rewritten->regions, RewrittenRegion, 0);
    unsigned entries = 0;
    unsigned iterations = 0;
    machine_watch(guest.machine, region->stub, count_visit, &entries);
    machine_watch(guest.machine, region->software, count_visit, &iterations);
    guest_finish(&guest);
    assert_int_equal(entries, 2);
    assert_in_range(iterations, 70, 82);
}

static void survives_strip_and_is_reproducible(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(GBytes) expected = run(image);
    g_autoptr(Code) code = code_discover(image, NULL);
    g_autoptr(GArray) offloads = offloads_new();
    offloads_add(offloads, loop_in(code, "cases"), "return 1;")->paying_cycles = 1;
    g_autoptr(Rewritten) rewritten = rewrite_or_fail(code, offloads);
    g_autoptr(Rewritten) again = rewrite_or_fail(code, offloads);
    assert_true(g_bytes_equal(rewritten->elf, again->elf));
    g_autoptr(GBytes) stripped = tool_output("arm-none-eabi-strip IN -o OUT", rewritten->elf);
    assert_prints(stripped, expected);
}

#define AWKWARD ARMHF "-static -nostdlib ../rewrite/awkward.S"

static CodeAddress thumb_label(const Image *image, const char *name)
{
    return guest_symbol(image, name) | 1;
}

/* The program has no notes and no data either, so its program headers have to move. */
static void patches_awkward_places(void **state)
{
    static const char *const places[] = {"before_target", "it_block",     "pc_in_it_block",
                                         "before_return", "before_stray", "literals"};
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(GBytes) expected = run(image);
    g_autoptr(Code) code = code_discover(image, NULL);
    g_autoptr(GArray) offloads = offloads_new();
    for (size_t i = 0; i < G_N_ELEMENTS(places); i++)
        offloads_add(offloads, thumb_label(image, places[i]), "return 1;");
    g_autoptr(Rewritten) rewritten = rewrite_or_fail(code, offloads);
    assert_prints(rewritten->elf, expected);
}

static void names_what_cannot_be_patched(void **state)
{
    (void)state;
    g_autoptr(Image) image = guest_build(AWKWARD, NULL);
    g_autoptr(Code) code = code_discover(image, NULL);
    assert_null(rewrite_obstacle(code, thumb_label(image, "it_block")));
    assert_contains(rewrite_obstacle(code, thumb_label(image, "it_block") + 2), "IT block");
    assert_contains(rewrite_obstacle(code, thumb_label(image, "immovable")), "moved");
    assert_contains(rewrite_obstacle(code, 0x11), "no instruction");

    g_autoptr(GArray) offloads = offloads_new();
    offloads_add(offloads, thumb_label(image, "immovable"), "return 1;");
    g_autoptr(GError) error = NULL;
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    RewriteOptions options = {.identity = TEST_IDENTITY, .platform = &platform};
    assert_null(rewrite_program(code, offloads, &options, &error));
    assert_contains(error->message, "cannot be patched");
}

/* The entry has room only for a short branch, and its veneer would rather be close by. */
static void leaves_excluded_code_alone(G_GNUC_UNUSED void **state)
{
    g_autoptr(Image) image = guest_build(AWKWARD, NULL);
    g_autoptr(Code) code = code_discover(image, NULL);
    CodeAddress entry = thumb_label(image, "before_target");
    Cut cut = {address_of_bytes(entry) + 2, address_of_bytes(thumb_label(image, "literals")),
               STOP_EXCLUDED};
    g_autoptr(GArray) excluded = ARRAY_OF(Cut);
    g_array_append_val(excluded, cut);
    g_autoptr(GArray) offloads = offloads_new();
    offloads_add(offloads, entry, "return 1;");
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    RewriteOptions options = {
        .identity = TEST_IDENTITY, .platform = &platform, .excluded = excluded};
    g_autoptr(Rewritten) rewritten = rewrite_program(code, offloads, &options, NULL);

    g_autoptr(Image) patched = open_or_fail(rewritten->elf);
    uint32_t size = cut.end - cut.start;
    assert_memory_equal(image_data_at(patched, cut.start, size),
                        image_data_at(image, cut.start, size), size);
    g_autoptr(GBytes) expected = run(image);
    assert_prints(rewritten->elf, expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH(declined_entries_change_nothing, BARE_METAL "-O2 -march=armv4t -s" LOOPS),
        WITH(declined_entries_change_nothing, BARE_METAL "-Os -march=armv4t -mthumb" LOOPS),
        WITH(declined_entries_change_nothing, BARE_METAL "-O0 -mcpu=cortex-m0" LOOPS),
        WITH(declined_entries_change_nothing, BARE_METAL "-Os -mcpu=cortex-m0 -s" LOOPS),
        WITH(declined_entries_change_nothing,
             BARE_METAL "-O2 -mcpu=cortex-m4 -mfloat-abi=hard" LOOPS),
        WITH(declined_entries_change_nothing, ARMEL "-O2 -static -s" LOOPS),
        WITH(declined_entries_change_nothing, ARMEL "-O1 -mthumb" LOOPS),
        WITH(declined_entries_change_nothing, ARMEL "-O2 -DBSS_BYTES=40000000" LOOPS),
        WITH(declined_entries_change_nothing, ARMHF "-Os -static -s" LOOPS),
        WITH(declined_entries_change_nothing, ARMHF "-O0" LOOPS),
        WITH(declined_entries_change_nothing, ARMHF "-O2 -marm -no-pie -DBSS_BYTES=40000000" LOOPS),
        WITH(declined_entries_change_nothing, ARMHF "-O2 -no-pie -DBSS_BYTES=20000000" LOOPS),
        WITH(declined_entries_change_nothing, ARMHF "-O2 -DBSS_BYTES=20000000" LOOPS),
        WITH(declined_entries_change_nothing, CLANG "-O2 -s" LOOPS),
        WITH(declined_entries_change_nothing, CLANG "-Os -mthumb -static" LOOPS),
        WITH(declined_entries_change_nothing, ARMHF "-O2 -fexceptions ../rewrite/unwind.c"),
        WITH(declined_entries_change_nothing, ARMEL "-O2 -mthumb -fexceptions ../rewrite/unwind.c"),
        WITH(back_edges_bypass_the_stub, ARMHF "-O1 -static" LOOPS),
        WITH(back_edges_bypass_the_stub, BARE_METAL "-O1 -mcpu=cortex-m3" LOOPS),
        WITH(back_edges_bypass_the_stub, ARMEL "-O1 -static" LOOPS),
        WITH(back_edges_bypass_the_stub, BARE_METAL "-O1 -march=armv5te" LOOPS),
        WITH(survives_strip_and_is_reproducible, ARMHF "-O2 -static" LOOPS),
        WITH(survives_strip_and_is_reproducible, ARMEL "-O2" LOOPS),
        WITH(survives_strip_and_is_reproducible, CLANG "-O2" LOOPS),
        WITH(survives_strip_and_is_reproducible, BARE_METAL "-O2" LOOPS),
        WITH(patches_awkward_places, AWKWARD),
        WITH(patches_awkward_places, AWKWARD " -Wl,--build-id=none"),
        cmocka_unit_test(names_what_cannot_be_patched),
        cmocka_unit_test(leaves_excluded_code_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
