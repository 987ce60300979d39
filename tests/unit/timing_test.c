/* Pins each rule of the cycle model. The expected values are worked out from docs/platforms.md. */
#include "tests/unit/support/guest.h"

enum { ARM = 1, THUMB = 2, BOTH = ARM | THUMB };

typedef struct {
    unsigned modes;
    unsigned cycles;
    const char *code;
} Case;

static void note_time(void *data, Machine *machine, uint32_t address G_GNUC_UNUSED)
{
    *(uint64_t *)data = machine_cycles(machine);
}

/* Z is clear on entry, r0 to r7 hold 1, and r9 points to a device. */
static void check(const Case *cases, size_t count, char *const *settings)
{
    static const char setup[] = ".irp n,0,1,2,3,4,5,6,7; movs r\\n, #1; .endr; mov r9, #0x40000000";
    unsigned wrong = 0;
    for (const Case *test = cases; test < cases + count; test++)
        for (unsigned mode = ARM; mode <= THUMB; mode++) {
            if (!(test->modes & mode))
                continue;
            const char *name = mode == ARM ? "arm" : "thumb";
            g_autoptr(Image) image = guest_assemble(name, setup, test->code);
            g_auto(Guest) guest = guest_load(image, settings, (MachineOptions){0});
            uint64_t from = 0;
            uint64_t to = 0;
            machine_watch(guest.machine, guest_symbol(image, "from"), note_time, &from);
            machine_watch(guest.machine, guest_symbol(image, "to"), note_time, &to);
            guest_finish(&guest);
            if (to - from != test->cycles) {
                print_error("%s: %s: %d cycles, not %u\n", name, test->code, (int)(to - from),
                            test->cycles);
                wrong++;
            }
        }
    assert_int_equal(wrong, 0);
}

#define FREE_MEMORY "memory.first_word_cycles=0", "memory.next_word_cycles=0"
#define CHECK(cases, ...) check(cases, G_N_ELEMENTS(cases), GUEST_LIST(__VA_ARGS__))

static void test_arithmetic(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {BOTH, 2, "adds r0, r1, r2; add r3, r0, r0, lsl #3"},
        {BOTH, 2, "lsls r0, r1"},
        {BOTH, 2, "ror r10, r1, r2"},
        {ARM, 2, "add r0, r1, r2, lsl r3"},
        {BOTH, 2, "mul r0, r1, r2; adds r3, #1"},
        {BOTH, 4, "mul r0, r1, r2; adds r0, #1"},
        {BOTH, 4, "muls r0, r1; adc r2, r3, #0"},
        {BOTH, 3, "mul r0, r1, r2; movs r0, #5; adds r0, #1"},
        {BOTH, 4, "mla r0, r1, r2, r0; mla r0, r1, r2, r0"},
        {BOTH, 4, "smulbb r0, r1, r2; smlabb r3, r1, r2, r0"},
        {BOTH, 4, "smmul r0, r1, r2; uxtb r3, r0"},
        {BOTH, 2, "umull r0, r1, r2, r3"},
        {BOTH, 5, "umull r0, r1, r2, r3; adds r1, #1"},
        {BOTH, 6, "smull r0, r1, r2, r3; smlal r0, r4, r2, r3"},
        {BOTH, 6, "umull r0, r1, r2, r3; umaal r4, r1, r2, r3"},
        {BOTH, 13, "udiv r0, r1, r2; adds r0, #1"},
        {BOTH, 12, "sdiv r0, r1, r2"},
    };
    CHECK(cases, FREE_MEMORY);
}

static void test_operands(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {BOTH, 3, "ldr r0, [r8]; movt r0, #1"},
        {BOTH, 2, "ldr r0, [r8]; movw r0, #1"},
        {BOTH, 3, "ldr r0, [r8]; bfi r0, r1, #4, #4"},
        {BOTH, 2, "ldr r0, [r8]; ubfx r1, r2, #0, #1"},
        {BOTH, 2, "ldr r0, [r8]; usat r1, #0, r2"},
        {BOTH, 3, "ldr r0, [r8]; uxtab r1, r0, r2"},
        {BOTH, 3, "ldr r0, [r8]; clz r1, r0"},
        {BOTH, 2, "ldr r0, [r8]; mvn r1, r2"},
        {BOTH, 3, "ldr r0, [r8]; cmp r1, r0"},
        {BOTH, 3, "ldr r0, [r8]; ldrh r1, [r8, r0]"},
        {BOTH, 3, "ldr r0, [r8]; pld [r0]"},
    };
    CHECK(cases, FREE_MEMORY);
}

