/* Removes loads whose value is already at hand: a constant, or what an access to the same address
 * loaded or stored earlier in this iteration or in the one before.
 *
 * Needs:   a simplified graph without tokens.
 * Ensures: the same.
 * Leaves:  any load that a store may come before, since no token edge could bring it back, and any
 *          by which a loop may be watching for someone else's store (sharing.h). */
#pragma once

#include "translator/analysis/analysis.h"

void reuse_loads_within_iterations(Graph *graph, const Analysis *analysis);

/* What needs a value from the iteration before. It comes after the other. */
void reuse_loads_across_iterations(Graph *graph, const Analysis *analysis);
