/* Whole programs on Linux and on bare metal. */
#include "sim/host/paths.h"
#include "tests/unit/support/guest.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#define RDIMON "arm-none-eabi-gcc -O2 --specs=rdimon.specs"
#define FIRMWARE "arm-none-eabi-gcc -O2 -mthumb -nostdlib -T firmware.ld firmware.c -lgcc"

static Image *armel, *armhf;
static char *repository;

static int build_programs(void **state G_GNUC_UNUSED)
{
    armel = guest_build(GUEST_ARMEL " -static linux.c", NULL);
    armhf = guest_build(GUEST_ARMHF " -static linux.c", NULL);
    repository = g_get_current_dir();
    return 0;
}

static int free_programs(void **state G_GNUC_UNUSED)
{
    image_free(armel);
    image_free(armhf);
    g_free(repository);
    return 0;
}

/* Makes `home` the working directory, beside `outside` and `granted`. */
static int enter_scratch(void **state)
{
    Scratch *scratch = scratch_new(NULL, NULL);
    *state = scratch;
    static const char *const files[] = {"home/kept.txt", "home/doomed.txt", "outside/secret",
                                        "granted/shared", "home2/secret"};
    for (unsigned i = 0; i < G_N_ELEMENTS(files); i++)
        assert_true(scratch_write(scratch, files[i], "old", -1, NULL));
    return chdir(scratch->path) || chdir("home");
}

static int leave_scratch(void **state)
{
    int result = chdir(repository);
    scratch_free(*state);
    return result;
}

static Recording *record_text(const char *text)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    assert_int_equal(write(ends[1], text, strlen(text)), strlen(text));
    close(ends[1]);
    return recording_new(ends[0]);
}

static void expect_output(const Image *image, char *const *arguments, const char *output)
{
    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){.arguments = arguments});
    assert_string_equal(guest.output, output);
}

static void test_every_kind_of_program(void **state G_GNUC_UNUSED)
{
    static const char *const compilers[] = {
        GUEST_ARMEL " -static",    GUEST_ARMHF " -static",
        GUEST_ARMEL " -pie",       GUEST_ARMHF " -pie",
        GUEST_ARMHF " -no-pie",    RDIMON,
        RDIMON " -mthumb",         RDIMON " -mthumb -march=armv7-a+fp -mfloat-abi=hard",
        RDIMON " -mcpu=cortex-m0", RDIMON " -mcpu=cortex-m4 -mfloat-abi=hard",
    };
    g_autoptr(Recording) recording = record_text("one line\n");
    for (unsigned i = 0; i < G_N_ELEMENTS(compilers); i++) {
        g_autofree char *command = g_strconcat(compilers[i], " portable.c", NULL);
        g_autoptr(Image) image = guest_build(command, NULL);
        MachineOptions options = {
            .name = "demo", .arguments = GUEST_LIST("a b", "c"), .recording = recording};
        g_auto(Guest) guest = guest_rehearse(image, options);
        if (guest.result.exit_status != 42)
            fail_msg("%s: status %d, %s", command, guest.result.exit_status, guest.result.reason);
        assert_string_equal(guest.output, "[demo][a b][c] ad one line\n0.375\n");
        assert_memory_equal(g_bytes_get_data(guest.result.error_output, NULL), "done\n", 5);
        assert_int_equal(machine_load_bias(guest.machine) != 0, strstr(command, " -pie") != NULL);

        g_auto(Guest) again = guest_rehearse(image, options);
        assert_int_equal(again.result.cycles, guest.result.cycles);
        assert_string_equal(again.result.effects, guest.result.effects);

        g_auto(Guest) aborted =
            guest_rehearse(image, (MachineOptions){.arguments = GUEST_LIST("abort")});
        assert_int_equal(aborted.result.exit_status, 128 + SIGABRT);
    }
    assert_false(g_file_test("notes.txt", G_FILE_TEST_EXISTS));
}

