/* Pure nodes are made here, in their simplest known form. Since equal nodes are shared, this is
 * constant folding and common subexpression elimination in one.
 *
 * Folding ends because every rule returns an existing node, or folds operators whose operands lie
 * nearer to the leaves than those it was given. */
#pragma once

#include "translator/ir/graph.h"

NodeId fold(Graph *graph, Op op, NodeId a, NodeId b, NodeId c);
NodeId fold_binary(Graph *graph, Op op, NodeId a, NodeId b);
NodeId fold_with(Graph *graph, Op op, NodeId a, uint32_t constant);
NodeId fold_not(Graph *graph, NodeId predicate);

/* Both take their operands as unsigned. */
NodeId fold_at_most(Graph *graph, NodeId a, NodeId b);
NodeId fold_smaller(Graph *graph, NodeId a, NodeId b);

/* Adds any node: folded, if it is pure. */
NodeId fold_node(Graph *graph, Node node);

/* The same run-time constant, in another graph. */
NodeId fold_import(Graph *graph, const Graph *from, NodeId id);

/* A value with each mu replaced by what `value_of` gives for it. Loads stay as they are. */
typedef NodeId MuValue(void *data, NodeId mu);
NodeId fold_substitute(Graph *graph, NodeId id, MuValue *value_of, void *data);

/* Adds a load or a store, with the constant part of its address moved into its offset. */
NodeId fold_access(Graph *graph, Node access);
