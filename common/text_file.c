#include "common/text_file.h"

#include <gio/gio.h>

/* Editors on Windows may add a byte order mark, and its shell writes UTF-16. */
static char *decode(const char *bytes, size_t size)
{
    if (g_str_has_prefix(bytes, "\xff\xfe") || g_str_has_prefix(bytes, "\xfe\xff")) {
        char *text = g_convert(bytes, (gssize)size, "UTF-8", "UTF-16", NULL, &size, NULL);
        if (text && strlen(text) != size)
            g_clear_pointer(&text, g_free);
        return text;
    }
    const char *start = g_str_has_prefix(bytes, "\xef\xbb\xbf") ? bytes + 3 : bytes;
    return strlen(bytes) == size ? g_utf8_make_valid(start, -1) : NULL;
}

char *text_file_read(const char *path, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GFileInputStream) stream = g_file_read(file, NULL, error);
    g_autofree char *bytes = g_malloc(TEXT_FILE_MAX_BYTES + 1);
    gsize size = 0;
    if (!stream || !g_input_stream_read_all(G_INPUT_STREAM(stream), bytes, TEXT_FILE_MAX_BYTES + 1,
                                            &size, NULL, error))
        return NULL;
    if (size > TEXT_FILE_MAX_BYTES) {
        fail(error, "%s is over the limit of 1 MB for a text file; check the path", path);
        return NULL;
    }
    bytes[size] = '\0';
    char *text = decode(bytes, size);
    if (!text)
        fail(error, "%s:1: this is not a text file; save it as plain text in UTF-8", path);
    return text;
}

char **text_file_lines(const char *text)
{
    return g_regex_split_simple("\r\n|\r|\n", text, G_REGEX_RAW, 0);
}

char *text_trimmed(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    GString *plain = g_string_new(NULL);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        bool is_blank = g_unichar_isspace(letter) || g_unichar_type(letter) == G_UNICODE_FORMAT;
        g_string_append_unichar(plain, is_blank ? ' ' : letter);
    }
    return g_strstrip(g_string_free(plain, FALSE));
}