static void expect_refusal(const Image *image, char *const *settings, MachineOptions options,
                           const char *message)
{
    Platform platform;
    assert_true(platform_load(&platform, NULL, settings, NULL));
    g_autoptr(GError) error = NULL;
    g_autoptr(Machine) machine = machine_new(image, &platform, &options, &error);
    assert_false(machine && machine_run(machine, &(MachineResult){0}, &error));
    assert_contains(error->message, message);
}

static void test_dynamic_program(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_build(GUEST_ARMHF " -pie linux.c", NULL);
    expect_refusal(image, NULL, (MachineOptions){.sysroot = "tests"}, "give --sysroot");
    expect_output(image, GUEST_LIST("paths", "r/lib/libc.so.6", "w/lib/libc.so.6"), "ok EACCES ");

    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){.profile = true});
    g_autoptr(Profile) profile = machine_take_profile(guest.machine);
    unsigned found = 0;
    for (unsigned i = 0; i < profile->contexts->len; i++)
        found += profile_site(profile->contexts->pdata[i], guest_symbol(image, "main")) != NULL;
    assert_int_equal(found, 1);
}

static void test_files_are_confined(void **state)
{
    const Scratch *scratch = *state;
    assert_int_equal(symlink("../outside", "door") | symlink("../outside/new", "dangling") |
                         symlink("kept.txt", "alias") | symlink("loop", "loop"),
                     0);
    g_autofree char *absolute = g_strconcat("r", scratch->path, "/outside/secret", NULL);
    char **paths =
        GUEST_LIST("paths", "rkept.txt", "ralias", "r../home/kept.txt", "w../granted/new",
                   "r../outside/secret", absolute, "rdoor/secret", "wdangling",
                   "rdoor/../home2/secret", "r../granted/../outside/secret", "rloop", "rabsent");
    const char *expected = "ok ok ok ok EACCES EACCES EACCES EACCES EACCES EACCES ELOOP ENOENT ";
    MachineOptions options = {.arguments = paths, .folders = GUEST_LIST("../granted")};
    g_auto(Guest) guest = guest_rehearse(armhf, options);
    assert_string_equal(guest.output, expected);

    g_auto(Guest) real = guest_load(armhf, NULL, options);
    guest_finish(&real);
    assert_true(g_file_test("../granted/new", G_FILE_TEST_EXISTS));
    assert_false(g_file_test("../outside/new", G_FILE_TEST_EXISTS));

    expect_output(armhf, GUEST_LIST("outside"), "ENOSYS ENOSYS ENOSYS ");
    expect_refusal(armhf, NULL, (MachineOptions){.folders = GUEST_LIST("absent")}, "check --dir");
}

static void test_folder_replaced_by_a_link_is_judged_afresh(void **state G_GNUC_UNUSED)
{
    Paths paths;
    assert_true(paths_init(&paths, NULL, NULL));
    g_autofree char *base = g_build_filename(paths.current, "folder", NULL);
    g_autofree char *host = NULL;
    assert_int_equal(symlink("../outside", "folder"), 0);
    assert_int_equal(paths_resolve(&paths, base, "secret", 0, &host), -EACCES);
    paths_clear(&paths);
}

static void expect_contents(const char *path, const char *expected)
{
    g_autofree char *contents = NULL;
    assert_true(g_file_get_contents(path, &contents, NULL, NULL));
    assert_string_equal(contents, expected);
}

static void test_rehearsal_leaves_files_alone(void **state G_GNUC_UNUSED)
{
    MachineOptions options = {.arguments = GUEST_LIST("files", "+new")};
    g_auto(Guest) guest = guest_rehearse(armel, options);
    assert_string_equal(guest.output, "old+new ok ok ok ENOENT ENOTEMPTY ok 7 . .. folder");
    expect_contents("kept.txt", "old");
    expect_contents("doomed.txt", "old");
    assert_false(g_file_test("folder", G_FILE_TEST_EXISTS));

    g_auto(Guest) one =
        guest_rehearse(armel, (MachineOptions){.arguments = GUEST_LIST("paths", "wa")});
    g_auto(Guest) other =
        guest_rehearse(armel, (MachineOptions){.arguments = GUEST_LIST("paths", "wb")});
    assert_string_equal(one.output, other.output);
    assert_string_not_equal(one.result.effects, other.result.effects);

    g_auto(Guest) real = guest_load(armel, NULL, options);
    guest_finish(&real);
    assert_int_equal(real.result.cycles, guest.result.cycles);
    expect_contents("folder/moved.txt", "old+new");
    assert_false(g_file_test("doomed.txt", G_FILE_TEST_EXISTS));
}

