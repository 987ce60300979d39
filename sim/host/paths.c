#include "sim/host/paths.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_LINKS = 40 };

static char *real_folder(const char *folder, const char *option, GError **error)
{
    char real[PATH_MAX];
    if (realpath(folder, real) && g_file_test(real, G_FILE_TEST_IS_DIR))
        return g_strdup(real);
    fail(error, "%s is not a folder; check %s", folder, option);
    return NULL;
}

bool paths_init(Paths *paths, char *const *folders, GError **error)
{
    *paths = (Paths){.granted = g_ptr_array_new_with_free_func(g_free)};
    paths->current = real_folder(".", "the working directory", error);
    if (!paths->current)
        return false;
    g_ptr_array_add(paths->granted, g_strdup(paths->current));
    for (char *const *folder = folders; folder && *folder; folder++) {
        char *real = real_folder(*folder, "--dir", error);
        if (!real)
            return false;
        g_ptr_array_add(paths->granted, real);
    }
    return true;
}

void paths_clear(Paths *paths)
{
    g_ptr_array_unref(paths->granted);
    g_free(paths->sysroot);
    g_free(paths->current);
}

bool paths_set_sysroot(Paths *paths, const char *sysroot, GError **error)
{
    paths->sysroot = real_folder(sysroot, "--sysroot", error);
    return paths->sysroot;
}

bool path_is_within(const char *path, const char *folder)
{
    size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
    return strncmp(path, folder, length) == 0 && (path[length] == '/' || !path[length]);
}

/* Moves `place` along `path`, as the kernel would if `root` were the root. realpath() cannot: it
 * knows no other root, and refuses a file that is yet to be made. */
static bool walk(GString *place, const char *root, const char *path, bool keep_link,
                 unsigned *links)
{
    if (*path == '/')
        g_string_assign(place, root);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **name = names; *name; name++) {
        if (strcmp(*name, "..") == 0) {
            if (place->len > strlen(root))
                g_string_truncate(place, strrchr(place->str, '/') - place->str);
        } else if (**name && strcmp(*name, ".") != 0) {
            size_t folder_length = place->len;
            g_string_append_printf(place, "/%s", *name);
            g_autofree char *link =
                keep_link && !name[1] ? NULL : g_file_read_link(place->str, NULL);
            if (link && (++*links > MAX_LINKS ||
                         !walk(g_string_truncate(place, folder_length), root, link, false, links)))
                return false;
        }
    }
    return true;
}

/* NULL for a loop of links. `base` is walked too, since a link may have been moved into it. Within
 * walk(), the host's root is the empty string. */
static char *canonical(const char *root, const char *base, const char *path, bool keep_link)
{
    g_autoptr(GString) place = g_string_new(NULL);
    const char *top = strcmp(root, "/") == 0 ? "" : root;
    unsigned links = 0;
    if (!walk(place, top, base, false, &links) || !walk(place, top, path, keep_link, &links))
        return NULL;
    return g_strdup(place->len ? place->str : "/");
}

static bool is_allowed(const Paths *paths, const char *host, bool to_write)
{
    /* Even a granted root does not give the program the simulator's own process. */
    if (path_is_within(host, "/proc") || path_is_within(host, "/sys"))
        return false;
    for (unsigned i = 0; i < paths->granted->len; i++)
        if (path_is_within(host, paths->granted->pdata[i]))
            return true;
    return !to_write && paths->sysroot && path_is_within(host, paths->sysroot);
}

int paths_resolve(const Paths *paths, const char *base, const char *path, unsigned flags,
                  char **host)
{
    if (!*path)
        return -ENOENT;
    if (strlen(path) >= PATH_MAX)
        return -ENAMETOOLONG;
    bool keep_link = flags & PATH_KEEP_LINK;
    g_autofree char *found = NULL;
    if (*path == '/' && paths->sysroot && !(flags & PATH_TO_WRITE))
        found = canonical(paths->sysroot, "/", path, keep_link);
    if (!found || !g_file_test(found, G_FILE_TEST_EXISTS)) {
        g_free(found);
        found = canonical("/", base ? base : paths->current, path, keep_link);
    }
    if (!found)
        return -ELOOP;
    if (!is_allowed(paths, found, flags & PATH_TO_WRITE))
        return -EACCES;
    *host = g_steal_pointer(&found);
    return 0;
}
