/* What holds of every simplified and placed graph:
 *
 * - Each operand is of the kind that ops.def gives it, and a predicate is known to be 0 or 1.
 * - Each operand comes before its user, in a hyperblock that dominates the user's.
 * - A token stays within its hyperblock.
 * - An eta goes to a mu of its branch's target. Only the branch back carries tokens.
 * - Every hyperblock can be reached, and either has branches or finishes the region.
 * - A hyperblock has at most one branch to itself, and the entry has none to it. */
#pragma once

#include "common/error.h"
#include "translator/ir/graph.h"

bool graph_verify(const Graph *graph, GError **error);
