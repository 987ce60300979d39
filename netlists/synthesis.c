#include "netlists/synthesis.h"

#include "common/array.h"

#define SCRIPT_PATH (NETLISTS_FOLDER "synthesis.ys")
#define LOG_PATH NETLISTS_FOLDER "synthesis.log"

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
 * nothing else. */
static char *script_for(const Design *design, const GArray *netlists)
{
    const Netlist *template = AT(netlists, Netlist, 0);
    g_autofree char *files = design_file_list(design, " ");
    GString *script = g_string_new(SYNTHESIS_PROLOGUE);
    g_string_append_printf(script, "read_verilog -sv %s\n", g_strchomp(files));
    FOR_EACH (Netlist, netlist, netlists)
        if (netlist != template)
            g_string_append_printf(script, "setattr -mod -set keep_hierarchy 1 %s\n",
                                   netlist->module);
    g_string_append(script, "synth_ecp5 -nowidelut -top " DESIGN_TOP_MODULE " -run :check\n"
                            "check -assert -noinit\n"
                            "blackbox =A:whitebox\n"
                            "stat\n");

    FOR_EACH (Netlist, netlist, netlists)
        if (netlist != template)
            g_string_append_printf(script, "select -assert-any %s\njson -o %s %s\nblackbox %s\n",
                                   netlist->module, netlist->path, netlist->module,
                                   netlist->module);
    g_string_append_printf(script, "write_json %s\n", template->path);
    return g_string_free(script, FALSE);
}

ToolStep *synthesis_step(const Design *design, const char *script, Progress *progress,
                         GError **error)
{
    g_autoptr(ToolStep) step = step_new("synthesizing", progress);
    step_add_design(step, design);
    step_add_text(step, SCRIPT_PATH, script);
    return step_run(step, ARGV("yosys", "-T", "-s", SCRIPT_PATH), error) ? g_steal_pointer(&step)
                                                                         : NULL;
}

json_t *synthesis_read_module(const ToolStep *step, const char *path, const char *name,
                              GError **error)
{
    json_auto_t *netlist = step_read_json(step, path, error);
    json_t *module = json_object_get(json_object_get(netlist, "modules"), name);
    if (netlist && !module)
        fail(error, "Yosys wrote no module %s; Yosys 0.23 is known to work", name);
    return json_incref(module);
}

GArray *synthesis_run(const Design *design, Bundle *bundle, Progress *progress, GError **error)
{
    g_autoptr(GArray) netlists = synthesis_list_netlists(design);
    g_autofree char *script = script_for(design, netlists);
    g_autoptr(ToolStep) step = synthesis_step(design, script, progress, error);
    if (!step)
        return NULL;
    bundle_add_text(bundle, SCRIPT_PATH, script);
    bundle_add_text(bundle, LOG_PATH, step_log(step));
    FOR_EACH (Netlist, netlist, netlists) {
        json_auto_t *module = synthesis_read_module(step, netlist->path, netlist->module, error);
        g_autoptr(GBytes) content = module ? step_read(step, netlist->path, error) : NULL;
        if (!content)
            return NULL;
        netlist->area = area_of_module(module);
        bundle_add(bundle, netlist->path, content);
    }
    return g_steal_pointer(&netlists);
}

Area synthesis_total_area(const GArray *netlists)
{
    Area total = {0};
    FOR_EACH (Netlist, netlist, netlists)
        total = area_sum(total, netlist->area);
    return total;
}
