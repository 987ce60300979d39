/* nextpnr fills three quarters of each tile of an ECP5, whatever it is told and however empty the
 * chip is, and a large design is then short of wires. Spacers are LUTs without connections that
 * take up rows of tiles, so that the design spreads and has those rows' wires as well. */
#pragma once

#include "netlists/area.h"
#include "netlists/board.h"

bool spacers_are_wanted(const Board *board, Area area);

/* Adds them to a module of a Yosys netlist. */
void spacers_add(json_t *module);
