/* Runs each file of tests/passes/: a line "; run: PASS...", a graph, "; expect:", and the graph
 * that those passes must print. The result must also verify, and read back as it was printed. */
#include "tests/unit/support/evaluation.h"
#include "translator/ir/place.h"
#include "translator/ir/simplify.h"
#include "translator/ir/verify.h"

#include <glob.h>
#include <string.h>

static const struct {
    const char *name;
    void (*run)(Graph *graph);
} passes[] = {{"simplify", graph_simplify}, {"place", graph_place}};

static void run_pass(const char *name, Graph *graph)
{
    for (size_t i = 0; i < G_N_ELEMENTS(passes); i++) {
        if (strcmp(passes[i].name, name) == 0) {
            passes[i].run(graph);
            return;
        }
    }
    fail_msg("there is no pass '%s'", name);
}

static void run_passes(const char *input, Graph *graph)
{
    static const char start[] = "; run: ";
    assert_true(g_str_has_prefix(input, start));
    g_autofree char *line = g_strndup(input, strcspn(input, "\n"));
    g_auto(GStrv) names = g_strsplit(line + strlen(start), " ", 0);
    for (char **name = names; *name; name++)
        run_pass(*name, graph);
}

static void assert_prints(const Graph *graph, const char *expected)
{
    g_autofree char *printed = graph_print(graph);
    if (strcmp(printed, expected) != 0)
        fail_msg("the graph is now:\n%s", printed);
}

static void check_file(void **path)
{
    g_autofree char *text = NULL;
    assert_true(g_file_get_contents(*path, &text, NULL, NULL));
    g_auto(GStrv) halves = g_strsplit(text, "; expect:\n", 0);
    assert_int_equal(g_strv_length(halves), 2);

    g_autoptr(Graph) graph = parsed_graph(halves[0]);
    run_passes(halves[0], graph);
    assert_prints(graph, halves[1]);
    g_autoptr(GError) error = NULL;
    if (!graph_verify(graph, &error))
        fail_msg("%s", error->message);
    g_autoptr(Graph) read_back = parsed_graph(halves[1]);
    assert_prints(read_back, halves[1]);
}

int main(void)
{
    glob_t files;
    if (glob("tests/passes/*/*.txt", 0, NULL, &files) != 0)
        return 1;
    g_autofree struct CMUnitTest *tests = g_new(struct CMUnitTest, files.gl_pathc);
    for (size_t i = 0; i < files.gl_pathc; i++)
        tests[i] =
            (struct CMUnitTest){files.gl_pathv[i], check_file, NULL, NULL, files.gl_pathv[i]};
    int failures = _cmocka_run_group_tests("passes", tests, files.gl_pathc, NULL, NULL);
    globfree(&files);
    return failures;
}
