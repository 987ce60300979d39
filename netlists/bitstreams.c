#include "netlists/bitstreams.h"

#include "netlists/ecp5.h"
#include "netlists/ice40.h"
#include "netlists/switches.h"
#include "netlists/synthesis.h"

/* A partial takes seconds to pack, so with more edges than this none is packed for one alone. */
enum { MAX_SINGLE_EDGES = 8 };

typedef struct {
    Bundle *bundle;
    const Board *board;
    const char *layout;
    json_t *summary;
    Progress *progress;
} Packer;

char *bitstreams_path(const Board *board, const char *name)
{
    return g_build_filename(NETLISTS_FOLDER, board->name, name, NULL);
}

const char *bitstreams_base_name(const Board *board)
{
    return board->family == FAMILY_ECP5 ? "base.bit" : "base.bin";
}

/* As switches_from_names takes them: no edge, all of them, and each alone. */
static GStrv usual_choices(const Manifest *manifest)
{
    unsigned count = switches_count(manifest);
    g_auto(GStrv) names = switches_names(manifest);
    g_autoptr(GStrvBuilder) choices = g_strv_builder_new();
    g_strv_builder_add(choices, "none");
    if (count > 1)
        g_strv_builder_add(choices, "all");
    if (count <= MAX_SINGLE_EDGES)
        g_strv_builder_addv(choices, (const char **)names);
    return g_strv_builder_end(choices);
}

static json_t *size_of(GBytes *content)
{
    return json_integer((json_int_t)g_bytes_get_size(content));
}

static bool add_base(const Packer *packer, GBytes *content)
{
    if (!content)
        return false;
    g_autofree char *path = bitstreams_path(packer->board, bitstreams_base_name(packer->board));
    bundle_add(packer->bundle, path, content);
    json_object_set_new(packer->summary, "bitstream_bytes", size_of(content));
    return true;
}

/* The summary's list has the folder's name. */
static void add_variant(const Packer *packer, const char *folder, const char *choice,
                        const char *suffix, GBytes *content)
{
    g_autofree char *plain = g_strcanon(g_strdup(choice), G_CSET_a_2_z G_CSET_DIGITS, '_');
    g_autofree char *name = g_strdup_printf("%s/%s%s", folder, plain, suffix);
    g_autofree char *path = bitstreams_path(packer->board, name);
    bundle_add(packer->bundle, path, content);
    json_array_append_new(json_object_get(packer->summary, folder),
                          json_pack("{ss ss}", "edges", choice, "file", path));
}

static bool add_partial(const Packer *packer, const char *choice, GError **error)
{
    g_autofree char *setting = switches_from_names(packer->bundle->manifest, choice, error);
    g_autoptr(ToolStep) step =
        setting ? ecp5_pack_partial(packer->layout, setting, packer->progress, error) : NULL;
    g_autoptr(GBytes) svf = step ? step_read(step, ECP5_PARTIAL_SVF, error) : NULL;
    g_autoptr(GBytes) payload = svf ? step_read(step, ECP5_PARTIAL_PAYLOAD, error) : NULL;
    if (!payload)
        return false;
    add_variant(packer, "partials", choice, ".svf", svf);
    json_array_append_new(json_object_get(packer->summary, "partial_bytes"), size_of(payload));
    return true;
}

static bool add_ecp5(const Packer *packer, GError **error)
{
    const Manifest *manifest = packer->bundle->manifest;
    g_autoptr(ToolStep) step =
        ecp5_pack_whole(packer->board, packer->layout, packer->progress, error);
    g_autoptr(GBytes) base = step ? step_read(step, ECP5_BITSTREAM, error) : NULL;
    if (!add_base(packer, base))
        return false;
    if (packer->board->reconfiguration != RECONFIGURE_PARTIAL || switches_count(manifest) == 0)
        return true;
    g_auto(GStrv) choices = usual_choices(manifest);
    for (char **choice = choices; *choice; choice++)
        if (!add_partial(packer, *choice, error))
            return false;
    return true;
}

static bool add_ice40(const Packer *packer, GError **error)
{
    const Manifest *manifest = packer->bundle->manifest;
    bool boots_warm = packer->board->reconfiguration == RECONFIGURE_WARM_BOOT;
    g_auto(GStrv) choices = usual_choices(manifest);
    g_auto(GStrv) settings = g_new0(char *, ICE40_MAX_IMAGES + 1);
    for (unsigned i = 0; choices[i] && i < (boots_warm ? ICE40_MAX_IMAGES : 1); i++)
        if (!(settings[i] = switches_from_names(manifest, choices[i], error)))
            return false;

    g_autoptr(GPtrArray) images =
        ice40_pack_images(packer->layout, (const char *const *)settings, packer->progress, error);
    if (!images)
        return false;
    if (!boots_warm)
        return add_base(packer, images->pdata[0]);
    for (unsigned i = 0; i < images->len; i++)
        add_variant(packer, "images", choices[i], ".bin", images->pdata[i]);
    g_autoptr(ToolStep) step = ice40_pack_flash(images, packer->progress, error);
    g_autoptr(GBytes) flash = step ? step_read(step, ICE40_BITSTREAM, error) : NULL;
    return add_base(packer, flash);
}

bool bitstreams_add(Bundle *bundle, const Board *board, const char *layout, json_t *summary,
                    Progress *progress, GError **error)
{
    Packer packer = {bundle, board, layout, summary, progress};
    json_object_update_new(summary,
                           json_pack("{s[] s[] s[]}", "partial_bytes", "partials", "images"));
    return board->family == FAMILY_ECP5 ? add_ecp5(&packer, error) : add_ice40(&packer, error);
}
