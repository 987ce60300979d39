/* System calls on open descriptors. */
#include "sim/linux/process.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <string.h>

static int64_t sys_read(Process *process, const uint32_t *argument)
{
    void *buffer = memory_writable(process->memory, argument[1], argument[2]);
    return buffer ? files_read(process->files, (int)argument[0], buffer, argument[2]) : -EFAULT;
}

static int64_t sys_write(Process *process, const uint32_t *argument)
{
    const void *buffer = memory_readable(process->memory, argument[1], argument[2]);
    return buffer ? files_write(process->files, (int)argument[0], buffer, argument[2]) : -EFAULT;
}

static int64_t for_each_piece(Process *process, const uint32_t *argument, SystemCall *transfer)
{
    enum { MAX_PIECES = 1024 };
    if (argument[2] > MAX_PIECES)
        return -EINVAL;
    int64_t total = 0;
    for (uint32_t i = 0; i < argument[2]; i++) {
        uint32_t piece[3] = {argument[0]};
        int64_t count = memory_get(process->memory, argument[1] + 8 * i, &piece[1], 8)
                            ? transfer(process, piece)
                            : -EFAULT;
        if (count < 0)
            return total ? total : count;
        total += count;
        if (count < piece[2])
            break;
    }
    return total;
}

static int64_t sys_readv(Process *process, const uint32_t *argument)
{
    return for_each_piece(process, argument, sys_read);
}

static int64_t sys_writev(Process *process, const uint32_t *argument)
{
    return for_each_piece(process, argument, sys_write);
}

static off_t join_words(uint32_t high, uint32_t low)
{
    return (off_t)((uint64_t)high << 32 | low);
}

static int64_t at_offset(Process *process, const uint32_t *argument, SystemCall *transfer)
{
    int descriptor = (int)argument[0];
    off_t position = files_seek(process->files, descriptor, 0, SEEK_CUR);
    off_t moved =
        files_seek(process->files, descriptor, join_words(argument[5], argument[4]), SEEK_SET);
    if (moved < 0)
        return moved;
    int64_t count = transfer(process, argument);
    files_seek(process->files, descriptor, position, SEEK_SET);
    return count;
}

static int64_t sys_pread64(Process *process, const uint32_t *argument)
{
    return at_offset(process, argument, sys_read);
}

static int64_t sys_pwrite64(Process *process, const uint32_t *argument)
{
    return at_offset(process, argument, sys_write);
}

static int64_t sys_close(Process *process, const uint32_t *argument)
{
    return files_close(process->files, (int)argument[0]);
}

static int64_t sys_lseek(Process *process, const uint32_t *argument)
{
    off_t position =
        files_seek(process->files, (int)argument[0], (int32_t)argument[1], (int)argument[2]);
    return position > INT32_MAX ? -EOVERFLOW : position;
}

static int64_t sys_llseek(Process *process, const uint32_t *argument)
{
    int64_t position = files_seek(process->files, (int)argument[0],
                                  join_words(argument[1], argument[2]), (int)argument[4]);
    return position < 0 ? position : process_put(process, argument[3], &position, sizeof position);
}

static int64_t sys_ftruncate(Process *process, const uint32_t *argument)
{
    return files_truncate(process->files, (int)argument[0], (int32_t)argument[1]);
}

static int64_t sys_ftruncate64(Process *process, const uint32_t *argument)
{
    return files_truncate(process->files, (int)argument[0], join_words(argument[3], argument[2]));
}

static int64_t sys_dup(Process *process, const uint32_t *argument)
{
    return files_duplicate(process->files, (int)argument[0], 0);
}

static int64_t sys_dup2(Process *process, const uint32_t *argument)
{
    if (!files_get(process->files, (int)argument[0]) || argument[1] >= FILES_MAX_OPEN)
        return -EBADF;
    if (argument[0] == argument[1])
        return argument[1];
    files_close(process->files, (int)argument[1]);
    return files_duplicate(process->files, (int)argument[0], (int)argument[1]);
}

static int64_t sys_fcntl(Process *process, const uint32_t *argument)
{
    const File *file = files_get(process->files, (int)argument[0]);
    if (!file)
        return -EBADF;
    if (argument[1] == F_DUPFD || argument[1] == F_DUPFD_CLOEXEC)
        return files_duplicate(process->files, (int)argument[0], (int)argument[2]);
    /* Locks and close-on-exec mean nothing to a process that is alone. */
    return argument[1] == F_GETFL ? file->flags & (O_ACCMODE | O_APPEND) : 0;
}

static int64_t sys_ioctl(Process *process, const uint32_t *argument)
{
    return files_get(process->files, (int)argument[0]) ? -ENOTTY : -EBADF;
}

static int64_t sys_getdents64(Process *process, const uint32_t *argument)
{
    File *file = files_get(process->files, (int)argument[0]);
    struct stat status;
    if (files_stat(process->files, (int)argument[0], &status) || !S_ISDIR(status.st_mode))
        return file ? -ENOTDIR : -EBADF;
    if (!file->names) {
        file->names = disk_list(process->files->disk, file->path);
        g_ptr_array_insert(file->names, 0, g_strdup("."));
        g_ptr_array_insert(file->names, 1, g_strdup(".."));
    }

    uint32_t used = 0;
    for (; file->listed < file->names->len; file->listed++) {
        const char *name = file->names->pdata[file->listed];
        /* This structure is the same on every architecture. */
        struct dirent64 entry = {.d_ino = 1, .d_off = file->listed + 1, .d_type = DT_UNKNOWN};
        g_strlcpy(entry.d_name, name, sizeof entry.d_name);
        entry.d_reclen = (offsetof(struct dirent64, d_name) + strlen(entry.d_name) + 8) & ~7U;
        if (entry.d_reclen > argument[2] - used)
            return used ? (int64_t)used : -EINVAL;
        if (process_put(process, argument[1] + used, &entry, entry.d_reclen))
            return -EFAULT;
        used += entry.d_reclen;
    }
    return used;
}

const SystemCallEntry file_calls[] = {
    {3, sys_read},
    {4, sys_write},
    {6, sys_close},
    {19, sys_lseek},
    {41, sys_dup},
    {54, sys_ioctl},
    {55, sys_fcntl},
    {63, sys_dup2},
    {93, sys_ftruncate},
    {140, sys_llseek},
    {145, sys_readv},
    {146, sys_writev},
    {180, sys_pread64},
    {181, sys_pwrite64},
    {194, sys_ftruncate64},
    {217, sys_getdents64},
    {221, sys_fcntl},
    {358, sys_dup2},
    {0},
};
