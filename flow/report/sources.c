#include "flow/report/sources.h"

#include "common/text_file.h"
#include "sim/host/paths.h"

#include <stdlib.h>
#include <string.h>

struct Sources {
    GPtrArray *folders; /* char *, without symbolic links */
    GHashTable *files;  /* path -> GPtrArray of its lines, empty if it was not found */
};

Sources *sources_new(char *const *folders)
{
    Sources *sources = g_new(Sources, 1);
    sources->folders = g_ptr_array_new_with_free_func(free);
    sources->files =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    for (; folders && *folders; folders++) {
        char *folder = realpath(*folders, NULL);
        if (folder)
            g_ptr_array_add(sources->folders, folder);
    }
    return sources;
}

void sources_free(Sources *sources)
{
    g_ptr_array_unref(sources->folders);
    g_hash_table_unref(sources->files);
    g_free(sources);
}

static char *read_within(const char *folder, const char *tail)
{
    g_autofree char *joined = g_build_filename(folder, tail, NULL);
    g_autofree char *path = realpath(joined, NULL);
    return path && path_is_within(path, folder) && g_file_test(path, G_FILE_TEST_IS_REGULAR)
               ? text_file_read(path, NULL)
               : NULL;
}

static GPtrArray *read_lines(const Sources *sources, const char *path)
{
    g_autofree char *text = NULL;
    for (const char *tail = path; tail && *tail && !text; tail = strchr(tail + 1, '/'))
        for (unsigned i = 0; i < sources->folders->len && !text; i++)
            text = read_within(sources->folders->pdata[i], tail);
    GPtrArray *kept = g_ptr_array_new_with_free_func(g_free);
    g_auto(GStrv) lines = text ? text_file_lines(text) : NULL;
    for (char **line = lines; line && *line; line++)
        g_ptr_array_add(kept, text_trimmed(*line));
    return kept;
}

const char *sources_line(Sources *sources, const char *path, unsigned line)
{
    GPtrArray *lines = g_hash_table_lookup(sources->files, path);
    if (!lines) {
        lines = read_lines(sources, path);
        g_hash_table_insert(sources->files, g_strdup(path), lines);
    }
    return line >= 1 && line <= lines->len ? lines->pdata[line - 1] : NULL;
}
