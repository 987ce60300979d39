#include "sim/host/files.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MAX_CAPTURED_BYTES = 16 << 20, MAX_PRIVATE_BYTES = 1 << 30, RANDOM_SEED = 1 };

static void clear_file(void *data)
{
    File *file = data;
    if (file->kind == FILE_ON_DISK)
        close(file->host);
    g_free(file->path);
    g_clear_pointer(&file->names, g_ptr_array_unref);
}

/* Takes over the reference. */
static int install(Files *files, File *file, int lowest)
{
    for (int descriptor = lowest; descriptor < FILES_MAX_OPEN; descriptor++)
        if (!files->open[descriptor]) {
            files->open[descriptor] = file;
            return descriptor;
        }
    g_rc_box_release_full(file, clear_file);
    return -EMFILE;
}

static int add_file(Files *files, File file)
{
    return install(files, g_rc_box_dup(sizeof file, &file), 0);
}

static Capture capture_new(void)
{
    return (Capture){g_byte_array_new(), g_checksum_new(G_CHECKSUM_SHA256)};
}

static void capture_clear(Capture *capture)
{
    g_byte_array_unref(capture->start);
    g_checksum_free(capture->checksum);
}

Files *files_new(const MachineOptions *options, GError **error)
{
    Files *files = g_new0(Files, 1);
    files->options = options;
    files->disk = disk_new(options->rehearsal);
    files->random = g_rand_new_with_seed(RANDOM_SEED);
    files->output = capture_new();
    files->error_output = capture_new();
    add_file(files, (File){.kind = FILE_INPUT, .flags = O_RDONLY});
    add_file(files, (File){.kind = FILE_OUTPUT, .flags = O_WRONLY});
    add_file(files, (File){.kind = FILE_ERROR_OUTPUT, .flags = O_WRONLY});
    if (!paths_init(&files->paths, options->folders, error))
        g_clear_pointer(&files, files_free);
    return files;
}

void files_free(Files *files)
{
    for (int descriptor = 0; descriptor < FILES_MAX_OPEN; descriptor++)
        files_close(files, descriptor);
    paths_clear(&files->paths);
    g_free(files->denial);
    g_free(files->missing_library);
    disk_free(files->disk);
    g_rand_free(files->random);
    capture_clear(&files->output);
    capture_clear(&files->error_output);
    g_free(files);
}

File *files_get(const Files *files, int descriptor)
{
    return descriptor >= 0 && descriptor < FILES_MAX_OPEN ? files->open[descriptor] : NULL;
}

/* The devices are the simulator's own: a program never reaches the host's. */
static FileKind kind_of_path(const char *path)
{
    static const struct {
        const char *path;
        FileKind kind;
    } devices[] = {
        {"/dev/stdin", FILE_INPUT},
        {"/dev/stdout", FILE_OUTPUT},
        {"/dev/stderr", FILE_ERROR_OUTPUT},
        {"/dev/null", FILE_NULL},
        {"/dev/zero", FILE_ZERO},
        {"/dev/random", FILE_RANDOM},
        {"/dev/urandom", FILE_RANDOM},
        {"/dev/binhls", FILE_ACCELERATOR},
        {"/dev/binhls-spm", FILE_SCRATCHPAD},
    };
    for (unsigned i = 0; i < G_N_ELEMENTS(devices); i++)
        if (strcmp(path, devices[i].path) == 0)
            return devices[i].kind;
    return FILE_ON_DISK;
}

static bool is_absent(const Files *files, FileKind kind)
{
    return (kind == FILE_ACCELERATOR && !files->options->accelerator) ||
           (kind == FILE_SCRATCHPAD && !files->options->scratchpad);
}

/* A C library tries many paths that it can do without, but the user meant those in the arguments.
 */
static void note_denial(Files *files, const char *path)
{
    for (char *const *argument = files->options->arguments; argument && *argument; argument++)
        if (!files->denial && strstr(*argument, path))
            files->denial = g_strdup_printf(
                "the program may not open %s; let it reach that folder with --dir", path);
}

