/* The corners in which lifters go wrong, each with the value that the architecture defines. */
#include "tests/unit/support/one_step.h"
#include "tests/unit/support/testing.h"
#include "translator/arm/decode.h"

enum { A32 = STEP_CODE_PAGE + 0x100, THUMB = A32 + 1, THUMB_UNALIGNED = A32 + 3 };
enum { DATA = 0x1000, LAST_IF_EQUAL = 0x08, FIRST_OF_TWO = 0x04 };

static Decoder *decoder;

static Instruction *decode(CodeAddress address, uint32_t encoding, ItState it_state)
{
    bool is_wide_thumb = address_is_thumb(address) && encoding > UINT16_MAX;
    uint32_t word = is_wide_thumb ? encoding >> 16 | encoding << 16 : encoding;
    return decoder_decode(decoder, (uint8_t *)&word, sizeof word, address, it_state);
}

/* Applies "r0=1 c=0" to a state. */
static void apply(StepState *state, const char *assignments)
{
    g_auto(GStrv) words = g_strsplit_set(assignments, " =", 0);
    for (char **word = words; *word; word += 2) {
        Location location = 0;
        while (!g_str_equal(location_name(location), word[0]))
            location++;
        state->values[location] = g_ascii_strtoull(word[1], NULL, 0);
    }
}

/* What `after` does not mention must be unchanged. Memory holds the bytes 0 to 15 at DATA, and a
 * literal at A32 + 8. */
static StepOutcome run(const Instruction *instruction, const char *before, const char *after)
{
    g_autoptr(Stepper) stepper = stepper_new();
    for (uint32_t offset = 0; offset < 16; offset += 4)
        stepper_poke(stepper, DATA + offset, 0x03020100 + offset * 0x01010101);
    stepper_poke(stepper, A32 + 8, 0xcafe);
    StepState state = {0};
    apply(&state, before);
    StepState expected = state;
    expected.values[LOC_PC] = instruction->address + instruction->size;
    apply(&expected, after);

    assert_true(instruction->lifted);
    g_autoptr(GString) difference = g_string_new(NULL);
    StepOutcome outcome = stepper_compare(stepper, instruction, &state, difference);
    for (Location i = 0; i < LOC_TEMPORARY; i++) {
        if (state.values[i] != expected.values[i])
            fail_msg("%s with %s: %s is 0x%x", instruction->text, before, location_name(i),
                     state.values[i]);
    }
    return outcome;
}

static void check_in(ItState it_state, CodeAddress address, uint32_t encoding, const char *text,
                     const char *before, const char *after)
{
    g_autoptr(Instruction) instruction = decode(address, encoding, it_state);
    assert_string_equal(instruction->text, text);
    assert_int_equal(run(instruction, before, after), STEP_SAME);
}

#define CHECK(...) check_in(0, __VA_ARGS__)

static void shifts_carry_out_their_last_bit(G_GNUC_UNUSED void **state)
{
    CHECK(A32, 0xe1b00081, "lsls r0, r1, #1", "r1=0x80000001", "r0=2 c=1");
    CHECK(A32, 0xe1b00021, "lsrs r0, r1, #0x20", "r0=1 r1=0x80000000", "r0=0 z=1 c=1");
    CHECK(A32, 0xe1b00061, "rrxs r0, r1", "r1=2 c=1", "r0=0x80000001 n=1 c=0");
    CHECK(A32, 0xe1b00001, "movs r0, r1", "r1=1 c=1", "r0=1");
}

static void shifts_by_a_register_use_its_low_byte(G_GNUC_UNUSED void **state)
{
    const char *lsls = "lsls r0, r1";
    CHECK(THUMB, 0x4088, lsls, "r0=1 r1=0x100 c=1", "");
    CHECK(THUMB, 0x4088, lsls, "r0=1 r1=32", "r0=0 z=1 c=1");
    CHECK(THUMB, 0x4088, lsls, "r0=1 r1=33 c=1", "r0=0 z=1 c=0");
    CHECK(THUMB, 0x4108, "asrs r0, r1", "r0=0x80000000 r1=200", "r0=-1 n=1 c=1");
    CHECK(THUMB, 0x41c8, "rors r0, r1", "r0=0x80000000 r1=64", "n=1 c=1");
}

