/* A library to preload. It kills its process at the first mkdir or rename whose destination matches
 * the glob in KILL_BEFORE, or just after the first that matches the one in KILL_AFTER. */
#include <fcntl.h>
#include <fnmatch.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

static void die_if_matched(const char *variable, const char *path)
{
    const char *glob = getenv(variable);
    if (glob && fnmatch(glob, path, 0) == 0)
        raise(SIGKILL);
}

static int finish(long result, const char *path)
{
    if (result == 0)
        die_if_matched("KILL_AFTER", path);
    return (int)result;
}

int mkdir(const char *path, mode_t mode)
{
    die_if_matched("KILL_BEFORE", path);
    return finish(mkdirat(AT_FDCWD, path, mode), path);
}

int renameat2(int from_folder, const char *from, int to_folder, const char *to, unsigned flags)
{
    die_if_matched("KILL_BEFORE", to);
    return finish(syscall(SYS_renameat2, from_folder, from, to_folder, to, flags), to);
}

int rename(const char *from, const char *to)
{
    return renameat2(AT_FDCWD, from, AT_FDCWD, to, 0);
}
