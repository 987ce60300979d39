#include "common/array.h"
#include "flow/translate/where.h"
#include "tests/unit/support/sample.h"
#include "tests/unit/support/testing.h"

#include <glib/gstdio.h>

#define LABEL(name) sample_label(sample, name)

/* The labels of the places, or the message. */
static char *outcome(const Sample *sample, const GArray *places, const GError *error)
{
    if (error)
        return g_strdup(error->message);
    GString *labels = g_string_new(NULL);
    FOR_EACH (Where, place, places) {
        g_autofree char *name = image_describe(sample->labelled, address_of_bytes(place->entry));
        g_string_append_printf(labels, "%s%s%s", labels->len ? " " : "", name,
                               place->loop ? "" : "()");
    }
    return g_string_free(labels, FALSE);
}

static void assert_matches(const char *text, const char *pattern)
{
    if (!g_pattern_match_simple(pattern, text))
        fail_msg("`%s` is not `%s`", text, pattern);
}

G_GNUC_PRINTF(3, 4)
static void expect(const Sample *sample, const char *pattern, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *text = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    g_autoptr(GArray) places = ARRAY_OF(Where);
    g_autoptr(GError) error = NULL;
    bool resolved = where_resolve(sample->code, text, places, &error);
    assert_true(resolved == !error);
    g_autofree char *result = outcome(sample, places, error);
    assert_matches(result, pattern);
}

static void expect_list(const Sample *sample, const char *pattern, const char *text, size_t size)
{
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("binhls list é XXXXXX", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, (gssize)size, NULL));
    g_autoptr(GArray) places = ARRAY_OF(Where);
    g_autoptr(GError) error = NULL;
    where_resolve_file(sample->code, path, places, &error);
    g_remove(path);
    g_autofree char *result = outcome(sample, places, error);
    assert_matches(result, pattern);
}

#define EXPECT_LIST(pattern, text) expect_list(*state, pattern, text, sizeof(text) - 1)

static void an_address_names_the_innermost_loop(void **state)
{
    const Sample *sample = *state;
    CodeAddress second = LABEL("nest_second");
    expect(sample, "nest_second", "0x%x", second);
    expect(sample, "nest_second", "%x", second - 1);
    expect(sample, "nest_second", "0X%08X", second + 2);
    expect(sample, "nest_second", "nest+0xa");
    expect(sample, "nest_second", "nest + 10");
    expect(sample, "nest_second", "nest_second");
    expect(sample, "nest", "nest_latch");
}

static void a_function_names_its_outermost_loops_or_its_body(void **state)
{
    const Sample *sample = *state;
    expect(sample, "nest", "nest");
    expect(sample, "nest", "NEST");
    expect(sample, "leaf()", "leaf");
    expect(sample, "leaf()", "function:0x%x", LABEL("leaf"));
}

static void lines_of_objdump_are_understood(void **state)
{
    const Sample *sample = *state;
    uint32_t second = address_of_bytes(LABEL("nest_second"));
    expect(sample, "nest_second", "    %x:\tf101 0101 \tadd.w\tr1, r1, #1", second);
    expect(sample, "nest_second", "%x <nest+0x6>", second);
    expect(sample, "nest_second", "<nest+0x6>");
    expect(sample, "nest_second", "0x%x  nest+0x6  -  2  4  translatable", second);
    expect(sample, "nest_second", "%08x <nest_second>:", second);
    expect(sample, "leaf()", "%08x <leaf>:", address_of_bytes(LABEL("leaf")));
}

static void mistakes_get_a_cause_and_a_next_step(void **state)
{
    const Sample *sample = *state;
    expect(sample, "0x40 is outside the code of *; the nearest loops are 0x*", "0x40");
    expect(sample, "nest_after is in no loop of *nearest loops are 0x* <nest_second>, *",
           "nest_after");
    expect(sample, "*in no loop*(function:0x* names the function*", "leaf+0");
    expect(sample, "*no symbol `ireducible`; did you mean `irreducible`?", "ireducible");
    expect(sample, "*no symbol `facade`; *", "facade");
    expect(sample, "*does not fit in 32 bits", "0x1%08x", LABEL("nest"));
    expect(sample, "*outside the code*", "nest+0xffffffff");
    expect(sample, "*no code from shapes.S:40; *compiled with -g", "shapes.S:40");
    expect(sample, "`nest leaf` names no region; *", "nest leaf");
    expect(sample, "`` names no region; *", " ");
}

static void lists_are_read_as_people_save_them(void **state)
{
    const char *both = "nest leaf()";
    EXPECT_LIST(both, "nest\nleaf\n");
    EXPECT_LIST(both, "\xef\xbb\xbfnest\r\n\r\n  leaf\t");
    EXPECT_LIST(both, "nest\rleaf\r");
    EXPECT_LIST("nest", "\xff\xfen\0e\0s\0t\0");
    EXPECT_LIST(both, "# caf\xe9\nNest # hot\nleaf\xc2\xa0\nnest_latch\n");
}

static void an_error_in_a_list_names_its_line(void **state)
{
    EXPECT_LIST("*:3: *no symbol `lief`; did you mean `leaf`?", "nest\r\n\r\nlief\r\n");
    EXPECT_LIST("*:1: *save it as plain text*", "n\0e\0s\0t\0");
    EXPECT_LIST("* names no region; *", "# nothing\n");
}

static void a_stripped_program_takes_addresses(void **state)
{
    const Sample *sample = *state;
    expect(sample, "nest_second", "%x", LABEL("nest_second"));
    expect(sample, "*no symbol `nest`; it is stripped*", "nest");
}

static const CodeLoop *loop_at_line(const Sample *sample, const char *line)
{
    g_autoptr(GArray) places = ARRAY_OF(Where);
    assert_true(where_resolve(sample->code, line, places, NULL));
    assert_int_equal(places->len, 1);
    return AT(places, Where, 0)->loop;
}

static void a_line_names_the_loop_that_it_heads(G_GNUC_UNUSED void **state)
{
    g_autoptr(Sample) sample =
        sample_new("arm-linux-gnueabihf-gcc -g -O0 tests/programs/code/nest.c", false);
    const CodeLoop *outer = loop_at_line(sample, "nest.c:13");
    assert_null(outer->parent);
    assert_ptr_equal(loop_at_line(sample, "code/nest.c:14"), outer);
    assert_ptr_equal(loop_at_line(sample, "nest.c:15")->parent, outer);
    expect(sample, "nest.c:8 is in no loop of *", "nest.c:8");
    expect(sample, "nest.c:8:5: is in no loop of *", "nest.c:8:5:");
    expect(sample, "two_loops+0x* two_loops+0x*", "two_loops");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_address_names_the_innermost_loop),
        cmocka_unit_test(a_function_names_its_outermost_loops_or_its_body),
        cmocka_unit_test(lines_of_objdump_are_understood),
        cmocka_unit_test(mistakes_get_a_cause_and_a_next_step),
        cmocka_unit_test(lists_are_read_as_people_save_them),
        cmocka_unit_test(an_error_in_a_list_names_its_line),
        cmocka_unit_test(a_line_names_the_loop_that_it_heads),
    };
    const struct CMUnitTest stripped[] = {cmocka_unit_test(a_stripped_program_takes_addresses)};
    int failures = cmocka_run_group_tests(tests, sample_set_up_shapes, sample_tear_down);
    return failures +
           cmocka_run_group_tests(stripped, sample_set_up_stripped_shapes, sample_tear_down);
}
