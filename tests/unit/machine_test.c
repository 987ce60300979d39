/* The machine's interfaces to the accelerator, to observers and to the profile's readers. */
#include "common/array.h"
#include "tests/unit/support/guest.h"

typedef struct {
    uint64_t from, written_at, read_at, to;
    uint32_t offset, value;
    MachineRegisters registers;
    GArray *stores;
} Log;

static uint64_t read_slowly(void *data, Machine *machine G_GNUC_UNUSED, uint32_t offset,
                            uint64_t time, uint32_t *value)
{
    ((Log *)data)->read_at = time;
    *value = offset + 1000;
    return time + 50;
}

static void note_write(void *data, Machine *machine G_GNUC_UNUSED, uint32_t offset, uint64_t time,
                       uint32_t value)
{
    Log *log = data;
    log->written_at = time;
    log->offset = offset;
    log->value = value;
}

static void note_from(void *data, Machine *machine, uint32_t address G_GNUC_UNUSED)
{
    ((Log *)data)->from = machine_cycles(machine);
}

static void note_to(void *data, Machine *machine, uint32_t address G_GNUC_UNUSED)
{
    ((Log *)data)->to = machine_cycles(machine);
    machine_registers(machine, &((Log *)data)->registers);
}

static void note_store(void *data, const MachineStore *store)
{
    g_array_append_val(((Log *)data)->stores, *store);
}

static void test_window(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_assemble("thumb", "mov r9, #0xb0000000; movs r1, #7",
                                            "str r1, [r9, #0x400]; ldr r0, [r9, #4]");
    Log log = {0};
    MachineDevice device = {read_slowly, note_write, &log};
    g_auto(Guest) guest = guest_load(image, NULL, (MachineOptions){.accelerator = &device});
    machine_watch(guest.machine, guest_symbol(image, "from"), note_from, &log);
    machine_watch(guest.machine, guest_symbol(image, "to"), note_to, &log);
    guest_finish(&guest);
    assert_int_equal(log.offset, 0x400);
    assert_int_equal(log.value, 7);
    assert_int_equal(log.registers.r[0], 1004);
    assert_int_equal(log.written_at - log.from, 45 + 10);
    assert_int_equal(log.read_at - log.from, 45 + 2 + 10);
    assert_int_equal(log.to - log.from, 45 + 2 + 10 + 50);

    g_auto(Guest) absent = guest_load(image, NULL, (MachineOptions){0});
    machine_watch(absent.machine, guest_symbol(image, "to"), note_to, &log);
    guest_finish(&absent);
    assert_int_equal(log.registers.r[0], 0);
}

static void test_accelerator_memory(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_assemble("arm", "", "");
    g_auto(Guest) guest = guest_load(image, NULL, (MachineOptions){0});
    Machine *machine = guest.machine;
    uint32_t value;
    assert_true(machine_store(machine, 0x200003ff, 4, 0x11223344));
    assert_true(machine_load(machine, 0x20000400, 2, &value));
    assert_int_equal(value, 0x2233);
    assert_true(machine_load(machine, 0x08000000, 4, &value));
    assert_false(machine_store(machine, 0x08000000, 4, 0));
    assert_false(machine_load(machine, 0x20fffffe, 4, &value));
    assert_false(machine_load(machine, 0xfffffffe, 4, &value));
    assert_false(machine_load(machine, 0x40000000, 4, &value));
    assert_false(machine_store(machine, 0xb0000000, 4, 0));

    assert_int_equal(machine_cache_access(machine, 0x20000000, 4, true), 45);
    assert_int_equal(machine_cache_access(machine, 0x2000001c, 4, false), 0);
}