static void only_a_rotated_immediate_sets_the_carry(G_GNUC_UNUSED void **state)
{
    CHECK(THUMB, 0xf0114000, "ands r0, r1, #0x80000000", "", "z=1 c=1");
    CHECK(THUMB, 0xf01120ff, "ands r0, r1, #0xff00ff00", "", "z=1");
    CHECK(A32, 0xe3b00104, "movs r0, #4, #2", "c=1", "r0=1 c=0");
}

static void the_carry_passes_through_adc_and_sbc(G_GNUC_UNUSED void **state)
{
    CHECK(A32, 0xe0b10002, "adcs r0, r1, r2", "r1=5 r2=-1 c=1", "r0=5");
    CHECK(A32, 0xe0d10002, "sbcs r0, r1, r2", "r1=5 r2=5", "r0=-1 n=1");
    CHECK(A32, 0xe0a10002, "adc r0, r1, r2", "r1=-1 c=1", "");
    CHECK(A32, 0xe3700102, "cmn r0, #0x80000000", "r0=0x80000000", "z=1 c=1 v=1");
    CHECK(A32, 0xe3700000, "cmn r0, #0", "r0=1 c=1", "c=0");
}

static void q_is_sticky_and_ge_selects(G_GNUC_UNUSED void **state)
{
    CHECK(A32, 0xe1020051, "qadd r0, r1, r2", "r1=0x7fffffff r2=1", "r0=0x7fffffff q=1");
    CHECK(A32, 0xe1020051, "qadd r0, r1, r2", "r1=1 r2=1 q=1", "r0=2");
    CHECK(A32, 0xe6510f92, "uadd8 r0, r1, r2", "r1=0x01000100 r2=-1 ge0=1",
          "r0=0x00ff00ff ge0=0 ge1=1 ge3=1");
    CHECK(A32, 0xe6810fb2, "sel r0, r1, r2", "r1=0x11111111 r2=0x22222222 ge1=1", "r0=0x22221122");
}

/* Unicorn sets Q here, so its opinion is not asked. */
static void a_dual_multiply_overflows_only_as_a_whole(G_GNUC_UNUSED void **state)
{
    g_autoptr(Instruction) smlad = decode(A32, 0xe7003211, 0);
    assert_string_equal(smlad->text, "smlad r0, r1, r2, r3");
    run(smlad, "r1=0x80008000 r2=0x80008000 r3=-1", "r0=0x7fffffff");
    run(smlad, "r1=0x80008000 r2=0x80008000 r3=0", "r0=0x80000000 q=1");
}

static void narrow_instructions_set_flags_only_outside_it(G_GNUC_UNUSED void **state)
{
    CHECK(THUMB, 0x1840, "adds r0, r0, r1", "r0=1 r1=1 z=1", "r0=2 z=0");
    check_in(LAST_IF_EQUAL, THUMB, 0x1840, "addeq r0, r0, r1", "r0=1 r1=1 z=1", "r0=2");
    check_in(LAST_IF_EQUAL, THUMB, 0x1840, "addeq r0, r0, r1", "r0=1 r1=1", "");
    check_in(LAST_IF_EQUAL, THUMB, 0x4288, "cmpeq r0, r1", "r0=2 r1=1 z=1", "z=0 c=1");
}

static void an_it_block_alternates_and_ends(G_GNUC_UNUSED void **state)
{
    g_autoptr(Instruction) it = decode(THUMB, 0xbfb5, 0);
    assert_string_equal(it->text, "itete lt");
    static const char *const texts[] = {"movlt r0, #1", "movge r0, #1", "movlt r0, #1",
                                        "movge r0, #1", "movs r0, #1"};
    ItState it_state = it->next_it_state;
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(Instruction) move = decode(THUMB, 0x2001, it_state);
        assert_string_equal(move->text, texts[i]);
        assert_int_equal(move->conditional, i < it->it_length);
        it_state = move->next_it_state;
    }
}

