/* Simplification copies a graph through the folder until nothing more goes.
 *
 * Needs:   a graph without cycles other than those through mus. Nodes may be in any order.
 * Ensures: no copies, dead nodes, needless mus, or branches and accesses that never happen;
 *          hyperblocks in reverse postorder; every node after its operands; known bits that hold
 *          round loops. All node numbers change, and floating nodes are not placed.
 * Keeps:   every access that can happen, used or not, since it may fault. */
#pragma once

#include "translator/ir/graph.h"

void graph_simplify(Graph *graph);
