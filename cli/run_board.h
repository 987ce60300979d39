/* The part of `binhls run` that puts the regions on a board. */
#pragma once

#include "flow/program.h"
#include "flow/run/run.h"

typedef struct {
    char *name, *port, *reconfigure;
} BoardFlags;

void board_flags_clear(BoardFlags *flags);

/* Fails on wrong usage. `simulated`: an option was given that only a simulated circuit has. */
bool board_flags_check(const BoardFlags *flags, bool simulated, GError **error);

/* Finds the program's accelerator on the board. The arguments must outlive the engine. */
Engine *board_flags_connect(const BoardFlags *flags, const Program *program, GError **error);
