#include "common/user_cache.h"

#include <errno.h>
#include <glib/gstdio.h>
#include <utime.h>

char *user_cache_path(const char *folder)
{
    g_autofree char *home = g_canonicalize_filename(g_get_user_cache_dir(), NULL);
    return g_build_filename(home, "binhls", folder, NULL);
}

bool user_cache_holds(const char *entry)
{
    utime(entry, NULL);
    return g_file_test(entry, G_FILE_TEST_EXISTS);
}

/* The entry vanishes in one step, and is taken apart with the scratch folder. */
static void remove_entry(const char *entry)
{
    g_autofree char *cache = user_cache_path("");
    g_autoptr(Scratch) scratch = scratch_new(cache, NULL);
    g_autofree char *bin = scratch ? g_build_filename(scratch->path, "old", NULL) : NULL;
    if (bin)
        g_rename(entry, bin);
}

bool user_cache_make_room(const char *folder, unsigned kept, GError **error)
{
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fail(error,
                    "cannot create %s: %s; set XDG_CACHE_HOME to a folder that you can write",
                    folder, g_strerror(errno));
    g_autoptr(GDir) entries = g_dir_open(folder, 0, NULL);
    g_autofree char *oldest = NULL;
    time_t oldest_time = 0;
    unsigned count = 0;
    for (const char *name; entries && (name = g_dir_read_name(entries)); count++) {
        g_autofree char *path = g_build_filename(folder, name, NULL);
        GStatBuf status;
        if (g_stat(path, &status) == 0 && (!oldest || status.st_mtime < oldest_time)) {
            oldest_time = status.st_mtime;
            g_free(oldest);
            oldest = g_steal_pointer(&path);
        }
    }
    if (oldest && count >= kept)
        remove_entry(oldest);
    return true;
}

/* Losing the race to another command is as good as winning it. */
bool user_cache_publish(const Scratch *scratch, const char *name, const char *entry, GError **error)
{
    g_autofree char *built = g_build_filename(scratch->path, name, NULL);
    if (g_rename(built, entry) == 0 || errno == ENOTEMPTY || errno == EEXIST)
        return true;
    return fail(error, "cannot write %s: %s", entry, g_strerror(errno));
}
