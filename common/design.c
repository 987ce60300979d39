#include "common/design.h"

#include "common/array.h"
#include "common/assets.h"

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

void design_add_assets(Design *design, const char *folder)
{
    g_autoptr(GPtrArray) paths = asset_list(folder);
    for (unsigned i = 0; i < paths->len; i++)
        if (g_str_has_suffix(paths->pdata[i], ".sv"))
            design_add(design, paths->pdata[i], asset_text(paths->pdata[i]));
}

/* Paths end up in tool scripts, so they may hold nothing that a script gives a meaning to. */
static bool is_design_path(const char *path)
{
    return g_regex_match_simple("^(rtl|regions)(/\\w+)+\\.sv\\z", path, G_REGEX_RAW, 0) &&
           g_str_is_ascii(path);
}

Design *design_from_bundle(const Bundle *bundle, GError **error)
{
    if (!bundle_get(bundle, DESIGN_TOP_PATH)) {
        fail(error, "the bundle holds no hardware; give `binhls translate` a region to move there");
        return NULL;
    }
    Design *design = design_new();
    g_autoptr(GPtrArray) paths = bundle_list(bundle, ".sv");
    for (unsigned i = 0; i < paths->len; i++) {
        const char *path = paths->pdata[i];
        if (!is_design_path(path))
            continue;
        g_autofree char *text = bundle_get_text(bundle, path);
        design_add(design, path, text);
    }
    return design;
}

void design_add_to_bundle(const Design *design, Bundle *bundle)
{
    FOR_EACH (DesignFile, file, design->files)
        bundle_add_text(bundle, file->path, file->text);
}

void design_set_parameter(Design *design, const char *name, unsigned value)
{
    g_autofree char *pattern = g_strdup_printf("(?<=localparam int %s = )[0-9]+", name);
    g_autofree char *number = g_strdup_printf("%u", value);
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    FOR_EACH (DesignFile, file, design->files) {
        if (strcmp(file->path, DESIGN_TOP_PATH) != 0)
            continue;
        g_autofree char *old = file->text;
        file->text = g_regex_replace_literal(regex, old, -1, 0, number, 0, NULL);
    }
}

void design_drop_idle_units(Design *design, const Manifest *manifest)
{
    FOR_EACH (ManifestRegion, region, manifest->regions)
        if (region->float_operations)
            return;
    design_set_parameter(design, "FLOAT_UNITS", 0);
}

bool design_write(const Design *design, const Scratch *scratch, GError **error)
{
    FOR_EACH (DesignFile, file, design->files)
        if (!scratch_write(scratch, file->path, file->text, -1, error))
            return false;
    return true;
}

char *design_file_list(const Design *design, const char *separator)
{
    GString *list = g_string_new(NULL);
    FOR_EACH (DesignFile, file, design->files)
        g_string_append_printf(list, "%s%s", file->path, separator);
    return g_string_free(list, FALSE);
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
