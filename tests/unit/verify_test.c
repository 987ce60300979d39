/* Each way in which the parser and the verifier reject a graph, as one change to a sound one. */
#include "tests/unit/support/evaluation.h"
#include "translator/ir/verify.h"

static const char sound[] = "hyperblock 0 at 0x100\n"
                            "  %base = register #0\n"
                            "  %first = load.4 %base, 1, ready\n"
                            "  %empty = eq %first, 0\n"
                            "  %full = xor %empty, 1\n"
                            "  branch 1 if %full after %first weight 1\n"
                            "    eta %p, %first\n"
                            "  branch 2 if %empty after %first weight 1\n"
                            "hyperblock 1 at 0x108\n"
                            "  %p = mu\n"
                            "  %before = carry\n"
                            "  %stored = store.1 %p, 1, %before, 7\n"
                            "  %next = add %p, 1\n"
                            "  %done = eq %next, 0\n"
                            "  %again = xor %done, 1\n"
                            "  branch 1 if %again after ready weight 9\n"
                            "    eta %p, %next\n"
                            "    eta %before, %stored\n"
                            "  branch 2 if %done after %stored weight 1\n"
                            "hyperblock 2 at 0x110\n"
                            "  %end = finish 0, ready\n";

typedef struct {
    const char *old, *new, *message;
} Flaw;

static char *text_with(const Flaw *flaw)
{
    GString *text = g_string_new(sound);
    assert_int_equal(g_string_replace(text, flaw->old, flaw->new, 1), 1);
    return g_string_free(text, FALSE);
}

static void assert_rejected(const Graph *graph, const char *message)
{
    g_autoptr(GError) error = NULL;
    assert_false(graph_verify(graph, &error));
    assert_string_equal(error->message, message);
}

static void the_sound_graph_passes(G_GNUC_UNUSED void **state)
{
    g_autoptr(Graph) graph = parsed_graph(sound);
    assert_true(graph_verify(graph, NULL));
}

static void the_parser_names_what_is_wrong(G_GNUC_UNUSED void **state)
{
    static const Flaw flaws[] = {
        {"0x100", "0x1z0", "line 1: '0x1z0' is not a number"},
        {"eq %first", "eq %full", "line 4: %full is not defined yet"},
        {"xor", "nand", "line 5: there is no operator 'nand'"},
        {"load.4", "load.3", "line 3: 'load' cannot have that size"},
        {"add", "add.4", "line 13: 'add' cannot have that size"},
        {"add %p, 1", "add %p", "line 13: 'add' takes 2 operands"},
        {"%full =", "%empty =", "line 5: %empty is defined twice"},
        {"%p = mu", "eta %p, 0", "line 10: 'eta' is out of place here, or has the wrong form"},
        {" weight 9", "", "line 16: 'branch' is out of place here, or has the wrong form"},
        {"eta %p, %first", "eta %next, %first", "%next is not a mu of hyperblock 1"},
        {"branch 1", "branch 2", "%p is not a mu of hyperblock 2"},
        {"branch 2", "branch 3", "no branch can go to hyperblock 3"},
        {"branch 2", "branch 0", "no branch can go to hyperblock 0"},
        {sound, "; nothing", "there is no hyperblock"},
    };
    for (const Flaw *flaw = flaws; flaw < flaws + G_N_ELEMENTS(flaws); flaw++) {
        g_autofree char *text = text_with(flaw);
        g_autoptr(GError) error = NULL;
        assert_null(graph_parse(text, &error));
        assert_string_equal(error->message, flaw->message);
    }
}

static void the_verifier_names_what_is_wrong(G_GNUC_UNUSED void **state)
{
    static const Flaw flaws[] = {
        {"1, %before", "1, %p", "hyperblock 1: 'mu' is used as a token"},
        {"add %p", "add %stored", "hyperblock 1: 'store' is used as a value"},
        {"eta %p, %next", "eta %p, ready", "hyperblock 1: 'ready' is used as a value"},
        {"if %done", "if %next", "hyperblock 1: 'add' is used as a predicate but may exceed 1"},
        {"finish 0", "finish %next",
         "hyperblock 2: 'add' is used where it may not have been computed"},
        {"0, ready\n", "0, %first\n", "hyperblock 2: the token of 'load' leaves its hyperblock"},
        {"eta %p, %first", "eta %before, %first",
         "hyperblock 0: a token is carried into another hyperblock"},
        {"branch 2 if %done", "branch 1 if %done", "hyperblock 1: two branches go back"},
        {"%end = finish 0, ready", "", "hyperblock 2: it must either branch or finish"},
        {"%p = mu", "%p = mu\n%early = finish 0, ready",
         "hyperblock 1: it must either branch or finish"},
        {"if %full", "if 0", "a hyperblock cannot be reached"},
    };
    for (const Flaw *flaw = flaws; flaw < flaws + G_N_ELEMENTS(flaws); flaw++) {
        g_autofree char *text = text_with(flaw);
        g_autoptr(Graph) graph = parsed_graph(text);
        assert_rejected(graph, flaw->message);
    }
}

/* The text form cannot express the remaining flaws. */

static void an_operand_must_come_first(G_GNUC_UNUSED void **state)
{
    g_autoptr(Graph) graph = parsed_graph(sound);
    NodeId store = *AT(graph_hyperblock(graph, 1)->effects, NodeId, 0);
    graph_node(graph, store)->in[IN_DATA] = graph_constant(graph, 12345);
    assert_rejected(graph, "hyperblock 1: 'store' comes before its operand");
}

static void nothing_may_branch_to_the_entry(G_GNUC_UNUSED void **state)
{
    g_autoptr(Graph) graph = parsed_graph(sound);
    graph_add_branch(graph, 1, 0, graph_constant(graph, 0), 0);
    assert_rejected(graph, "hyperblock 1: a branch goes to the entry");
}

static void an_eta_must_go_to_its_own_target(G_GNUC_UNUSED void **state)
{
    g_autoptr(Graph) graph = parsed_graph(sound);
    AT(graph_back_branch(graph, 1)->etas, Eta, 0)->mu = graph_mu(graph, 2, BITS_UNKNOWN);
    assert_rejected(graph, "hyperblock 1: an eta does not go to a mu of its target");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_sound_graph_passes),
        cmocka_unit_test(the_parser_names_what_is_wrong),
        cmocka_unit_test(the_verifier_names_what_is_wrong),
        cmocka_unit_test(an_operand_must_come_first),
        cmocka_unit_test(nothing_may_branch_to_the_entry),
        cmocka_unit_test(an_eta_must_go_to_its_own_target),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
