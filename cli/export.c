/* binhls export: a bundle's accelerator as AXI IP. */
#include "flow/export/export.h"
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/table.h"
#include "common/array.h"

static void print_recorded(const Manifest *manifest, const Offloads *offloads)
{
    g_autoptr(Table) table = table_new("region\tname\t>offloads in the test bench");
    for (unsigned i = 0; i < manifest->regions->len; i++) {
        const ManifestRegion *region = AT(manifest->regions, ManifestRegion, i);
        table_add(table, "0x%x\t%s\t%u", address_of_bytes(region->entry),
                  region->name ? region->name : "", offloads->runs[i]);
    }
    table_print(table, stdout);
}

static void print_json(const Manifest *manifest, const Offloads *offloads, const char *folder)
{
    json_t *regions = json_array();
    for (unsigned i = 0; i < manifest->regions->len; i++) {
        const ManifestRegion *region = AT(manifest->regions, ManifestRegion, i);
        json_array_append_new(regions,
                              json_pack("{so ss? si}", "address", json_address(region->entry),
                                        "name", region->name, "offloads", offloads->runs[i]));
    }
    terminal_print_json(stdout,
                        json_pack("{so so}", "folder", json_text(folder), "regions", regions));
}

int command_export(int argc, char **argv)
{
    g_auto(Options) options = {0};
    char *folder = NULL;
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, (void *)&folder, "The folder to write", "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"BUNDLE", "Writes a bundle's accelerator as AXI IP, with a test bench.",
                     OPTIONS_RUN | OPTIONS_JSON, entries};
    if (!options_parse(&options, &syntax, argc, argv))
        return EXIT_USAGE;
    if (!folder || !*folder)
        return options_misuse("export", "give the folder to write with -o FOLDER");

    g_autoptr(GError) error = NULL;
    g_autoptr(Program) program = program_open(options.program, NULL, NULL, &error);
    if (!program)
        return terminal_error(EXIT_REFUSED, error);

    g_autoptr(GString) text = g_string_new(NULL);
    Offloads offloads = {.text = text};
    MachineOptions run = options_for_machine(&options, program->name);
    terminal_progress("recording the test bench");
    bool exported = export_bundle(program, &run, folder, &offloads, &error);
    terminal_progress_clear();
    if (!exported)
        return terminal_error(EXIT_REFUSED, error);
    if (options.json) {
        print_json(program->bundle->manifest, &offloads, folder);
    } else if (!options.quiet) {
        print_recorded(program->bundle->manifest, &offloads);
        terminal_print(stdout, "wrote %s; its README.md says how to connect it\n", folder);
    }
    return 0;
}
