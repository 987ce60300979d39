/* The parts of the board flow that need no router: cached steps, switches, the critical path and
 * the refusals. */
#include "common/array.h"
#include "common/user_cache.h"
#include "flow/synth/refusal.h"
#include "netlists/ecp5.h"
#include "netlists/switches.h"
#include "tests/unit/support/guest.h"

/* The tool's output differs on every run. */
static char *run_tool(const char *input, const char *argument)
{
    g_autoptr(ToolStep) step = step_new("testing", NULL);
    step_add_text(step, "some/input", input);
    assert_true(step_run(step, ARGV("mktemp", argument), NULL));
    g_autofree char *name = g_strchomp(g_strdup(step_log(step)));
    g_autoptr(GBytes) output = step_read(step, name, NULL);
    assert_non_null(output);
    return g_steal_pointer(&name);
}

static void a_step_runs_again_only_if_something_differs(void **state)
{
    (void)state;
    g_autofree char *first = run_tool("a", "XXXXXXXXXX");
    g_autofree char *same = run_tool("a", "XXXXXXXXXX");
    g_autofree char *other_input = run_tool("b", "XXXXXXXXXX");
    g_autofree char *other_argument = run_tool("a", "XXXXXXXXXXX");
    assert_string_equal(first, same);
    assert_string_not_equal(first, other_input);
    assert_string_not_equal(first, other_argument);

    for (char input[] = "A"; *input <= 'Z'; ++*input)
        g_free(run_tool(input, "XXXXXXXXXX"));
    g_autofree char *path = user_cache_path("testing");
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    unsigned entries = 0;
    while (g_dir_read_name(folder))
        entries++;
    assert_int_equal(entries, 16);
}

static char *last_activity;

static void remember(const char *activity)
{
    g_free(last_activity);
    last_activity = g_strdup(activity);
}

static void a_step_shows_progress_and_keeps_the_log_of_a_failure(void **state)
{
    (void)state;
    g_autoptr(ToolStep) step = step_new("routing", remember);
    g_autoptr(GError) error = NULL;
    step_add_text(step, "lines",
                  "Info:       2000 |       12       1987 |   12   988 |      7345|"
                  "       0.31       0.71|\nInfo: Router1 time 0.12s\nERROR: no way\n");
    assert_false(step_run(step, ARGV("cat", "lines", "missing"), &error));
    assert_string_equal(last_activity, "routing: 7345 connections to go");
    assert_true(g_str_has_prefix(step_log(step), "ERROR: no way\n"));
    g_autofree char *log = NULL;
    assert_true(g_file_get_contents(strrchr(error->message, ' ') + 1, &log, NULL, NULL));
    assert_contains(log, "Router1 time");
    g_free(last_activity);
}

static void add_region(Manifest *manifest, CodeAddress entry, uint32_t luts, uint32_t multipliers,
                       unsigned edges)
{
    ManifestRegion *region = manifest_add_region(manifest);
    region->entry = entry;
    region->luts = luts;
    region->multipliers = multipliers;
    for (unsigned bit = 0; bit < edges; bit++)
        APPEND(region->edges, ManifestEdge, {g_strdup_printf("c%u_c9", bit), bit});
}

static Manifest *three_regions(void)
{
    Manifest *manifest = manifest_new();
    add_region(manifest, 0x1001, 500, 9, 2);
    add_region(manifest, 0x2000, 3000, 0, 0);
    add_region(manifest, 0x3000, 1000, 4, 3);
    return manifest;
}

static void switches_are_numbered_through_the_regions(void **state)
{
    (void)state;
    g_autoptr(Manifest) manifest = three_regions();
    g_autofree char *named = switches_from_names(manifest, "0x3000/c2_c9, 0x1000/c1_c9", NULL);
    g_autofree char *masked = switches_from_masks(manifest, (uint32_t[]){~1U, ~0U, 4});
    assert_string_equal(named, "01001");
    assert_string_equal(masked, "01001");
    assert_null(switches_from_names(manifest, "0x1000/c1_c9,", NULL));
}

/* By Trellis's tile grid, the 45F has logic in rows 2 to 69, but for 10, 22, 34, 46 and 58. */
static void switches_fill_a_column_and_skip_its_memory_rows(void **state)
{
    (void)state;
    unsigned index = 0;
    for (unsigned column = 2; column <= 3; column++)
        for (unsigned row = 2; row <= 69; row++)
            for (unsigned lut = 0; lut < 2 && row % 12 != 10; lut++) {
                g_autofree char *site = ECP5_FLOW.switch_site(index++);
                g_autofree char *right = g_strdup_printf("X%u/Y%u/SLICED.K%u", column, row, lut);
                assert_string_equal(site, right);
            }
}

