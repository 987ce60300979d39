/* The targets of computed jumps. */
#pragma once

#include "translator/analysis/discovery/map.h"

/* Records the targets of an indirect jump, or of a call to a switch helper, and marks its table as
 * data. False if none could be found. */
bool jump_table_resolve(Code *code, const Cell *jump);
