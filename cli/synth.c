/* binhls synth: netlists for a bundle, and its area. */
#include "flow/synth.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "common/array.h"
#include "flow/program.h"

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

    bool fits = total.luts <= platform->fabric.luts &&
                total.multipliers <= platform->fabric.multipliers &&
                total.block_rams <= platform->fabric.block_rams;
    terminal_print(stdout, "%s platform %s, which has %s LUTs, %s multipliers and %s block RAMs\n",
                   fits ? "fits" : "does not fit", platform->name, GROUPED(platform->fabric.luts),
                   GROUPED(platform->fabric.multipliers), GROUPED(platform->fabric.block_rams));
    g_autofree char *folder = g_build_filename(program->path, NETLISTS_FOLDER, NULL);
    terminal_print(stdout, "wrote %s\n", folder);
}

int command_synth(int argc, char **argv)
{
    g_auto(Options) options = {0};
    Syntax syntax = {"BUNDLE", "Builds a bundle's netlists for ECP5 cells, and reports the area.",
                     OPTIONS_PLATFORM, NULL};
    if (!options_parse(&options, &syntax, argc, argv))
        return EXIT_USAGE;

    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program =
        program_open(options.program, options.platform, options.settings, &error);
    if (program && !program->bundle)
        fail(&error, "%s is not a bundle; make one from it with `binhls translate`", program->path);
    if (!program || !program->bundle)
        return terminal_error(EXIT_REFUSED, error);

    terminal_progress("synthesizing");
    g_autoptr(GArray) netlists = synth_bundle(program->bundle, program->path, &error);
    terminal_progress_clear();
    if (!netlists)
        return terminal_error(EXIT_REFUSED, error);
    print_area(program, netlists);
    return 0;
}