static void bases_are_written_back(G_GNUC_UNUSED void **state)
{
    CHECK(A32, 0xe6d10002, "ldrb r0, [r1], r2", "r1=0x1003 r2=2", "r0=3 r1=0x1005");
    CHECK(A32, 0xe17100b2, "ldrh r0, [r1, #-2]!", "r1=0x1004", "r0=0x0302 r1=0x1002");
    CHECK(A32, 0xe9300006, "ldmdb r0!, {r1, r2}", "r0=0x1008",
          "r0=0x1000 r1=0x03020100 r2=0x07060504");
    CHECK(THUMB, 0xc803, "ldm r0, {r0, r1}", "r0=0x1000", "r0=0x03020100 r1=0x07060504");
    CHECK(THUMB, 0xc003, "stm r0!, {r0, r1}", "r0=0x1000", "r0=0x1008");
}

static void a_pair_may_overwrite_its_base(G_GNUC_UNUSED void **state)
{
    CHECK(THUMB, 0xe9d00101, "ldrd r0, r1, [r0, #4]", "r0=0x1000", "r0=0x07060504 r1=0x0b0a0908");
}

static void accesses_may_be_unaligned(G_GNUC_UNUSED void **state)
{
    CHECK(A32, 0xe5910000, "ldr r0, [r1]", "r1=0x1001", "r0=0x04030201");
}

static void thumb_aligns_pc_for_literals_but_not_for_add(G_GNUC_UNUSED void **state)
{
    CHECK(THUMB_UNALIGNED, 0x4801, "ldr r0, [pc, #4]", "", "r0=0xcafe");
    CHECK(THUMB_UNALIGNED, 0xa001, "adr r0, #4", "", "r0=0x12345108");
    CHECK(THUMB_UNALIGNED, 0x4478, "add r0, pc", "", "r0=0x12345106");
}

static void jumps_carry_the_thumb_bit(G_GNUC_UNUSED void **state)
{
    CHECK(THUMB, 0x47f0, "blx lr", "lr=0x2000", "pc=0x2000 lr=0x12345103");
    CHECK(THUMB, 0x4687, "mov pc, r0", "r0=0x2000", "pc=0x2001");
    CHECK(A32, 0xfb000010, "blx #0x1234514a", "", "pc=0x1234514b lr=0x12345104");
    CHECK(THUMB, 0xe8d0f001, "tbb [r0, r1]", "r0=0x1000 r1=9", "pc=0x12345117");
}

static void assert_transfers(CodeAddress address, uint32_t encoding, const char *expected)
{
    g_autoptr(Instruction) instruction = decode(address, encoding, 0);
    g_autoptr(GString) text = g_string_new(NULL);
    transfers_print(&instruction->transfers, "", text);
    assert_string_equal(text->str, expected);
}

static void transfers_have_the_shapes_that_folding_expects(G_GNUC_UNUSED void **state)
{
    assert_transfers(THUMB, 0x4288,
                     "t0 = sub r0, r1\nt1 = ult r0, r1\nt2 = slt r0, r1\n"
                     "n = slt t0, 0\nz = eq t0, 0\nc = xor t1, 1\nv = xor t2, n\n");
    assert_transfers(A32, 0xe4910004, "r0 = load32 r1\nr1 = add r1, 4\n");
    assert_transfers(THUMB, 0x4801, "r0 = load32 @0x12345108\n");
    assert_transfers(THUMB, 0xb100, "t0 = eq r0, 0\nif t0: pc = @0x12345105\n");
}

static void assert_unlifted(CodeAddress address, uint32_t encoding, ItState it_state,
                            const char *text, Flow flow, LocationSet reads)
{
    g_autoptr(Instruction) instruction = decode(address, encoding, it_state);
    assert_string_equal(instruction->text, text);
    assert_false(instruction->lifted);
    assert_int_equal(instruction->flow, flow);
    assert_int_equal(instruction->transfers.count, 0);
    assert_int_equal(instruction->transfers.writes, 0);
    assert_true(instruction->transfers.reads == reads);
}

