/* A process that is killed cannot clean up, so the cleaning is left to a warden: a child that
 * sleeps on a pipe from us. The pipe closes when we dismiss the warden or when we die, and either
 * way it then does its one job. It leads a process group of its own, out of reach of Ctrl-C. */
#include "common/process.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gio.h>
#include <signal.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

enum { REPORTED_LINES = 12 };

typedef struct Warden {
    pid_t pid;
    int pipe;
} Warden;

/* The warden removes folder, or if that is NULL kills the processes that joined its group. */
static Warden *warden_start(const char *folder, GError **error)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0) {
        fail(error, "cannot open a pipe: %s", g_strerror(errno));
        return NULL;
    }
    pid_t pid = fork();
    if (pid == 0) {
        setpgid(0, 0);
        dup2(ends[0], STDIN_FILENO);
        closefrom(STDIN_FILENO + 1);
        char byte;
        while (read(STDIN_FILENO, &byte, 1) < 0 && errno == EINTR)
            continue;
        if (folder)
            execl("/bin/rm", "rm", "-rf", "--", folder, NULL);
        kill(0, SIGKILL);
        _exit(1);
    }
    close(ends[0]);
    if (pid < 0) {
        fail(error, "cannot start a process: %s", g_strerror(errno));
        close(ends[1]);
        return NULL;
    }
    setpgid(pid, pid); /* The group must exist on return, whichever of the two runs first. */
    return g_memdup2(&(Warden){pid, ends[1]}, sizeof(Warden));
}

static void warden_dismiss(Warden *warden)
{
    close(warden->pipe);
    while (waitpid(warden->pid, NULL, 0) < 0 && errno == EINTR)
        continue;
    g_free(warden);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Warden, warden_dismiss)

static void join_warden(void *warden)
{
    setpgid(0, ((Warden *)warden)->pid);
}

static const char *package_of(const char *tool)
{
    if (g_str_equal(tool, "arm-none-eabi-gcc"))
        return "gcc-arm-none-eabi";
    if (g_str_has_prefix(tool, "arm-none-eabi-"))
        return "binutils-arm-none-eabi";
    if (g_str_has_prefix(tool, "ice"))
        return "fpga-icestorm";
    if (g_str_equal(tool, "openFPGALoader"))
        return "openfpgaloader";
    return tool;
}

char *process_find(const char *tool, GError **error)
{
    char *path = g_find_program_in_path(tool);
    if (!path)
        fail(error, "%s is not on PATH; install it with `sudo apt-get install %s`", tool,
             package_of(tool));
    return path;
}

bool process_require(const char *tool, GError **error)
{
    g_autofree char *path = process_find(tool, error);
    return path != NULL;
}

static const char *last_lines(const char *text)
{
    const char *start = text + strlen(text);
    for (unsigned lines = 0; start > text; start--)
        if (start[-1] == '\n' && ++lines == REPORTED_LINES)
            break;
    return start;
}

static bool read_to_end(GInputStream *stream, GString *printed, ProcessWatcher *watcher, void *data,
                        GError **error)
{
    char chunk[1 << 14];
    gsize line = 0;
    gssize size;
    while ((size = g_input_stream_read(stream, chunk, sizeof chunk, NULL, error)) > 0) {
        g_string_append_len(printed, chunk, size);
        for (char *end; watcher && (end = strchr(printed->str + line, '\n'));) {
            *end = '\0';
            bool goes_on = watcher(data, printed->str + line);
            *end = '\n';
            if (!goes_on)
                return fail(error, "the tool was stopped");
            line = (gsize)(end + 1 - printed->str);
        }
    }
    return size == 0;
}

bool process_watch(const char *folder, const char *const *argv, GString *printed,
                   ProcessWatcher *watcher, void *data, GError **error)
{
    if (!process_require(argv[0], error))
        return false;
    g_autoptr(Warden) warden = warden_start(NULL, error);
    if (!warden)
        return false;

    g_autoptr(GSubprocessLauncher) launcher =
        g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
    g_subprocess_launcher_set_child_setup(launcher, join_warden, warden, NULL);
    if (folder)
        g_subprocess_launcher_set_cwd(launcher, folder);
    g_autoptr(GSubprocess) child = g_subprocess_launcher_spawnv(launcher, argv, error);
    if (!child ||
        !read_to_end(g_subprocess_get_stdout_pipe(child), printed, watcher, data, error) ||
        !g_subprocess_wait(child, NULL, error))
        return false;
    if (g_subprocess_get_successful(child))
        return true;
    g_autofree char *text = g_strchomp(g_strdup(printed->str));
    return fail(error, "%s failed:\n%s", argv[0], last_lines(text));
}

bool process_run(const char *folder, const char *const *argv, char **output, GError **error)
{
    g_autoptr(GString) printed = g_string_new(NULL);
    if (!process_watch(folder, argv, printed, NULL, NULL, error))
        return false;
    if (output)
        *output = g_strdup(printed->str);
    return true;
}

char *process_command_line(char *const *words)
{
    GString *line = g_string_new(NULL);
    for (char *const *word = words; *word; word++) {
        bool is_plain = g_regex_match_simple("^[\\w.,:/=+-]+\\z", *word, G_REGEX_RAW, 0);
        g_autofree char *quoted = is_plain ? g_strdup(*word) : g_shell_quote(*word);
        g_string_append_printf(line, "%s%s", word == words ? "" : " ", quoted);
    }
    return g_string_free(line, FALSE);
}

Scratch *scratch_new(const char *parent, GError **error)
{
    g_autofree char *base = g_canonicalize_filename(parent ? parent : g_get_tmp_dir(), NULL);
    /* The warden comes first, so that the folder is never without one. The name therefore has to be
     * unique without a look at the disk. */
    g_autoptr(GRand) random = g_rand_new();
    g_autofree char *name =
        g_strdup_printf(".binhls-%08x%08x", g_rand_int(random), g_rand_int(random));
    g_autofree char *path = g_build_filename(base, name, NULL);
    g_autoptr(Warden) warden = warden_start(path, error);
    if (!warden)
        return NULL;
    if (mkdir(path, 0700) != 0) {
        fail(error, "cannot write in %s: %s", base, g_strerror(errno));
        return NULL;
    }
    return g_memdup2(&(Scratch){g_steal_pointer(&path), g_steal_pointer(&warden)}, sizeof(Scratch));
}

bool scratch_write(const Scratch *scratch, const char *name, const void *data, gssize size,
                   GError **error)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return fail(error, "cannot create %s: %s", folder, g_strerror(errno));
    /* These flags replace a file whole, and spare a new one the wait for the disk. */
    return g_file_set_contents_full(
        path, data, size, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_ONLY_EXISTING, 0666,
        error);
}

bool scratch_write_bytes(const Scratch *scratch, const char *name, GBytes *content, GError **error)
{
    gsize size = 0;
    const void *data = g_bytes_get_data(content, &size);
    return scratch_write(scratch, name, data, (gssize)size, error);
}

GBytes *scratch_read(const Scratch *scratch, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    char *data;
    gsize size;
    return g_file_get_contents(path, &data, &size, error) ? g_bytes_new_take(data, size) : NULL;
}

char *scratch_read_text(const Scratch *scratch, const char *name, GError **error)
{
    g_autofree char *path = g_build_filename(scratch->path, name, NULL);
    char *text;
    return g_file_get_contents(path, &text, NULL, error) ? text : NULL;
}

void scratch_free(Scratch *scratch)
{
    warden_dismiss(scratch->warden);
    g_free(scratch->path);
    g_free(scratch);
}
