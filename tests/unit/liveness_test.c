/* Liveness and frame analysis, on tests/programs/code/shapes.S. */
#include "common/array.h"
#include "tests/unit/support/sample.h"
#include "tests/unit/support/testing.h"
#include "translator/analysis/frame.h"
#include "translator/analysis/liveness.h"

static void assert_dead(const Sample *sample, const char *label, const char *expected)
{
    LocationSet live = liveness_at(sample->code, sample_label(sample, label));
    g_autoptr(GString) dead = g_string_new(NULL);
    for (Location i = 0; i < LOC_TEMPORARY; i++) {
        if (i != LOC_PC && !(live & LOCATION_BIT(i)))
            g_string_append_printf(dead, "%s%s", dead->len ? " " : "", location_name(i));
    }
    assert_string_equal(dead->str, expected);
}

static void a_return_reads_all_that_it_does_not_restore(void **state)
{
    assert_dead(*state, "live_at_return", "r4 r5 r6");
}

static void a_system_call_reads_everything(void **state)
{
    assert_dead(*state, "live_at_system_call", "");
}

static void an_indirect_jump_reads_everything(void **state)
{
    assert_dead(*state, "half_jump", "");
    assert_dead(*state, "calls_restorer", "lr");
}

static void paths_go_through_a_leaf_and_past_floating_point(void **state)
{
    assert_dead(*state, "live_through_leaf", "r2 r3 r6 lr n z c v");
}

static void a_conditional_write_overwrites_nothing(void **state)
{
    assert_dead(*state, "live_one_arm", "r2 r3 r6 lr n z v");
}

static void both_arms_together_overwrite(void **state)
{
    assert_dead(*state, "live_both_arms", "r0 r2 r3 r6 lr n v");
}

static void flags_are_live_where_a_loop_tests_them(void **state)
{
    assert_dead(*state, "nest_outer", "r1 n z c v");
    assert_dead(*state, "nest_after", "");
}

static void assert_offset(const Sample *sample, const char *label, Location reg, int32_t expected)
{
    int32_t offset;
    assert_true(frame_register_offset(sample->code, sample_label(sample, label), reg, &offset));
    assert_int_equal(offset, expected);
}

static bool points_into_frame(const Sample *sample, const char *label, Location reg)
{
    int32_t offset;
    return frame_register_offset(sample->code, sample_label(sample, label), reg, &offset);
}

static void a_frame_pointer_lasts_across_calls_and_loops(void **state)
{
    assert_offset(*state, "frames_loop", 7, 8);
    assert_false(points_into_frame(*state, "frames_loop", 0));
    assert_false(points_into_frame(*state, "frames_loop", 4));
}

static void a_variable_frame_parts_sp_from_the_frame_pointer(void **state)
{
    assert_offset(*state, "variable_before", 11, 4);
    assert_false(points_into_frame(*state, "variable_after", 11));
    assert_offset(*state, "variable_after", 1, 8);
}

static void addresses_escape_to_callees_and_into_loops(void **state)
{
    const Sample *sample = *state;
    g_autoptr(GArray) escapes = frame_escapes(sample->code, sample_label(sample, "frames_loop"));
    assert_int_equal(escapes->len, 2);
    assert_int_equal(*AT(escapes, int32_t, 0), 16);
    assert_int_equal(*AT(escapes, int32_t, 1), 24);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_return_reads_all_that_it_does_not_restore),
        cmocka_unit_test(a_system_call_reads_everything),
        cmocka_unit_test(an_indirect_jump_reads_everything),
        cmocka_unit_test(paths_go_through_a_leaf_and_past_floating_point),
        cmocka_unit_test(a_conditional_write_overwrites_nothing),
        cmocka_unit_test(both_arms_together_overwrite),
        cmocka_unit_test(flags_are_live_where_a_loop_tests_them),
        cmocka_unit_test(a_frame_pointer_lasts_across_calls_and_loops),
        cmocka_unit_test(a_variable_frame_parts_sp_from_the_frame_pointer),
        cmocka_unit_test(addresses_escape_to_callees_and_into_loops),
    };
    return cmocka_run_group_tests(tests, sample_set_up_shapes, sample_tear_down);
}
