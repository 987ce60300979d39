/* Reasoning about predicates. Every answer is safe: "no" may also mean "cannot tell". */
#pragma once

#include "translator/ir/graph.h"

static inline bool predicate_is_logic(Op op)
{
    return op == OP_AND || op == OP_OR || op == OP_XOR;
}

/* q, if the predicate is "not q"; else NO_NODE. */
NodeId predicate_negated(const Graph *graph, NodeId predicate);

/* `a op b` as a constant or as one input of a and b, if its truth table is that simple. */
NodeId predicate_reduce(Graph *graph, Op op, NodeId a, NodeId b);

/* Appends the distinct nodes whose conjunction is the predicate. The constant 1 has none. */
void predicate_conjuncts(const Graph *graph, NodeId predicate, GArray *conjuncts);

bool predicate_implies(const Graph *graph, NodeId given, NodeId wanted);
bool predicates_exclude(const Graph *graph, NodeId a, NodeId b);