static json_t *parse(const char *text)
{
    g_autofree char *json = g_strdelimit(g_strdup(text), "'", '"');
    return json_loads(json, 0, NULL);
}

static GArray *trace_sample(void)
{
    g_autoptr(Design) design = design_new();
    design_add(design, "regions/0x3000/template.sv",
               "  wire [15:0] v1 = data_i[0+:16];  // 3000: ldrh r1, [r0]\n"
               "  wire [31:0] v12 = v1 * v1;  // 3004: mul r2, r1, r1\n"
               "  wire v13 = v12 == 0;  // 3008: cmp r2, #0\n");
    json_auto_t *module = parse("{'netnames': {"
                                "'b.accelerator.at_3000.v1': {'bits': [2, 3]},"
                                "'b.accelerator.shell.data': {'bits': [2, 3]},"
                                "'$mul$7.Y': {'bits': [4, 5], 'offset': 8},"
                                "'b.accelerator.at_3000.v12': {'bits': [5]},"
                                "'b.accelerator.at_3000.v13_q1': {'bits': [6]}}}");
    json_auto_t *report =
        parse("{'critical_paths': [{'from': '<async>', 'to': 'c', 'path': [{'delay': 99}]},"
              "{'from': 'c', 'to': 'c', 'path': [{'delay': 0.5},"
              "{'delay': 1.5, 'net': 'b.accelerator.at_3000.v1[1]'}, {'delay': 4},"
              "{'delay': 1, 'net': '$mul$7.Y[9]'}, {'delay': 1, 'net': '$abc$new_n1_'},"
              "{'delay': 17, 'net': 'b.accelerator.at_3000.v13_q1'}]}]}");
    return critical_path_trace(report, module, design);
}

static void the_critical_path_leads_back_to_instructions(void **state)
{
    (void)state;
    g_autoptr(GArray) path = trace_sample();
    g_autoptr(GString) told = g_string_new(NULL);
    FOR_EACH (PathPoint, point, path)
        g_string_append_printf(told, "%g %s %x %x %s; ", point->nanoseconds, point->signal,
                               point->region, point->address,
                               point->instruction ? point->instruction : "-");
    assert_string_equal(told->str, "0.5 shell.data 0 0 -; 6 v12 3000 3004 mul r2, r1, r1; "
                                   "8 v13_q1 3000 3008 cmp r2, #0; 25 (end) 0 0 -; ");
}

static void assert_refused(Routing routing, const char *advice)
{
    g_autoptr(Manifest) manifest = three_regions();
    g_autoptr(Board) board = board_load("ulx3s-45f", NULL);
    g_autoptr(GError) error = NULL;
    assert_false(synth_accepts(&routing, manifest, board, &error));
    assert_contains(error->message, advice);
}

static void a_refusal_says_what_to_drop(void **state)
{
    (void)state;
    assert_refused((Routing){.shortage = {"LUTs", 8500, 5000}}, "without 0x2000, 0x3000");
    assert_refused((Routing){.shortage = {"multipliers", 80, 72}}, "without 0x1000");
    assert_refused((Routing){.shortage = {"LUTs", 9200, 5000}}, "smaller regions");
    assert_refused((Routing){.shortage = {"multipliers", 1, 0}}, "needs 1 multiplier, and");
    assert_refused((Routing){.is_crowded = true, .area.luts = 9000},
                   "wires; translate it again without 0x2000");
    g_autoptr(GArray) path = trace_sample();
    assert_refused((Routing){.fmax_mhz = 49.99, .critical_path = path, .log_path = "log"},
                   "49.9 MHz, and board ulx3s-45f runs at 50. Its slowest path runs through "
                   "0x3004, 0x3008 in region 0x3000; drop that region");
}

int main(void)
{
    g_autoptr(Scratch) home = scratch_new(NULL, NULL);
    g_setenv("XDG_CACHE_HOME", home->path, TRUE);
    g_setenv("XDG_CONFIG_HOME", home->path, TRUE);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_runs_again_only_if_something_differs),
        cmocka_unit_test(a_step_shows_progress_and_keeps_the_log_of_a_failure),
        cmocka_unit_test(switches_are_numbered_through_the_regions),
        cmocka_unit_test(switches_fill_a_column_and_skip_its_memory_rows),
        cmocka_unit_test(the_critical_path_leads_back_to_instructions),
        cmocka_unit_test(a_refusal_says_what_to_drop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
