/* System calls that take a path. The older ones are their `at` forms at the working directory. */
#include "sim/linux/process.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <unistd.h>

#define WORKING_DIRECTORY ((uint32_t)AT_FDCWD)

enum { BLOCK_BYTES = 4096, SECTOR_BYTES = 512 };

typedef struct {
    const char *base, *path;
    int problem;
} Place;

/* From the first two arguments of an `at` call. */
static Place find_place(const Process *process, const uint32_t *argument)
{
    Place place = {.path = memory_string(process->memory, argument[1])};
    if (!place.path) {
        place.problem = -EFAULT;
    } else if (argument[0] != WORKING_DIRECTORY && *place.path != '/') {
        const File *folder = files_get(process->files, (int)argument[0]);
        place.base = folder ? folder->path : NULL;
        place.problem = place.base ? 0 : -EBADF;
    }
    return place;
}

static int resolve(const Process *process, const uint32_t *argument, unsigned flags, char **host)
{
    Place place = find_place(process, argument);
    return place.problem
               ? place.problem
               : paths_resolve(&process->files->paths, place.base, place.path, flags, host);
}

static int64_t sys_openat(Process *process, const uint32_t *argument)
{
    /* ARM numbers O_DIRECTORY differently from most hosts, and these others alike. */
    enum { ARM_O_DIRECTORY = 040000, COMMON = O_ACCMODE | O_CREAT | O_EXCL | O_TRUNC | O_APPEND };
    int flags = (int)(argument[2] & COMMON) | (argument[2] & ARM_O_DIRECTORY ? O_DIRECTORY : 0);
    Place place = find_place(process, argument);
    return place.problem ? place.problem
                         : files_open(process->files, place.base, place.path, flags, argument[3]);
}

static int64_t sys_unlinkat(Process *process, const uint32_t *argument)
{
    Place place = find_place(process, argument);
    return place.problem
               ? place.problem
               : files_remove(process->files, place.base, place.path, argument[2] & AT_REMOVEDIR);
}

static int64_t sys_renameat(Process *process, const uint32_t *argument)
{
    Place from = find_place(process, argument);
    Place to = find_place(process, argument + 2);
    if (from.problem || to.problem)
        return MIN(from.problem, to.problem);
    return files_rename(process->files, from.base, from.path, to.base, to.path);
}

static int64_t sys_mkdirat(Process *process, const uint32_t *argument)
{
    g_autofree char *host = NULL;
    int problem = resolve(process, argument, PATH_TO_WRITE | PATH_KEEP_LINK, &host);
    return problem ? problem : disk_make_folder(process->files->disk, host, argument[2]);
}

static int64_t sys_readlinkat(Process *process, const uint32_t *argument)
{
    g_autofree char *host = NULL;
    g_autofree char *target = NULL;
    if (g_strcmp0(memory_string(process->memory, argument[1]), "/proc/self/exe") == 0) {
        /* The real path would make the cycle count depend on where the file is kept. */
        target = g_strconcat("/", process->machine->options.name, NULL);
    } else {
        struct stat status;
        int problem = resolve(process, argument, PATH_KEEP_LINK, &host);
        if (problem || (problem = disk_stat(process->files->disk, host, &status)))
            return problem;
        target = g_file_read_link(host, NULL);
    }
    if (!target)
        return -EINVAL;
    uint32_t size = MIN(strlen(target), argument[3]);
    return process_put(process, argument[2], target, size) ? -EFAULT : (int64_t)size;
}

static int stat_at(const Process *process, const uint32_t *argument, uint32_t flags,
                   struct stat *status)
{
    const char *path = memory_string(process->memory, argument[1]);
    if (flags & AT_EMPTY_PATH && (!path || !*path))
        return files_stat(process->files, (int)argument[0], status);
    Place place = find_place(process, argument);
    return place.problem ? place.problem
                         : files_stat_path(process->files, place.base, place.path,
                                           flags & AT_SYMLINK_NOFOLLOW, status);
}

static int64_t sys_faccessat(Process *process, const uint32_t *argument)
{
    struct stat status;
    int problem = stat_at(process, argument, 0, &status);
    uint32_t wanted = (argument[2] & (R_OK | W_OK | X_OK)) << 6;
    return problem ? problem : (status.st_mode & wanted) == wanted ? 0 : -EACCES;
}

