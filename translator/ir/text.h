/* The text form of a graph, which reads back:
 *
 *     hyperblock 1 at 0x8400
 *       %4 = mu
 *       %5 = load.2 #-4 %4, 1, ready    ; size, then number, then operands
 *       %6 = add %4, 2
 *       branch 1 if %7 after ready weight 31
 *         eta %4, %6
 *
 * A semicolon starts a comment. */
#pragma once

#include "common/error.h"
#include "translator/ir/graph.h"

/* Needs a simplified and placed graph. */
char *graph_print(const Graph *graph);

/* A new array, by node, of the numbers that the text gives them, or 0 for those it leaves out. */
unsigned *graph_names(const Graph *graph);

/* Nodes stay in the hyperblock in which they are written. Nothing is known of the bits of mus. */
Graph *graph_parse(const char *text, GError **error);

/* Inputs are shown in the entry, and other leaves only as operands. */
bool node_is_shown_in(const Node *node, unsigned hyperblock);

/* "load.2 #-4": a node without its operands. */
char *node_label(const Node *node);
