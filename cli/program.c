/* binhls program: loads a bundle's bitstreams into a board. */
#include "cli/commands.h"
#include "cli/options.h"
#include "cli/terminal.h"
#include "flow/board/loader.h"

static void print_command(const char *command)
{
    terminal_print(stdout, "%s\n", command);
}

static void show_loading(G_GNUC_UNUSED const char *command)
{
    terminal_progress("loading");
}

static bool read_tool(const char *name, LoaderTool *tool, GError **error)
{
    static const char *const names[] = {"openfpgaloader", "openocd", NULL};
    unsigned index = 0;
    bool is_read = options_choice("--loader", name, names, &index, error);
    *tool = !name ? LOADER_DEFAULT : index == 0 ? LOADER_OPENFPGALOADER : LOADER_OPENOCD;
    return is_read;
}

static void print_outcome(const Board *board, const char *edges)
{
    if (!edges)
        terminal_print(stdout, "loaded the base bitstream into %s\n", board->name);
    else
        terminal_print(stdout, "loaded %s into %s; switches on: %s\n",
                       board->reconfiguration == RECONFIGURE_PARTIAL ? "a partial bitstream"
                                                                     : "a whole image",
                       board->name, edges);
}

int command_program(int argc, char **argv)
{
    g_auto(Options) options = {0};
    char *board_name = NULL;
    char **partials = NULL;
    char *tool = NULL;
    gboolean dry_run = FALSE;
    const GOptionEntry entries[] = {
        {"board", 0, 0, G_OPTION_ARG_FILENAME, &board_name, "The board", "NAME|FILE"},
        {"partial", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &partials,
         "Switch just these token edges on, or `none` or `all`", "EDGE,..."},
        {"loader", 0, 0, G_OPTION_ARG_FILENAME, &tool, "Use this loader", "openfpgaloader|openocd"},
        {"dry-run", 0, 0, G_OPTION_ARG_NONE, &dry_run,
         "Print the loader's command, and leave the board alone", NULL},
        G_OPTION_ENTRY_NULL,
    };
    Syntax syntax = {"BUNDLE", "Loads what `binhls synth --board` built into the board.", 0,
                     entries};
    if (!options_parse(&options, &syntax, argc, argv))
        return EXIT_USAGE;
    LoaderOptions loading = {.dry_run = dry_run, .show = dry_run ? print_command : show_loading};
    g_autofree char *edges = partials ? g_strjoinv(",", partials) : NULL;
    if (!board_name)
        return options_misuse(argv[0], "--board is missing");
    if (edges && !*edges)
        return options_misuse(argv[0], "--partial takes token edges, `none` or `all`");
    g_autoptr(GError) error = NULL;
    if (!read_tool(tool, &loading.tool, &error))
        return options_misuse(argv[0], "%s", error->message);

    g_autoptr(Board) board = board_load(board_name, &error);
    bool needs_partials = edges && board && board->reconfiguration != RECONFIGURE_WARM_BOOT;
    if (!board || (needs_partials && !board_require_partials(board, &error)))
        return terminal_error(EXIT_REFUSED, error);
    g_autoptr(Program) program = program_open(options.program, NULL, NULL, &error);
    g_autoptr(Loader) loader = program ? loader_open(program, board, &loading, &error) : NULL;
    if (!loader ||
        !(edges ? loader_load_edges(loader, edges, &error) : loader_load_base(loader, &error)))
        return terminal_error(EXIT_REFUSED, error);
    if (!dry_run && !options.quiet)
        print_outcome(board, edges);
    return 0;
}