static void what_has_no_tested_semantics_is_named_and_not_lifted(G_GNUC_UNUSED void **state)
{
    const LocationSet all = LOCATIONS_EVERYTHING;
    assert_unlifted(A32, 0xef000000, 0, "svc #0", FLOW_NEXT, all);
    assert_unlifted(A32, 0xe1910f9f, 0, "ldrex r0, [r1]", FLOW_NEXT, all);
    assert_unlifted(A32, 0xe4b10004, 0, "ldrt r0, [r1], #4", FLOW_NEXT, all);
    assert_unlifted(A32, 0xe25ef004, 0, "subs pc, lr, #4", FLOW_RETURN, all);
    assert_unlifted(THUMB, 0xf3bf8f5b, 0, "dmb ish", FLOW_NEXT, all);
    assert_unlifted(THUMB, 0xf3ef8010, 0, "mrs r0, primask", FLOW_NEXT, all);
    assert_unlifted(THUMB, 0xbf30, 0, "wfi", FLOW_NEXT, all);
    assert_unlifted(THUMB, 0xde00, 0, "udf #0", FLOW_TRAP, all);
    assert_unlifted(THUMB, 0xf921078f, 0, "vld1.32 {d0}, [r1]", FLOW_NEXT,
                    LOCATION_BIT(1) | LOCATIONS_FLOAT);
    assert_unlifted(THUMB, 0xef000d00, LAST_IF_EQUAL, "vaddeq.f32 d0, d0, d0", FLOW_NEXT,
                    LOCATION_BIT(LOC_Z) | LOCATIONS_FLOAT);
    assert_unlifted(THUMB, 0xeee80a10, 0, "vmsr fpexc, r0", FLOW_NEXT,
                    LOCATION_BIT(0) | LOCATIONS_FLOAT);
}

static void unpredictable_operands_are_not_lifted(G_GNUC_UNUSED void **state)
{
    static const struct {
        CodeAddress address;
        uint32_t encoding;
        ItState it_state;
    } cases[] = {
        {A32, 0xe4900004, 0},           /* ldr r0, [r0], #4 */
        {A32, 0xe8b00003, 0},           /* ldm r0!, {r0, r1} */
        {A32, 0xe0800291, 0},           /* umull r0, r0, r1, r2 */
        {A32, 0xe1c010d0, 0},           /* ldrd r1, r2, [r0] */
        {A32, 0xe000019f, 0},           /* mul r0, pc, r1 */
        {THUMB, 0xea00000d, 0},         /* and.w r0, r0, sp */
        {THUMB, 0xb100, LAST_IF_EQUAL}, /* cbz in an IT block */
        {THUMB, 0x4770, FIRST_OF_TWO},  /* bx lr before the end of one */
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(Instruction) instruction =
            decode(cases[i].address, cases[i].encoding, cases[i].it_state);
        assert_false(instruction->lifted);
    }
}

static void half_an_instruction_is_a_trap(G_GNUC_UNUSED void **state)
{
    g_autoptr(Instruction) cut = decoder_decode(decoder, (uint8_t[]){0x00, 0xf0}, 2, THUMB, 0);
    assert_int_equal(cut->flow, FLOW_TRAP);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shifts_carry_out_their_last_bit),
        cmocka_unit_test(shifts_by_a_register_use_its_low_byte),
        cmocka_unit_test(only_a_rotated_immediate_sets_the_carry),
        cmocka_unit_test(the_carry_passes_through_adc_and_sbc),
        cmocka_unit_test(q_is_sticky_and_ge_selects),
        cmocka_unit_test(a_dual_multiply_overflows_only_as_a_whole),
        cmocka_unit_test(narrow_instructions_set_flags_only_outside_it),
        cmocka_unit_test(an_it_block_alternates_and_ends),
        cmocka_unit_test(bases_are_written_back),
        cmocka_unit_test(a_pair_may_overwrite_its_base),
        cmocka_unit_test(accesses_may_be_unaligned),
        cmocka_unit_test(thumb_aligns_pc_for_literals_but_not_for_add),
        cmocka_unit_test(jumps_carry_the_thumb_bit),
        cmocka_unit_test(transfers_have_the_shapes_that_folding_expects),
        cmocka_unit_test(what_has_no_tested_semantics_is_named_and_not_lifted),
        cmocka_unit_test(unpredictable_operands_are_not_lifted),
        cmocka_unit_test(half_an_instruction_is_a_trap),
    };
    decoder = decoder_new();
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    decoder_free(decoder);
    return failures;
}
