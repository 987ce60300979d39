#include "netlists/synthesis.h"

#include "common/array.h"

#define SCRIPT_PATH NETLISTS_FOLDER "synthesis.ys"
#define LOG_PATH NETLISTS_FOLDER "synthesis.log"

static const struct {
    const char *type;
    size_t member; /* of Area */
    unsigned weight;
} CELLS[] = {
    {"LUT4", offsetof(Area, luts), 1},
    {"CCU2C", offsetof(Area, luts), 2},
    {"TRELLIS_FF", offsetof(Area, flip_flops), 1},
    {"MULT18X18D", offsetof(Area, multipliers), 1},
    {"*DP*16KD", offsetof(Area, block_rams), 1},
    {"TRELLIS_DPR16X4", offsetof(Area, lut_rams), 1},
};

static void clear_netlist(void *data)
{
    Netlist *netlist = data;
    g_free(netlist->name);
    g_free(netlist->module);
    g_free(netlist->path);
}

GArray *synthesis_list_netlists(const Design *design)
{
    GArray *netlists = ARRAY_OF(Netlist);
    g_array_set_clear_func(netlists, clear_netlist);
    APPEND(netlists, Netlist,
           {.name = g_strdup("template"),
            .module = g_strdup(DESIGN_TOP_MODULE),
            .path = g_strdup(NETLISTS_FOLDER "template.json")});

    g_autoptr(GRegex) partial = g_regex_new("^regions/0x(\\w+)/partial/(\\w+)\\.sv$", 0, 0, NULL);
    FOR_EACH (DesignFile, file, design->files) {
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(partial, file->path, 0, &match))
            APPEND(netlists, Netlist,
                   {.name = g_match_info_expand_references(match, "0x\\1/\\2", NULL),
                    .module = g_match_info_expand_references(match, "region_\\1_\\2", NULL),
                    .path = g_match_info_expand_references(
                        match, NETLISTS_FOLDER "partial_0x\\1_\\2.json", NULL)});
    }
    return netlists;
}

/* The script stops short of synth_ecp5's last step, which renames every cell and changes
 * nothing else. ABC's files stay in the scratch folder, and go with it. */
static char *script_for(const Design *design, const GArray *netlists)
{
    const Netlist *template = AT(netlists, Netlist, 0);
    g_autofree char *files = design_file_list(design, " ");
    GString *script = g_string_new("scratchpad -set abc.nocleanup 1\n");
    g_string_append_printf(script, "read_verilog -sv %s\n", g_strchomp(files));
    FOR_EACH (Netlist, netlist, netlists)
        if (netlist != template)
            g_string_append_printf(script, "setattr -mod -set keep_hierarchy 1 %s\n",
                                   netlist->module);
    g_string_append(script, "synth_ecp5 -nowidelut -top " DESIGN_TOP_MODULE " -run :check\n"
                            "check -assert -noinit\n"
                            "blackbox =A:whitebox\n"
                            "stat\n");

    FOR_EACH (Netlist, netlist, netlists) {
        for (unsigned i = 0; i < G_N_ELEMENTS(CELLS); i++)
            g_string_append_printf(script, "tee -q -a counts.txt select -count %s/t:%s\n",
                                   netlist->module, CELLS[i].type);
        if (netlist != template)
            g_string_append_printf(script, "select -assert-any %s\njson -o %s %s\nblackbox %s\n",
                                   netlist->module, netlist->path, netlist->module,
                                   netlist->module);
    }
    g_string_append_printf(script, "write_json %s\n", template->path);
    return g_string_free(script, FALSE);
}

/* The file has a line, "12 objects.", for each kind of cell in each netlist. */
static bool read_areas(const Scratch *scratch, GArray *netlists, GError **error)
{
    g_autofree char *text = scratch_read_text(scratch, "counts.txt", error);
    if (!text)
        return false;
    g_auto(GStrv) lines = g_strsplit(text, "\n", 0);
    char **line = lines;
    FOR_EACH (Netlist, netlist, netlists) {
        for (unsigned i = 0; i < G_N_ELEMENTS(CELLS); i++, line++) {
            if (!*line || !g_str_has_suffix(*line, " objects."))
                return fail(error, "cannot read Yosys's cell counts; Yosys 0.23 is known to work");
            G_STRUCT_MEMBER(uint64_t, &netlist->area, CELLS[i].member) +=
                CELLS[i].weight * g_ascii_strtoull(*line, NULL, 10);
        }
    }
    return true;
}

static bool keep(const Scratch *scratch, const char *path, Bundle *bundle, GError **error)
{
    g_autoptr(GBytes) content = scratch_read(scratch, path, error);
    if (content)
        bundle_add(bundle, path, content);
    return content != NULL;
}

/* A bundle has to be the same on every run, so the log loses ABC's times. -T drops Yosys's own. */
static bool keep_log(const Scratch *scratch, Bundle *bundle, GError **error)
{
    g_autofree char *log = scratch_read_text(scratch, LOG_PATH, error);
    if (!log)
        return false;
    g_autoptr(GRegex) timed =
        g_regex_new("^ABC: .* sec.*\n", G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *text = g_regex_replace_literal(timed, log, -1, 0, "", 0, NULL);
    bundle_add_text(bundle, LOG_PATH, text);
    return true;
}

GArray *synthesis_run(const Design *design, Bundle *bundle, GError **error)
{
    g_autoptr(GArray) netlists = synthesis_list_netlists(design);
    g_autofree char *script = script_for(design, netlists);
    g_autoptr(Scratch) scratch = scratch_new(NULL, error);
    if (!scratch || !design_write(design, scratch, error) ||
        !scratch_write(scratch, SCRIPT_PATH, script, -1, error) ||
        !process_run(scratch->path, ARGV("yosys", "-q", "-T", "-l", LOG_PATH, "-s", SCRIPT_PATH),
                     NULL, error) ||
        !read_areas(scratch, netlists, error) || !keep(scratch, SCRIPT_PATH, bundle, error) ||
        !keep_log(scratch, bundle, error))
        return NULL;
    FOR_EACH (Netlist, netlist, netlists)
        if (!keep(scratch, netlist->path, bundle, error))
            return NULL;
    return g_steal_pointer(&netlists);
}

Area synthesis_total_area(const GArray *netlists)
{
    Area total = {0};
    FOR_EACH (Netlist, netlist, netlists) {
        total.luts += netlist->area.luts;
        total.flip_flops += netlist->area.flip_flops;
        total.multipliers += netlist->area.multipliers;
        total.block_rams += netlist->area.block_rams;
        total.lut_rams += netlist->area.lut_rams;
    }
    return total;
}
