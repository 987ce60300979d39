/* Discovery of functions, jump tables and loops. Everything holds with and without symbols. */
#include "common/array.h"
#include "tests/unit/support/sample.h"
#include "tests/unit/support/testing.h"

#define LABEL(name) sample_label(sample, name)

static const CodeFunction *function_of(const Sample *sample, const char *label)
{
    const CodeFunction *function = code_function_at(sample->code, LABEL(label));
    assert_non_null(function);
    return function;
}

static const CodeLoop *only_loop_of(const Sample *sample, const char *label)
{
    const CodeFunction *function = function_of(sample, label);
    assert_int_equal(function->entry, LABEL(label));
    assert_int_equal(function->loops->len, 1);
    return function->loops->pdata[0];
}

static void assert_targets(const Sample *sample, const char *jump, const char *labels)
{
    g_auto(GStrv) names = g_strsplit(labels, " ", 0);
    const GArray *targets = code_jump_targets(sample->code, LABEL(jump));
    assert_int_equal(targets->len, g_strv_length(names));
    for (unsigned i = 0; i < targets->len; i++) {
        assert_int_equal(*AT(targets, CodeAddress, i), LABEL(names[i]));
        assert_ptr_equal(function_of(sample, names[i]), function_of(sample, jump));
    }
}

static void loops_nest(void **state)
{
    const Sample *sample = *state;
    const GPtrArray *loops = function_of(sample, "nest")->loops;
    assert_int_equal(loops->len, 3);
    const CodeLoop *outer = loops->pdata[0];
    assert_int_equal(outer->header, LABEL("nest_outer"));
    assert_null(outer->parent);
    assert_int_equal(outer->instructions->len, 8);
    assert_int_equal(outer->children->len, 2);
    const CodeLoop *second = outer->children->pdata[1];
    assert_int_equal(second->header, LABEL("nest_second"));
    assert_ptr_equal(second->parent, outer);
    assert_int_equal(second->instructions->len, 3);
}

static void a_cycle_with_two_ways_in_is_one_loop(void **state)
{
    assert_int_equal(only_loop_of(*state, "irreducible")->instructions->len, 3);
}

static void jump_tables_give_exactly_their_cases(void **state)
{
    assert_targets(*state, "byte_jump", "byte_0 byte_1 byte_2");
    assert_targets(*state, "half_jump", "half_0 half_1");
    assert_targets(*state, "address_jump", "address_0 address_1");
    assert_targets(*state, "branch_jump", "branch_0 branch_1");
    assert_targets(*state, "unrolled_jump", "unrolled_3 unrolled_2 unrolled_1 unrolled_0");
}

static void data_inside_code_is_not_decoded(void **state)
{
    const Sample *sample = *state;
    assert_null(code_function_at(sample->code, LABEL("it_literal")));
    assert_false(code_instruction(sample->code, LABEL("unreferenced"))->in_it_block);
}

static void a_call_that_never_returns_ends_its_function(void **state)
{
    const Sample *sample = *state;
    const Instruction *call = code_instruction(sample->code, LABEL("data_after_call") - 4);
    assert_false(code_call_returns(sample->code, call));
    assert_true(code_call_returns(sample->code, code_instruction(sample->code, LABEL("_start"))));
    assert_int_equal(function_of(sample, "_start")->loops->len, 0);
}

static void a_tail_call_starts_another_function(void **state)
{
    assert_int_equal(function_of(*state, "tail_caller")->instructions->len, 2);
    assert_int_equal(only_loop_of(*state, "tail_callee")->instructions->len, 2);
}

static void code_ahead_of_an_entry_stays_in_its_function(void **state)
{
    assert_int_equal(only_loop_of(*state, "ahead_of_entry")->instructions->len, 4);
}

static void a_jump_after_setting_lr_is_a_call(void **state)
{
    const Sample *sample = *state;
    assert_int_equal(code_instruction(sample->code, LABEL("old_call_jump"))->flow,
                     FLOW_INDIRECT_CALL);
    assert_int_equal(only_loop_of(sample, "old_call")->header, LABEL("old_call_loop"));
}

static void functions_that_nothing_calls_are_found(void **state)
{
    const Sample *sample = *state;
    assert_int_equal(only_loop_of(sample, "pointed_to")->header, LABEL("pointed_to_loop"));
    assert_int_equal(only_loop_of(sample, "unreferenced")->header, LABEL("unreferenced"));
}

static void an_it_block_holds_wherever_decoding_starts(void **state)
{
    const Sample *sample = *state;
    assert_string_equal(code_instruction(sample->code, LABEL("it_third"))->text,
                        "addne r1, r1, r2");
    assert_string_equal(code_instruction(sample->code, LABEL("it_after"))->text, "adds r1, r1, r2");
    const Instruction *it = code_instruction(sample->code, LABEL("it_start"));
    assert_int_equal(it->it_length, 3);
    assert_string_equal(code_next_instruction(sample->code, it)->text, "addeq r1, r1, r2");
}

