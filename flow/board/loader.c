#include "flow/board/loader.h"

#include "flow/spm/record.h"
#include "netlists/bitstreams.h"
#include "netlists/chip.h"
#include "netlists/ecp5.h"
#include "netlists/ice40.h"
#include "netlists/switches.h"

struct Loader {
    const Program *program;
    const Board *board;
    LoaderOptions options;
    char *layout;
};

/* Absolute, so that no loader takes it for an option. */
static char *kept_path(const Loader *loader, const char *name)
{
    g_autofree char *folder = g_canonicalize_filename(loader->program->path, NULL);
    g_autofree char *path = bitstreams_path(loader->board, name);
    return g_build_filename(folder, path, NULL);
}

static bool read_layout(Loader *loader, const Chip *chip, GError **error)
{
    g_autofree char *summary_path = kept_path(loader, "summary.json");
    g_autofree char *layout_path = kept_path(loader, BITSTREAMS_LAYOUT);
    g_autofree char *base_path = kept_path(loader, bitstreams_base_name(loader->board));
    g_autofree char *hash = chip_hash(chip);
    json_auto_t *summary = json_load_file(summary_path, 0, NULL);
    const char *problem = NULL;
    if (!summary || !g_file_test(base_path, G_FILE_TEST_IS_REGULAR) ||
        !g_file_get_contents(layout_path, &loader->layout, NULL, NULL))
        problem = "no bitstream";
    else if (g_strcmp0(json_string_value(json_object_get(summary, "chip_sha256")), hash) != 0)
        problem = "a bitstream from another board file or another binhls";
    return !problem || fail(error, "for board %s, %s has %s; run `binhls synth --board`",
                            loader->board->name, loader->program->path, problem);
}

Loader *loader_open(const Program *program, const Board *board, const LoaderOptions *options,
                    GError **error)
{
    if (!program_require_bundle(program, error))
        return NULL;
    g_autoptr(Bundle) hardware = spm_record_hardware(program->bundle, true);
    g_autoptr(Chip) chip = chip_new(hardware, board, error);
    g_autoptr(Loader) loader = g_new(Loader, 1);
    *loader = (Loader){program, board, *options, NULL};
    return chip && read_layout(loader, chip, error) ? g_steal_pointer(&loader) : NULL;
}

void loader_free(Loader *loader)
{
    g_free(loader->layout);
    g_free(loader);
}

static char **cable_of(const Board *board, LoaderTool tool)
{
    return tool == LOADER_OPENOCD ? board->openocd : board->openfpgaloader;
}

static LoaderTool choose_tool(const Loader *loader, LoaderTool preferred)
{
    if (loader->options.tool != LOADER_DEFAULT)
        return loader->options.tool;
    if (cable_of(loader->board, preferred))
        return preferred;
    return preferred == LOADER_OPENOCD ? LOADER_OPENFPGALOADER : LOADER_OPENOCD;
}

/* OpenOCD's commands are Tcl, in which a file's name must stay one word of plain text. */
static char *svf_command(const char *path)
{
    GString *command = g_string_new("svf -quiet ");
    for (const char *c = path; *c; c++) {
        if (g_ascii_iscntrl(*c))
            g_string_append_printf(command, "\\%03o", *c);
        else
            g_string_append_printf(command, "%s%c", strchr(" \"$;[\\]{}", *c) ? "\\" : "", *c);
    }
    return g_string_free(command, FALSE);
}

static bool load(const Loader *loader, LoaderTool tool, const char *path, GError **error)
{
    const char *name = tool == LOADER_OPENOCD ? "openocd" : "openFPGALoader";
    char **cable = cable_of(loader->board, tool);
    if (!cable || (tool == LOADER_OPENOCD && !g_str_has_suffix(path, ".svf")))
        return fail(error, "%s cannot load board %s; see the [loader] section of its board file",
                    name, loader->board->name);

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, name);
    g_strv_builder_addv(builder, (const char **)cable);
    g_autofree char *play = svf_command(path);
    if (tool == LOADER_OPENOCD)
        g_strv_builder_add_many(builder, "-c",
                                "gdb_port disabled; telnet_port disabled; tcl_port disabled; init",
                                "-c", play, "-c", "exit", NULL);
    else
        g_strv_builder_add(builder, path);
    g_auto(GStrv) argv = g_strv_builder_end(builder);
    g_autofree char *line = process_command_line(argv);
    if (loader->options.show)
        loader->options.show(line);
    return loader->options.dry_run || process_run(NULL, (const char *const *)argv, NULL, error);
}

bool loader_load_base(const Loader *loader, GError **error)
{
    LoaderTool tool = choose_tool(loader, LOADER_OPENFPGALOADER);
    g_autofree char *base = kept_path(loader, bitstreams_base_name(loader->board));
    if (tool != LOADER_OPENOCD || loader->board->family != FAMILY_ECP5)
        return load(loader, tool, base, error);
    g_autoptr(ToolStep) step = ecp5_pack_whole(loader->board, loader->layout, NULL, error);
    g_autofree char *svf = step ? step_path(step, ECP5_WHOLE_SVF) : NULL;
    return svf && load(loader, tool, svf, error);
}

/* Before version 1.0, openFPGALoader may start an SVF's waits before it has sent the commands. */
static bool load_partial(const Loader *loader, const char *setting, GError **error)
{
    if (!board_require_partials(loader->board, error))
        return false;
    if (!*setting)
        return fail(error, "%s has no token edge to switch", loader->program->path);
    g_autoptr(ToolStep) step = ecp5_pack_partial(loader->layout, setting, NULL, error);
    if (!step)
        return false;
    g_autofree char *svf = step_path(step, ECP5_PARTIAL_SVF);
    if (load(loader, choose_tool(loader, LOADER_OPENOCD), svf, error))
        return true;
    g_prefix_error(error, "the partial did not load; it needs this bundle's base bitstream in the "
                          "chip, from `binhls program` without --partial. ");
    return false;
}

static bool load_image(const Loader *loader, const char *setting, GError **error)
{
    g_autoptr(GPtrArray) images = ice40_pack_images(loader->layout, ARGV(setting), NULL, error);
    g_autoptr(ToolStep) step = images ? ice40_pack_flash(images, NULL, error) : NULL;
    g_autofree char *flash = step ? step_path(step, ICE40_BITSTREAM) : NULL;
    return flash && load(loader, choose_tool(loader, LOADER_OPENFPGALOADER), flash, error);
}

bool loader_load_edges(const Loader *loader, const char *list, GError **error)
{
    g_autofree char *setting = switches_from_names(loader->program->bundle->manifest, list, error);
    if (!setting)
        return false;
    return loader->board->reconfiguration == RECONFIGURE_WARM_BOOT
               ? load_image(loader, setting, error)
               : load_partial(loader, setting, error);
}

bool loader_set_edges(const Loader *loader, const uint32_t *masks, GError **error)
{
    g_autofree char *setting = switches_from_masks(loader->program->bundle->manifest, masks);
    return load_partial(loader, setting, error);
}