/* The dynamic loader tries several folders, and blames the last one's rights. */
static void note_library(Files *files, const char *path, bool is_found)
{
    g_autofree char *name = g_path_get_basename(path);
    if (!files->paths.sysroot || !g_pattern_match_simple("lib*.so*", name))
        return;
    g_clear_pointer(&files->missing_library, g_free);
    if (!is_found)
        files->missing_library = g_strdup_printf(
            "the program needs %s, which is not in %s; give --sysroot a copy of the target's root "
            "that has it, or link the program with -static",
            name, files->paths.sysroot);
}

int files_open(Files *files, const char *base, const char *path, int flags, mode_t mode)
{
    FileKind kind = kind_of_path(path);
    if (is_absent(files, kind))
        return -ENOENT;
    if (kind != FILE_ON_DISK)
        return add_file(files, (File){.kind = kind, .flags = flags});

    bool writes = flags & (O_ACCMODE | O_CREAT | O_TRUNC);
    g_autofree char *host_path = NULL;
    int result = paths_resolve(&files->paths, base, path, writes ? PATH_TO_WRITE : 0, &host_path);
    if (result == -EACCES)
        note_denial(files, path);
    if (result == 0)
        result = disk_open(files->disk, host_path, flags, mode);
    note_library(files, path, result >= 0);
    if (result < 0)
        return result;
    return add_file(files, (File){.flags = flags, .host = result, .path = g_strdup(host_path)});
}

int files_open_bytes(Files *files, const void *bytes, size_t size)
{
    int host = memfd_create("binhls", MFD_CLOEXEC);
    if (host < 0)
        return -errno;
    if (pwrite(host, bytes, size, 0) == (gssize)size)
        return add_file(files, (File){.flags = O_RDONLY, .host = host, .path = g_strdup("")});
    close(host);
    return -EIO;
}

int files_close(Files *files, int descriptor)
{
    if (!files_get(files, descriptor))
        return -EBADF;
    g_rc_box_release_full(g_steal_pointer(&files->open[descriptor]), clear_file);
    return 0;
}

int files_duplicate(Files *files, int descriptor, int lowest)
{
    File *file = files_get(files, descriptor);
    return file && lowest >= 0 ? install(files, g_rc_box_acquire(file), lowest) : -EBADF;
}

static gssize read_input(Files *files, void *buffer, size_t size)
{
    Recording *recording = files->options->recording;
    gssize count = recording ? recording_read(recording, files->input_offset, buffer, size)
                             : recording_read_live(STDIN_FILENO, buffer, size);
    files->input_offset += MAX(count, 0);
    return count;
}

gssize files_read(Files *files, int descriptor, void *buffer, size_t size)
{
    const File *file = files_get(files, descriptor);
    if (!file || (file->flags & O_ACCMODE) == O_WRONLY)
        return -EBADF;
    switch (file->kind) {
    case FILE_ON_DISK: return host_result(read(file->host, buffer, size));
    case FILE_INPUT: return read_input(files, buffer, size);
    case FILE_ZERO: memset(buffer, 0, size); return (gssize)size;
    case FILE_RANDOM: files_random(files, buffer, size); return (gssize)size;
    default: return 0;
    }
}

static gssize write_stream(Files *files, int host, Capture *capture, const void *buffer,
                           size_t size)
{
    if (!files->options->rehearsal) {
        if (files->options->before_output)
            files->options->before_output(host, buffer, size);
        gssize count = host_result(write(host, buffer, size));
        files->reader_left |= count == -EPIPE;
        return count;
    }
    g_checksum_update(capture->checksum, buffer, (gssize)size);
    g_byte_array_append(capture->start, buffer,
                        MIN(size, MAX_CAPTURED_BYTES - capture->start->len));
    return (gssize)size;
}

/* A rehearsal's files are in the host's memory, so its disk is small. */
static bool has_room(Files *files, const File *file, uint64_t new_size)
{
    struct stat status;
    if (!files->options->rehearsal || fstat(file->host, &status) != 0)
        return true;
    uint64_t growth = new_size - MIN(new_size, (uint64_t)status.st_size);
    if (growth > MAX_PRIVATE_BYTES - files->private_bytes)
        return false;
    files->private_bytes += growth;
    return true;
}

