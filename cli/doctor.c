/* binhls doctor: which of the outside tools are there, and how to get the others. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/table.h"
#include "netlists/step.h"

typedef struct {
    const char *name, *purpose;
    bool is_required; /* the others are for boards */
    bool may_be_wheel;
} Tool;

static const Tool tools[] = {
    {"arm-none-eabi-gcc", "translate, heap, spm", .is_required = true},
    {"verilator", "run", .is_required = true},
    {"g++", "run", .is_required = true},
    {"yosys", "synth, explore", .is_required = true},
    {"nextpnr-ecp5", "synth --board, ECP5", .may_be_wheel = true},
    {"ecppack", "synth --board, ECP5", .may_be_wheel = true},
    {"nextpnr-ice40", "synth --board, iCE40", .may_be_wheel = true},
    {"icepack", "synth --board, iCE40", .may_be_wheel = true},
    {"icemulti", "synth --board, iCE40", .may_be_wheel = true},
    {"openFPGALoader", "program", .is_required = false},
    {"openocd", "program", .is_required = false},
};

typedef struct {
    char *path, *version;
    GError *problem;
} Finding;

static void finding_clear(Finding *finding)
{
    g_free(finding->path);
    g_free(finding->version);
    g_clear_error(&finding->problem);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Finding, finding_clear)

/* The first number with a dot that stands alone, and so is not that of a package in brackets. */
static char *ask_version(const char *tool, GError **error)
{
    g_autofree char *printed = NULL;
    if (!process_run(NULL, ARGV(tool, "--version"), &printed, error))
        return NULL;
    g_autoptr(GRegex) number = g_regex_new("(?<= )\\d+(\\.\\d+)+(?=[\\s+])", 0, 0, NULL);
    g_autofree char *text = g_utf8_make_valid(printed, -1);
    g_autoptr(GMatchInfo) match = NULL;
    return g_regex_match(number, text, 0, &match) ? g_match_info_fetch(match, 0) : NULL;
}

/* Only the required tools are started: a wheel compiles itself first, which takes long. */
static Finding examine(const Tool *tool)
{
    Finding finding = {0};
    finding.path = tool->may_be_wheel ? step_find_tool(tool->name, &finding.problem)
                                      : process_find(tool->name, &finding.problem);
    if (finding.path && tool->is_required)
        finding.version = ask_version(tool->name, &finding.problem);
    return finding;
}

static json_t *finding_json(const Tool *tool, const Finding *finding)
{
    return json_pack("{ss ss sb so ss? so}", "name", tool->name, "needed_for", tool->purpose,
                     "required", tool->is_required, "path", json_text(finding->path), "version",
                     finding->version, "problem",
                     json_text(finding->problem ? finding->problem->message : NULL));
}

int command_doctor(int argc, char **argv)
{
    g_auto(Options) options = {0};
    Syntax syntax = {NULL,
                     "Lists the outside tools that are found and missing. Ends with status 1 if "
                     "one is missing or broken that is not just for boards.",
                     OPTIONS_JSON, NULL};
    if (!options_parse(&options, &syntax, argc, argv))
        return EXIT_USAGE;

    g_autoptr(Table) table = table_new("tool\tneeded for\tversion\tfound");
    g_autoptr(GString) advice = g_string_new(NULL);
    json_auto_t *findings = json_array();
    bool is_ready = true;
    for (const Tool *tool = tools; tool < tools + G_N_ELEMENTS(tools); tool++) {
        g_auto(Finding) finding = examine(tool);
        table_add(table, "%s\t%s\t%s\t%s", tool->name, tool->purpose,
                  finding.version ? finding.version : "-", finding.path ? finding.path : "missing");
        json_array_append_new(findings, finding_json(tool, &finding));
        if (finding.problem && (tool->is_required || !options.quiet))
            g_string_append_printf(advice, "%s\n", finding.problem->message);
        is_ready &= !finding.problem || !tool->is_required;
    }
    if (options.json) {
        terminal_print_json(stdout, json_pack("{sb sO}", "ready", is_ready, "tools", findings));
    } else {
        if (!options.quiet)
            table_print(table, stdout);
        fflush(stdout);
        terminal_print(stderr, "%s", advice->str);
    }
    return is_ready ? 0 : EXIT_REFUSED;
}
