/* Cells mean what Yosys's own simulation models say, but for the multiplier, which has none. The
 * models are flattened into the netlist, since Verilator is slow on many small instances. */
#include "netlists/gates.h"

#include "common/array.h"
#include "common/assets.h"
#include "netlists/synthesis.h"

#define MULTIPLIER_PATH "netlists/multiplier_map.v"

/* Without their initial values, flip-flops and RAMs can start out random. */
static const char SCRIPT_END[] = "hierarchy -top " DESIGN_TOP_MODULE "\n"
                                 "techmap -autoproc -map " MULTIPLIER_PATH "\n"
                                 "techmap -autoproc -wb -map +/ecp5/cells_sim.v\n"
                                 "flatten\n"
                                 "hierarchy -top " DESIGN_TOP_MODULE "\n"
                                 "setattr -unset init\n"
                                 "delete t:$meminit*\n"
                                 "opt_expr -keepdc\n"
                                 "opt_clean -purge\n"
                                 "splitnets\n"
                                 "opt_clean -purge\n"
                                 "write_verilog -noattr gates.v\n";

static bool copy_netlist(const Netlist *netlist, const char *folder, const Scratch *scratch,
                         GError **error)
{
    g_autofree char *path = g_build_filename(folder, netlist->path, NULL);
    g_autofree char *text = NULL;
    if (!g_file_get_contents(path, &text, NULL, NULL))
        return fail(error, "cannot read %s; build the netlists with `binhls synth`", path);
    return scratch_write(scratch, netlist->path, text, -1, error);
}

Design *gates_design(const Design *source, const char *folder, GError **error)
{
    g_autoptr(Scratch) scratch = scratch_new(NULL, error);
    if (!scratch)
        return NULL;
    g_autoptr(GArray) netlists = synthesis_list_netlists(source);
    g_autoptr(GString) script = g_string_new(NULL);
    FOR_EACH (Netlist, netlist, netlists) {
        if (!copy_netlist(netlist, folder, scratch, error))
            return NULL;
        if (netlist != AT(netlists, Netlist, 0))
            g_string_append_printf(script, "delete =%s\n", netlist->module);
        g_string_append_printf(script, "read_json %s\n", netlist->path);
    }
    g_string_append(script, SCRIPT_END);

    if (!scratch_write(scratch, MULTIPLIER_PATH, asset_text(MULTIPLIER_PATH), -1, error) ||
        !scratch_write(scratch, "gates.ys", script->str, -1, error) ||
        !process_run(scratch->path, ARGV("yosys", "-q", "-s", "gates.ys"), NULL, error))
        return NULL;
    g_autofree char *text = scratch_read_text(scratch, "gates.v", error);
    if (!text)
        return NULL;
    Design *design = design_new();
    design_add(design, DESIGN_TOP_PATH, text);
    return design;
}
