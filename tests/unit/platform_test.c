#include "tests/unit/support/guest.h"

static char *describe_file(const char *bytes, gssize size)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    assert_true(scratch_write(scratch, "my board.ini", bytes, size, NULL));
    g_autofree char *path = g_build_filename(scratch->path, "my board.ini", NULL);
    Platform platform;
    g_autoptr(GError) error = NULL;
    return platform_load(&platform, path, NULL, &error) ? platform_format(&platform)
                                                        : g_strdup(error->message);
}

static void test_built_in_platforms(void **state G_GNUC_UNUSED)
{
    Platform reference;
    Platform fast;
    assert_true(platform_load(&reference, NULL, NULL, NULL));
    assert_true(platform_load(&fast, "fast-core",
                              GUEST_LIST("fabric.clock_divider=1", "platform.name=default"), NULL));
    assert_memory_equal(&reference, &fast, sizeof fast);
    assert_true(platform_load(&fast, "fast-core", NULL, NULL));
    assert_int_equal(fast.fabric.clock_divider, 4);
    assert_int_equal(platform_burst_cycles(&reference, 8), 45);
}

static void test_text_form_reads_back(void **state G_GNUC_UNUSED)
{
    Platform platform;
    Platform copy;
    assert_true(
        platform_load(&platform, "no-dcache",
                      GUEST_LIST("icache.size=8KiB", "memory.rom=", "constants.0x40000008=2",
                                 "constants.0x40000004=1", "constants.0x40000008=3"),
                      NULL));
    assert_int_equal(platform.device.constant_count, 2);
    assert_int_equal(platform.device.constants[1].value, 3);
    g_autofree char *text = platform_format(&platform);
    assert_true(platform_parse(&copy, text, "manifest", NULL, NULL));
    assert_memory_equal(&platform, &copy, sizeof copy);
}

static void test_sizes(void **state G_GNUC_UNUSED)
{
    static const char *const good[] = {"8192", "8K",     "8k",    "8KB",
                                       "8KiB", "0x2000", "08192", "8 kb"};
    static const char *const bad[] = {
        "", "K", "-8", "8Q", "8.5K", "0x", "99999999999999999999", "99999999999G"};
    uint64_t size;
    for (unsigned i = 0; i < G_N_ELEMENTS(good); i++) {
        assert_true(platform_parse_size(good[i], &size));
        assert_int_equal(size, 8192);
    }
    for (unsigned i = 0; i < G_N_ELEMENTS(bad); i++)
        assert_false(platform_parse_size(bad[i], &size));
}

static void test_files_as_people_save_them(void **state G_GNUC_UNUSED)
{
    static const char untidy[] = "\xef\xbb\xbf; caf\xc3\xa9\r\n\r\n [ DCache ] # ours\r\n\tSize\t= "
                                 "\xc2\xa0 8k ; half\r\n[core]\rLoad-Latency=3";
    g_autofree char *clean = describe_file("[dcache]\nsize=8192\n[core]\nload_latency=3\n", -1);
    assert_contains(clean, "[dcache]\nsize = 8192\nways = 4\n");
    g_autofree char *saved = describe_file(untidy, -1);
    assert_string_equal(saved, clean);

    gsize size;
    g_autofree char *wide = g_convert(untidy, -1, "UTF-16LE", "UTF-8", NULL, &size, NULL);
    g_autofree char *saved_wide = describe_file(wide, (gssize)size);
    assert_string_equal(saved_wide, clean);
}

static void test_mistakes_are_named(void **state G_GNUC_UNUSED)
{
    static const char *const cases[][2] = {
        {"[dcache]\r\n\r\nsiez = 1",
         "my board.ini:3: unknown key dcache.siez; its section has size,"},
        {"[cache]\nsize = 1", ":2: unknown section in cache.size; there are platform, core,"},
        {"size = 1", ":1: expected a section"},
        {"[core]\nmhz", ":2: expected [SECTION] or KEY=VALUE"},
        {"[core]\nmhz = \033fast", ":2: core.mhz must be a number from 1 to 100000, not '?fast'"},
        {"[accelerator]\nports = 2", ":2: accelerator.ports can only be 4"},
        {"[memory]\nram = 0x100", ":2: '0x100' is not a range"},
        {"[memory]\nram = 0x100+1K", ":2: the start and size of '0x100+1K' must be multiples"},
        {"[memory]\nram = 0xfffffc00+2K", ":2: '0xfffffc00+2K' ends beyond"},
        {"[constants]\n0x40000001 = 1", ":2: a constant is a word's address"},
        {"[dcache]\nsize = 12K", "dcache.size must be 0, or ways * line (128) times a power"},
        {"[memory]\nrom = 0+64K", "memory.rom at 0x00000000 overlaps memory.ram"},
        {"[accelerator]\nbase = 0x20000000", "outside RAM and ROM"},
        {"[constants]\n0x30000000 = 1", "not in memory.devices"},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *message = describe_file(cases[i][0], -1);
        assert_contains(message, cases[i][1]);
    }
    g_autofree char *binary = describe_file("\177ELF\1\0\0", 7);
    assert_contains(binary, "is not a text file");

    Platform platform;
    g_autoptr(GError) unknown = NULL;
    g_autoptr(GError) setting = NULL;
    assert_false(platform_load(&platform, "fastcore", NULL, &unknown));
    assert_contains(unknown->message, "fast-core");
    assert_false(platform_load(&platform, NULL, GUEST_LIST("icache.size"), &setting));
    assert_string_equal(setting->message, "--set icache.size: expected SECTION.KEY=VALUE");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_built_in_platforms),
        cmocka_unit_test(test_text_form_reads_back),
        cmocka_unit_test(test_sizes),
        cmocka_unit_test(test_files_as_people_save_them),
        cmocka_unit_test(test_mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