static int64_t sys_statx(Process *process, const uint32_t *argument)
{
    struct stat status;
    int problem = stat_at(process, argument, argument[2], &status);
    if (problem)
        return problem;
    /* This structure is the same on every architecture. */
    struct statx result = {
        .stx_mask = STATX_BASIC_STATS,
        .stx_blksize = BLOCK_BYTES,
        .stx_nlink = 1,
        .stx_uid = USER_ID,
        .stx_gid = USER_ID,
        .stx_mode = status.st_mode,
        .stx_ino = status.st_ino,
        .stx_size = status.st_size,
        .stx_blocks = (status.st_size + SECTOR_BYTES - 1) / SECTOR_BYTES,
        .stx_atime.tv_sec = MACHINE_EPOCH,
        .stx_ctime.tv_sec = MACHINE_EPOCH,
        .stx_mtime.tv_sec = MACHINE_EPOCH,
    };
    return process_put(process, argument[4], &result, sizeof result);
}

static int64_t sys_fstatat64(Process *process, const uint32_t *argument)
{
    struct stat status;
    int problem = stat_at(process, argument, argument[3], &status);
    if (problem)
        return problem;
    struct {
        uint32_t device[3], short_inode, mode, links, user, group, special[4];
        uint64_t size, block_bytes, blocks;
        uint32_t times[3][2];
        uint64_t inode;
    } result = {
        .short_inode = status.st_ino,
        .mode = status.st_mode,
        .links = 1,
        .user = USER_ID,
        .group = USER_ID,
        .size = status.st_size,
        .block_bytes = BLOCK_BYTES,
        .blocks = (status.st_size + SECTOR_BYTES - 1) / SECTOR_BYTES,
        .times = {{MACHINE_EPOCH}, {MACHINE_EPOCH}, {MACHINE_EPOCH}},
        .inode = status.st_ino,
    };
    return process_put(process, argument[2], &result, sizeof result);
}

static int64_t sys_chdir(Process *process, const uint32_t *argument)
{
    g_autofree char *host = NULL;
    struct stat status;
    int problem = resolve(process, (uint32_t[]){WORKING_DIRECTORY, argument[0]}, 0, &host);
    if (problem || (problem = disk_stat(process->files->disk, host, &status)))
        return problem;
    if (!S_ISDIR(status.st_mode))
        return -ENOTDIR;
    g_free(process->files->paths.current);
    process->files->paths.current = g_steal_pointer(&host);
    return 0;
}

static int64_t sys_getcwd(Process *process, const uint32_t *argument)
{
    const char *current = process->files->paths.current;
    uint32_t size = strlen(current) + 1;
    if (size > argument[1])
        return -ERANGE;
    return process_put(process, argument[0], current, size) ? -EFAULT : (int64_t)size;
}

#define OLD_FORM(name, at_form, ...)                                                               \
    static int64_t name(Process *process, const uint32_t *argument)                                \
    {                                                                                              \
        return at_form(process, (uint32_t[]){__VA_ARGS__});                                        \
    }

OLD_FORM(sys_open, sys_openat, WORKING_DIRECTORY, argument[0], argument[1], argument[2])
OLD_FORM(sys_creat, sys_openat, WORKING_DIRECTORY, argument[0], O_WRONLY | O_CREAT | O_TRUNC,
         argument[1])
OLD_FORM(sys_unlink, sys_unlinkat, WORKING_DIRECTORY, argument[0], 0)
OLD_FORM(sys_rmdir, sys_unlinkat, WORKING_DIRECTORY, argument[0], AT_REMOVEDIR)
OLD_FORM(sys_rename, sys_renameat, WORKING_DIRECTORY, argument[0], WORKING_DIRECTORY, argument[1])
OLD_FORM(sys_mkdir, sys_mkdirat, WORKING_DIRECTORY, argument[0], argument[1])
OLD_FORM(sys_readlink, sys_readlinkat, WORKING_DIRECTORY, argument[0], argument[1], argument[2])
OLD_FORM(sys_access, sys_faccessat, WORKING_DIRECTORY, argument[0], argument[1])
OLD_FORM(sys_stat64, sys_fstatat64, WORKING_DIRECTORY, argument[0], argument[1], 0)
OLD_FORM(sys_lstat64, sys_fstatat64, WORKING_DIRECTORY, argument[0], argument[1],
         AT_SYMLINK_NOFOLLOW)
OLD_FORM(sys_fstat64, sys_fstatat64, argument[0], 0, argument[1], AT_EMPTY_PATH)

const SystemCallEntry path_calls[] = {
    {5, sys_open},         {8, sys_creat},
    {10, sys_unlink},      {12, sys_chdir},
    {33, sys_access},      {38, sys_rename},
    {39, sys_mkdir},       {40, sys_rmdir},
    {85, sys_readlink},    {183, sys_getcwd},
    {195, sys_stat64},     {196, sys_lstat64},
    {197, sys_fstat64},    {322, sys_openat},
    {323, sys_mkdirat},    {327, sys_fstatat64},
    {328, sys_unlinkat},   {329, sys_renameat},
    {332, sys_readlinkat}, {334, sys_faccessat},
    {397, sys_statx},      {0},
};
