/* binhls synth: netlists for a bundle and their area, or bitstreams for a board. */
#include "flow/synth/synth.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/table.h"
#include "common/array.h"
#include "flow/program.h"
#include "netlists/bitstreams.h"

static void add_row(Table *table, const char *name, Area area)
{
    table_add(table, "%s\t%s\t%s\t%s\t%s\t%s", name, GROUPED(area.luts), GROUPED(area.flip_flops),
              GROUPED(area.multipliers), GROUPED(area.block_rams), GROUPED(area.lut_rams));
}

static void print_area(const Program *program, const GArray *netlists)
{
    const Platform *platform = &program->platform;
    Area total = synthesis_total_area(netlists);
    g_autoptr(Table) table =
        table_new("netlist\t>LUTs\t>flip-flops\t>multipliers\t>block RAMs\t>LUT RAMs");
    FOR_EACH (Netlist, netlist, netlists)
        add_row(table, netlist->name, netlist->area);
    add_row(table, "total", total);
    table_print(table, stdout);

    bool fits = area_lut_places(total) <= platform->fabric.luts &&
                total.multipliers <= platform->fabric.multipliers &&
                total.block_rams <= platform->fabric.block_rams;
    terminal_print(stdout, "%s platform %s, which has %s, %s and %s\n",
                   fits ? "fits" : "does not fit", platform->name,
                   COUNTED(platform->fabric.luts, "LUT"),
                   COUNTED(platform->fabric.multipliers, "multiplier"),
                   COUNTED(platform->fabric.block_rams, "block RAM"));
    g_autofree char *folder = g_build_filename(program->path, NETLISTS_FOLDER, NULL);
    terminal_print(stdout, "wrote %s\n", folder);
}

static bool build_netlists(const Program *program, const Options *options, GError **error)
{
    g_autoptr(GArray) netlists =
        synth_bundle(program->bundle, program->path, terminal_activity, error);
    if (netlists && options->json)
        terminal_print_json(stdout,
                            bundle_get_json(program->bundle, NETLISTS_FOLDER "summary.json"));
    else if (netlists && !options->quiet)
        print_area(program, netlists);
    return netlists != NULL;
}

static uint64_t number_at(const json_t *object, const char *key)
{
    return (uint64_t)json_integer_value(json_object_get(object, key));
}

static const char *text_at(const json_t *object, const char *key)
{
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static void print_critical_path(const json_t *summary)
{
    g_autoptr(Table) table = table_new(">ns\tcritical path\tregion\taddress\tinstruction");
    size_t index;
    json_t *point;
    json_array_foreach (json_object_get(summary, "critical_path"), index, point)
        table_add(table, "%.2f\t%s\t%s\t%s\t%s", json_real_value(json_object_get(point, "ns")),
                  text_at(point, "signal"), text_at(point, "region"), text_at(point, "address"),
                  text_at(point, "instruction"));
    table_print(table, stdout);
}

static void print_bitstreams(const Board *board, const json_t *summary)
{
    const json_t *partials = json_object_get(summary, "partial_bytes");
    size_t images = json_array_size(json_object_get(summary, "images"));
    terminal_print(stdout, "%s has %s bytes", bitstreams_base_name(board),
                   GROUPED(number_at(summary, "bitstream_bytes")));
    if (json_array_size(partials))
        terminal_print(stdout, ", and a partial bitstream for any set of token edges has %s",
                       GROUPED((uint64_t)json_integer_value(json_array_get(partials, 0))));
    else if (images)
        terminal_print(stdout, ", in %s", COUNTED(images, "warm-boot image"));
    else if (board->reconfiguration == RECONFIGURE_WHOLE)
        terminal_print(stdout, "; %s takes whole bitstreams only, so edges switch by register",
                       board->name);
    terminal_print(stdout, "\n");
}

static void print_routing(const Program *program, const Board *board, const json_t *summary)
{
    print_critical_path(summary);
    terminal_print(stdout, "%s, %s, %s and %s\n", COUNTED(number_at(summary, "luts"), "LUT"),
                   COUNTED(number_at(summary, "flip_flops"), "flip-flop"),
                   COUNTED(number_at(summary, "multipliers"), "multiplier"),
                   COUNTED(number_at(summary, "block_rams"), "block RAM"));
    terminal_print(stdout, "reaches %.2f MHz on %s, which runs at %g\n",
                   json_real_value(json_object_get(summary, "fmax_mhz")), board->name,
                   json_real_value(json_object_get(summary, "clock_mhz")));
    print_bitstreams(board, summary);
    g_autofree char *below = bitstreams_path(board, "/");
    g_autofree char *folder = g_build_filename(program->path, below, NULL);
    terminal_print(stdout, "wrote %s\n", folder);
}

static bool build_bitstreams(const Program *program, const Options *options, const char *board_name,
                             unsigned seed, GError **error)
{
    g_autoptr(Board) board = board_load(board_name, error);
    json_auto_t *summary = board ? synth_for_board(program->bundle, program->path, board, seed,
                                                   terminal_activity, error)
                                 : NULL;
    if (summary && options->json)
        terminal_print_json(stdout, json_incref(summary));
    else if (summary && !options->quiet)
        print_routing(program, board, summary);
    return summary != NULL;
}

int command_synth(int argc, char **argv)
{
    g_auto(Options) options = {0};
    char *board_name = NULL;
    char *seed_text = NULL;
    const GOptionEntry entries[] = {
        {"board", 0, 0, G_OPTION_ARG_FILENAME, &board_name,
         "Place and route for this board, and pack its bitstreams", "NAME|FILE"},
        {"seed", 0, 0, G_OPTION_ARG_FILENAME, &seed_text,
         "With --board: start from another placement than 1", "N"},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"BUNDLE",
                     "Builds a bundle's netlists for ECP5 cells and reports the area, or builds "
                     "its bitstreams for a board.",
                     OPTIONS_PLATFORM | OPTIONS_JSON, entries};
    if (!options_parse(&options, &syntax, argc, argv))
        return EXIT_USAGE;
    g_autoptr(GError) error = NULL;
    uint64_t seed = 1;
    if (!options_number("--seed", seed_text, 1, INT32_MAX, &seed, &error))
        return options_misuse(argv[0], "%s", error->message);
    if (seed_text && !board_name)
        return options_misuse(argv[0], "--seed needs --board");

    g_autoptr(Program) program =
        program_open(options.program, options.platform, options.settings, &error);
    bool is_built =
        program && program_require_bundle(program, &error) &&
        (board_name ? build_bitstreams(program, &options, board_name, (unsigned)seed, &error)
                    : build_netlists(program, &options, &error));
    return is_built ? 0 : terminal_error(EXIT_REFUSED, error);
}
