/* binhls report: one HTML file about a program or a bundle. */
#include "flow/report/report.h"
#include "cli/commands.h"
#include "cli/interrupt.h"
#include "cli/options.h"
#include "cli/terminal.h"

typedef struct {
    char *output, *call;
    char **sources;
    gboolean no_run;
} Flags;

static bool parse(Options *options, Flags *flags, int argc, char **argv)
{
    const GOptionEntry entries[] = {
        {"output", 'o', 0, G_OPTION_ARG_FILENAME, &flags->output,
         "The file to write; by default NAME.report.html", "FILE"},
        {"source", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &flags->sources,
         "Quote source lines from the files in this folder", "FOLDER"},
        {"no-run", 0, 0, G_OPTION_ARG_NONE, &flags->no_run,
         "Show only what the bundle holds, without a profile or a speedup", NULL},
        {"call", 0, 0, G_OPTION_ARG_FILENAME, &flags->call,
         "Measure only this function, with ARGS as its integer arguments", "SYMBOL"},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"PROGRAM",
                     "Writes one HTML file with the profile, the speedup and each region.",
                     OPTIONS_PLATFORM | OPTIONS_RUN, entries};
    return options_parse(options, &syntax, argc, argv);
}

static bool write_report(const Options *options, const Flags *flags, GError **error)
{
    for (char **folder = flags->sources; folder && *folder; folder++)
        if (!g_file_test(*folder, G_FILE_TEST_IS_DIR))
            return fail(error, "--source %s is not a folder", *folder);
    g_autoptr(Program) program =
        program_open(options->program, options->platform, options->settings, error);
    if (!program || (flags->no_run && !program_require_bundle(program, error)))
        return false;
    g_autofree char *usual = g_strconcat(program->name, ".report.html", NULL);
    const char *path = flags->output ? flags->output : usual;
    if (!report_check_destination(program, path, error))
        return false;

    MachineOptions run = options_for_machine(options, program->name);
    run.call = flags->call;
    ReportOptions request = {flags->no_run ? NULL : &run, flags->sources};
    g_autoptr(GPtrArray) warnings = g_ptr_array_new_with_free_func(g_free);
    interrupt_catch();
    terminal_progress("making the report");
    g_autofree char *page = report_page(program, &request, warnings, error);
    terminal_progress_clear();
    if (!page || interrupt_is_pending)
        return false;
    terminal_print_lines(stderr, warnings);
    if (!g_file_set_contents(path, page, -1, error))
        return false;
    if (!options->quiet)
        terminal_print(stdout, "wrote %s\n", path);
    return true;
}

int command_report(int argc, char **argv)
{
    g_auto(Options) options = {0};
    Flags flags = {0};
    if (!parse(&options, &flags, argc, argv))
        return EXIT_USAGE;
    if (flags.no_run && (flags.call || options.max_cycles || options.arguments[0]))
        return options_misuse("report", "--no-run takes no ARGS, --call or --max-cycles");
    if (flags.output && !*flags.output)
        return options_misuse("report", "-o needs the name of a file");

    g_autoptr(GError) error = NULL;
    if (!write_report(&options, &flags, &error))
        return interrupt_is_pending ? 128 + SIGINT : terminal_error(EXIT_REFUSED, error);
    return 0;
}