static void test_observers_are_exact_and_free(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image =
        guest_assemble("thumb", "movs r0, #5; movs r1, #6; vmov d9, r0, r1",
                       "vstr d9, [r8]; strb r1, [r8]; cmp r0, r1; itt lt; movlt r2, #9;"
                       "inside: addlt r2, #1");
    g_auto(Guest) plain = guest_rehearse(image, (MachineOptions){0});
    g_autoptr(GArray) stores = ARRAY_OF(MachineStore);
    Log log = {.stores = stores};
    g_auto(Guest) guest = guest_load(image, NULL, (MachineOptions){.profile = true});
    machine_watch(guest.machine, guest_symbol(image, "inside"), note_to, &log);
    machine_observe_stores(guest.machine, note_store, &log);
    guest_finish(&guest);
    uint32_t data = guest_symbol(image, "data");
    machine_store(guest.machine, data + 4, 2, 0xabcd0008);

    assert_int_equal(guest.result.cycles, plain.result.cycles);
    assert_int_equal(log.registers.r[2], 9);
    assert_int_equal(log.registers.r[15], guest_symbol(image, "inside"));
    assert_int_equal(log.registers.d[9], 0x600000005);
    assert_int_equal(log.registers.cpsr, 0x8000b820); /* N, the last of an IT LT block, Thumb */
    const MachineStore expected[] = {{data, 4, 0, 5, false},
                                     {data + 4, 4, 0, 6, false},
                                     {data, 1, 5, 6, false},
                                     {data + 4, 2, 6, 8, true}};
    assert_int_equal(stores->len, G_N_ELEMENTS(expected));
    for (unsigned i = 0; i < stores->len; i++) {
        assert_memory_equal(AT(stores, MachineStore, i), &expected[i],
                            offsetof(MachineStore, by_accelerator) + sizeof(bool));
    }
}

/* Turns `mov r2, #1` into `mul r2, r3, r3`. */
static void patch_code(void *data, Machine *machine, uint32_t offset G_GNUC_UNUSED,
                       uint64_t time G_GNUC_UNUSED, uint32_t address)
{
    *(bool *)data = machine_store(machine, address, 4, 0xe0020393);
}

static void test_changed_code_runs_afresh(void **state G_GNUC_UNUSED)
{
    static const char *const patches[] = {"str r0, [r9]", "ldr r1, =0xe0020393; str r1, [r0]"};
    for (unsigned i = 0; i < G_N_ELEMENTS(patches); i++) {
        g_autofree char *code = g_strdup_printf(
            "bl 1f; adr r0, 1f; %s; bl 1f; b to; 1: mov r2, #1; add r4, r4, r2; bx lr", patches[i]);
        g_autoptr(Image) image = guest_assemble("arm", "mov r9, #0xb0000000; mov r3, #3", code);
        bool stored = false;
        Log log = {0};
        MachineDevice device = {NULL, patch_code, &stored};
        g_auto(Guest) guest = guest_load(image, NULL, (MachineOptions){.accelerator = &device});
        machine_watch(guest.machine, guest_symbol(image, "to"), note_to, &log);
        guest_finish(&guest);
        assert_int_equal(stored, i == 0);
        assert_int_equal(log.registers.r[4], 1 + 9);
    }
}

static void test_faults(void **state G_GNUC_UNUSED)
{
    static const struct {
        const char *code;
        int signal;
        const char *reason;
    } cases[] = {
        {"mov r0, #0x30000000; ldr r0, [r0]", SIGSEGV, "load from unreadable address 0x30000000"},
        {"mov r0, #0x08000000; str r0, [r0]", SIGSEGV, "store to unwritable address 0x08000000"},
        {"mov r0, #0x21000000; ldr r0, [r0, #-1]", SIGSEGV, "address 0x21000000"},
        {"mov r0, #0x30000000; bx r0", SIGSEGV, "no executable memory at 0x30000000"},
        {"udf #0", SIGILL, "undefined instruction at 0x00008420"},
        {"bkpt #1", SIGTRAP, "breakpoint"},
        {"svc #1", SIGSYS, "not semihosting"},
        {"yield; wfe; wfi", SIGXCPU, "limit"},
    };
    for (unsigned i = 0; i < 2 * G_N_ELEMENTS(cases); i++) {
        g_autoptr(Image) image = guest_assemble(i % 2 ? "thumb" : "arm", "", cases[i / 2].code);
        g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){0});
        assert_contains(guest.result.reason, cases[i / 2].reason);
        assert_int_equal(guest.result.exit_status, 128 + cases[i / 2].signal);
    }
}

static void press_control_c(void *data, uint64_t cycles G_GNUC_UNUSED)
{
    *(sig_atomic_t *)data = 1;
}

