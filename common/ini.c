#include "common/ini.h"

#include "common/text_file.h"

typedef struct {
    IniSetter *set;
    void *target;
    const char *prefix; /* the section and a dot, or nothing */
    GHashTable *given;  /* by name: the value */
} Reader;

static char *without_comment(const char *text)
{
    char *line = text_trimmed(text);
    char *end = line + strcspn(line, "#;'\"");
    while (*end == '\'' || *end == '"') {
        char *closing = strchr(end + 1, *end);
        end = (closing ? closing : end) + 1;
        end += strcspn(end, "#;'\"");
    }
    *end = '\0';
    return g_strchomp(line);
}

static bool set_key(const Reader *reader, const char *line, GError **error)
{
    g_auto(GStrv) sides = g_strsplit(line, "=", 2);
    if (g_strv_length(sides) != 2)
        return fail(error, "expected %sKEY=VALUE", *reader->prefix ? "[SECTION] or " : "SECTION.");
    g_autofree char *written = g_strconcat(reader->prefix, g_strstrip(sides[0]), NULL);
    g_autofree char *name = g_strdelimit(g_ascii_strdown(written, -1), "-", '_');
    const char *value = g_strstrip(sides[1]);
    const char *earlier = g_hash_table_lookup(reader->given, name);
    if (earlier && !g_str_equal(earlier, value))
        return fail(error, "%s was already set to %s; keep one of the two lines", name, earlier);
    g_hash_table_insert(reader->given, g_strdup(name), g_strdup(value));
    return earlier || reader->set(reader->target, name, value, error);
}

/* Messages quote the text, so only printable characters may remain in them. */
static bool read_assignment(const Reader *reader, const char *line, GError **error)
{
    GError *failure = NULL;
    if (set_key(reader, line, &failure))
        return true;
    for (char *c = failure->message; *c; c++)
        if (!g_ascii_isprint(*c))
            *c = '?';
    g_propagate_error(error, failure);
    return false;
}

static GHashTable *new_values(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
}

bool ini_read(const char *text, const char *origin, IniSetter *set, void *target, GError **error)
{
    g_auto(GStrv) lines = text_file_lines(text);
    g_autofree char *prefix = NULL;
    g_autoptr(GHashTable) given = new_values();
    for (unsigned i = 0; lines[i]; i++) {
        g_autofree char *line = without_comment(lines[i]);
        if (!*line)
            continue;
        if (*line == '[' && g_str_has_suffix(line, "]")) {
            line[strlen(line) - 1] = '\0';
            g_free(prefix);
            prefix = g_strconcat(g_strstrip(line + 1), ".", NULL);
        } else if (!prefix) {
            return fail(error, "%s:%u: expected a section first, as [NAME]", origin, i + 1);
        } else if (!read_assignment(&(Reader){set, target, prefix, given}, line, error)) {
            g_prefix_error(error, "%s:%u: ", origin, i + 1);
            return false;
        }
    }
    return true;
}

bool ini_assign(const char *text, IniSetter *set, void *target, GError **error)
{
    g_autofree char *line = without_comment(text);
    g_autoptr(GHashTable) given = new_values();
    return read_assignment(&(Reader){set, target, "", given}, line, error);
}