gssize files_write(Files *files, int descriptor, const void *buffer, size_t size)
{
    const File *file = files_get(files, descriptor);
    if (!file || (file->flags & O_ACCMODE) == O_RDONLY)
        return -EBADF;
    if (file->kind == FILE_OUTPUT)
        return write_stream(files, STDOUT_FILENO, &files->output, buffer, size);
    if (file->kind == FILE_ERROR_OUTPUT)
        return write_stream(files, STDERR_FILENO, &files->error_output, buffer, size);
    if (file->kind != FILE_ON_DISK)
        return (gssize)size;
    off_t position = lseek(file->host, 0, file->flags & O_APPEND ? SEEK_END : SEEK_CUR);
    return has_room(files, file, position + size) ? host_result(write(file->host, buffer, size))
                                                  : -ENOSPC;
}

static bool is_stream(FileKind kind)
{
    return kind == FILE_INPUT || kind == FILE_OUTPUT || kind == FILE_ERROR_OUTPUT;
}

off_t files_seek(Files *files, int descriptor, off_t offset, int whence)
{
    File *file = files_get(files, descriptor);
    if (!file)
        return -EBADF;
    if (file->kind != FILE_ON_DISK)
        return is_stream(file->kind) ? -ESPIPE : 0;
    if (file->names && whence == SEEK_SET)
        file->listed = offset;
    return host_result(lseek(file->host, offset, whence));
}

int files_truncate(Files *files, int descriptor, off_t size)
{
    const File *file = files_get(files, descriptor);
    if (!file || file->kind != FILE_ON_DISK)
        return file ? -EINVAL : -EBADF;
    return has_room(files, file, size) ? (int)host_result(ftruncate(file->host, size)) : -ENOSPC;
}

static struct stat plain_status(const struct stat *host, const char *path)
{
    return (struct stat){.st_mode = host->st_mode,
                         .st_size = S_ISDIR(host->st_mode) ? 0 : host->st_size,
                         .st_ino = g_str_hash(path)};
}

static struct stat device_status(FileKind kind)
{
    return (struct stat){.st_mode = (is_stream(kind) ? S_IFIFO : S_IFCHR) | 0666, .st_ino = kind};
}

int files_stat(const Files *files, int descriptor, struct stat *status)
{
    const File *file = files_get(files, descriptor);
    if (!file)
        return -EBADF;
    struct stat host;
    if (file->kind == FILE_ON_DISK && fstat(file->host, &host) != 0)
        return -errno;
    *status =
        file->kind == FILE_ON_DISK ? plain_status(&host, file->path) : device_status(file->kind);
    return 0;
}

int files_stat_path(const Files *files, const char *base, const char *path, bool keep_link,
                    struct stat *status)
{
    FileKind kind = kind_of_path(path);
    *status = device_status(kind);
    if (kind != FILE_ON_DISK)
        return is_absent(files, kind) ? -ENOENT : 0;
    g_autofree char *host_path = NULL;
    struct stat host;
    int result =
        paths_resolve(&files->paths, base, path, keep_link ? PATH_KEEP_LINK : 0, &host_path);
    if (result == 0)
        result = disk_stat(files->disk, host_path, &host);
    if (result == 0)
        *status = plain_status(&host, host_path);
    return result;
}

int files_remove(Files *files, const char *base, const char *path, bool is_folder)
{
    g_autofree char *host = NULL;
    int result = paths_resolve(&files->paths, base, path, PATH_TO_WRITE | PATH_KEEP_LINK, &host);
    return result ? result : disk_remove(files->disk, host, is_folder);
}

int files_rename(Files *files, const char *from_base, const char *from, const char *to_base,
                 const char *to)
{
    g_autofree char *host_from = NULL;
    g_autofree char *host_to = NULL;
    unsigned flags = PATH_TO_WRITE | PATH_KEEP_LINK;
    int result = paths_resolve(&files->paths, from_base, from, flags, &host_from);
    if (result == 0)
        result = paths_resolve(&files->paths, to_base, to, flags, &host_to);
    return result ? result : disk_rename(files->disk, host_from, host_to);
}

void files_random(Files *files, void *buffer, size_t size)
{
    for (size_t i = 0; i < size; i++)
        ((uint8_t *)buffer)[i] = g_rand_int(files->random);
}

char *files_effects(const Files *files)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    g_checksum_update(checksum, (const guchar *)g_checksum_get_string(files->output.checksum), -1);
    g_checksum_update(checksum, (const guchar *)g_checksum_get_string(files->error_output.checksum),
                      -1);
    disk_digest(files->disk, checksum);
    return g_strdup(g_checksum_get_string(checksum));
}
