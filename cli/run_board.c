#include "cli/run_board.h"

#include "cli/options.h"
#include "flow/board/loader.h"
#include "sim/board/engine_board.h"

typedef struct {
    Board *board;
    Loader *loader;
} Cable;

static void cable_free(void *data)
{
    Cable *cable = data;
    g_clear_pointer(&cable->loader, loader_free);
    g_clear_pointer(&cable->board, board_free);
    g_free(cable);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Cable, cable_free)

static bool load_switches(void *data, const uint32_t *masks, GError **error)
{
    return loader_set_edges(((Cable *)data)->loader, masks, error);
}

bool board_flags_check(BoardFlags *flags, bool simulated, GError **error)
{
    if (!flags->name != !flags->port || (flags->reconfigure && !flags->name))
        return fail(error, "a run on a board needs both --board NAME and --port TTY");
    if (flags->name && simulated)
        return fail(error, "--wave, --netlist, --engine and the seeds are for simulated circuits, "
                           "and do not go with --board");
    static const char *const ways[] = {"register", "bitstream", NULL};
    return options_choice("--reconfigure", flags->reconfigure, ways, &flags->by_bitstream, error);
}

static bool open_loader(Cable *cable, const Program *program, GError **error)
{
    if (cable->board->reconfiguration != RECONFIGURE_PARTIAL)
        return fail(error, "board %s takes no partial bitstreams; use --reconfigure register",
                    cable->board->name);
    cable->loader = loader_open(program, cable->board, &(LoaderOptions){0}, error);
    return cable->loader != NULL;
}

Engine *board_flags_connect(const BoardFlags *flags, const Program *program, GError **error)
{
    if (!program_has_circuits(program)) {
        fail(error, "%s has no circuit for a board; make one with `binhls translate`",
             program->path);
        return NULL;
    }
    g_autoptr(Cable) cable = g_new0(Cable, 1);
    cable->board = board_load(flags->name, error);
    if (!cable->board || (flags->by_bitstream && !open_loader(cable, program, error)))
        return NULL;
    BoardLinkOptions options = {.port = flags->port,
                                .baud = cable->board->baud,
                                .load_switches = cable->loader ? load_switches : NULL,
                                .free_data = cable_free};
    options.data = g_steal_pointer(&cable);
    return engine_board_new(program->bundle->manifest, &options, error);
}
