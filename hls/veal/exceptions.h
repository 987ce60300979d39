/* In the graph, the cumulative floating-point exceptions are a word like any other, gathered by
 * disjunctions and multiplexers. The accelerator gathers them by itself, and needs to know only
 * which operators count, and when. */
#pragma once

#include "translator/ir/graph.h"

typedef struct {
    NodeId node; /* of OPF_FLOAT */
    NodeId predicate;
} Raiser;

typedef struct {
    NodeId mu;       /* NO_NODE if no mu does just that */
    GArray *raisers; /* Raiser, each after its operands */
} Exceptions;

Exceptions exceptions_find(Graph *graph, unsigned loop);
void exceptions_clear(Exceptions *exceptions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Exceptions, exceptions_clear)
