#include "flow/synth/synth.h"

#include "common/array.h"
#include "common/json_text.h"
#include "flow/spm/record.h"
#include "flow/synth/refusal.h"
#include "netlists/bitstreams.h"

#include <math.h>

enum { SUMMARY_FORMAT = 1 };

static json_t *new_summary(Area area)
{
    return area_to_json(area, json_pack("{si}", "format", SUMMARY_FORMAT));
}

static void add_summary(Bundle *bundle, const char *path, const json_t *summary)
{
    bundle_take_text(bundle, path,
                     json_file_text(summary, JSON_INDENT(2) | JSON_REAL_PRECISION(6)));
}

/* Adds the files below `name` that the bundle has no new version of, but for those in `replaced`.
 */
static bool keep_earlier(Bundle *bundle, const char *folder, const char *name, const char *replaced,
                         GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    if (bundle_get(bundle, name) || g_file_test(path, G_FILE_TEST_IS_SYMLINK))
        return true;
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR)) {
        g_autoptr(GMappedFile) file = g_mapped_file_new(path, FALSE, error);
        g_autoptr(GBytes) content = file ? g_mapped_file_get_bytes(file) : NULL;
        if (content)
            bundle_add(bundle, name, content);
        return content != NULL;
    }
    g_autoptr(GDir) children = g_dir_open(path, 0, NULL);
    for (const char *child; children && (child = g_dir_read_name(children));) {
        g_autofree char *below = g_build_filename(name, child, NULL);
        if (g_strcmp0(child, replaced) != 0 && !keep_earlier(bundle, folder, below, NULL, error))
            return false;
    }
    return true;
}

/* Synthesis takes minutes, in which the folder may have been translated anew. */
static bool write_back(Bundle *bundle, const char *folder, const char *board_name, GError **error)
{
    g_autoptr(Bundle) current = bundle_read(folder, error);
    if (!current)
        return false;
    g_autofree char *before = manifest_print(bundle->manifest);
    g_autofree char *after = manifest_print(current->manifest);
    if (!g_str_equal(before, after))
        return fail(error, "%s changed during synthesis; run `binhls synth` again", folder);
    return keep_earlier(bundle, folder, NETLISTS_FOLDER, board_name, error) &&
           bundle_write(bundle, folder, error);
}

GArray *synth_bundle(Bundle *bundle, const char *folder, Progress *progress, GError **error)
{
    g_autoptr(Bundle) hardware = spm_record_hardware(bundle, false);
    g_autoptr(Design) design = design_from_bundle(hardware, error);
    if (!design || !bundle_check_destination(folder, error))
        return NULL;
    g_autoptr(GArray) netlists = synthesis_run(design, bundle, progress, error);
    if (!netlists)
        return NULL;

    json_t *parts = json_array();
    FOR_EACH (Netlist, netlist, netlists) {
        json_t *part = json_pack("{ss ss}", "name", netlist->name, "file", netlist->path);
        json_array_append_new(parts, area_to_json(netlist->area, part));
    }
    json_auto_t *summary = new_summary(synthesis_total_area(netlists));
    json_object_set_new(summary, "netlists", parts);
    add_summary(bundle, NETLISTS_FOLDER "summary.json", summary);
    return write_back(bundle, folder, NULL, error) ? g_steal_pointer(&netlists) : NULL;
}

static json_t *hundredths(double number)
{
    return json_real(floor(number * 100) / 100);
}

static json_t *path_to_json(const GArray *path)
{
    json_t *points = json_array();
    FOR_EACH (PathPoint, point, path) {
        g_autofree char *region =
            point->is_in_region ? g_strdup_printf("0x%x", point->region) : NULL;
        g_autofree char *address =
            point->instruction ? g_strdup_printf("0x%x", point->address) : NULL;
        json_array_append_new(points,
                              json_pack("{so ss ss? ss? ss?}", "ns", hundredths(point->nanoseconds),
                                        "signal", point->signal, "region", region, "address",
                                        address, "instruction", point->instruction));
    }
    return points;
}

static json_t *summarize(const Chip *chip, const Routing *routing, unsigned seed)
{
    g_autofree char *hash = chip_hash(chip);
    json_t *summary = new_summary(routing->area);
    json_object_update_new(summary, json_pack("{ss ss si sf so so}", "board", chip->board->name,
                                              "chip_sha256", hash, "seed", seed, "clock_mhz",
                                              (double)chip->board->clock_hz / 1e6, "fmax_mhz",
                                              hundredths(routing->fmax_mhz), "critical_path",
                                              path_to_json(routing->critical_path)));
    return summary;
}

json_t *synth_for_board(Bundle *bundle, const char *folder, const Board *board, unsigned seed,
                        Progress *progress, GError **error)
{
    g_autoptr(Bundle) hardware = spm_record_hardware(bundle, true);
    g_autoptr(Chip) chip = chip_new(hardware, board, error);
    if (!chip || !bundle_check_destination(folder, error))
        return NULL;
    g_autoptr(Routing) routing = routing_run(chip, seed, progress, error);
    if (!routing || !synth_accepts(routing, bundle->manifest, board, error))
        return NULL;

    json_auto_t *summary = summarize(chip, routing, seed);
    if (!bitstreams_add(bundle, board, routing->layout, summary, progress, error))
        return NULL;
    const char *const texts[][2] = {{BITSTREAMS_LAYOUT, routing->layout},
                                    {"synthesis.log", routing->synthesis_log},
                                    {"routing.log", routing->routing_log}};
    for (unsigned i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autofree char *path = bitstreams_path(board, texts[i][0]);
        bundle_add_text(bundle, path, texts[i][1]);
    }
    g_autofree char *path = bitstreams_path(board, "summary.json");
    add_summary(bundle, path, summary);
    return write_back(bundle, folder, board->name, error) ? g_steal_pointer(&summary) : NULL;
}