static void outside_code_is_a_trap(void **state)
{
    const Sample *sample = *state;
    assert_int_equal(code_instruction(sample->code, 0xfffffffd)->flow, FLOW_TRAP);
    assert_null(code_function_at(sample->code, 0));
}

static void assert_switch_is_followed(const char *command, bool stripped)
{
    g_autoptr(Sample) sample = sample_new(command, stripped);
    unsigned cases = 0;
    const CodeLoop *loop = function_of(sample, "interpret")->loops->pdata[0];
    FOR_EACH (CodeAddress, address, loop->instructions)
        cases += code_jump_targets(sample->code, *address)->len;
    if (cases != 9)
        fail_msg("%u cases after %s", cases, command);
    assert_in_range(only_loop_of(sample, "sprawl")->instructions->len, 1200, 4000);
}

static void compilers_switches_are_followed(G_GNUC_UNUSED void **state)
{
    static const char *const compilers[] = {
        "arm-none-eabi-gcc -nostdlib",
        "clang --target=arm-none-eabi -fuse-ld=lld -nostdlib",
    };
    static const char *const targets[] = {
        "-march=armv5te -marm",         "-march=armv7-a -marm -fPIC", "-march=armv7-a -mthumb",
        "-march=armv6-m -mthumb -fPIC", "-march=armv6-m -mthumb",
    };
    static const char *const levels[] = {"-O0", "-Os", "-O2"};
    unsigned runs = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(compilers); i++) {
        for (size_t j = 0; j < G_N_ELEMENTS(targets); j++) {
            for (size_t k = 0; k < G_N_ELEMENTS(levels); k++) {
                g_autofree char *command =
                    g_strjoin(" ", compilers[i], targets[j], levels[k],
                              "tests/programs/code/switches.c", i ? NULL : "-lgcc", NULL);
                assert_switch_is_followed(command, runs++ % 4 != 0);
            }
        }
    }
}

static bool has_loop_at(const Code *code, CodeAddress header)
{
    const CodeFunction *function = code_function_at(code, header);
    for (unsigned i = 0; function && i < function->loops->len; i++) {
        if (((const CodeLoop *)function->loops->pdata[i])->header == header)
            return true;
    }
    return false;
}

static void assert_stripping_keeps_loops(const char *command)
{
    g_autoptr(Sample) sample = sample_new(command, true);
    g_autoptr(Code) labelled = code_discover(sample->labelled, NULL);
    unsigned loops = 0;
    unsigned kept = 0;
    const GPtrArray *functions = code_functions(labelled);
    for (unsigned i = 0; i < functions->len; i++) {
        const GPtrArray *own = ((const CodeFunction *)functions->pdata[i])->loops;
        for (unsigned j = 0; j < own->len; j++, loops++)
            kept += has_loop_at(sample->code, ((const CodeLoop *)own->pdata[j])->header);
    }
    assert_true(loops > 1000);
    assert_true(kept >= loops - loops / 200);
}

static void stripping_a_c_library_loses_few_loops(G_GNUC_UNUSED void **state)
{
    assert_stripping_keeps_loops(
        "arm-linux-gnueabi-gcc -march=armv7-a -O2 -static tests/programs/code/nest.c");
    assert_stripping_keeps_loops("arm-linux-gnueabihf-gcc -O2 -static tests/programs/code/nest.c");
}

int main(void)
{
    const struct CMUnitTest shapes[] = {
        cmocka_unit_test(loops_nest),
        cmocka_unit_test(a_cycle_with_two_ways_in_is_one_loop),
        cmocka_unit_test(jump_tables_give_exactly_their_cases),
        cmocka_unit_test(data_inside_code_is_not_decoded),
        cmocka_unit_test(a_call_that_never_returns_ends_its_function),
        cmocka_unit_test(a_tail_call_starts_another_function),
        cmocka_unit_test(code_ahead_of_an_entry_stays_in_its_function),
        cmocka_unit_test(a_jump_after_setting_lr_is_a_call),
        cmocka_unit_test(functions_that_nothing_calls_are_found),
        cmocka_unit_test(an_it_block_holds_wherever_decoding_starts),
        cmocka_unit_test(outside_code_is_a_trap),
    };
    const struct CMUnitTest compiled[] = {
        cmocka_unit_test(compilers_switches_are_followed),
        cmocka_unit_test(stripping_a_c_library_loses_few_loops),
    };
    int failures = cmocka_run_group_tests(shapes, sample_set_up_shapes, sample_tear_down);
    failures += cmocka_run_group_tests(shapes, sample_set_up_stripped_shapes, sample_tear_down);
    return failures + cmocka_run_group_tests(compiled, NULL, NULL);
}
