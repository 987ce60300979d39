/* Tokens are how a graph records the order of memory accesses; a list of orders is how passes
 * think about it. This converts between the two, one hyperblock at a time. */
#pragma once

#include "translator/ir/graph.h"

#define NO_EDGE G_MAXUINT

/* `later` must not overtake the `earlier` of `distance` or more iterations ago. */
typedef struct {
    NodeId earlier, later;
    unsigned distance; /* 0 within one iteration */
    unsigned edge;     /* NO_EDGE, or the switchable edge without which it does not apply */
    NodeId slack;      /* with an edge: the distance, which is only known at run time */
} Order;

/* A token that waits for both. */
NodeId tokens_combine(Graph *graph, NodeId a, NodeId b);

/* Replaces the tokens of a hyperblock's accesses and branches. Orders within an iteration must
 * follow program order. Each branch waits for all accesses that can happen on its way. */
void tokens_wire(Graph *graph, unsigned hyperblock, const GArray *orders);

/* The orders that the tokens express. Those that follow from others may be missing. */
GArray *tokens_orders(const Graph *graph, unsigned hyperblock);

/* The accesses (NodeId) of this iteration that a token stands for. */
GArray *tokens_accesses(const Graph *graph, NodeId token);
