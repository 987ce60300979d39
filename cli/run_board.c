#include "cli/run_board.h"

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

void board_flags_clear(BoardFlags *flags)
{
    g_free(flags->name);
    g_free(flags->port);
    g_free(flags->reconfigure);
}

static bool by_bitstream(const BoardFlags *flags)
{
    return g_strcmp0(flags->reconfigure, "bitstream") == 0;
}

bool board_flags_check(const BoardFlags *flags, bool simulated, GError **error)
{
    if (!flags->name != !flags->port || (flags->reconfigure && !flags->name))
        return fail(error, "a run on a board needs both --board NAME and --port TTY");
    if (flags->reconfigure && !by_bitstream(flags) && !g_str_equal(flags->reconfigure, "register"))
        return fail(error, "--reconfigure takes register or bitstream, not '%s'",
                    flags->reconfigure);
    if (flags->name && simulated)
        return fail(error, "--wave, --netlist, --engine and the seeds are for simulated circuits, "
                           "and do not go with --board");
    return true;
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
    if (!program->bundle || program->bundle->manifest->regions->len == 0) {
        fail(error, "%s has no circuit for a board; make one with `binhls translate`",
             program->path);
        return NULL;
    }
    g_autoptr(Cable) cable = g_new0(Cable, 1);
    cable->board = board_load(flags->name, error);
    if (!cable->board || (by_bitstream(flags) && !open_loader(cable, program, error)))
        return NULL;
    BoardLinkOptions options = {.port = flags->port,
                                .baud = cable->board->baud,
                                .load_switches = cable->loader ? load_switches : NULL,
                                .free_data = cable_free};
    options.data = g_steal_pointer(&cable);
    return engine_board_new(program->bundle->manifest, &options, error);
}
