#include "cli/run_board.h"

#include "netlists/board.h"
#include "sim/board/engine_board.h"

void board_flags_clear(BoardFlags *flags)
{
    g_free(flags->name);
    g_free(flags->port);
    g_free(flags->reconfigure);
}

bool board_flags_check(const BoardFlags *flags, bool simulated, GError **error)
{
    if (!flags->name != !flags->port || (flags->reconfigure && !flags->name))
        return fail(error, "a run on a board needs both --board NAME and --port TTY");
    if (flags->name && simulated)
        return fail(error, "--wave, --netlist, --engine and the seeds are for simulated circuits, "
                           "and do not go with --board");
    return true;
}

Engine *board_flags_connect(const BoardFlags *flags, const Program *program, GError **error)
{
    if (!program->bundle || program->bundle->manifest->regions->len == 0) {
        fail(error, "%s has no circuit for a board; make one with `binhls translate`",
             program->path);
        return NULL;
    }
    g_autoptr(Board) board = board_load(flags->name, error);
    if (!board)
        return NULL;
    BoardLinkOptions options = {.port = flags->port, .baud = board->baud};
    return engine_board_new(program->bundle->manifest, &options, error);
}
