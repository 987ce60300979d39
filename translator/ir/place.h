/* Gives each floating node a hyperblock, by Click's global code motion: the least often run one
 * between its operands and its users, and of equals the last.
 *
 * Needs:   a simplified graph.
 * Ensures: every pure node and token that is used has a hyperblock, and none is in a loop that it
 *          could be computed before. Constants, inputs and unused nodes have NO_VERTEX. */
#pragma once

#include "translator/ir/graph.h"

void graph_place(Graph *graph);