static void give_up(void *data G_GNUC_UNUSED, Machine *machine, uint32_t address G_GNUC_UNUSED)
{
    machine_fail(machine, "reason %d", 1);
}

static void test_endless_program_can_be_stopped(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_assemble("arm", "", "b from");
    g_auto(Guest) limited = guest_rehearse(image, (MachineOptions){.max_cycles = 10000});
    assert_int_equal(limited.result.end, MACHINE_CYCLE_LIMIT);
    assert_in_range(limited.result.cycles, 10000, 10002);

    sig_atomic_t pressed = 0;
    g_auto(Guest) interrupted = guest_rehearse(image, (MachineOptions){.interrupt = &pressed,
                                                                       .progress = press_control_c,
                                                                       .progress_data = &pressed});
    assert_int_equal(interrupted.result.end, MACHINE_INTERRUPTED);
    assert_int_equal(interrupted.result.exit_status, 130);
    assert_true(interrupted.result.instructions > 1000000);

    g_auto(Guest) failing = guest_load(image, NULL, (MachineOptions){0});
    machine_watch(failing.machine, guest_symbol(image, "from"), give_up, NULL);
    g_autoptr(GError) error = NULL;
    assert_false(machine_run(failing.machine, &failing.result, &error));
    assert_string_equal(error->message, "reason 1");
}

static uint64_t total_cycles(const Profile *profile)
{
    uint64_t total = 0;
    for (unsigned i = 0; i < profile->contexts->len; i++) {
        const ProfileContext *context = profile->contexts->pdata[i];
        FOR_EACH (ProfileSite, site, context->sites)
            total += site->cycles;
    }
    return total;
}

static void test_profile(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image =
        guest_assemble("arm", "mov r4, #10",
                       "first: bl leaf; subs r4, #1; latch: bne from;"
                       "adr r0, tail; mov lr, pc; second: bx r0;"
                       "mov r4, #5; third: bl recursive;"
                       "mov r5, sp; fourth: bl outer; landing: b to;"
                       "tail: b leaf;"
                       "leaf: ldr r0, [r8]; bx lr;"
                       "recursive: push {lr}; subs r4, #1; again: blne recursive; pop {pc};"
                       "outer: push {lr}; bl thrower;"
                       "thrower: mov sp, r5; adr lr, landing; bx lr");
    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){.profile = true});
    g_autoptr(Profile) profile = machine_take_profile(guest.machine);
    assert_int_equal(total_cycles(profile), guest.result.cycles);
    const ProfileContext *root = profile->contexts->pdata[0];
    assert_int_equal(root->children->len, 4);

    uint32_t leaf = guest_symbol(image, "leaf");
    const ProfileSite *load =
        profile_site(profile_callee(root, guest_symbol(image, "first")), leaf);
    assert_int_equal(load->count, 10);
    assert_int_equal(load->miss_cycles, 45);
    assert_int_equal(load->cycles, 10 + 45 + 45);
    assert_int_equal(profile_site(profile_callee(root, guest_symbol(image, "second")), leaf)->count,
                     1);
    assert_null(profile_site(root, leaf));

    unsigned count;
    const ProfileJump *jump = profile_jumps(root, guest_symbol(image, "latch"), &count);
    assert_int_equal(count, 1);
    assert_int_equal(jump->to, guest_symbol(image, "from"));
    assert_int_equal(jump->count, 9);

    uint32_t again = guest_symbol(image, "again");
    const ProfileContext *inner =
        profile_callee(profile_callee(root, guest_symbol(image, "third")), again);
    assert_int_equal(profile_site(inner, again)->count, 4);
    assert_int_equal(inner->children->len, 0);
    assert_non_null(profile_site(root, guest_symbol(image, "landing")));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_window),
        cmocka_unit_test(test_accelerator_memory),
        cmocka_unit_test(test_observers_are_exact_and_free),
        cmocka_unit_test(test_changed_code_runs_afresh),
        cmocka_unit_test(test_faults),
        cmocka_unit_test(test_endless_program_can_be_stopped),
        cmocka_unit_test(test_profile),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
