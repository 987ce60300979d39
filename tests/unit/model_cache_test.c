/* The cache of compiled designs, starting empty. GLib reads XDG_CACHE_HOME only once, so this is a
 * program of its own. */
#include "sim/accelerator/engine.h"
#include "tests/unit/support/guest.h"
#include "tests/unit/support/sample_design.h"

#include <glob.h>
#include <sys/wait.h>
#include <unistd.h>

static bool opens(const Design *design, GError **error)
{
    g_autoptr(Engine) engine = engine_verilator_new(design, &(VerilatorOptions){0}, error);
    return engine != NULL;
}

static pid_t open_in_child(const Design *design)
{
    pid_t child = fork();
    if (child == 0)
        _exit(opens(design, NULL) ? 0 : 1);
    assert_true(child > 0);
    return child;
}

static int status_of(pid_t child)
{
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static size_t count_files(const char *home, const char *pattern)
{
    g_autofree char *path = g_build_filename(home, "binhls", pattern, NULL);
    glob_t found = {0};
    size_t count = glob(path, 0, NULL, &found) == 0 ? found.gl_pathc : 0;
    globfree(&found);
    return count;
}

static void it_survives_a_kill_and_a_race_and_then_needs_no_tool(void **state)
{
    (void)state;
    g_autoptr(Scratch) scratch = scratch_new(NULL, NULL);
    g_autofree char *home = g_build_filename(scratch->path, "a cäche", NULL);
    g_setenv("XDG_CACHE_HOME", home, TRUE);
    uint32_t identity = 0;
    g_autoptr(Design) design = sample_design(true, &identity);

    pid_t victim = open_in_child(design);
    while (count_files(home, ".binhls-*/runtime/runtime.cpp") == 0) {
        assert_int_equal(waitpid(victim, NULL, WNOHANG), 0);
        g_usleep(G_USEC_PER_SEC / 100);
    }
    kill(victim, SIGKILL);
    assert_true(WIFSIGNALED(status_of(victim)));
    assert_int_equal(count_files(home, "runtime-*"), 0);

    pid_t first = open_in_child(design);
    pid_t second = open_in_child(design);
    assert_int_equal(status_of(first), 0);
    assert_int_equal(status_of(second), 0);
    assert_int_equal(count_files(home, "runtime-*"), 1);
    assert_int_equal(count_files(home, "models/*"), 1);

    g_setenv("PATH", home, TRUE);
    assert_true(opens(design, NULL));
    design_add(design, "rtl/other.sv", "");
    g_autoptr(GError) error = NULL;
    assert_false(opens(design, &error));
    assert_contains(error->message, "install verilator");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_survives_a_kill_and_a_race_and_then_needs_no_tool),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