static void test_memory(void **state G_GNUC_UNUSED)
{
    expect_output(armhf, GUEST_LIST("generate", "4"), "5");
    expect_output(armel, GUEST_LIST("memory", "50000"), "10000000007 7");
    expect_output(armhf, GUEST_LIST("memory", "50000000"), "10000000007 7");
    expect_refusal(armhf, NULL, (MachineOptions){.arguments = GUEST_LIST("memory", "1200000000")},
                   "more than 1024 MB of simulated memory");
}

static void test_clock_is_replayed(void **state G_GNUC_UNUSED)
{
    g_autoptr(Recording) recording = record_text("");
    MachineOptions slow = {.arguments = GUEST_LIST("chance", "9000"), .recording = recording};
    MachineOptions fast = {.arguments = GUEST_LIST("chance", "1"), .recording = recording};
    g_auto(Guest) first = guest_rehearse(armhf, slow);
    g_auto(Guest) replayed = guest_rehearse(armhf, fast);
    fast.recording = NULL;
    g_auto(Guest) live = guest_rehearse(armhf, fast);
    assert_contains(first.output, "ok 946684800.000");
    assert_string_equal(replayed.output, first.output);
    assert_string_not_equal(live.output, first.output);
}

static void test_signals(void **state G_GNUC_UNUSED)
{
    const Image *images[] = {armel, armhf};
    for (unsigned i = 0; i < G_N_ELEMENTS(images); i++) {
        g_auto(Guest) guest = guest_rehearse(
            images[i], (MachineOptions){.arguments = GUEST_LIST("signals"), .profile = true});
        assert_string_equal(guest.output, "r2=1 1 2 133330000.5 1");
        assert_int_equal(guest.result.exit_status, 128 + SIGABRT);
        assert_false(machine_in_handler(guest.machine));
    }
}

static uint64_t count_reads(void *data, Machine *machine G_GNUC_UNUSED,
                            uint32_t offset G_GNUC_UNUSED, uint64_t time, uint32_t *value)
{
    *value = ++*(uint32_t *)data;
    return time;
}

static void test_fault_handler_keeps_the_accelerator_away(void **state G_GNUC_UNUSED)
{
    expect_output(armhf, GUEST_LIST("claim"), "ENOENT ");
    char *cases[][2] = {
        {"11", "ok EINVAL 1 0 2 3"}, {"7", "ok EINVAL 1 0 2 3"}, {"14", "ok EINVAL 1 2 3 4"}};
    for (unsigned i = 0; i < G_N_ELEMENTS(cases); i++) {
        MachineDevice device = {count_reads, NULL, &(uint32_t){0}};
        g_auto(Guest) guest =
            guest_rehearse(armhf, (MachineOptions){.arguments = GUEST_LIST("claim", cases[i][0]),
                                                   .accelerator = &device});
        assert_string_equal(guest.output, cases[i][1]);
    }
}

static void count_in_handler(void *data, Machine *machine, uint32_t address G_GNUC_UNUSED)
{
    *(unsigned *)data += machine_in_handler(machine);
}