static void test_loads_and_stores(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {BOTH, 3, "ldr r0, [sp]; adds r0, #1"},
        {BOTH, 3, "ldrsb r0, [r8]; adds r1, #1; adds r0, #1"},
        {BOTH, 3, "ldr r0, [r8]; str r0, [r8]"},
        {BOTH, 2, "ldr r0, [r8], #4; ldr r1, [r8, #4]!"},
        {BOTH, 3, "ldrd r0, r1, [r8]; adds r0, #1"},
        {BOTH, 4, "ldrd r0, r1, [r8]; adds r1, #1"},
        {THUMB, 4, "ldrd r1, r0, [r8]; adds r0, #1"},
        {BOTH, 2, "strd r0, r1, [r8]"},
        {BOTH, 5, "pop {r0-r3}; adds r2, #1"},
        {BOTH, 6, "ldm r8, {r0-r3}; adds r3, #1"},
        {BOTH, 6, "ldr r3, [r8]; push {r0-r3}"},
        {BOTH, 3, "ldrex r0, [r8]; strex r1, r0, [r8]"},
    };
    CHECK(cases, FREE_MEMORY);

    static const Case slow[] = {
        {BOTH, 6, "ldm r8, {r0-r3}; adds r1, #1"},
        {BOTH, 7, "ldm r8, {r0-r3}; adds r2, #1"},
    };
    CHECK(slow, FREE_MEMORY, "core.load_latency=4");
}

static void test_control(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {BOTH, 3, "b to"},
        {BOTH, 3, "bne to"},
        {BOTH, 1, "beq to"},
        {THUMB, 1, "beq.w to"},
        {BOTH, 9, "bl 1f; b to; 1: bx lr"},
        {BOTH, 12, "bl 1f; b to; 1: push {r4, lr}; pop {r4, pc}"},
        {ARM, 4, "adr r0, to; mov pc, r0"},
        {THUMB, 4, "movs r0, #0; tbb [pc, r0]; .byte 1, 0"},
        {THUMB, 3, "cbnz r0, to; nop; nop"},
        {THUMB, 4, "ldr r0, [sp]; cbnz r0, to; nop"},
        {THUMB, 5, "ldr r0, [sp]; cbz r0, to; nop"},
        {ARM, 101, "mov r0, #0x13; svc 0x123456"},
        {THUMB, 101, "mov r0, #0x13; svc 0xab"},
        {BOTH, 1, "it eq; udiveq r0, r1, r2"},
        {BOTH, 2, "ldr r0, [r8]; it eq; addeq r0, #1"},
        {BOTH, 2, "it eq; muleq r0, r1, r2; adds r0, #1"},
        {BOTH, 4, "it ne; mulne r0, r1, r2; adds r0, #1"},
        {BOTH, 15, "itete ne; addne r0, #1; ldmeq r8, {r0-r3}; udivne r0, r1, r2; beq from"},
        {BOTH, 4, "ite eq; addeq r0, #1; bne to"},
    };
    CHECK(cases, FREE_MEMORY);
}

static void test_floating_point(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {BOTH, 2, "vadd.f32 s0, s1, s2; vmul.f32 s3, s1, s2"},
        {BOTH, 5, "vadd.f32 s0, s1, s2; vmul.f32 s3, s0, s2"},
        {BOTH, 5, "vmla.f32 s0, s1, s2; vmla.f32 s0, s1, s2"},
        {BOTH, 5, "vmov s3, r0; vneg.f64 d0, d1"},
        {BOTH, 2, "vmov s4, r0; vneg.f64 d0, d1"},
        {BOTH, 5, "vmov r0, r1, d17; adds r1, #1"},
        {BOTH, 5, "vcvt.f64.f32 d1, s0; vmov r0, s3"},
        {BOTH, 2, "vcvt.s32.f64 s2, d0; vmov r0, s3"},
        {BOTH, 9, "vcmp.f32 s0, #0; vmrs APSR_nzcv, fpscr; bmi from"},
        {BOTH, 16, "vdiv.f32 s0, s1, s2; vabs.f32 s1, s0"},
        {BOTH, 15, "vsqrt.f32 s0, s1"},
        {BOTH, 58, "vdiv.f64 d0, d1, d2; vsqrt.f64 d3, d4"},
        {BOTH, 3, "vldr s0, [r8]; vstr s0, [r8]"},
        {BOTH, 4, "vldr d0, [r8]; vabs.f64 d1, d0"},
        {BOTH, 12, "vpush {d8-d10}; vpop {d8-d10}"},
    };
    CHECK(cases, FREE_MEMORY);
}

