/* Finding room in firmware, and starting from a raw image in RAM that holds anything. */
#include "common/array.h"
#include "runtime/accelerator.h"
#include "tests/unit/support/rewriting.h"

#define FIRMWARE(options)                                                                          \
    "arm-none-eabi-gcc -Os -nostdlib -T firmware.ld "                                              \
    "../rewrite/firmware.c " options

enum { CALLS = 5, FLASH = 0x08000000, RAM = 0x20000000, STACK_TOP = RAM + 8192 };

/* The memory of the linker script and no more. */
static char *const exact_map[] = {"memory.rom=0x08000000+64K", "memory.ram=0x20000000+8K", NULL};

static uint64_t always_busy(void *claims, Machine *machine, uint32_t offset, uint64_t time,
                            uint32_t *value)
{
    assert_int_equal(offset, ACCELERATOR_CLAIM);
    count_visit(claims, machine, 0);
    *value = 0;
    return time;
}

static Rewritten *rewrite_work(const Image *image, char *const *settings, RewriteOptions options,
                               GError **error)
{
    Platform platform;
    assert_true(platform_load(&platform, NULL, settings, NULL));
    options.platform = &platform;
    options.identity = TEST_IDENTITY;
    g_autoptr(Code) code = code_discover(image, NULL);
    g_autoptr(GArray) offloads = offloads_new();
    offloads_add(offloads, loop_in(code, "work"), "return 1;")->paying_cycles = 100;
    return rewrite_program(code, offloads, &options, error);
}

/* Left as they are, the runtime's data would make it skip every entry. */
static unsigned count_claims(const Rewritten *rewritten, GBytes *flash, char *const *settings)
{
    unsigned claims = 0;
    MachineDevice device = {.read = always_busy, .data = &claims};
    g_autoptr(Image) image = open_or_fail(rewritten->elf);
    g_auto(Guest) guest = guest_load(
        image, settings,
        (MachineOptions){
            .flash = flash, .accelerator = &device, .rehearsal = true, .max_cycles = 10000000});
    for (uint32_t at = 0; at < rewritten->data_bytes; at += 4)
        assert_true(machine_store(guest.machine, rewritten->data_address + at, 4, 0x55555555));
    guest_finish(&guest);
    assert_int_equal(guest.result.exit_status, 0);
    return claims;
}

static void assert_boots(const Rewritten *rewritten, char *const *settings)
{
    g_autoptr(GBytes) flash = tool_output("arm-none-eabi-objcopy -O binary IN OUT", rewritten->elf);
    assert_int_equal(g_bytes_get_size(flash),
                     rewritten->code_address + rewritten->code_bytes - FLASH);
    assert_int_equal(count_claims(rewritten, flash, settings), CALLS);

    g_autoptr(GBytes) stripped = tool_output("arm-none-eabi-strip IN -o OUT", rewritten->elf);
    g_autoptr(GBytes) hex = tool_output("arm-none-eabi-objcopy -O ihex IN OUT", stripped);
    g_autoptr(GBytes) again = tool_output("arm-none-eabi-objcopy -I ihex -O binary IN OUT", hex);
    assert_true(g_bytes_equal(again, flash));
}

static void takes_the_top_of_the_stack(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(Rewritten) rewritten = rewrite_work(image, exact_map, (RewriteOptions){0}, NULL);
    assert_non_null(rewritten);
    assert_in_range(rewritten->data_address, STACK_TOP - 64, STACK_TOP - rewritten->data_bytes);
    assert_in_range(rewritten->code_address, FLASH, FLASH + 512);
    assert_boots(rewritten, exact_map);
}

static void assert_refused(const Image *image, RewriteOptions options, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_null(rewrite_work(image, exact_map, options, &error));
    assert_contains(error->message, message);
}

static void leaves_alone_a_stack_that_it_cannot_move(void **state)
{
    (void)state;
    g_autoptr(Image) image = guest_build(FIRMWARE("-mcpu=cortex-m3 -DCOMPUTE_SP"), NULL);
    g_autoptr(Rewritten) above = rewrite_work(image, NULL, (RewriteOptions){0}, NULL);
    assert_int_equal(above->data_address, STACK_TOP);
    assert_boots(above, NULL);
    assert_refused(image, (RewriteOptions){0}, "--place-data");

    RewriteOptions given = {.code = {true, FLASH + 0x4000}, .data = {true, RAM + 0x100}};
    g_autoptr(Rewritten) placed = rewrite_work(image, exact_map, given, NULL);
    assert_int_equal(placed->code_address, given.code.address);
    assert_int_equal(placed->data_address, given.data.address);
    assert_boots(placed, exact_map);
}

static void refuses_bad_places(void **state)
{
    (void)state;
    g_autoptr(Image) image = guest_build(FIRMWARE("-mcpu=cortex-m0"), NULL);
    assert_refused(image, (RewriteOptions){.code = {true, FLASH + 8}}, "--place 0x8000008");
    assert_refused(image, (RewriteOptions){.code = {true, FLASH + 0x4002}}, "multiple of 8");
    assert_refused(image, (RewriteOptions){.code = {true, 0x40000000}}, "ROM or RAM");
    assert_refused(image, (RewriteOptions){.code = {true, FLASH + 0xffe0}}, "no room");
    assert_refused(image, (RewriteOptions){.data = {true, RAM}}, "--place-data 0x20000000");
    assert_refused(image, (RewriteOptions){.data = {true, FLASH + 0x4000}}, "RAM");
    assert_refused(image, (RewriteOptions){.data = {true, STACK_TOP - 4}}, "RAM");
}

/* Here the runtime is in ROM, 128 MB from the program. */
static void clears_the_data_without_a_vector_table(void **state)
{
    g_autoptr(Image) image = guest_build(*state, NULL);
    g_autoptr(Code) code = code_discover(image, NULL);
    g_autoptr(GArray) offloads = offloads_new();
    offloads_add(offloads, loop_in(code, "real_numbers"), "return 1;")->paying_cycles = 100;
    Platform platform;
    assert_true(platform_load(&platform, NULL, NULL, NULL));
    RewriteOptions options = {TEST_IDENTITY, &platform, .code = {true, FLASH}};
    g_autoptr(Rewritten) rewritten = rewrite_program(code, offloads, &options, NULL);
    assert_non_null(rewritten);
    assert_int_equal(count_claims(rewritten, NULL, NULL), 1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        WITH(takes_the_top_of_the_stack, FIRMWARE("-mcpu=cortex-m0")),
        WITH(takes_the_top_of_the_stack, FIRMWARE("-mcpu=cortex-m0 -DRELOAD_SP")),
        WITH(takes_the_top_of_the_stack, FIRMWARE("-mcpu=cortex-m3")),
        WITH(takes_the_top_of_the_stack, FIRMWARE("-mcpu=cortex-m4 -DRELOAD_SP")),
        cmocka_unit_test(leaves_alone_a_stack_that_it_cannot_move),
        cmocka_unit_test(refuses_bad_places),
        WITH(clears_the_data_without_a_vector_table, BARE_METAL "-Os ../rewrite/loops.c"),
        WITH(clears_the_data_without_a_vector_table,
             BARE_METAL "-Os -mcpu=cortex-m0 ../rewrite/loops.c"),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