static void test_firmware_boots(void **state G_GNUC_UNUSED)
{
    static const char *const builds[] = {FIRMWARE " -mcpu=cortex-m0", FIRMWARE " -mcpu=cortex-m3",
                                         FIRMWARE " -mcpu=cortex-m4 -mfloat-abi=hard"};
    char **board = GUEST_LIST("constants.0x40021000=2", "memory.ram=0x20000000+8K");
    for (unsigned i = 0; i < 2 * G_N_ELEMENTS(builds); i++) {
        g_autoptr(GBytes) flash = NULL;
        g_autoptr(Image) image = guest_build(builds[i / 2], &flash);
        /* From the ELF, and from the raw image. */
        MachineOptions options = {.rehearsal = true,
                                  .profile = true,
                                  .max_cycles = 10000000,
                                  .flash = i % 2 ? flash : NULL};
        g_auto(Guest) guest = guest_load(image, board, options);
        unsigned in_tick = 0;
        unsigned in_work = 0;
        machine_watch(guest.machine, guest_symbol(image, "on_tick"), count_in_handler, &in_tick);
        machine_watch(guest.machine, guest_symbol(image, "work"), count_in_handler, &in_work);
        guest_finish(&guest);
        if (guest.result.exit_status)
            fail_msg("%s: status %d, %s", builds[i / 2], guest.result.exit_status,
                     guest.result.reason);
        assert_string_equal(guest.output, "booted");
        assert_int_equal(in_work, 0);

        g_autoptr(Profile) profile = machine_take_profile(guest.machine);
        assert_int_equal(
            profile_site(profile->contexts->pdata[0], guest_symbol(image, "on_tick"))->count,
            in_tick);
    }
}

static void test_firmware_needs_its_board(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_build(FIRMWARE " -mcpu=cortex-m3", NULL);
    g_auto(Guest) waiting = guest_rehearse(image, (MachineOptions){.max_cycles = 100000});
    assert_contains(waiting.result.reason, "limit of 100,000 cycles at 0x0800");
    assert_contains(waiting.result.reason, "<reset+");
    expect_refusal(image, GUEST_LIST("memory.rom="), (MachineOptions){0}, "at 0x08000000");
    g_autoptr(GBytes) blank = g_bytes_new_static("\0\0\0\0\0\0\0", 8);
    expect_refusal(image, NULL, (MachineOptions){.flash = blank}, "vector table");
}

static void test_calling_one_function(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_build(FIRMWARE " -mcpu=cortex-m0", NULL);
    g_auto(Guest) work =
        guest_rehearse(image, (MachineOptions){.call = "work", .arguments = GUEST_LIST("2")});
    assert_int_equal(work.result.end, MACHINE_EXITED);
    assert_int_equal(work.result.exit_status, 5 * 3 + 1 + 4);

    g_auto(Guest) greet = guest_rehearse(
        armhf, (MachineOptions){.call = "greet", .arguments = GUEST_LIST("0x2", "greeting")});
    assert_string_equal(greet.output, "hihi");
    assert_int_equal(greet.result.exit_status, 7);
    expect_refusal(image, NULL, (MachineOptions){.call = "absent"}, "no symbol absent");
    expect_refusal(image, NULL, (MachineOptions){.call = "work", .arguments = GUEST_LIST("1.5")},
                   "must be an integer or a symbol");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_every_kind_of_program),
        cmocka_unit_test(test_dynamic_program),
        cmocka_unit_test_setup_teardown(test_files_are_confined, enter_scratch, leave_scratch),
        cmocka_unit_test_setup_teardown(test_rehearsal_leaves_files_alone, enter_scratch,
                                        leave_scratch),
        cmocka_unit_test_setup_teardown(test_folder_replaced_by_a_link_is_judged_afresh,
                                        enter_scratch, leave_scratch),
        cmocka_unit_test(test_memory),
        cmocka_unit_test(test_clock_is_replayed),
        cmocka_unit_test(test_signals),
        cmocka_unit_test(test_fault_handler_keeps_the_accelerator_away),
        cmocka_unit_test(test_firmware_boots),
        cmocka_unit_test(test_firmware_needs_its_board),
        cmocka_unit_test(test_calling_one_function),
    };
    return cmocka_run_group_tests(tests, build_programs, free_programs);
}
