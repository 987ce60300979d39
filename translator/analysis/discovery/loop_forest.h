/* The loops of a function, as nested strongly connected components. */
#pragma once

#include "translator/analysis/discovery/map.h"

/* Loops that nest deeper than this are not told apart from the one around them. */
enum { MAX_LOOP_DEPTH = 32 };

/* Fills in function->loops, from its instructions and their nodes. */
void loop_forest_build(Code *code, CodeFunction *function);
