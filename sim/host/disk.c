#include "sim/host/disk.h"

#include <errno.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/sendfile.h>
#include <unistd.h>

/* What a private disk has in place of the host's entry. */
typedef struct {
    enum { CHANGE_REMOVED, CHANGE_FOLDER, CHANGE_FILE } kind;
    int contents; /* an anonymous file, for CHANGE_FILE */
} Change;

struct Disk {
    GTree *changes; /* Change, by path; NULL unless the disk is private */
};

gssize host_result(gssize result)
{
    return result < 0 ? -errno : result;
}

static void free_change(void *data)
{
    Change *change = data;
    if (change->kind == CHANGE_FILE)
        close(change->contents);
    g_free(change);
}

static int compare_paths(const void *a, const void *b, void *data G_GNUC_UNUSED)
{
    return strcmp(a, b);
}

Disk *disk_new(bool is_private)
{
    Disk *disk = g_new0(Disk, 1);
    if (is_private)
        disk->changes = g_tree_new_full(compare_paths, NULL, g_free, free_change);
    return disk;
}

void disk_free(Disk *disk)
{
    g_clear_pointer(&disk->changes, g_tree_unref);
    g_free(disk);
}

static const Change *find_change(const Disk *disk, const char *path)
{
    return disk->changes ? g_tree_lookup(disk->changes, path) : NULL;
}

static int record(Disk *disk, const char *path, Change change)
{
    g_tree_insert(disk->changes, g_strdup(path), g_memdup2(&change, sizeof change));
    return 0;
}

int disk_stat(const Disk *disk, const char *path, struct stat *status)
{
    const Change *change = find_change(disk, path);
    *status = (struct stat){.st_mode = S_IFDIR | 0755};
    if (!change)
        return (int)host_result(lstat(path, status));
    if (change->kind == CHANGE_FILE)
        return (int)host_result(fstat(change->contents, status));
    return change->kind == CHANGE_FOLDER ? 0 : -ENOENT;
}

static int check_parent(const Disk *disk, const char *path)
{
    g_autofree char *parent = g_path_get_dirname(path);
    struct stat status;
    int result = disk_stat(disk, parent, &status);
    return result == 0 && !S_ISDIR(status.st_mode) ? -ENOTDIR : result;
}

static int copy_contents(const char *path, int copy)
{
    int original = open(path, O_RDONLY | O_NOFOLLOW | O_CLOEXEC);
    if (original < 0)
        return -errno;
    gssize count;
    do
        count = host_result(sendfile(copy, original, NULL, 1 << 30));
    while (count > 0);
    close(original);
    return (int)count;
}

/* Gives the path an anonymous file, if it has none yet. */
static int make_private(Disk *disk, const char *path, mode_t mode, bool keep_contents)
{
    const Change *change = find_change(disk, path);
    if (change && change->kind == CHANGE_FILE)
        return 0;
    int contents = memfd_create("binhls", MFD_CLOEXEC);
    if (contents < 0)
        return -errno;
    fchmod(contents, (mode & 0777) | S_IRUSR | S_IWUSR);
    int result = keep_contents ? copy_contents(path, contents) : 0;
    if (result == 0)
        return record(disk, path, (Change){CHANGE_FILE, contents});
    close(contents);
    return result;
}

/* `status` is NULL for a file that does not exist yet. */
static int prepare_to_write(Disk *disk, const char *path, const struct stat *status, int flags,
                            mode_t mode)
{
    if (!status) {
        int result = flags & O_CREAT ? check_parent(disk, path) : -ENOENT;
        return result ? result : make_private(disk, path, mode & ~022U, false);
    }
    if (flags & O_CREAT && flags & O_EXCL)
        return -EEXIST;
    if (S_ISDIR(status->st_mode))
        return -EISDIR;
    if (!find_change(disk, path) && access(path, W_OK) != 0)
        return -errno;
    return make_private(disk, path, status->st_mode, !(flags & O_TRUNC));
}

