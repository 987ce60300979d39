/* Which functions of tests/programs/spm/ may run on another stack, and how deep they go.
 */
#include "tests/unit/support/sample.h"
#include "tests/unit/support/testing.h"
#include "translator/spm/frames.h"
#include "translator/spm/privacy.h"

static const char *const BUILDS[] = {"-O2 -marm",
                                     "-O0 -marm",
                                     "-Os -march=armv7-a -mthumb",
                                     "-O0 -march=armv7-a -mthumb",
                                     "-O2 -mcpu=cortex-m0",
                                     "-O0 -mcpu=cortex-m0"};

static const Frames *frames_named(const Sample *sample, const char *name)
{
    return frames_of(sample->code, sample_label(sample, name));
}

static bool is_private(const Sample *sample, const char *name)
{
    return frames_are_private(sample->code, sample_label(sample, name));
}

static Sample *build(const char *flags, const char *source)
{
    g_autofree char *command = g_strdup_printf(
        "arm-none-eabi-gcc --specs=rdimon.specs %s tests/programs/spm/%s", flags, source);
    print_message("%s %s\n", flags, source);
    return sample_new(command, false);
}

static void check_build(const char *flags)
{
    g_autoptr(Sample) sample = build(flags, "hazards.c");

    static const char *const reach_out[] = {"stack_arguments", "far_argument", "variadic",
                                            "by_value",        "setjmp",       "longjmp"};
    for (size_t i = 0; i < G_N_ELEMENTS(reach_out); i++)
        assert_false(frames_named(sample, reach_out[i])->is_self_contained);
    assert_true(frames_named(sample, "recursion")->is_self_contained);
    assert_true(frames_named(sample, "bounded")->is_self_contained);

    static const char *const unbounded[] = {"recursion", "callbacks", "growing_frame", "odd_step"};
    for (size_t i = 0; i < G_N_ELEMENTS(unbounded); i++)
        assert_int_equal(frames_named(sample, unbounded[i])->depth, FRAMES_UNBOUNDED);
    assert_in_range(frames_named(sample, "deep_leaf")->depth, 4 * 40, 4 * 40 + 32);
    assert_in_range(frames_named(sample, "bounded")->depth, 4 * 48, 4 * 48 + 80);

    assert_false(is_private(sample, "_sbrk"));
    assert_false(is_private(sample, "_sbrk_r"));
    assert_false(is_private(sample, "transferring"));
    assert_true(is_private(sample, "deep_leaf"));
    assert_true(frames_named(sample, "fall")->switches_stack);
}

static void check_addresses(const char *flags)
{
    g_autoptr(Sample) sample = build(flags, "stack_address.c");
    static const char *const telling[] = {"guarded", "collecting", "asking", "measuring",
                                          "hashing"};
    for (size_t i = 0; i < G_N_ELEMENTS(telling); i++) {
        assert_int_not_equal(frames_named(sample, telling[i])->depth, FRAMES_UNBOUNDED);
        assert_false(is_private(sample, telling[i]));
    }
    assert_true(is_private(sample, "work"));
    /* Unoptimised code stores its arguments. */
    assert_true(is_private(sample, "lending") || strstr(flags, "-O0"));
}

static void frames_are_told_apart_however_they_are_compiled(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(BUILDS); i++)
        check_build(BUILDS[i]);
}

static void frames_whose_addresses_matter_are_not_private(G_GNUC_UNUSED void **state)
{
    for (size_t i = 0; i < G_N_ELEMENTS(BUILDS); i++)
        check_addresses(BUILDS[i]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(frames_are_told_apart_however_they_are_compiled),
        cmocka_unit_test(frames_whose_addresses_matter_are_not_private),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
