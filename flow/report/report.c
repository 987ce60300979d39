#include "flow/report/data.h"

#include "common/assets.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#define ASSETS "flow/report"
#define OPENING "<!DOCTYPE html>\n<!-- binhls report -->\n"

static bool is_replaceable(const char *path, const struct stat *status)
{
    if (!S_ISREG(status->st_mode))
        return false;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, NULL);
    return status->st_size == 0 ||
           (file && g_mapped_file_get_length(file) >= strlen(OPENING) &&
            memcmp(g_mapped_file_get_contents(file), OPENING, strlen(OPENING)) == 0);
}

bool report_check_destination(const Program *program, const char *path, GError **error)
{
    struct stat status;
    if (lstat(path, &status) == 0 && !is_replaceable(path, &status))
        return fail(error, "%s exists and is not a report; name another file with -o", path);
    g_autofree char *parent = g_path_get_dirname(path);
    g_autofree char *folder = g_strconcat(parent, "/", NULL);
    if (access(folder, W_OK) != 0)
        return fail(error, "cannot write %s: %s", path, g_strerror(errno));
    return !program_holds_path(program, path) ||
           fail(error, "%s lies inside the bundle; name a file outside it with -o", path);
}

static char *join_assets(const char *suffix)
{
    GString *text = g_string_new(NULL);
    g_autoptr(GPtrArray) paths = asset_list(ASSETS);
    for (unsigned i = 0; i < paths->len; i++)
        if (g_str_has_suffix(paths->pdata[i], suffix))
            g_string_append_printf(text, "\n%s", asset_text(paths->pdata[i]));
    return g_string_free(text, FALSE);
}

/* By this the page's security policy lets our script and style run, and nothing else. */
static char *hash_of(const char *text)
{
    g_autoptr(GChecksum) checksum = g_checksum_new(G_CHECKSUM_SHA256);
    uint8_t digest[32];
    gsize size = sizeof digest;
    g_checksum_update(checksum, (const guchar *)text, -1);
    g_checksum_get_digest(checksum, digest, &size);
    return g_base64_encode(digest, size);
}

/* Without a '<', no string can end the element that holds it, or open a comment in it. */
static char *embeddable(const json_t *root)
{
    g_autofree char *text = json_dumps(root, JSON_COMPACT | JSON_ENSURE_ASCII);
    g_auto(GStrv) pieces = g_strsplit(text, "<", -1);
    return g_strjoinv("\\u003c", pieces);
}

static char *fill_page(const json_t *root)
{
    g_autofree char *style = join_assets(".css");
    g_autofree char *script = join_assets(".js");
    g_autofree char *style_hash = hash_of(style);
    g_autofree char *script_hash = hash_of(script);
    g_autofree char *data = embeddable(root);
    GString *page = g_string_new(asset_text(ASSETS "/page.html"));
    g_assert(g_str_has_prefix(page->str, OPENING));
    g_string_replace(page, "@STYLE_HASH@", style_hash, 1);
    g_string_replace(page, "@SCRIPT_HASH@", script_hash, 1);
    g_string_replace(page, "@STYLE@", style, 1);
    g_string_replace(page, "@SCRIPT@", script, 1);
    g_string_replace(page, "@DATA@", data, 1); /* last, since it may hold any of these words */
    return g_string_free(page, FALSE);
}

char *report_page(const Program *program, const ReportOptions *options, GPtrArray *warnings,
                  GError **error)
{
    const Platform *platform = &program->platform;
    json_auto_t *root =
        json_pack("{so s{so sI sI sI}}", "name", json_text(program->name), "platform", "name",
                  json_text(platform->name), "luts", (json_int_t)platform->fabric.luts,
                  "multipliers", (json_int_t)platform->fabric.multipliers, "scratchpad_bytes",
                  (json_int_t)platform->scratchpad.size);
    if (options->run && !report_add_runs(root, program, options->run, warnings, error))
        return NULL;
    if (program->bundle)
        report_add_bundle(root, program, options->source_folders);
    json_t *said = json_array();
    for (unsigned i = 0; i < warnings->len; i++)
        json_array_append_new(said, json_text(warnings->pdata[i]));
    json_object_set_new(root, "warnings", said);
    return fill_page(root);
}
