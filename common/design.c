#include "common/design.h"

#include "common/array.h"
#include "common/error.h"

#include <errno.h>

static void clear_file(void *data)
{
    DesignFile *file = data;
    g_free(file->path);
    g_free(file->text);
}

Design *design_new(void)
{
    Design *design = g_new0(Design, 1);
    design->files = ARRAY_OF(DesignFile);
    g_array_set_clear_func(design->files, clear_file);
    return design;
}

static bool comes_before(const char *path, const char *other)
{
    bool is_package = g_str_has_suffix(path, "_pkg.sv");
    if (is_package != g_str_has_suffix(other, "_pkg.sv"))
        return is_package;
    return strcmp(path, other) < 0;
}

void design_add(Design *design, const char *path, const char *text)
{
    unsigned place = design->files->len;
    while (place > 0 && comes_before(path, AT(design->files, DesignFile, place - 1)->path))
        place--;
    DesignFile file = {g_strdup(path), g_strdup(text)};
    g_array_insert_val(design->files, place, file);
}

/* Paths end up in tool scripts, so they may hold nothing that a script gives a meaning to. */
static bool read_file(Design *design, const char *location, const char *path, GError **error)
{
    if (!g_regex_match_simple("^[A-Za-z0-9_./]+\\z", path, G_REGEX_RAW, 0)) {
        g_autofree char *shown = g_strescape(path, NULL);
        return fail(error, "the bundle's file \"%s\" was not written by binhls; remove it", shown);
    }
    g_autofree char *text = NULL;
    if (!g_file_get_contents(location, &text, NULL, error))
        return false;
    design_add(design, path, text);
    return true;
}

static bool read_below(Design *design, const char *bundle, const char *path, GError **error)
{
    g_autofree char *location = g_build_filename(bundle, path, NULL);
    if (g_file_test(location, G_FILE_TEST_IS_REGULAR))
        return !g_str_has_suffix(path, ".sv") || read_file(design, location, path, error);

    g_autoptr(GDir) folder = g_dir_open(location, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *child = g_build_filename(path, name, NULL);
        if (!read_below(design, bundle, child, error))
            return false;
    }
    return true;
}

Design *design_read(const char *bundle, GError **error)
{
    g_autofree char *top = g_build_filename(bundle, DESIGN_TOP_PATH, NULL);
    if (!g_file_test(top, G_FILE_TEST_IS_REGULAR)) {
        fail(error, "%s holds no hardware (%s is missing); make some with `binhls translate`",
             bundle, DESIGN_TOP_PATH);
        return NULL;
    }
    g_autoptr(Design) design = design_new();
    if (!read_below(design, bundle, "rtl", error) || !read_below(design, bundle, "regions", error))
        return NULL;
    return g_steal_pointer(&design);
}

bool design_write(const Design *design, const char *folder, GError **error)
{
    FOR_EACH (DesignFile, file, design->files) {
        g_autofree char *location = g_build_filename(folder, file->path, NULL);
        g_autofree char *parent = g_path_get_dirname(location);
        if (g_mkdir_with_parents(parent, 0777) != 0)
            return fail(error, "cannot create %s: %s", parent, g_strerror(errno));
        if (!g_file_set_contents_full(location, file->text, -1, G_FILE_SET_CONTENTS_NONE, 0666,
                                      error))
            return false;
    }
    return true;
}

char *design_hash(const Design *design)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_SHA256);
    FOR_EACH (DesignFile, file, design->files) {
        g_checksum_update(sum, (const guchar *)file->path, (gssize)strlen(file->path) + 1);
        g_checksum_update(sum, (const guchar *)file->text, (gssize)strlen(file->text) + 1);
    }
    return g_strdup(g_checksum_get_string(sum));
}

void design_free(Design *design)
{
    if (!design)
        return;
    g_array_unref(design->files);
    g_free(design);
}
