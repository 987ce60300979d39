#include "common/assets.h"

#include <gio/gio.h>

const char *asset_text(const char *path)
{
    g_autofree char *name = g_strconcat("/binhls/", path, NULL);
    /* An uncompressed resource points into the executable and ends in a NUL. */
    g_autoptr(GBytes) bytes = g_resources_lookup_data(name, 0, NULL);
    return bytes ? g_bytes_get_data(bytes, NULL) : NULL;
}

static void list_below(const char *folder, GPtrArray *paths)
{
    g_autofree char *name = g_strconcat("/binhls/", folder, NULL);
    g_auto(GStrv) children = g_resources_enumerate_children(name, 0, NULL);
    for (char **child = children; child && *child; child++) {
        g_autofree char *path = g_build_filename(folder, *child, NULL);
        if (g_str_has_suffix(path, "/"))
            list_below(path, paths);
        else
            g_ptr_array_add(paths, g_steal_pointer(&path));
    }
}

static int compare_paths(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

GPtrArray *asset_list(const char *folder)
{
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    list_below(folder, paths);
    g_ptr_array_sort(paths, compare_paths);
    return paths;
}
