#include "flow/explore/results.h"

#include "common/json_text.h"

#include <gio/gio.h>
#include <string.h>

static GFile *file_in(const char *folder)
{
    return g_file_new_build_filename(folder, "results.jsonl", NULL);
}

json_t *results_read(const char *folder, GError **error)
{
    g_autoptr(GFile) file = file_in(folder);
    g_autofree char *text = NULL;
    if (g_file_query_exists(file, NULL) &&
        !g_file_load_contents(file, NULL, &text, NULL, NULL, error))
        return NULL;
    json_t *results = json_object();
    g_auto(GStrv) lines = g_strsplit(text ? text : "", "\n", -1);
    for (char **line = lines; *line; line++) {
        /* A result has no object inside it, and may follow the stump of another. */
        const char *start = strrchr(*line, '{');
        json_auto_t *result = start ? json_loads(start, 0, NULL) : NULL;
        const char *key = json_string_value(json_object_get(result, "point"));
        if (key)
            json_object_set(results, key, result);
    }
    return results;
}

char *results_format(const json_t *result)
{
    return json_file_text(result, 0);
}

bool results_append(const char *folder, const json_t *result, GError **error)
{
    g_autoptr(GFile) file = file_in(folder);
    g_autofree char *line = results_format(result);
    g_autoptr(GFileOutputStream) stream = g_file_append_to(file, G_FILE_CREATE_NONE, NULL, error);
    return stream && g_output_stream_write_all(G_OUTPUT_STREAM(stream), line, strlen(line), NULL,
                                               NULL, error);
}