/* `from` starts a line of the instruction cache, which costs each case 45 cycles. Lines 4 KB apart
 * share a set. The setup's literal is in the first set, so these use another. */
#define TOUCH(operation, pages)                                                                    \
    ".irp n," pages "; add r1, r8, #\\n * 4096; " operation " r0, [r1, #64]; .endr;"

static void test_caches(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {ARM, 45 + 8, ".rept 8; nop; .endr"},
        {ARM, 90 + 9, ".rept 9; nop; .endr"},
        {THUMB, 90 + 16, ".rept 15; nop; .endr; nop.w"},
        {ARM, 45 + 8 + 2, ".rept 7; nop; .endr; b to; .skip 64"},
        {BOTH, 45 + 46 + 1, "ldr r0, [r8]; ldr r1, [r8, #28]"},
        {BOTH, 45 + 46 + 2, "ldr r0, [r8]; adds r0, #1"},
        {BOTH, 45 + 46 + 1, "str r0, [r8]; ldr r1, [r8, #4]"},
        {BOTH, 45 + 91, "ldr r0, [r8, #30]"},
        {BOTH, 45 + 91, "ldr r0, [r8, #1022]"},
        {BOTH, 45 + 1 + 46 + 1, "mul r0, r1, r2; str r1, [r8]; adds r0, #1"},
        {BOTH, 45 + 2 + 46, "pld [r8]; dmb; ldr r0, [r8]"},
        {BOTH, 45 + 46 + 3, "ldr r0, 1f; b to; .balign 4; 1: .word 0"},
        {ARM, 90 + 10 + 4 * 45, TOUCH("ldr", "0,1,2,3,0")},
        {ARM, 90 + 12 + 6 * 45, TOUCH("ldr", "0,1,2,3,4,0")},
        {ARM, 90 + 14 + 5 * 45, TOUCH("ldr", "0,1,2,3,0,4,0")},
        {ARM, 90 + 10 + 6 * 45, TOUCH("str", "0,1,2,3,4")},
    };
    check(cases, G_N_ELEMENTS(cases), NULL);

    static const Case uncached[] = {
        {BOTH, 45 + 2 * 25, "ldr r0, [r8]; str r1, [r8]"},
        {BOTH, 45 + 28, "ldr r0, [r8, #1022]"},
    };
    CHECK(uncached, "dcache.size=0");
}

static void test_devices(void **state G_GNUC_UNUSED)
{
    static const Case cases[] = {
        {BOTH, 10, "ldr r0, [r9]"},
        {BOTH, 12, "ldr r0, [r9]; adds r0, #1"},
        {BOTH, 4, "str r0, [r9]; strb r0, [r9, #5]"},
        {BOTH, 20, "ldrd r0, r1, [r9]"},
        {BOTH, 6, "stm r9, {r0-r2}"},
    };
    CHECK(cases, FREE_MEMORY);
}

/* Would notice a Unicorn that loses or repeats a hook's calls. */
static void test_every_instruction_and_access_is_counted(void **state G_GNUC_UNUSED)
{
    g_autoptr(Image) image = guest_assemble(
        "thumb", "mov r2, #1000",
        "ldr r0, [r8], #32; tst r2, #1; ite eq; streq r0, [r8]; strne r0, [r8]; add r8, #32;"
        "subs r2, #1; bne from");
    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){0});
    assert_int_equal(guest.result.instructions, 8 + 1000 * 8 + 3);
    assert_int_equal(guest.result.dcache_misses, 2 + 1000 * 2);
}

static void test_energy(void **state G_GNUC_UNUSED)
{
    /* Ten instructions in three lines, and two literals in two more. */
    g_autoptr(Image) image = guest_assemble("arm", "", "");
    g_auto(Guest) guest = guest_rehearse(image, (MachineOptions){0});
    assert_int_equal(guest.result.instructions, 10);
    assert_int_equal(guest.result.cycles, 9 + 1 + 2 + 100 + 5 * 45);
    double core = 337 * (60 + 25);
    double fills = 5 * (2000 + 7 * 600 + 8 * 77.6);
    assert_float_equal(guest.result.energy_nj, (core + fills + 12 * 19.7) / 1000, 0.001);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(test_arithmetic),
        cmocka_unit_test(test_operands),
        cmocka_unit_test(test_loads_and_stores),
        cmocka_unit_test(test_control),
        cmocka_unit_test(test_floating_point),
        cmocka_unit_test(test_caches),
        cmocka_unit_test(test_devices),
        cmocka_unit_test(test_every_instruction_and_access_is_counted),
        cmocka_unit_test(test_energy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