int disk_open(Disk *disk, const char *path, int flags, mode_t mode)
{
    struct stat status;
    bool exists = disk_stat(disk, path, &status) == 0;
    if (exists && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return -EACCES;
    if (disk->changes && flags & (O_ACCMODE | O_CREAT | O_TRUNC)) {
        int result = prepare_to_write(disk, path, exists ? &status : NULL, flags, mode);
        if (result)
            return result;
    }

    const Change *change = find_change(disk, path);
    if (!change)
        return (int)host_result(open(path, flags | O_NOFOLLOW | O_CLOEXEC, mode & 0777));
    if (change->kind == CHANGE_REMOVED)
        return -ENOENT;
    /* Opening it again gives the descriptor a position of its own. Any folder can stand for a
     * private one, because folders are listed by path. */
    g_autofree char *stand_in = change->kind == CHANGE_FILE
                                    ? g_strdup_printf("/proc/self/fd/%d", change->contents)
                                    : g_strdup(".");
    return (int)host_result(open(stand_in, (flags & ~(O_CREAT | O_EXCL)) | O_CLOEXEC));
}

int disk_remove(Disk *disk, const char *path, bool is_folder)
{
    if (!disk->changes)
        return (int)host_result(is_folder ? rmdir(path) : unlink(path));
    struct stat status;
    int result = disk_stat(disk, path, &status);
    if (result)
        return result;
    if (S_ISDIR(status.st_mode) != is_folder)
        return is_folder ? -ENOTDIR : -EISDIR;
    g_autoptr(GPtrArray) names = disk_list(disk, path);
    return names->len ? -ENOTEMPTY : record(disk, path, (Change){.kind = CHANGE_REMOVED});
}

int disk_rename(Disk *disk, const char *from, const char *to)
{
    if (!disk->changes)
        return (int)host_result(rename(from, to));
    struct stat status;
    if (disk_stat(disk, to, &status) == 0 && S_ISDIR(status.st_mode))
        return -EISDIR;
    int result = disk_stat(disk, from, &status);
    if (result || strcmp(from, to) == 0)
        return result;
    /* A private disk moves only files. This answer tells a program to copy instead. */
    result = S_ISREG(status.st_mode) ? check_parent(disk, to) : -EXDEV;
    if (result == 0)
        result = make_private(disk, from, status.st_mode, true);
    if (result)
        return result;
    record(disk, to,
           (Change){CHANGE_FILE, fcntl(find_change(disk, from)->contents, F_DUPFD_CLOEXEC, 0)});
    return record(disk, from, (Change){.kind = CHANGE_REMOVED});
}

int disk_make_folder(Disk *disk, const char *path, mode_t mode)
{
    if (!disk->changes)
        return (int)host_result(mkdir(path, mode & 0777));
    struct stat status;
    int result = disk_stat(disk, path, &status) == 0 ? -EEXIST : check_parent(disk, path);
    return result ? result : record(disk, path, (Change){.kind = CHANGE_FOLDER});
}

static GTreeNode *first_change(const Disk *disk)
{
    return disk->changes ? g_tree_node_first(disk->changes) : NULL;
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

GPtrArray *disk_list(const Disk *disk, const char *path)
{
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!find_change(disk, child))
            g_ptr_array_add(names, g_strdup(name));
    }
    for (GTreeNode *node = first_change(disk); node; node = g_tree_node_next(node)) {
        const Change *change = g_tree_node_value(node);
        g_autofree char *parent = g_path_get_dirname(g_tree_node_key(node));
        if (change->kind != CHANGE_REMOVED && strcmp(parent, path) == 0)
            g_ptr_array_add(names, g_path_get_basename(g_tree_node_key(node)));
    }
    g_ptr_array_sort(names, compare_names);
    return names;
}

void disk_digest(const Disk *disk, GChecksum *checksum)
{
    for (GTreeNode *node = first_change(disk); node; node = g_tree_node_next(node)) {
        const Change *change = g_tree_node_value(node);
        uint8_t block[4096];
        off_t size = 0;
        for (gssize count; change->kind == CHANGE_FILE &&
                           (count = pread(change->contents, block, sizeof block, size)) > 0;) {
            g_checksum_update(checksum, block, count);
            size += count;
        }
        g_autofree char *trailer = g_strdup_printf("\n%d %jd %s\n", change->kind, (intmax_t)size,
                                                   (const char *)g_tree_node_key(node));
        g_checksum_update(checksum, (const guchar *)trailer, -1);
    }
}
