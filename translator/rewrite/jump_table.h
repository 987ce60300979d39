/* Jumps through a table that lies right behind them, and that therefore moves when they do. */
#pragma once

#include "translator/analysis/code.h"

/* A new array of the targets (CodeAddress) by index, or NULL if this is no such jump. Its end may
 * hold a few more than the program can reach. The index is in the encoding's lowest four bits. */
GArray *jump_table_read(Code *code, const Instruction *jump);
