/* The part of `binhls run` that puts the regions on a board. */
#pragma once

#include "flow/program.h"
#include "flow/run/run.h"

typedef struct {
    char *name, *port, *reconfigure;
    unsigned by_bitstream; /* from board_flags_check() on */
} BoardFlags;

/* Fails on wrong usage. `simulated`: an option was given that only a simulated circuit has. */
bool board_flags_check(BoardFlags *flags, bool simulated, GError **error);

/* Finds the program's accelerator on the board. The arguments must outlive the engine. */
Engine *board_flags_connect(const BoardFlags *flags, const Program *program, GError **error);
