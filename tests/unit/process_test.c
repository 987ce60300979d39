/* Tools and scratch folders, and that neither survives us. */
#include "common/process.h"
#include "tests/unit/support/testing.h"

#include <poll.h>
#include <signal.h>
#include <sys/pidfd.h>
#include <sys/wait.h>
#include <unistd.h>

enum { PATIENCE_MILLISECONDS = 60000 };

static void arguments_arrive_as_they_are(G_GNUC_UNUSED void **state)
{
    g_autofree char *output = NULL;
    assert_true(process_run(NULL, ARGV("printf", "%s|", "a b", "$HOME", "*", "é"), &output, NULL));
    assert_string_equal(output, "a b|$HOME|*|é|");
}

static void a_tool_runs_in_its_folder(G_GNUC_UNUSED void **state)
{
    Scratch *scratch = scratch_new(NULL, NULL);
    g_autofree char *path = g_strdup(scratch->path);
    assert_true(scratch_write(scratch, "a/b c", "text", -1, NULL));
    assert_true(process_run(path, ARGV("cp", "a/b c", "copy"), NULL, NULL));
    g_autoptr(GBytes) copy = scratch_read(scratch, "copy", NULL);
    assert_string_equal(g_bytes_get_data(copy, NULL), "text");
    scratch_free(scratch);
    assert_false(g_file_test(path, G_FILE_TEST_EXISTS));
}

static void a_failure_shows_the_end_of_the_output(G_GNUC_UNUSED void **state)
{
    g_autoptr(GError) error = NULL;
    assert_false(process_run(NULL, ARGV("sh", "-c", "seq 100; echo why >&2; false"), NULL, &error));
    assert_true(g_str_has_prefix(error->message, "sh failed:\n90\n"));
    assert_true(g_str_has_suffix(error->message, "100\nwhy"));
}

static void a_missing_tool_names_its_package(G_GNUC_UNUSED void **state)
{
    g_autofree char *path = g_strdup(g_getenv("PATH"));
    g_autoptr(GError) error = NULL;
    g_setenv("PATH", "/nowhere", TRUE);
    bool ran = process_run(NULL, ARGV("arm-none-eabi-gcc"), NULL, &error);
    g_setenv("PATH", path, TRUE);
    assert_false(ran);
    assert_contains(error->message, "apt-get install gcc-arm-none-eabi");
}

static unsigned count_entries(const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    unsigned count = 0;
    while (g_dir_read_name(folder))
        count++;
    return count;
}

/* The victim runs a shell, whose own child is the process that must not be left behind. */
static void nothing_survives_a_kill(G_GNUC_UNUSED void **state)
{
    g_autoptr(Scratch) home = scratch_new(NULL, NULL);
    pid_t victim = fork();
    if (victim == 0) {
        Scratch *scratch = scratch_new(home->path, NULL);
        process_run(scratch->path, ARGV("sh", "-c", "sleep 600 & echo $! >pid; mv pid ..; wait"),
                    NULL, NULL);
        _exit(1);
    }
    g_autoptr(GBytes) pid = NULL;
    for (int waited = 0; !pid && waited < PATIENCE_MILLISECONDS; waited++, g_usleep(1000))
        pid = scratch_read(home, "pid", NULL);
    assert_non_null(pid);
    int grandchild = pidfd_open((pid_t)strtol(g_bytes_get_data(pid, NULL), NULL, 10), 0);
    assert_true(grandchild >= 0);

    kill(victim, SIGKILL);
    waitpid(victim, NULL, 0);
    assert_int_equal(poll(&(struct pollfd){grandchild, POLLIN, 0}, 1, PATIENCE_MILLISECONDS), 1);
    for (int waited = 0; count_entries(home->path) > 1 && waited < PATIENCE_MILLISECONDS; waited++)
        g_usleep(1000);
    assert_int_equal(count_entries(home->path), 1);
}

int main(void)
{
    /* The test that forks comes first, while GLib has not started a thread. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nothing_survives_a_kill),
        cmocka_unit_test(arguments_arrive_as_they_are),
        cmocka_unit_test(a_tool_runs_in_its_folder),
        cmocka_unit_test(a_failure_shows_the_end_of_the_output),
        cmocka_unit_test(a_missing_tool_names_its_package),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
