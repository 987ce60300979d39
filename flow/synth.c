#include "flow/synth.h"

#include "common/array.h"

#include <jansson.h>

enum { SUMMARY_FORMAT = 1 };

static json_t *with_area(json_t *object, Area area)
{
    json_object_set_new(object, "luts", json_integer((json_int_t)area.luts));
    json_object_set_new(object, "flip_flops", json_integer((json_int_t)area.flip_flops));
    json_object_set_new(object, "multipliers", json_integer((json_int_t)area.multipliers));
    json_object_set_new(object, "block_rams", json_integer((json_int_t)area.block_rams));
    json_object_set_new(object, "lut_rams", json_integer((json_int_t)area.lut_rams));
    return object;
}

static void add_summary(Bundle *bundle, const GArray *netlists)
{
    json_t *parts = json_array();
    FOR_EACH (Netlist, netlist, netlists) {
        json_t *part = json_pack("{ss ss}", "name", netlist->name, "file", netlist->path);
        json_array_append_new(parts, with_area(part, netlist->area));
    }
    json_auto_t *summary =
        with_area(json_pack("{si}", "format", SUMMARY_FORMAT), synthesis_total_area(netlists));
    json_object_set_new(summary, "netlists", parts);

    g_autofree char *json = json_dumps(summary, JSON_INDENT(2));
    g_autofree char *text = g_strconcat(json, "\n", NULL);
    bundle_add_text(bundle, NETLISTS_FOLDER "summary.json", text);
}

/* Synthesis takes minutes, in which the folder may have been translated anew. */
static bool check_unchanged(const Bundle *bundle, const char *folder, GError **error)
{
    g_autoptr(Bundle) current = bundle_read(folder, error);
    if (!current)
        return false;
    g_autofree char *before = manifest_print(bundle->manifest);
    g_autofree char *after = manifest_print(current->manifest);
    return g_str_equal(before, after) ||
           fail(error, "%s changed during synthesis; run `binhls synth` again", folder);
}

GArray *synth_bundle(Bundle *bundle, const char *folder, GError **error)
{
    g_autoptr(Design) design = design_from_bundle(bundle, error);
    if (!design || !bundle_check_destination(folder, error))
        return NULL;
    g_autoptr(GArray) netlists = synthesis_run(design, bundle, error);
    if (!netlists)
        return NULL;
    add_summary(bundle, netlists);
    if (!check_unchanged(bundle, folder, error) || !bundle_write(bundle, folder, error))
        return NULL;
    return g_steal_pointer(&netlists);
}
